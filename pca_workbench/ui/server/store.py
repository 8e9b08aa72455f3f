"""The analyses on disk, in one folder for each browser.

    <browser>/<id>.analysis         two lines of JSON: a heading, then the `Inputs`
    <browser>/<process>-<random>    an uploaded file; the headings say which are in use

An analysis's modification time is its last use.
"""

import errno
import hashlib
import os
import re
import shutil
import tempfile
import threading
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import IO, BinaryIO
from weakref import WeakValueDictionary

import psutil
from platformdirs import user_data_path
from pydantic import TypeAdapter, ValidationError

from pca_workbench.analysis.source import File
from pca_workbench.notes import Refusal
from pca_workbench.ui.inputs import Inputs

FORMAT = 1
SUFFIX = ".analysis"
DEFAULT_DAYS = "7"
DAY_SECONDS = 86_400
RELOAD_SECONDS = 60  # how long a browser may be away, where nothing is to be kept
SPARE_BYTES = 20 << 20  # no upload takes the room that others need to save their changes
NOT_KEPT = "The server could not keep this file"


@dataclass(frozen=True)
class Heading:
    format: int
    name: str
    files: tuple[str, ...]
    started: float


@dataclass(frozen=True)
class Entry:
    id: str
    name: str
    started: float


_HEADING, _INPUTS = TypeAdapter(Heading), TypeAdapter(Inputs)


class Store:
    def __init__(self, root: Path, keep_days: float) -> None:
        self.root, self.keep_days = root, keep_days
        self._lock = threading.RLock()
        # Tabs that show the same analysis share it, so that neither overwrites the other.
        self._open: WeakValueDictionary[Path, Inputs] = WeakValueDictionary()
        self._unclaimed: dict[Path, object] = {}  # uploads in no analysis yet, and who has them

    def folder(self, cookie: str) -> Path:
        """Its name does not give the cookie away."""
        return self.root / hashlib.sha256(cookie.encode()).hexdigest()[:32]

    def receive(self, folder: Path, name: str, content: BinaryIO, holder: object) -> File:
        size = content.seek(0, os.SEEK_END)
        content.seek(0)
        with self.receiving(folder, size, holder) as stored:
            shutil.copyfileobj(content, stored, 1 << 22)
        return File(name, Path(stored.name))

    @contextmanager
    def receiving(self, folder: Path, size: int, holder: object) -> Iterator[IO[bytes]]:
        """A file to fill. It stays while an analysis uses it, or until its holder is released."""
        with _disk_errors(NOT_KEPT):
            with self._lock:
                stored = self._new_file(folder)
                self._unclaimed[Path(stored.name)] = holder
            with _removed_on_failure(stored):
                if shutil.disk_usage(folder).free < size + SPARE_BYTES:
                    raise OSError(errno.ENOSPC, "")
                yield stored

    def _new_file(self, folder: Path) -> IO[bytes]:
        for private in (self.root, folder):
            private.mkdir(0o700, parents=True, exist_ok=True)
        return tempfile.NamedTemporaryFile(dir=folder, prefix=f"{os.getpid()}-", delete=False)

    def save(self, folder: Path, inputs: Inputs) -> None:
        """All of it or, whenever the process or the power fails, none of the change."""
        path, paths = _path(folder, inputs.id), {file.path for file in inputs.files()}
        with self._lock, _disk_errors("The server could not save your last change"):
            earlier = _heading(path)
            if inputs.stored and not earlier:
                return  # deleted in another tab
            files = tuple(sorted(file.name for file in paths))
            started = earlier.started if earlier else time.time()
            heading = Heading(FORMAT, inputs.source.name, files, started)
            with _removed_on_failure(draft := self._new_file(folder)):
                draft.write(_HEADING.dump_json(heading) + b"\n" + _INPUTS.dump_json(inputs))
                draft.flush()
                os.fsync(draft.fileno())
            Path(draft.name).replace(path)
            self._open[path], inputs.stored = inputs, True
            for file in paths:
                self._unclaimed.pop(file, None)
            if earlier and set(earlier.files) - set(files):
                self._remove_unused(folder)

    def open(self, folder: Path, id: str) -> Inputs:
        path = _path(folder, id)
        with self._lock:
            if not self.touch(folder, id):
                raise Refusal(
                    "This analysis is not here: it was deleted, has expired, or was made in "
                    "another browser."
                )
            if (inputs := self._open.get(path)) is None:
                inputs = self._open[path] = _read(path)
            return inputs

    def touch(self, folder: Path, id: str) -> bool:
        """Note that it is in use. False if it is not there."""
        try:
            os.utime(_path(folder, id))
        except OSError:
            return False
        return True

    def recent(self, folder: Path) -> list[Entry]:
        """Newest first. Use does not reorder them, or the list would move under the pointer."""
        entries = [
            Entry(path.stem, heading.name, heading.started)
            for path in folder.glob(f"*{SUFFIX}")
            if (heading := _heading(path))
        ]
        return sorted(entries, key=lambda entry: -entry.started)

    def delete(self, folder: Path, id: str) -> None:
        with self._lock:
            _path(folder, id).unlink(missing_ok=True)
            self._remove_unused(folder)

    def withdraw(self, folder: Path, inputs: Inputs, holder: object) -> None:
        """Take an analysis off the list, while its files stay with the holder."""
        with self._lock:
            self._unclaimed |= {file.path: holder for file in inputs.files()}
            _path(folder, inputs.id).unlink(missing_ok=True)

    def discard(self, file: File) -> None:
        """Remove an upload, unless an analysis uses it."""
        with self._lock:
            if self._unclaimed.pop(file.path, None):
                file.path.unlink(missing_ok=True)

    def release(self, holder: object) -> None:
        """The next sweep removes its uploads that are in no analysis."""
        with self._lock:
            self._unclaimed = {p: who for p, who in self._unclaimed.items() if who is not holder}

    def sweep(self, present: Collection[Path] = (), *, stopping: bool = False) -> None:
        """Remove what has expired or is orphaned. `present` are the connected browsers' folders."""
        kept_for = self.keep_days * DAY_SECONDS or (0 if stopping else RELOAD_SECONDS)
        for folder in self.root.glob("[0-9a-f]" * 32):
            with self._lock, suppress(OSError):
                for path in folder.glob(f"*{SUFFIX}"):
                    if not self.keep_days and folder in present:
                        os.utime(path)
                    elif time.time() - path.stat().st_mtime > kept_for:
                        path.unlink()
                self._remove_unused(folder)

    def _remove_unused(self, folder: Path) -> None:
        headings = [_heading(path) for path in folder.glob(f"*{SUFFIX}")]
        if None in headings:
            return  # no telling which files that one needs, until it expires
        used = {name for heading in headings if heading for name in heading.files}
        for path in folder.glob("[0-9]*-*"):
            if not (path.name in used or path in self._unclaimed or _is_another_servers(path)):
                with suppress(OSError):  # Windows keeps a file that is being read
                    path.unlink()
        with suppress(OSError):
            folder.rmdir()


