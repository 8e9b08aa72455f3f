"""Changes from one date to the next, which take the place of a series' levels.

Unlike a step, this needs the row before, so it turns one table into another. It comes first:
a filter or an exclusion then picks among the changes, and never joins two of them into one.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from pca_engine import Matrix, Vector
from pca_workbench.analysis.arrays import Rows, column_blocks
from pca_workbench.analysis.cache import once
from pca_workbench.analysis.data.column_matching import namesake
from pca_workbench.analysis.data.labels import categories
from pca_workbench.analysis.data.profile import data_rows
from pca_workbench.analysis.data.timeline import entity_column, time_columns, timeline_of
from pca_workbench.analysis.preparation.filters import Mask, rows_outside
from pca_workbench.analysis.roles.assign import assigned_roles
from pca_workbench.analysis.settings import Change, Settings
from pca_workbench.notes import Fix, Note, Refusal, counted, listed
from pca_workbench.reading import Table

FIRST = "no earlier row to change from"
UNDATED = "no date"
MOST_REPEATS = 0.01  # of the rows may share their date with the row before
CHANGE_NAMES = {"difference": "differences", "percent": "percentage changes"}


@dataclass(frozen=True)
class Differencing:
    change: Change
    time: tuple[str, ...]  # the columns that date a row; with none, the file's order counts
    entity: tuple[str, ...] = ()  # those that say whose row it is

    def label(self) -> str:
        return f"{CHANGE_NAMES[self.change]} over time"

    def sentence(self) -> str:
        order = f"the order of {listed(self.time)}" if self.time else "the file's order"
        within = f", within each {listed(self.entity)}" if self.entity else ""
        return (
            f"Values were replaced by their {CHANGE_NAMES[self.change]} from one row to the next, "
            f"in {order}{within}."
        )


def differencing(table: Table, settings: Settings) -> Differencing | None:
    return None if settings.change == "none" else _differencing(table, settings.for_fit())


@once
def _differencing(table: Table, settings: Settings) -> Differencing:
    time, entity = time_columns(table), entity_column(table)
    found = Differencing(settings.change, time, (entity,) if entity else ())
    if _pairs(table, found).are_series:
        return found
    # A series may be told apart only by several columns together, such as region and product.
    roles = assigned_roles(table, settings)
    groups = [name for name, given in roles.items() if given.role == "group" and name not in time]
    for count in range(1, len(groups) + 1):
        if _pairs(table, wider := replace(found, entity=tuple(groups[:count]))).are_series:
            return wider
    raise Refusal(
        f"Changes need one row for each {listed(time)}, and this table has several. If a column "
        "says whose row it is, give it the role “group”."
    )


def measured_table(table: Table, settings: Settings) -> Table:
    """The table whose numbers enter the PCA: this one, or its changes."""
    how = differencing(table, settings)
    return table if how is None else _noted(table, how, settings.where)


def as_changes(table: Table, how: Differencing | None) -> Table:
    """The same rows and columns, with notes of its own. Rows without a change are set aside."""
    return table if how is None else _noted(table, how, ())


@once
def _noted(table: Table, how: Differencing, where: tuple[str, ...]) -> Table:
    """The notes count only the rows inside the filter, since the others are left out anyway."""
    changes, from_zero = _changes(table, how)
    inside = np.ones(table.n_rows, dtype=bool)
    if where:
        inside[rows_outside(table, where)] = False
    notes = _notes(how, _pairs(table, how), inside, int(from_zero[inside].sum()))
    return replace(changes, notes=tuple(notes))


@dataclass(frozen=True, eq=False)
class _Pairs:
    earlier: Rows  # for every row of the table, the row before it in time; -1 where there is none
    first: Rows
    undated: Rows
    repeats: Rows  # rows with the same time as the row before
    uneven: Rows  # rows whose step in time is far longer than most

    @property
    def are_series(self) -> bool:
        return len(self.repeats) <= MOST_REPEATS * len(self.earlier)


@once
def _pairs(table: Table, how: Differencing) -> _Pairs:
    times, rows = _times(table, how), data_rows(table)
    undated, rows = rows[np.isnan(times[rows])], rows[~np.isnan(times[rows])]
    entities = [categories(table, _column(table, name)).codes for name in how.entity]
    keys: list[np.ndarray] = [times, *entities]
    rows = rows[np.lexsort([key[rows] for key in keys])]
    follows = np.arange(len(rows)) > 0
    for codes in entities:
        follows[1:] &= np.diff(codes[rows]) == 0
    earlier = np.full(table.n_rows, -1)
    earlier[rows[follows]] = rows[np.flatnonzero(follows) - 1]
    later = rows[follows]
    steps = times[later] - times[earlier[later]]
    # Daily figures pause for a long weekend, which is no break in the series.
    uneven = later[steps > 5 * np.median(steps)] if len(steps) else later
    return _Pairs(earlier, rows[~follows], undated, later[steps == 0], uneven)


def _column(table: Table, name: str) -> str:
    if (found := namesake(name, table)) is None:
        raise Refusal(f"This analysis is of changes over time, so it needs {listed([name])} too.")
    return found


def _times(table: Table, how: Differencing) -> Vector:
    if not how.time:
        return np.arange(table.n_rows, dtype=float)
    if (found := timeline_of(table, tuple(_column(table, name) for name in how.time))) is None:
        raise Refusal(f"Changes over time need dates, and {listed(how.time)} holds none.")
    return found.times


@once
def _changes(table: Table, how: Differencing) -> tuple[Table, Rows]:
    """With each row's count of changes from zero."""
    pairs = _pairs(table, how)
    alone = np.flatnonzero(pairs.earlier < 0)
    if len(alone) == table.n_rows:
        whose = f" for the same {listed(how.entity)}" if how.entity else ""
        raise Refusal(
            f"This analysis is of changes, and no row has an earlier one{whose}; include the row "
            "before the first that you want."
        )
    numbers, from_zero = (
        np.empty_like(table.numbers, order="F"),
        np.zeros(table.n_rows, dtype=np.intp),
    )
    for columns in column_blocks(numbers):
        now, changes = table.numbers.T[columns], numbers.T[columns]
        before = now.take(pairs.earlier, axis=1)
        before[:, alone] = np.nan
        np.subtract(now, before, out=changes)
        if how.change == "percent":
            from_zero += _to_percent(changes, before)
        _make_steady(
            changes, 100 if how.change == "percent" else np.fmax.reduce(np.abs(now), axis=1)
        )
    set_aside = {
        **table.set_aside,
        **dict.fromkeys(pairs.first.tolist(), FIRST),
        **dict.fromkeys(pairs.undated.tolist(), UNDATED),
    }
    return replace(table, numbers=numbers, set_aside=set_aside), from_zero


