"""Every export of an analysis, written to a folder: all of them whole, or none."""

import os
import secrets
import shutil
import signal
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psutil

from pca_workbench.analysis.result import Result
from pca_workbench.analysis.source import File, Source
from pca_workbench.exports.files import RECONSTRUCTED, ExportOptions, Writer, file_names, writers
from pca_workbench.exports.script import UNCERTAINTY
from pca_workbench.figures.view import View
from pca_workbench.notes import Refusal

DRAFT = ".pca-workbench-writing-"
ENDING_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


def save_folder(
    folder: Path,
    result: Result,
    source: Source,
    view: View | None = None,
    options: ExportOptions | None = None,
) -> list[str]:
    """Returns the names written. After a `Refusal`, the folder is as it was."""
    options = options or ExportOptions()
    inputs = [file.path for file in (source.data, source.annotations) if isinstance(file, File)]
    every = writers(result, view or View(), source, options)
    names = [*file_names(options.reconstructed), *every.keys() & {UNCERTAINTY}]
    check_folder(folder, names, inputs)
    # An earlier run's files would pass for those of this run.
    earlier = [RECONSTRUCTED, UNCERTAINTY] if (folder / "analysis.json").exists() else []
    stale = [name for name in earlier if (folder / name).is_file()]
    stale = [name for name in stale if not _among(folder / name, inputs)]
    _write_all(folder, {name: every[name] for name in names}, stale)
    return names


def _among(path: Path, others: Sequence[Path]) -> bool:
    return path.exists() and any(other.exists() and path.samefile(other) for other in others)


def check_folder(folder: Path, names: Iterable[str], inputs: Sequence[Path]) -> None:
    """Refuse, before any work, a folder in which writing would fail or destroy an input."""
    for target in (folder / name for name in names):
        if target.is_dir():
            raise Refusal(f"{target} is a folder and cannot be written; choose another folder.")
        if _among(target, inputs):
            raise Refusal(f"Writing {target} would overwrite an input; choose another folder.")


def _write_all(folder: Path, files: Mapping[str, Writer], stale: Iterable[str]) -> None:
    with _unwinding_on_signals(), ExitStack() as undo:
        with _naming(folder):
            for path in reversed((folder, *folder.parents)):
                if not path.exists():
                    path.mkdir()
                    undo.callback(_remove_if_empty, path)
            _remove_abandoned_drafts(folder)
            # Not a private temporary folder, whose permissions the files would inherit.
            draft = folder / f"{DRAFT}{os.getpid()}-{secrets.token_hex(4)}"
            undo.callback(shutil.rmtree, draft, ignore_errors=True)
            draft.mkdir()
        for name, write in files.items():
            with _naming(folder / name), (draft / name).open("wb") as file:
                write(file)
        _swap(folder, draft, list(files), stale)


def _swap(folder: Path, draft: Path, names: list[str], stale: Iterable[str]) -> None:
    """All old files step aside first, since that is where a locked one fails."""
    old = [name for name in dict.fromkeys([*names, *stale]) if os.path.lexists(folder / name)]
    moves = [(name, folder / name, draft / f"old-{name}") for name in old]
    moves += [(name, draft / name, folder / name) for name in names]
    with ExitStack() as undo:
        for name, start, end in moves:
            undo.callback(_move_back, start, end)
            with _naming(folder / name):
                start.replace(end)
        undo.pop_all()


def _move_back(start: Path, end: Path) -> None:
    if not os.path.lexists(start):
        end.replace(start)


def _remove_if_empty(path: Path) -> None:
    with suppress(OSError):
        path.rmdir()


def _remove_abandoned_drafts(folder: Path) -> None:
    """Those of a run that was killed outright."""
    for draft in folder.glob(f"{DRAFT}*"):
        owner = draft.name.removeprefix(DRAFT).partition("-")[0]
        if owner.isdecimal() and not psutil.pid_exists(int(owner)):
            shutil.rmtree(draft, ignore_errors=True)


@contextmanager
def _naming(target: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        locked = isinstance(error, PermissionError) and target.is_file()
        remedy = "close it if it is open in another program" if locked else "choose another folder"
        raise Refusal(
            f"{target} could not be written ({error.strerror or error}), so nothing was changed; "
            f"{remedy}."
        ) from error


@contextmanager
def _unwinding_on_signals() -> Iterator[None]:
    """By default these signals end Python on the spot, with no cleaning up."""

    def leave(number: int, _: object) -> None:
        raise SystemExit(128 + number)

    with ExitStack() as restore:
        if threading.current_thread() is threading.main_thread():
            for number in ENDING_SIGNALS:
                if signal.getsignal(number) == signal.SIG_DFL:
                    restore.callback(signal.signal, number, signal.signal(number, leave))
        yield
