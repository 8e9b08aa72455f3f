"""When each row was measured and, in a panel, whose row it is."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from pca_engine import Vector
from pca_workbench.analysis.arrays import Rows
from pca_workbench.analysis.cache import once
from pca_workbench.analysis.data.dates import (
    as_datetimes,
    calendar_days,
    date_text,
    dates,
    holds_dates,
    month_number,
)
from pca_workbench.analysis.data.profile import data_rows
from pca_workbench.reading import Table

# A table's time and its entities are found among its first or last columns, or not at all.
_EDGE_COLUMNS = 100
_YEAR = re.compile(
    r"(?i)(?<![a-z])(?:years?|yr|fy|ann[ée]e|año|ano|anno|jahr|season|period|time|date)(?![a-z])"
    r"|year$|年"
)
_MONTH = re.compile(r"(?i)month|mon|mnth|mois|mes|monat|月份?")
_QUARTER = re.compile(r"(?i)quarter|qtr|trimestre|quartal|季度")
_DAY = re.compile(r"(?i)day|jour|d[ií]a|tag|日")
_HOUR = re.compile(r"(?i)hour|hr|heure|hora|stunde")
_NOT_WHEN_MEASURED = re.compile(r"(?i)birth|born|(?<![a-z])dob|built|founded|establish|naissance")
_NAMES_AN_ENTITY = re.compile(r"(?i)(?:id|code|no|nr|number|firm|store|subject|unit|station)$")
_LEAST_REPEATS = 1.5  # rows for each entity, and for each time, on average
_LEAST_FILLED = 0.2  # of all pairs of an entity and a time
_MOST_DOUBLED = 0.01  # of the rows may repeat another's entity and time


@dataclass(frozen=True, eq=False)
class Timeline:
    columns: tuple[str, ...]  # one, or a year with its month and day, or a date with its hour
    times: Vector  # for every row of the table: years, or days since 1970; NaN where unknown
    in_years: bool

    @property
    def column(self) -> str:
        return self.columns[0]

    def axis(self, rows: Rows) -> NDArray[np.float64] | NDArray[np.datetime64]:
        """The rows' times as a chart or a frame takes them."""
        return self.times[rows] if self.in_years else as_datetimes(self.times[rows])

    def text(self, time: float) -> str:
        return f"{time:.0f}" if self.in_years else date_text(time)


@once
def time_columns(table: Table) -> tuple[str, ...]:
    """The columns that say when a row was measured; none for most tables. Parses no dates."""
    names = [name for name in _edge_columns(table) if not _NOT_WHEN_MEASURED.search(name)]
    dated = [name for name in names if holds_dates(table, name) and _varies(table, name)]
    clocks = [name for name in dated if _holds_clock_times(table, name)]
    hours = [*clocks, *_parts(table, names, _HOUR, 0, 24)][:1]
    if day := next((name for name in dated if name not in clocks), None):
        has_clock = day in table.text and ":" in table.text[day].levels[0]
        return (day,) if has_clock else (day, *hours)
    if year := next((name for name in names if _holds_years(table, name)), None):
        months = list(islice(_parts(table, names, _MONTH, 1, 12), 1))
        days = list(islice(_parts(table, names, _DAY, 1, 31), len(months)))
        quarters = list(islice(_parts(table, names, _QUARTER, 1, 4), 1))
        parts = (year, *(months or quarters), *days, *(hours if days else ()))
        if any(_varies(table, name) for name in parts):
            return parts
    return tuple(clocks[:1])


@once
def timeline(table: Table) -> Timeline | None:
    return timeline_of(table, time_columns(table))


def timeline_over(table: Table, rows: Rows) -> Timeline | None:
    """None unless these rows are of more than one time."""
    if (when := timeline(table)) is None:
        return None
    times = when.times[rows]
    return when if np.fmax.reduce(times) > np.fmin.reduce(times) else None


def timeline_of(table: Table, columns: tuple[str, ...]) -> Timeline | None:
    """From columns that are known to date the rows, as `time_columns` found them in some table."""
    if not columns:
        return None
    if found := dates(table, columns[0]):
        days, rest = found.days, columns[1:]
    elif columns[0] in table.text:
        return None
    elif len(columns) == 1:
        return Timeline(columns, table.number(columns[0]), in_years=True)
    else:
        month = _part_numbers(table, columns[1])
        month = 3 * month - 2 if _QUARTER.fullmatch(columns[1]) else month
        day = table.number(columns[2]) if len(columns) > 2 else np.ones(table.n_rows)
        days, rest = calendar_days(table.number(columns[0]), month, day), columns[3:]
    for name in rest:
        clock = dates(table, name)
        days = days + (clock.days if clock else table.number(name) / 24)
    return None if np.isnan(days).all() else Timeline(columns, days, in_years=False)


