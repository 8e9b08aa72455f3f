"""Any column read as names or groups."""

import re

import numpy as np

from pca_workbench.analysis.arrays import Rows
from pca_workbench.analysis.cache import once
from pca_workbench.reading import Table, Text

MISSING_GROUP = "(missing)"
MOST_SORTED_LEVELS = 2_000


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
