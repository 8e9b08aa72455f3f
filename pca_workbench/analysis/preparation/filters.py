"""Filtering rows by value. A condition such as `year=2007` is parsed, and never evaluated."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, cast

import numpy as np
from numpy.typing import NDArray

from pca_engine import Vector
from pca_workbench.analysis.arrays import Rows
from pca_workbench.analysis.cache import once
from pca_workbench.analysis.data.dates import dates, holds_dates, period
from pca_workbench.analysis.data.labels import categories
from pca_workbench.notes import Fix, Note, Refusal, counted, listed, shortened
from pca_workbench.reading import Table

Operator = Literal["=", "!=", "<", "<=", ">", ">="]
Mask = NDArray[np.bool_]

OUTSIDE = "outside the filter"
LEAST_ROWS = 3
MOST_WORDED_VALUES = 3
_OPERATOR = re.compile(r"[=!<>]=|[=<>]")
_NUMBER_WORDS = {"<": "under", "<=": "at most", ">": "over", ">=": "at least"}
_DATE_WORDS = {"<": "before", "<=": "up to", ">": "after", ">=": "from"}


@dataclass(frozen=True)
class Condition:
    column: str
    operator: Operator
    value: str  # "" stands for an empty cell

    def __str__(self) -> str:
        return f"{_quoted(self.column)}{self.operator}{_quoted(self.value)}"


def _quoted(text: str) -> str:
    return f'"{text}"' if re.search(r"""[=<>!]|^[\s"']|\s$""", text) else text


def _unquoted(text: str) -> str:
    text = text.strip()
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'" else text


def parsed(table: Table, text: str) -> Condition:
    """The column is the longest start of the text that names one, if need be in other capitals."""
    readings = [
        Condition(
            _unquoted(text[: match.start()]),
            cast(Operator, "=" if match[0] == "==" else match[0]),
            _unquoted(text[match.end() :]),
        )
        for match in _OPERATOR.finditer(text)
    ]
    if not readings:
        raise Refusal(
            f"The filter “{shortened(text)}” compares nothing: write COLUMN=VALUE, or use one of "
            "!= < <= > >=."
        )
    for reading in reversed(readings):
        if reading.column in table.text or reading.column in table.number_index:
            return reading
    folded = {name.casefold(): name for name in reversed(table.columns)}
    for reading in reversed(readings):
        if column := folded.get(reading.column.casefold()):
            return Condition(column, reading.operator, reading.value)
    raise Refusal(
        f"The table has no column named {shortened(readings[0].column) or '“”'} to filter by; its "
        f"columns are {listed(table.columns, 8)}."
    )


def by_column(table: Table, where: Sequence[str]) -> dict[str, list[Condition]]:
    columns: dict[str, list[Condition]] = {}
    for condition in dict.fromkeys(parsed(table, text) for text in where):
        columns.setdefault(condition.column, []).append(condition)
    return columns


def can_apply(table: Table, text: str) -> bool:
    try:
        _holds(table, parsed(table, text))
    except Refusal:
        return False
    return True


@once
def rows_outside(table: Table, where: tuple[str, ...]) -> Rows:
    """Every condition must hold, but several `=` on one column mean either."""
    inside = np.ones(table.n_rows, dtype=bool)
    for conditions in by_column(table, where).values():
        either = np.zeros_like(inside)
        for condition in conditions:
            if condition.operator == "=":
                either |= _holds(table, condition)
            else:
                inside &= _holds(table, condition)
        if any(condition.operator == "=" for condition in conditions):
            inside &= either
    left = np.count_nonzero(inside) - np.count_nonzero(inside[list(table.set_aside)])
    if where and left < LEAST_ROWS:
        raise Refusal(
            f"The filter “{filter_words(table, where)}” leaves "
            f"{counted(int(left), 'row') if left else 'no rows'}, and a PCA needs at least "
            f"{LEAST_ROWS}; widen it."
        )
    return np.flatnonzero(~inside)


def _holds(table: Table, condition: Condition) -> Mask:
    column, operator, value = condition.column, condition.operator, condition.value
    if not value:
        if operator not in ("=", "!="):
            raise Refusal(f"The filter “{shortened(str(condition))}” has no value to compare with.")
        is_text = column in table.text
        equal = table.text[column].codes < 0 if is_text else np.isnan(table.number(column))
        return equal if operator == "=" else ~equal
    if ordered := _dated(table, condition) or _numbered(table, condition):
        return _compared(operator, *ordered)
    equal = np.append(_matching_levels(table, condition), False)[table.text[column].codes]
    if operator == "=" and not equal.any():
        levels = categories(table, column).levels
        raise Refusal(
            f"No row has {shortened(column)} “{shortened(value)}”; its values are "
            f"{listed(levels.tolist(), 8)}."
        )
    return equal if operator == "=" else ~equal