def _holds_years(table: Table, column: str) -> bool:
    if column in table.text:
        return False
    is_named = bool(_YEAR.search(column))
    if not is_named and column != table.columns[0]:
        return False
    first = np.delete(table.number(column)[:100], [row for row in table.set_aside if row < 100])
    if ((first < 1500) | (first > 2200)).any():
        return False
    years = table.number(column)[data_rows(table)]
    years = years[~np.isnan(years)]
    if not len(years) or (years % 1).any() or years.min() < 1500 or years.max() > 2200:
        return False
    # With no name to go by: a first column that counts through the years.
    steps = np.diff(years)
    return is_named or bool(len(steps) >= 5 and years.min() >= 1800 and (np.abs(steps) == 1).all())


@once
def entity_column(table: Table) -> str | None:
    """In a panel, the column of the countries, shops or people that have one row at each time."""
    columns = time_columns(table)
    if not columns or (len(columns) == 1 and _mostly_distinct(table, columns[0])):
        return None
    if (when := timeline(table)) is None:
        return None
    rows = data_rows(table)
    rows = rows[~np.isnan(when.times[rows])]
    _, moments, sizes = np.unique(when.times[rows], return_inverse=True, return_counts=True)
    if len(sizes) < 2 or len(rows) < _LEAST_REPEATS * len(sizes):
        return None
    busiest = rows[moments == sizes.argmax()]
    found = []
    for name in _edge_columns(table):
        if name in columns or (cells := _entity_cells(table, name)) is None:
            continue
        if len(np.unique(cells[busiest])) < (1 - _MOST_DOUBLED) * len(busiest):
            continue
        levels, entities = np.unique(cells[rows], return_inverse=True)
        pairs = 1 + np.count_nonzero(np.diff(np.sort(entities * len(sizes) + moments)))
        if (
            pairs >= (1 - _MOST_DOUBLED) * len(rows)
            and len(rows) >= _LEAST_REPEATS * len(levels)
            and len(rows) >= _LEAST_FILLED * len(levels) * len(sizes)
        ):
            found.append(name)
    return max(found, key=lambda name: _name_length(table, name), default=None)


def _edge_columns(table: Table) -> list[str]:
    return list(dict.fromkeys(table.columns[:_EDGE_COLUMNS] + table.columns[-_EDGE_COLUMNS:]))


def _varies(table: Table, column: str) -> bool:
    if column in table.text:
        return len(table.text[column].levels) > 1
    return bool(np.fmax.reduce(table.number(column)) > np.fmin.reduce(table.number(column)))


def _mostly_distinct(table: Table, column: str) -> bool:
    return column in table.text and _LEAST_REPEATS * len(table.text[column].levels) > table.n_rows


def _holds_clock_times(table: Table, column: str) -> bool:
    return column in table.text and ":" in table.text[column].levels[0][:3]


def _parts(
    table: Table, names: list[str], pattern: re.Pattern[str], low: int, high: int
) -> Iterator[str]:
    for name in filter(pattern.fullmatch, names):
        if name not in table.text or pattern in (_MONTH, _QUARTER):
            values = _part_numbers(table, name)
            if low <= np.fmin.reduce(values) <= np.fmax.reduce(values) <= high:
                yield name


def _part_numbers(table: Table, column: str) -> Vector:
    """`March` and `Q3` both give 3."""
    if column not in table.text:
        return table.number(column)
    text = table.text[column]
    numbers = [month_number(cell) or re.sub(r"[^0-9]", "", cell) or "0" for cell in text.levels]
    return np.array([*map(float, numbers), np.nan])[text.codes]


def _entity_cells(table: Table, column: str) -> np.ndarray | None:
    if column in table.text:
        return None if table.text[column].is_date else table.text[column].codes
    if column in table.columns[:2] or _NAMES_AN_ENTITY.search(column):
        return None if (table.number(column) % 1 > 0).any() else table.number(column)
    return None


def _name_length(table: Table, column: str) -> float:
    """A name says more than a code, and a code more than a number."""
    if column not in table.text:
        return 0
    return float(np.mean([len(level) for level in table.text[column].levels[:100]]))
