"""Columns that the analysis adds to the table: Segment, Index, Rank and named selections."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from pca_engine import Matrix, Vector
from pca_workbench.analysis.fitting.fit import Fit
from pca_workbench.analysis.fitting.model import Model
from pca_workbench.analysis.result import Result
from pca_workbench.analysis.rows.index import IndexScale
from pca_workbench.analysis.rows.ranking import Ranking, ranking, why_no_ranking
from pca_workbench.analysis.rows.segments import Centres, Segments, segments, why_no_segments
from pca_workbench.notes import Note, Refusal, listed
from pca_workbench.reading import Text

SEGMENT, INDEX, RANK = "Segment", "Index", "Rank"
SELECTED, NOT_SELECTED = "yes", "no"


@dataclass(frozen=True, eq=False)
class Derived:
    title: str  # as exports and Python call it
    is_categorical: bool
    compute: Callable[[], Any]

    @cached_property
    def values(self) -> Any:
        """For the rows used: a `Text` where categorical, else an array."""
        return self.compute()


def derived_columns(result: Result) -> dict[str, Derived]:
    """Those that the settings ask for, each under a name that no column of the table has.

    Nothing is computed until a column's values are read.
    """
    columns: dict[str, Derived] = {}
    for column in _asked_for(result):
        name = column.title
        while name in result.fit.selection.roles or name in columns:
            name += " (added)"
        repeats = any(column.title == other.title for other in columns.values())
        columns[name] = replace(column, title=name) if repeats else column
    return columns


def _asked_for(result: Result) -> Iterator[Derived]:
    if found := asked_segments(result):
        yield Derived(SEGMENT, True, lambda: found.groups)
    if ranked := asked_ranking(result):
        yield Derived(INDEX, False, lambda: ranked.standings.index)
        yield Derived(RANK, False, lambda: ranked.standings.ranks)
    for name, rows in result.settings.selections:
        yield Derived(name, True, partial(_selection, result.fit, rows))


def asked_segments(result: Result) -> Segments | None:
    """None unless the settings ask for segments and the table allows them."""
    wanted = result.settings.segments is not None and not why_no_segments(result)
    return segments(result) if wanted else None


def asked_ranking(result: Result) -> Ranking | None:
    """None unless the settings ask for a ranking and the table allows one."""
    wanted = result.settings.rank is not None and not why_no_ranking(result)
    return ranking(result) if wanted else None


def derived_notes(result: Result) -> Iterator[Note]:
    """On the segments and the ranking that the settings ask for, or why there are none."""
    settings = result.settings
    if settings.segments is not None:
        reason = why_no_segments(result)
        yield from [Note("no-segments", reason)] if reason else segments(result).notes
    if settings.rank is not None:
        reason = why_no_ranking(result)
        yield from [Note("no-ranking", reason)] if reason else ranking(result).notes


def require_derived(result: Result) -> None:
    """Raise `Refusal` if what was asked for by flag cannot be given as asked."""
    settings, features = result.settings, result.fit.features
    if isinstance(asked := settings.segments, int):
        if (most := segments(result).most) < asked or asked < 2:
            raise Refusal(f"This table allows from 2 to {most} segments, not {asked:,}.")
    elif asked:
        segments(result)
    if settings.rank is not None:
        ranked = ranking(result).lower_is_better
        if unknown := [name for name in settings.lower_is_better if name not in ranked]:
            raise Refusal(
                f"Lower cannot be better in {listed(unknown)}: the indicators are "
                f"{listed(features, 12)}."
            )


def _selection(fit: Fit, rows: tuple[int, ...]) -> Text:
    codes = np.isin(fit.rows, rows).astype(np.int32)
    return Text(codes, np.array([NOT_SELECTED, SELECTED], dtype=object))


def derived_name(result: Result, title: str) -> str | None:
    """What the pages call Segment, Index or Rank; None while it is not asked for."""
    columns = derived_columns(result)
    return next((name for name in columns if columns[name].title == title), None)


class _FitWithDerived(Fit):
    """Finds the derived columns by name. They have no role, so no statistic takes them for data."""

    __slots__ = ("derived",)
    derived: Mapping[str, Derived]

    def __new__(cls, *_: Any, **__: Any) -> Self:
        fit = super().__new__(cls)
        object.__setattr__(fit, "derived", {})  # as `dataclasses.replace` leaves it
        return fit

    def is_categorical(self, column: str) -> bool:
        found = self.derived.get(column)
        return found.is_categorical if found else super().is_categorical(column)

    def numbers(self, column: str) -> Vector:
        found = self.derived.get(column)
        return found.values.astype(float) if found else super().numbers(column)

    def groups(self, column: str) -> Text:
        found = self.derived.get(column)
        return found.values if found else super().groups(column)

    def group_count(self, column: str) -> int:
        found = self.derived.get(column)
        return len(found.values.levels) if found else super().group_count(column)


def with_derived(result: Result) -> Result:
    """The result, with a fit whose `groups`, `numbers`, `is_categorical` and `group_count` also
    know the derived columns. It shares every cached answer with the fit as it was."""
    columns = derived_columns(result)
    if not (columns or isinstance(result.fit, _FitWithDerived)):
        return result
    fit = _FitWithDerived.__new__(_FitWithDerived)
    object.__setattr__(fit, "__dict__", vars(result.fit))
    object.__setattr__(fit, "derived", columns)
    return replace(result, fit=fit)


@dataclass(frozen=True, eq=False)
class Derivation:
    """How new rows get their Segment, Index and Rank."""

    centres: Centres | None = None
    scale: IndexScale | None = None

    def columns(self, model: Model, values: Matrix) -> dict[str, NDArray[Any]]:
        """For prepared rows, any number at a time. The model's axes do not matter."""
        added: dict[str, NDArray[Any]] = {}
        if self.centres:
            names = np.array(self.centres.names, dtype=object)
            added[SEGMENT] = names[self.centres.assign(model, values)]
        if self.scale:
            added[INDEX] = self.scale.index(model, values)
            added[RANK] = self.scale.rank(added[INDEX])
        return added


def derivation(result: Result) -> Derivation:
    found, ranked = asked_segments(result), asked_ranking(result)
    return Derivation(found.centres if found else None, ranked.standings.scale if ranked else None)