def _make_steady(changes: Matrix, levels: Vector | float) -> None:
    """A column that moves by one step throughout has one change, and not that plus rounding."""
    low, high = np.fmin.reduce(changes, axis=1), np.fmax.reduce(changes, axis=1)
    for column in np.flatnonzero(high - low < 16 * np.finfo(float).eps * levels):
        changes[column] = changes[column].clip(max=low[column])


def _to_percent(changes: Matrix, before: Matrix) -> Rows | int:
    """Of (columns, rows). Returns how many in each row became gaps, for being changes from zero."""
    zero = before == 0
    np.divide(changes, np.abs(before, out=before), out=changes, where=~zero)
    changes *= 100
    if not zero.any():
        return 0
    endless = zero & (np.abs(changes) > 0)
    changes[endless] = np.nan
    return endless.sum(axis=0)


def _notes(how: Differencing, pairs: _Pairs, inside: Mask, from_zero: int) -> Iterator[Note]:
    first, undated, repeats, uneven = (
        int(inside[rows].sum())
        for rows in (pairs.first, pairs.undated, pairs.repeats, pairs.uneven)
    )
    causes = {"no earlier one": first, "no date": undated}
    lost = [f"{counted(count, 'row')} with {cause}" for cause, count in causes.items() if count]
    text = how.sentence() + (f" Left out: {', and '.join(lost)}." if lost else "")
    yield Note("changes", text, fix=Fix("Use the levels", {"change": "none"}), without_cells=text)
    doubts = {
        "changes-in-file-order": not how.time
        and "The table has no dates or years, so changes run from the top row down, which may "
        "not be the order in time.",
        "repeated-dates": repeats
        and f"Dated the same as the row before: {counted(repeats, 'row')}. They are taken "
        "in the file's order.",
        "uneven-dates": uneven
        and f"Far longer than the usual step in time: {counted(uneven, 'change')}. Such "
        "rows can look unusual for that reason alone.",
        "changes-from-zero": from_zero
        and f"A change from zero has no percentage, which leaves {counted(from_zero, 'gap')}. "
        "Differences have no such trouble.",
    }
    for code, doubt in doubts.items():
        if isinstance(doubt, str):
            yield Note(code, doubt, warning=True, without_cells=doubt)
