"""The first rows of a file as a grid of strings, with each cell's kind."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pca_workbench.reading.cells.numerals import dissect, plain_values

Row = list[str]


@dataclass(frozen=True, eq=False)
class Sample:
    """Every array is (rows, columns). A cell that is filled but no number or word is a gap."""

    rows: Sequence[Row]
    values: NDArray[np.float64]  # under whichever decimal mark fits; NaN unless a number
    filled: NDArray[np.bool_]
    word: NDArray[np.bool_]

    @classmethod
    def of(cls, rows: Sequence[Row]) -> Self:
        width = max(map(len, rows), default=0)
        cells = flattened(rows, width)
        values = plain_values(cells)
        filled = (cells.str.strip_chars() != "").to_numpy()
        rest = np.flatnonzero(np.isnan(values) & filled)
        word = np.zeros(len(cells), dtype=bool)
        if len(rest):
            parts = dissect(cells[rest])
            values[rest] = parts["point"].fill_null(parts["comma"]).to_numpy()
            values[_odd_units(rest[parts["is_unit"].to_numpy()], values, width)] = np.nan
            word[rest] = np.isnan(values[rest]) & ~parts["gap"].to_numpy()
        shape = (len(rows), width)
        return cls(rows, values.reshape(shape), filled.reshape(shape), word.reshape(shape))

    @cached_property
    def number(self) -> NDArray[np.bool_]:
        return ~np.isnan(self.values)

    @cached_property
    def blank(self) -> NDArray[np.bool_]:
        return np.asarray(~self.filled.any(axis=1))

    def texts(self, row: int, columns: NDArray[np.bool_] | bool = True) -> list[str]:
        """The row's filled cells in those columns."""
        return [self.rows[row][i].strip() for i in np.flatnonzero(self.filled[row] & columns)]


def _odd_units(
    cells: NDArray[np.intp], values: NDArray[np.float64], width: int
) -> NDArray[np.intp]:
    """Of cells with a unit, those in a column of bare numbers: there, "100m" is a name."""
    numbers = (~np.isnan(values)).reshape(-1, width).sum(axis=0)
    is_rare = 2 * np.bincount(cells % width, minlength=width) <= numbers
    return cells[is_rare[cells % width]]


def padded(row: Row, width: int) -> Row:
    return row if len(row) == width else row[:width] + [""] * (width - len(row))


def flattened(rows: Sequence[Row], width: int) -> pl.Series:
    """All cells, row after row."""
    return pl.Series(list(chain.from_iterable(padded(row, width) for row in rows)), dtype=pl.String)


def holds_words(words: NDArray[np.integer], numbers: NDArray[np.integer]) -> NDArray[np.bool_]:
    """Which rows are words where the table has numbers, given each row's counts there."""
    return (words >= 2) & (words > numbers)
