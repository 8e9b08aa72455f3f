"""A run of rows, parsed: the unit in which every format is read."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Protocol

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pca_workbench.reading.cells.column_types import Plan, fits_unit
from pca_workbench.reading.cells.decimals import Votes, count_votes
from pca_workbench.reading.cells.head_sample import Row, flattened
from pca_workbench.reading.cells.numerals import (
    ANSWER_WORDS,
    DASH,
    DASH_CELL,
    dissect,
    is_gap,
    plain_values,
)
from pca_workbench.reading.layout.locate import Layout

NO_ROWS = np.empty(0, dtype=np.intp)
NO_STRAYS = pl.DataFrame(schema={"row": pl.Int64, "column": pl.Int64, "word": pl.String})
_CELLS_AT_ONCE = 500_000
_SIGN = r"^[$€£¥]| ?[%€]$"


@dataclass(eq=False)
class Habits:
    """How the cells that were not bare numbers were written."""

    votes: Votes
    gaps: Counter[str] = field(default_factory=Counter)
    affixes: Counter[tuple[int, str]] = field(default_factory=Counter)  # (column, sign or unit)

    def add(self, other: "Habits") -> None:
        self.votes += other.votes
        self.gaps += other.gaps
        self.affixes += other.affixes


def no_habits(width: int) -> Habits:
    return Habits(Votes(*np.zeros((4, width), dtype=np.intp)))


@dataclass(frozen=True, eq=False)
class Block:
    """Rows count from the block's start, and columns are the file's."""

    numbers: NDArray[np.float64]  # (rows, number columns)
    text: list[pl.Series]
    strays: pl.DataFrame
    habits: Habits
    blank: NDArray[np.intp] = field(default_factory=NO_ROWS.copy)
    short: NDArray[np.intp] = field(default_factory=NO_ROWS.copy)  # fewer cells than columns
    long: NDArray[np.intp] = field(default_factory=NO_ROWS.copy)  # cells past the last column
    garbled: bool = False  # some bytes were not of the encoding


class Grid(Protocol):
    """Rows of cells, from whichever format."""

    @property
    def is_whole(self) -> bool:
        """Whether the sample saw every row."""

    @property
    def height(self) -> int:
        """How many rows to make room for."""

    def blocks(self, layout: Layout, plan: Plan) -> Iterator[Block]: ...

    def working_bytes(self, plan: Plan) -> int:
        """The memory that reading needs besides the matrix of numbers."""


def block_of_rows(rows: list[Row], plan: Plan, least_cells: int) -> Block:
    cells = flattened(rows, plan.width)
    columns = [cells.gather_every(plan.width, column) for column in range(plan.width)]
    blank = np.array([not "".join(row).strip() for row in rows], dtype=bool)
    short = np.array([len(row) < least_cells for row in rows], dtype=bool)
    long = [bool("".join(row[plan.width :]).strip()) for row in rows]
    return replace(
        block_of_columns(columns, plan),
        blank=np.flatnonzero(blank),
        short=np.flatnonzero(short & ~blank),
        long=np.flatnonzero(long),
    )


def block_of_columns(columns: list[pl.Series], plan: Plan) -> Block:
    """Parse columns that hold strings, or else numbers already."""
    height = len(columns[0])
    number_columns = np.flatnonzero(plan.is_number)
    numbers = np.empty((height, len(number_columns)), order="F")
    written = []
    for place, column in enumerate(number_columns.tolist()):
        if columns[column].dtype == pl.String:
            written.append(place)
        else:
            numbers[:, place] = columns[column].to_numpy()
    habits, strays = no_habits(plan.width), [NO_STRAYS]
    step = max(1, _CELLS_AT_ONCE // max(height, 1))
    for first in range(0, len(written), step):
        places = written[first : first + step]
        cells = pl.concat([columns[column] for column in number_columns[places]], rechunk=True)
        values, words = parse_cells(cells, number_columns[places], plan, habits)
        numbers[:, places] = values.reshape(len(places), height).T
        strays.append(words)
    text = [columns[column] for column in np.flatnonzero(~plan.is_number)]
    return Block(numbers, text, pl.concat(strays), habits)


def _nearly_bare_values(
    cells: pl.Series, columns: NDArray[np.intp], plan: Plan, habits: Habits
) -> NDArray[np.float64]:
    """The cells that are bare numbers but for a usual sign, which spares dissecting them."""
    height = len(cells) // len(columns)
    probe = cells.gather_every(max(1, height // 4)).str.extract(_SIGN, 0)
    signed = {}
    for sign in probe.drop_nulls().unique(maintain_order=True)[:3]:
        is_last = sign[-1] == "%" or cells.str.ends_with(sign).any()
        has = cells.str.ends_with(sign) if is_last else cells.str.starts_with(sign)
        cells = cells.str.strip_suffix(sign) if is_last else cells.str.strip_prefix(sign)
        signed[sign] = has.fill_null(False).to_numpy()
    comma = plan.comma[columns]
    values = plain_values(cells, np.repeat(comma, height) if comma.any() else False)
    for sign, has_sign in signed.items():
        counts = np.count_nonzero((has_sign & ~np.isnan(values)).reshape(-1, height), axis=1)
        keys = ((column, sign.strip()) for column in columns.tolist())
        habits.affixes += Counter(dict(zip(keys, counts.tolist(), strict=True)))
    return values


def parse_cells(
    cells: pl.Series, columns: NDArray[np.intp], plan: Plan, habits: Habits
) -> tuple[NDArray[np.float64], pl.DataFrame]:
    """The values and stray words of equally long columns, laid end to end."""
    height = len(cells) // len(columns)
    values = _nearly_bare_values(cells, columns, plan, habits)
    rest = np.flatnonzero(np.isnan(values) & cells.is_not_null().to_numpy())
    if not len(rest):
        return values, NO_STRAYS
    gap = is_gap(cells[rest]).to_numpy()
    gaps = cells[rest[gap]].str.strip_chars()
    habits.gaps.update(dict(gaps.value_counts().iter_rows()))
    values[rest[gap][gaps.str.contains(DASH_CELL).to_numpy()]] = DASH
    rest = rest[~gap]
    if not len(rest):
        return values, NO_STRAYS
    column = columns[rest // height]
    parts = dissect(cells[rest])
    point, comma = parts["point"], parts["comma"]
    read = np.where(plan.comma[column], comma.fill_null(point), point.fill_null(comma))
    number = ~np.isnan(read) & fits_unit(parts, column, plan.units)
    values[rest[number]] = read[number]
    habits.votes += count_votes(parts.filter(number), column[number], plan.width)
    affixes = parts.select("affix", column=column).filter(number, pl.col("affix") != ANSWER_WORDS)
    counts = affixes.group_by("column", "affix").len()
    habits.affixes.update({(index, affix): count for index, affix, count in counts.iter_rows()})
    stray = ~number & ~parts["gap"].to_numpy()
    words = cells[rest[stray]].str.strip_chars()
    return values, pl.DataFrame(
        {"row": rest[stray] % height, "column": column[stray], "word": words}, NO_STRAYS.schema
    )
