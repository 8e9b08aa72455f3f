"""Each tab's tables and results in memory, freed when the visitor has gone."""

import threading
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

from pca_workbench.analysis.data.column_matching import read_alike
from pca_workbench.analysis.fitting.fit import Fit, completed, fit_table
from pca_workbench.analysis.fitting.memory import bytes_to_fit
from pca_workbench.analysis.rows.new_rows import Projection, Reference, project
from pca_workbench.analysis.settings import Settings
from pca_workbench.analysis.source import File, Source
from pca_workbench.exports.saved import Saved, load_analysis, memory_to_open
from pca_workbench.notes import Refusal
from pca_workbench.reading import Limits, ReadOptions, Table
from pca_workbench.reading.table import Learnt
from pca_workbench.ui.server.budget import Budget
from pca_workbench.ui.server.callbacks import Callbacks
from pca_workbench.ui.server.jobs import Jobs
from pca_workbench.ui.server.outbox import Outbox
from pca_workbench.ui.server.store import store
from pca_workbench.ui.server.threads import cores_to_fit

Value = TypeVar("Value")

IDLE_SECONDS = 60  # after this, a visitor's results may make room for someone else's
FORGET_RESULTS_SECONDS = 15  # after the browser has gone
FORGET_TAB_SECONDS = 660  # a little longer than server.disconnectedSessionTTL
KEPT_FITS = 3  # the one shown, the one before it, and one to compare with
LARGE_TABLE_BYTES = 50_000_000  # one fit fewer is kept of these