def _path(folder: Path, id: str) -> Path:
    """An id comes from the address bar, so only one of our own making may name a file."""
    return folder / f"{id if re.fullmatch('[0-9a-f]{16}', id) else 'none'}{SUFFIX}"


def _heading(path: Path) -> Heading | None:
    try:
        with path.open("rb") as file:
            return _HEADING.validate_json(file.readline())
    except (OSError, ValidationError):
        return None


def _read(path: Path) -> Inputs:
    if (heading := _heading(path)) and heading.format > FORMAT:
        raise Refusal("This analysis was stored by a newer PCA Workbench; open it with that one.")
    try:
        inputs = _INPUTS.validate_json(path.read_bytes().partition(b"\n")[2])
    except ValidationError as error:
        raise Refusal("This analysis is damaged on the server's disk.") from error
    inputs.stored = True
    # The data folder may have been moved since.
    return inputs.with_files(lambda file: File(file.name, path.parent / file.path.name))


def _is_another_servers(path: Path) -> bool:
    """A second dashboard on the same folder may have received it just now."""
    process = int(path.name.partition("-")[0])
    with suppress(psutil.Error, OSError):
        written = path.stat().st_mtime
        is_fresh = time.time() - written < 3_600
        return is_fresh and process != os.getpid() and psutil.Process(process).is_running()
    return False


@contextmanager
def _removed_on_failure(file: IO[bytes]) -> Iterator[None]:
    try:
        with file:
            yield
    except BaseException:
        Path(file.name).unlink(missing_ok=True)
        raise


@contextmanager
def _disk_errors(failure: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise disk_refusal(failure, error) from error


def disk_refusal(failure: str, error: OSError) -> Refusal:
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return Refusal(f"{failure}: its disk is full. Delete an analysis, or try again later.")
    return Refusal(f"{failure}: its folder cannot be written ({error.strerror}).")


@cache
def store() -> Store:
    days = os.environ.get("PCA_WORKBENCH_KEEP_DAYS", "").strip() or DEFAULT_DAYS
    if not re.fullmatch(r"\d+(\.\d+)?", days):
        raise Refusal(f"PCA_WORKBENCH_KEEP_DAYS is set to “{days}”; set it to a number of days.")
    data = os.environ.get("PCA_WORKBENCH_DATA_DIR") or user_data_path("pca-workbench", False)
    return Store(Path(data).expanduser().resolve() / "analyses", float(days))