def _compared(operator: Operator, cells: Vector, start: float, end: float) -> Mask:
    """Against all from `start` to just before `end`, as a month is. A gap is only ever unequal."""
    match operator:
        case "<":
            return cells < start
        case "<=":
            return cells < end
        case ">":
            return cells >= end
        case ">=":
            return cells >= start
    equal = (cells >= start) & (cells < end)
    return equal if operator == "=" else ~equal


def _dated(table: Table, condition: Condition) -> tuple[Vector, float, float] | None:
    column, value = condition.column, condition.value
    if not holds_dates(table, column) or not (found := dates(table, column)):
        return None
    if span := period(value, found.day_first):
        return found.days, *span
    if column in table.text and condition.operator not in ("=", "!="):
        raise Refusal(
            f"{shortened(column)} holds dates, and “{shortened(value)}” is not one; write it as "
            "2024-03-31, 2024-03 or 2024."
        )
    return None


def _numbered(table: Table, condition: Condition) -> tuple[Vector, float, float] | None:
    column, value = condition.column, condition.value
    if column in table.text:
        if condition.operator in ("=", "!="):
            return None
        raise Refusal(
            f"{shortened(column)} holds text, which has no order to filter by; use = or != with "
            "one of its values."
        )
    try:
        number = float(value.replace(",", ".") if table.assumed.decimal == "," else value)
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise Refusal(
            f"{shortened(column)} holds numbers, and “{shortened(value)}” is not one; write it "
            "plainly, as in 1500.5."
        )
    # A number shown with 15 digits must find the cell that it came from.
    rounding = 0 if number.is_integer() else 5e-15 * abs(number)
    return table.number(column), number - rounding, math.nextafter(number + rounding, math.inf)


def _matching_levels(table: Table, condition: Condition) -> Mask:
    """The value as written or, failing that, in any capitals."""
    levels = table.text[condition.column].levels
    if (exact := np.asarray(levels == condition.value)).any():
        return exact
    wanted = condition.value.casefold()
    return np.array([level.casefold() == wanted for level in levels], dtype=bool)


def filter_words(table: Table, where: Sequence[str]) -> str:
    """`year 2007; continent Asia or Europe`, or "" without a filter."""
    return "; ".join(column_words(table, found) for found in by_column(table, where).values())


def column_words(table: Table, conditions: Sequence[Condition]) -> str:
    """For the conditions on one column."""
    column = conditions[0].column
    words = _DATE_WORDS if holds_dates(table, column) else _NUMBER_WORDS
    equal, unequal = ([c.value for c in conditions if c.operator == sign] for sign in ("=", "!="))
    bounds = sorted((c for c in conditions if c.operator in words), key=lambda c: "<" in c.operator)
    parts = [f"{words[c.operator]} {shortened(c.value)}" for c in bounds]
    if [c.operator for c in bounds] == [">=", "<="]:
        parts = [f"from {shortened(bounds[0].value)} to {shortened(bounds[1].value)}"]
    parts = [_either(equal), *parts, f"not {_either(unequal)}" if unequal else ""]
    return f"{shortened(column)} {' and '.join(part for part in parts if part)}"


def _either(values: Sequence[str]) -> str:
    names = [shortened(value, 30) or "empty" for value in values[:MOST_WORDED_VALUES]]
    if len(values) > len(names):
        names.append(counted(len(values) - len(names), "other"))
    return " or ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def filter_notes(table: Table, where: tuple[str, ...]) -> Iterator[Note]:
    if not where:
        return
    outside = counted(len(rows_outside(table, where)), "row")
    yield Note(
        "filtered-rows",
        f"Left out: {outside} outside the filter ({filter_words(table, where)}).",
        fix=Fix("Remove the filter", {"where": ()}),
        without_cells=f"Left out: {outside} outside a filter on "
        f"{listed(list(by_column(table, where)))}.",
    )
    conditions = (parsed(table, text) for text in where)
    if idle := [c for c in conditions if c.operator == "!=" and _holds(table, c).all()]:
        yield Note(
            "idle-filter",
            f"No row is left out by {listed([str(condition) for condition in idle])}, which may be "
            "misspelt.",
            warning=True,
            without_cells="A condition of the filter leaves out no row.",
        )
