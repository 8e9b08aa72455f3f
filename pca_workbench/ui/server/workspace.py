"""Each visitor's uploads on disk and results in memory, freed when the visitor has gone."""

import shutil
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from pca_workbench.analysis.data.column_matching import read_alike
from pca_workbench.analysis.data.profile import table_profile
from pca_workbench.analysis.fitting.fit import Fit, fit_table
from pca_workbench.analysis.rows.new_rows import Projection, Reference, project
from pca_workbench.analysis.settings import Settings
from pca_workbench.analysis.source import File, Source
from pca_workbench.notes import Refusal
from pca_workbench.reading import Limits, ReadOptions, Table
from pca_workbench.ui.server.budget import Budget
from pca_workbench.ui.server.outbox import Outbox
from pca_workbench.ui.server.threads import cores_to_fit

IDLE_SECONDS = 60  # after this, a visitor's results may make room for someone else's
FORGET_RESULTS_SECONDS = 15  # after the browser has gone
FORGET_FILES_SECONDS = 660  # a little longer than server.disconnectedSessionTTL
SMALL_TABLE_BYTES = 50_000_000


class Workspace:
    """All in memory can be rebuilt from the files, so it may be forgotten at any time.

    Every upload gets a path of its own, so a `Source` never stands for two contents.
    """

    def __init__(self) -> None:
        self._folder: tempfile.TemporaryDirectory[str] | None = None
        self._lock = threading.RLock()
        self._tables: dict[tuple[Source, ReadOptions], Table] = {}
        self._fits: dict[tuple[Source, Settings], Fit] = {}
        self._new_tables: dict[tuple[File, tuple[str, ...], ReadOptions], Table] = {}
        self._projections: dict[tuple[Table, Reference], Projection] = {}
        self.outbox = Outbox(BUDGET)
        self.used_at = self.connected_at = time.monotonic()
        self.turned_away: str | None = None  # why the server did not take the last upload

    def store(self, name: str, content: BinaryIO) -> File:
        self._folder = self._folder or tempfile.TemporaryDirectory(prefix="pca-workbench-")
        with tempfile.NamedTemporaryFile(dir=self._folder.name, delete=False) as stored:
            shutil.copyfileobj(content, stored, 1 << 22)
        return File(name, Path(stored.name))

    def table(self, source: Source, options: ReadOptions) -> Table:
        with self._lock:
            self.used_at = time.monotonic()
            if (table := self._tables.get((source, options))) is None:
                self.forget()
                with _room_to_read(source.data) as limits:
                    table = self._tables[source, options] = source.read(options, limits)
            return table

    def fit(self, source: Source, settings: Settings) -> Fit:
        with self._lock:
            table, key = self.table(source, settings.reading), (source, settings.for_fit())
            if (fit := self._fits.get(key)) is None:
                # Undo is instant where earlier fits are cheap to keep.
                small = table.numbers.nbytes < SMALL_TABLE_BYTES
                self._fits = dict(list(self._fits.items())[-1:] if small else [])
                cores = cores_to_fit(*table.numbers.shape, alone=self._is_alone())
                with BUDGET.reserve(working_bytes(table, settings)), cores:
                    fit = self._fits[key] = fit_table(table, settings)
            return fit

    def _is_alone(self) -> bool:
        return all(other is self or other.is_idle() for other in list(WORKSPACES.values()))

    def is_idle(self) -> bool:
        return time.monotonic() - self.used_at > IDLE_SECONDS

    def new_table(self, file: File, features: tuple[str, ...], options: ReadOptions) -> Table:
        """A second file, whose rows are to be projected."""
        with self._lock:
            self.used_at = time.monotonic()
            if (table := self._new_tables.get((file, features, options))) is None:
                self.forget_new_rows()
                with _room_to_read(file) as limits:
                    table = read_alike(file.path, features, options, limits)
                self._new_tables = {(file, features, options): table}
            return table

    def projection(self, table: Table, fitted: Reference) -> Projection:
        with self._lock:
            if (projection := self._projections.get((table, fitted))) is None:
                self._projections = {}
                with BUDGET.reserve(2 * 8 * table.n_rows * (fitted.k + 4)):
                    projection = self._projections[table, fitted] = project(fitted, table)
            return projection

    def forget_new_rows(self) -> None:
        self._new_tables, self._projections = {}, {}

    def forget(self) -> None:
        self._tables, self._fits = {}, {}
        self.forget_new_rows()

    def close(self) -> None:
        self.forget()
        if self._folder:
            self._folder.cleanup()


@contextmanager
def _room_to_read(data: File | str) -> Iterator[Limits]:
    if isinstance(data, File) and not data.path.exists():
        raise Refusal("The file was removed from the server while you were away; upload it again.")
    with BUDGET.reserve(data.path.stat().st_size if isinstance(data, File) else 0) as room:
        yield replace(Limits.from_environment(), memory_bytes=room)


def working_bytes(table: Table, settings: Settings) -> int:
    """A copy of the table for each step that needs one, plus LAPACK's room for a square."""
    rows, columns = table.numbers.shape
    changed = settings.log or settings.log_columns or settings.snv
    steps = (
        True,  # picking rows and columns
        bool(changed or table_profile(table).gaps.any()),
        settings.scale in ("robust", "pareto"),
        rows < 4 * columns,  # the engine centres only a tall table on the fly
        settings.solver == "full",
    )
    return sum(steps) * table.numbers.nbytes + 4 * 8 * min(rows, columns) ** 2


WORKSPACES: dict[str, Workspace] = {}  # by session id


def _forget_idle() -> None:
    for workspace in list(WORKSPACES.values()):
        if workspace.is_idle():
            workspace.forget()


BUDGET = Budget(make_room=_forget_idle)


def sweep(connected: set[str]) -> list[str]:
    """Free what belongs to visitors who have left. Returns those whose results are gone."""
    now, gone = time.monotonic(), []
    for session_id, workspace in list(WORKSPACES.items()):
        if session_id in connected:
            workspace.connected_at = now
        elif now - workspace.connected_at > FORGET_FILES_SECONDS:
            WORKSPACES.pop(session_id).close()
        elif now - workspace.connected_at > FORGET_RESULTS_SECONDS:
            workspace.forget()
            gone.append(session_id)
    return gone
