"""Any column read as names or groups."""

import re
from collections.abc import Callable

import numpy as np

from pca_workbench.analysis.arrays import Rows
from pca_workbench.analysis.cache import once
from pca_workbench.analysis.data.dates import period
from pca_workbench.analysis.data.timeline import (
    entity_column,
    time_columns,
    timeline,
    timeline_over,
)
from pca_workbench.reading import Table, Text

MISSING_GROUP = "(missing)"
MOST_SORTED_LEVELS = 2_000
_ROW_NUMBER = re.compile(r"(?:(row)|no\.?|#)? ?(\d{1,3}(?:,\d{3})+|\d+(?:\.\d+)?)")


def number_text(value: float) -> str:
    return "" if np.isnan(value) else f"{value:.15g}"


def cell_texts(table: Table, column: str, rows: Rows) -> list[str]:
    """The cells as text, with "" for a gap."""
    if column in table.text:
        return [cell or "" for cell in table.text[column].cells(rows)]
    return [number_text(value) for value in table.number(column)[rows].tolist()]


def row_labels(table: Table, column: str | None, rows: Rows) -> list[str]:
    """What to call the rows: their cell in the column, or else their number in the table."""
    if column is None:
        return [f"Row {row + 1}" for row in rows.tolist()]
    prefix = "" if column in table.text else "No. "
    return [
        prefix + cell if cell else f"Row {row + 1}"
        for cell, row in zip(cell_texts(table, column, rows), rows.tolist(), strict=True)
    ]


def naming_columns(table: Table, label: str | None, rows: Rows | None = None) -> tuple[str, ...]:
    """The columns that name a row: its label or, in a panel, its entity and its time.

    Where the given rows are all of one time, as after a filter, their entity is name enough.
    """
    own = () if label is None else (label,)
    when = time_columns(table)
    names = table.text.get(label or "")
    if names and len(names.levels) == table.n_rows and label not in when:
        return own
    if (entity := entity_column(table)) is None:
        return when if label in when else own
    who = own if names and label not in when else (entity,)
    return who if rows is not None and timeline_over(table, rows) is None else (*who, *when)


def row_names(table: Table, naming: tuple[str, ...], rows: Rows) -> list[str]:
    """`Kuwait, 1957`, from `naming_columns`; a row's number where there are none."""
    # A date that is written as a number is no serial number.
    is_dated = len(naming) > 1 or (
        naming == time_columns(table) and not set(naming) & set(table.text)
    )
    if not naming or not is_dated or (when := timeline(table)) is None:
        return row_labels(table, next(iter(naming), None), rows)
    if len(when.columns) == 1 and when.column in table.text:
        times = cell_texts(table, when.column, rows)
    else:
        times = ["" if np.isnan(time) else when.text(time) for time in when.times[rows].tolist()]
    if naming == when.columns:
        return [time or f"Row {row + 1}" for time, row in zip(times, rows.tolist(), strict=True)]
    entities = row_labels(table, naming[0], rows)
    return [f"{who}, {time}" if time else who for who, time in zip(entities, times, strict=True)]


def find_rows(table: Table, naming: tuple[str, ...], rows: Rows, text: str) -> Rows:
    """The positions among the rows that are called so or, failing that, whose name holds the text.

    Letter case does not count. A number finds a row only where it is all that was typed.
    """
    wanted = " ".join(text.split()).casefold()
    if not wanted:
        return np.empty(0, dtype=np.intp)
    for search in (_named_exactly, _named_with_time, _numbered, _named_in_part):
        if len(found := np.flatnonzero(search(table, naming, rows, wanted))):
            break
    return found


def _named_exactly(table: Table, naming: tuple[str, ...], rows: Rows, wanted: str) -> np.ndarray:
    hits = np.zeros(len(rows), dtype=bool)
    for column in naming[:2]:
        if column in table.text:
            hits |= _with_level(table.text[column], rows, wanted.__eq__)
        elif (match := _ROW_NUMBER.fullmatch(wanted)) and not match[1]:
            hits |= table.number(column)[rows] == float(match[2].replace(",", ""))
    return hits


def _named_with_time(table: Table, naming: tuple[str, ...], rows: Rows, wanted: str) -> np.ndarray:
    """`Kuwait, 1957`, `kuwait 1957`, or a period such as `March 2000`."""
    hits = np.zeros(len(rows), dtype=bool)
    if not set(naming) & set(time_columns(table)):
        return hits
    for cut in list(re.finditer(r",? ", wanted))[-3:]:
        own = np.flatnonzero(_named_exactly(table, naming[:1], rows, wanted[: cut.start()]))
        ending = f", {wanted[cut.end() :]}"
        hits[own] |= np.array(
            [name.casefold().endswith(ending) for name in row_names(table, naming, rows[own])], bool
        )
    if (when := timeline(table)) and not when.in_years and (span := period(wanted)):
        hits |= (span[0] <= when.times[rows]) & (when.times[rows] < span[1])
    return hits


def _numbered(table: Table, naming: tuple[str, ...], rows: Rows, wanted: str) -> np.ndarray:
    match = _ROW_NUMBER.fullmatch(wanted)
    if match is None or (naming and not match[1]):
        return np.zeros(len(rows), dtype=bool)
    return rows + 1 == float(match[2].replace(",", ""))


def _named_in_part(table: Table, naming: tuple[str, ...], rows: Rows, wanted: str) -> np.ndarray:
    if not naming or naming[0] not in table.text:
        return np.zeros(len(rows), dtype=bool)
    return _with_level(table.text[naming[0]], rows, lambda name: wanted in name)


def _with_level(text: Text, rows: Rows, matches: Callable[[str], bool]) -> np.ndarray:
    hits = [matches(level.casefold()) for level in text.levels]
    return np.array([*hits, False])[text.codes[rows]]


@once
def categories(table: Table, column: str) -> Text:
    """The column with its levels in reading order: `Site 2` before `Site 10`."""
    if column not in table.text:
        values = table.number(column)
        levels = np.unique(values[~np.isnan(values)])
        codes = np.where(np.isnan(values), -1, np.searchsorted(levels, values))
        names = np.array([number_text(level) for level in levels.tolist()], dtype=object)
        return Text(codes.astype(np.int32), names)
    text = table.text[column]
    if len(text.levels) > MOST_SORTED_LEVELS:
        return text
    order = sorted(range(len(text.levels)), key=lambda level: _natural(str(text.levels[level])))
    places = np.append(np.argsort(order), -1).astype(np.int32)  # a gap's -1 finds the last
    return Text(places[text.codes], text.levels[order], text.is_date)


def _natural(name: str) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name.casefold())
