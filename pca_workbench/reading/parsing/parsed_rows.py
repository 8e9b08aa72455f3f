"""The rows of a table, gathered block by block into one matrix."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pca_workbench.cancelling import checkpoint
from pca_workbench.reading.cells.column_types import Plan
from pca_workbench.reading.cells.head_sample import Row
from pca_workbench.reading.limits import Limits
from pca_workbench.reading.parsing.blocks import NO_ROWS, NO_STRAYS, Block, Habits, no_habits

_MOST_STRAYS = 5_000_000


@dataclass(frozen=True, eq=False)
class Body:
    """Columns are keyed by their place in the file."""

    numbers: NDArray[np.float64]
    number_columns: NDArray[np.intp]
    text: dict[int, pl.Series]
    strays: pl.DataFrame  # row, column, word
    stray_counts: NDArray[np.intp]  # also counts those past the most that are kept
    habits: Habits
    blank: NDArray[np.intp]
    short: NDArray[np.intp]
    long: NDArray[np.intp]
    garbled: bool

    @property
    def height(self) -> int:
        return len(self.numbers)

    def rows(self, rows: NDArray[np.intp], columns: int) -> list[Row]:
        """The first columns of these rows, written out again."""
        cells = np.full((len(rows), columns), "", dtype=object)
        shown = self.number_columns[self.number_columns < columns]
        values = self.numbers[rows, : len(shown)]
        cells[:, shown] = np.where(np.isnan(values), "", np.char.mod("%.15g", values))
        text = {str(column): series for column, series in self.text.items() if column < columns}
        if text:
            cells[:, list(map(int, text))] = pl.DataFrame(text)[rows].fill_null("").to_numpy()
        place = {row: index for index, row in enumerate(rows.tolist())}
        strays = self.strays.filter(pl.col("row").is_in(list(place)), pl.col("column") < columns)
        for row, column, word in strays.iter_rows():
            cells[place[row], column] = word
        return list(cells.tolist())

    def without_rows(self, dropped: NDArray[np.intp]) -> "Body":
        """Takes over this body's matrix."""
        if not len(dropped):
            return self
        keep = np.ones(self.height, dtype=bool)
        keep[dropped] = False
        place = np.cumsum(keep) - 1
        kept = keep[self.strays["row"].to_numpy()]
        strays = self.strays.filter(kept)
        gone = self.strays["column"].to_numpy()[~kept]
        return replace(
            self,
            numbers=compacted(self.numbers, keep, np.ones(self.numbers.shape[1], dtype=bool)),
            text={column: series.filter(keep) for column, series in self.text.items()},
            strays=strays.with_columns(row=place[strays["row"].to_numpy()]),
            stray_counts=self.stray_counts - np.bincount(gone, minlength=len(self.stray_counts)),
            blank=place[self.blank[keep[self.blank]]],
            short=place[self.short[keep[self.short]]],
            long=place[self.long[keep[self.long]]],
        )


def gather(blocks: Iterable[Block], plan: Plan, height: int, limits: Limits) -> Body:
    number_columns = np.flatnonzero(plan.is_number)
    numbers = np.empty((height, len(number_columns)), order="F")
    text: dict[int, list[pl.Series]] = {i: [] for i in np.flatnonzero(~plan.is_number).tolist()}
    strays, stray_counts = [NO_STRAYS], np.zeros(plan.width, dtype=np.intp)
    blank, short, long = [NO_ROWS], [NO_ROWS], [NO_ROWS]
    habits, garbled, done = no_habits(plan.width), False, 0
    for block in blocks:
        checkpoint()
        end = done + len(block.numbers)
        if end > len(numbers):  # mixed line ends hid some rows from the count
            limits.check_shape(end, plan.width)
            numbers = _with_room(numbers[:done], end + end // 4)
        numbers[done:end] = block.numbers
        for parts, series in zip(text.values(), block.text, strict=True):
            parts.append(series)
        if stray_counts.sum() < _MOST_STRAYS:
            strays.append(block.strays.with_columns(pl.col("row") + done))
        stray_counts += np.bincount(block.strays["column"].to_numpy(), minlength=plan.width)
        for rows, found in ((blank, block.blank), (short, block.short), (long, block.long)):
            rows.append(found + done)
        habits.add(block.habits)
        garbled, done = garbled or block.garbled, end
    return Body(
        compacted(numbers, np.arange(len(numbers)) < done, np.ones(len(number_columns), bool)),
        number_columns,
        {column: _end_to_end(parts) for column, parts in text.items()},
        pl.concat(strays),
        stray_counts,
        habits,
        np.concatenate(blank),
        np.concatenate(short),
        np.concatenate(long),
        garbled,
    )


def _end_to_end(parts: list[pl.Series]) -> pl.Series:
    return parts[0] if len(parts) == 1 else pl.concat(parts or [pl.Series(dtype=pl.String)])


def compacted(
    matrix: NDArray[np.float64], rows: NDArray[np.bool_], columns: NDArray[np.bool_]
) -> NDArray[np.float64]:
    """The chosen rows and columns of a Fortran matrix, moved up within its own memory."""
    if rows.all() and columns.all():
        return matrix
    height, flat = int(rows.sum()), matrix.reshape(-1, order="F")
    chosen = slice(height) if rows[:height].all() else rows
    for place, column in enumerate(np.flatnonzero(columns).tolist()):
        flat[place * height : (place + 1) * height] = matrix[:, column][chosen]
    shape = (height, int(columns.sum()))
    result = flat[: shape[0] * shape[1]].reshape(shape, order="F")
    return result.copy(order="F") if 2 * result.size < matrix.size else result


def _with_room(matrix: NDArray[np.float64], height: int) -> NDArray[np.float64]:
    larger = np.empty((height, matrix.shape[1]), order="F")
    larger[: len(matrix)] = matrix
    return larger
