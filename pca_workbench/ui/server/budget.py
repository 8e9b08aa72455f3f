"""The server's memory budget: large jobs ask before they allocate."""

import os
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache

import psutil

from pca_workbench.cancelling import checkpoint
from pca_workbench.container import memory_limits
from pca_workbench.notes import Refusal
from pca_workbench.reading.limits import MEGABYTE

SHARE_OF_MEMORY = 0.85
ALWAYS_GRANTED = 2 * MEGABYTE  # the examples open even on a full server
PATIENCE_SECONDS = 60
GLANCE_SECONDS = 0.2


@cache
def budget_bytes() -> int:
    if megabytes := os.environ.get("PCA_WORKBENCH_MEMORY_MB"):
        return int(megabytes) * MEGABYTE
    return int(SHARE_OF_MEMORY * min([psutil.virtual_memory().total, *memory_limits()]))


def used_bytes() -> int:
    """With the processes that read files for this one."""
    server, total = psutil.Process(), 0
    for process in (server, *server.children(recursive=True)):
        try:
            total += process.memory_info().rss
        except psutil.NoSuchProcess:
            continue
    return total


class Budget:
    def __init__(self, make_room: Callable[[], None]) -> None:
        self._make_room = make_room
        self._promised: Counter[int] = Counter()  # by thread
        self._changed = threading.Condition()

    def _promised_to_others(self) -> int:
        """A job that reserves again, for a part of itself, does not stand in its own way."""
        return self._promised.total() - self._promised[threading.get_ident()]

    def _free(self) -> int:
        return budget_bytes() - used_bytes() - self._promised_to_others()

    def _has_room(self, size: int) -> bool:
        if size <= ALWAYS_GRANTED or size <= self._free():
            return True
        self._make_room()
        return size <= self._free()

    @contextmanager
    def reserve(self, size: int) -> Iterator[int]:
        """Hold `size` bytes for a job, after others that are in the way. Yields the bytes free."""
        deadline, job = time.monotonic() + PATIENCE_SECONDS, threading.get_ident()
        while True:
            with self._changed:
                if self._has_room(size):
                    room = max(self._free(), 8 * ALWAYS_GRANTED)
                    self._promised += Counter({job: size})
                    break
                if not self._promised_to_others() or time.monotonic() > deadline:
                    raise Refusal(
                        f"The server has not enough free memory for this now (it needs about "
                        f"{size // MEGABYTE:,} MB, and {max(0, self._free()) // MEGABYTE:,} MB are "
                        "free); try a smaller file, or again later."
                    )
                self._changed.wait(GLANCE_SECONDS)
            checkpoint()
        try:
            yield room
        finally:
            with self._changed:
                self._promised -= Counter({job: size})
                self._changed.notify_all()
