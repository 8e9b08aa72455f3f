"""Reading in a child process, which is ended if it takes more than its file can justify.

A few kilobytes of a packed format can unfold to gigabytes inside a library, in more ways than a
scan could foresee. The child is a fresh interpreter that imports nothing of its caller's, so this
works on every system, from any thread, and from a notebook or a script without a main guard.
"""

import atexit
import os
import pickle
import subprocess
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass
from queue import Empty, SimpleQueue
from typing import IO, Any, TypeVar

import psutil

from pca_workbench.cancelling import checkpoint
from pca_workbench.notes import Refusal
from pca_workbench.reading.limits import MEGABYTE, Limits, OverLimit, TooSlow

Value = TypeVar("Value")

# Any file may take this much, more for each of its bytes, and more for the table that it declares.
BASE_BYTES, BYTES_A_BYTE, TABLE_BYTES_A_BYTE = 700 * MEGABYTE, 100, 500
BASE_SECONDS, SECONDS_A_MEGABYTE, SECONDS_A_TABLE_MEGABYTE = 5.0, 4.0, 0.005
_WATCH_SECONDS = 0.01
_SHARE_OF_FREE = 0.9  # a child goes on growing between two looks at it
_IDLE_SECONDS = 120
_MOST_IDLE_BYTES = 200 * MEGABYTE
_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
_ADVICE = "delete stray cells far from the table, or save the table as plain CSV"


def contained(read: Callable[..., Value], size: int, limits: Limits, *arguments: Any) -> Value:
    """`read(*arguments, limits)`, on a file of `size` bytes. All of it must pickle."""
    child = _IDLE.pop(os.getpid(), None)
    child = child if child and child.resume() else _Child()
    _BUSY.add(child)
    try:
        value, error = child.run((read, arguments, limits), size, limits)
    except BaseException:
        child.stop()
        raise
    finally:
        _BUSY.discard(child)
    child.rest()
    if error:
        raise error
    return value