class Workspace:
    """All in memory can be rebuilt from the files, so it may be forgotten at any time.

    Every upload gets a path of its own, so a `Source` never stands for two contents.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder  # the browser's, in the store
        self.outbox = Outbox(BUDGET)
        self.callbacks = Callbacks()
        self.arrivals: dict[str, File | Refusal] = {}  # large uploads, by Streamlit's id for each
        self.showing: str | None = None  # the id of a stored analysis
        self.used_at = self.connected_at = time.monotonic()
        self._jobs = Jobs()
        self._lock = threading.Lock()
        self._refusals: dict[Hashable, Refusal] = {}
        self._kept: dict[str, dict[Hashable, Any]] = {}  # by kind, least recently used first

    def store(self, name: str, content: BinaryIO) -> File:
        return store().receive(self.folder, name, content, self)

    def table(self, source: Source, settings: Settings) -> Table:
        def read() -> Table:
            self.forget()
            with _room_to_read(source.data) as limits:
                return source.table(settings, limits)

        return self._answer("table", (source, settings.reading, settings.annotation_reading), read)

    def fit(self, source: Source, settings: Settings, *, leading_first: bool = False) -> Fit:
        """With `leading_first`, a very large table may give a fit that is still `pending`."""
        table = self.table(source, settings)
        key = (table, settings.for_fit())
        most = KEPT_FITS - (table.numbers.nbytes > LARGE_TABLE_BYTES)

        def with_room(work: Callable[[], Fit]) -> Fit:
            cores = cores_to_fit(*table.numbers.shape, alone=self._is_alone())
            with BUDGET.reserve(bytes_to_fit(table, settings)), cores:
                return work()

        start = partial(fit_table, table, settings, leading_first=leading_first)
        fit = self._answer("fit", key, partial(with_room, start), most)
        if leading_first or not fit.pending:
            return fit
        with self._jobs.turn_for(("complete", key)):
            if (fit := self._recall("fit", key) or fit).pending:
                fit = with_room(partial(completed, fit))
            return self._keep("fit", key, fit, most)

    def new_table(
        self,
        file: File,
        features: tuple[str, ...],
        options: ReadOptions,
        learnt: Learnt | None = None,
    ) -> Table:
        """A second file, whose rows are to be projected."""

        def read() -> Table:
            self._forget_new_rows()
            with _room_to_read(file) as limits:
                return read_alike(file.path, features, options, limits, learnt)

        return self._answer("new table", (file, features, options, learnt), read)

    def projection(self, table: Table, fitted: Reference) -> Projection:
        def projected() -> Projection:
            with BUDGET.reserve(8 * table.n_rows * (2 * fitted.k + 14)):
                return project(fitted, table)

        return self._answer("projection", (table, fitted), projected)

    def saved(self, file: File) -> Saved:
        def load() -> Saved:
            _check_present(file)
            with BUDGET.reserve(memory_to_open(file.path)):
                return load_analysis(file.path)

        return self._answer("saved", file, load)

    def _answer(
        self, kind: str, key: Hashable, compute: Callable[[], Value], most: int = 1
    ) -> Value:
        """One that is known does not wait for work in progress."""
        if (known := self._recall(kind, key)) is not None:
            return self._keep(kind, key, known, most)
        with self._jobs.turn_for(key):
            if (known := self._recall(kind, key)) is None:
                self._trim(kind, most - 1)
                known = self._unless_just_refused(key, compute)
            return self._keep(kind, key, known, most)

    def _unless_just_refused(self, key: Hashable, compute: Callable[[], Value]) -> Value:
        """A page asks several times, and a refusal can take seconds to arrive at."""
        if refused := self._refusals.get(key):
            raise refused.with_traceback(None)
        try:
            return compute()
        except Refusal as refusal:
            self._refusals = {key: refusal}
            raise

    def end_run(self) -> None:
        """The next click tries again: there may be room by then."""
        self._refusals = {}

    def _recall(self, kind: str, key: Hashable) -> Any:
        """The browser's other tabs may have it, as may the one that a reload replaced."""
        self.used_at = time.monotonic()
        for tab in (self, *list(WORKSPACES.values())):
            known = tab._kept.get(kind, {}).get(key)
            if known is not None and tab.folder == self.folder:
                return known
        return None

    def _keep(self, kind: str, key: Hashable, answer: Value, most: int) -> Value:
        with self._lock:
            if kind == "table" and key not in self._kept.get(kind, {}):
                self._kept.pop("fit", None)  # they would keep the table before it alive
            others = [pair for pair in self._kept.get(kind, {}).items() if pair[0] != key]
            self._kept[kind] = dict([*others, (key, answer)][-most:])
        return answer

    def _trim(self, kind: str, most: int) -> None:
        with self._lock:
            # A fit that was left before it was finished goes first.
            kept = self._kept.get(kind, {}).items()
            pairs = sorted(kept, key=lambda pair: not getattr(pair[1], "pending", False))
            self._kept[kind] = dict(pairs[-most:] if most else [])

    def _is_alone(self) -> bool:
        return all(other is self or other.is_idle() for other in list(WORKSPACES.values()))

    def is_idle(self) -> bool:
        return time.monotonic() - self.used_at > IDLE_SECONDS

    def _forget_new_rows(self) -> None:
        self._trim("new table", 0)
        self._trim("projection", 0)

    def forget_spare_fits(self) -> None:
        """While a fit is being made, even the last one is spare."""
        self._trim("fit", 0 if self._jobs.is_mine() else 1)

    def forget(self) -> None:
        for kind in ("table", "fit"):
            self._trim(kind, 0)
        self._forget_new_rows()
        self.callbacks.drop()

    def leave(self) -> None:
        self._kept = {}
        self.callbacks.drop()
        self.outbox.clear()


def _check_present(data: object) -> None:
    if isinstance(data, File) and not data.path.exists():
        raise Refusal("The file is no longer on the server; upload it again.")


@contextmanager
def _room_to_read(data: object) -> Iterator[Limits]:
    _check_present(data)
    with BUDGET.reserve(data.path.stat().st_size if isinstance(data, File) else 0) as room:
        yield replace(Limits.from_environment(), memory_bytes=room)


WORKSPACES: dict[str, Workspace] = {}  # by session id


def _make_room() -> None:
    for workspace in list(WORKSPACES.values()):
        if workspace.is_idle():
            workspace.forget()
        else:
            workspace.forget_spare_fits()


BUDGET = Budget(_make_room)


def sweep(connected: set[str]) -> None:
    """Free what belongs to visitors who have left, in memory and on disk."""
    now, present = time.monotonic(), set()
    for session_id, workspace in list(WORKSPACES.items()):
        if session_id in connected:
            workspace.connected_at = now
            present.add(workspace.folder)
            if workspace.showing:
                store().touch(workspace.folder, workspace.showing)
        elif now - workspace.connected_at > FORGET_RESULTS_SECONDS:
            workspace.leave()
            store().release(workspace)
            if now - workspace.connected_at > FORGET_TAB_SECONDS:
                del WORKSPACES[session_id]
    store().sweep(present)