class _Child:
    def __init__(self) -> None:
        self._launched = subprocess.Popen(
            [sys.executable, "-c", _START, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self._process = psutil.Process(self._launched.pid)
        self._messages: SimpleQueue[Any] = SimpleQueue()
        self._retirement: threading.Timer | None = None
        self._resting_bytes = 0
        self.grown = 0  # in bytes, for the file in hand
        _in_background(_forward, self._launched.stdout, self._messages)

    def run(self, job: object, size: int, limits: Limits) -> tuple[Any, BaseException | None]:
        assert self._launched.stdin
        with suppress(OSError):  # a child that has died says so below
            _send(self._launched.stdin, job)
        start: tuple[float, float] | None = None
        has_started = False
        need, allowed = 0, BASE_BYTES + BYTES_A_BYTE * size
        while True:
            checkpoint()
            with suppress(Empty):
                match self._messages.get(timeout=_WATCH_SECONDS):
                    case ("started", pid):
                        # On Windows, a virtual environment's python only launches the real one.
                        with suppress(psutil.Error):
                            self._process = psutil.Process(pid)
                            start = self._clocks()
                        has_started = True
                    case ("needs", table_bytes):
                        if table_bytes > allowed + TABLE_BYTES_A_BYTE * size:
                            raise _unfolds(allowed)
                        need = max(need, table_bytes)
                    case ("done", value, error):
                        return value, error
                    case None if not has_started:
                        raise Refusal("The reader for this format did not start; save it as CSV.")
                    case None:
                        raise OverLimit(f"The file is damaged, or too large to unfold; {_ADVICE}.")
            if start and self._messages.empty():  # one that waits may declare a table
                with suppress(psutil.Error):
                    self._check_memory(allowed + need, limits)
                    seconds = SECONDS_A_MEGABYTE * size + SECONDS_A_TABLE_MEGABYTE * need
                    self._check_time(start, BASE_SECONDS + seconds / MEGABYTE)

    def _check_memory(self, allowed: int, limits: Limits) -> None:
        self.grown = self._process.memory_info().rss - self._resting_bytes
        # Files that are read at the same time share what is free, and the largest gives way.
        taken = [child.grown for child in _BUSY.copy()]
        free = limits.memory_bytes
        if self.grown > allowed:
            raise _unfolds(allowed)
        if free is not None and sum(taken) > _SHARE_OF_FREE * free and self.grown == max(taken):
            raise OverLimit(
                f"There is not enough free memory now for this file, which unfolds to more than "
                f"{self.grown // MEGABYTE:,} MB; try again later, or {_ADVICE}."
            )

    def _check_time(self, start: tuple[float, float], allowed: float) -> None:
        """Neither a busy machine nor one with many cores should count against the file."""
        if min(now - then for now, then in zip(self._clocks(), start, strict=True)) > allowed:
            raise TooSlow(
                f"The file was still unfolding after {allowed:,.0f} seconds, far longer than a "
                f"file of its size should; {_ADVICE}."
            )

    def _clocks(self) -> tuple[float, float]:
        return time.monotonic(), sum(self._process.cpu_times()[:2])

    def rest(self) -> None:
        """Wait for the next file, which then pays for no start."""
        self._retirement = threading.Timer(_IDLE_SECONDS, _retire)
        self._retirement.daemon = True
        with suppress(psutil.Error):
            self._resting_bytes, self.grown = self._process.memory_info().rss, 0
        if self._resting_bytes < _MOST_IDLE_BYTES and _IDLE.setdefault(os.getpid(), self) is self:
            self._retirement.start()
        else:
            self.stop()

    def resume(self) -> bool:
        if self._retirement:
            self._retirement.cancel()
        return self._launched.poll() is None

    def stop(self) -> None:
        with suppress(psutil.Error):
            self._process.kill()
        with suppress(OSError), self._launched:
            self._launched.kill()


_IDLE: dict[int, _Child] = {}  # by the process that it serves, since a fork must not share it
_BUSY: set[_Child] = set()


@atexit.register
def _retire() -> None:
    if child := _IDLE.pop(os.getpid(), None):
        child.stop()


def _unfolds(allowed: int) -> OverLimit:
    return OverLimit(
        f"The file unfolds to more than {allowed // MEGABYTE:,} MB, far beyond what a file of "
        f"its size should; {_ADVICE}."
    )


def _in_background(work: Callable[..., None], *arguments: object) -> None:
    threading.Thread(target=work, args=arguments, daemon=True).start()


def _send(pipe: IO[bytes], message: object) -> None:
    pickle.dump(message, pipe, pickle.HIGHEST_PROTOCOL)
    pipe.flush()


def _forward(pipe: IO[bytes], messages: SimpleQueue[Any]) -> None:
    """Pass on what comes through the pipe, and then None."""
    with suppress(EOFError, OSError, ValueError, MemoryError, pickle.UnpicklingError):
        while True:
            messages.put(pickle.load(pipe))
    messages.put(None)


@dataclass(frozen=True)
class _Declaring(Limits):
    """Tells the parent of a table that is within the limits, so that it gets room and time."""

    pipe: Any = None

    def check_memory(self, need: int) -> None:
        super().check_memory(need)
        _send(self.pipe, ("needs", need))


def serve() -> None:
    """The child's life. It ends with its parent's, even in the middle of a file."""
    # The pipes move off the standard streams: what a library prints is no message, and on
    # Windows a library cannot load while a thread waits on standard input.
    requests, pipe = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    for stream in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    jobs: SimpleQueue[Any] = SimpleQueue()

    def listen() -> None:
        try:
            _forward(requests, jobs)
        finally:
            os._exit(0)

    _in_background(listen)
    while True:
        _do(pipe, *jobs.get())


def _do(pipe: IO[bytes], read: Callable[..., object], arguments: Any, limits: Limits) -> None:
    _send(pipe, ("started", os.getpid()))
    answer: tuple[str, object, Exception | None]
    try:
        answer = ("done", read(*arguments, _Declaring(**asdict(limits), pipe=pipe)), None)
    except Refusal as refusal:
        answer = ("done", None, refusal)
    except Exception as error:
        error.add_note(traceback.format_exc())
        answer = ("done", None, error)
    _send(pipe, answer)
