"""One sheet's cells, as rows that can be parsed."""

import datetime
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, Self

import numpy as np
import polars as pl
from python_calamine import CalamineSheet

from pca_workbench.notes import Note, counted, listed
from pca_workbench.reading.cells.column_types import Plan
from pca_workbench.reading.cells.head_sample import Row
from pca_workbench.reading.formats.sheet_markup import Markup
from pca_workbench.reading.guesses import HIDDEN_CELLS, MERGED_CELLS
from pca_workbench.reading.layout.locate import Layout
from pca_workbench.reading.parsing.blocks import Block, block_of_columns
from pca_workbench.reading.table import ReadOptions

_HEAD_CELLS = 30_000
_HEAD_ROWS = 60
_BLOCK_CELLS = 200_000
_CELL_BYTES = 32  # what calamine holds for each cell of a sheet's rectangle
_WIDE = 200  # columns; past this, empty ones are worth finding
_TWO_WAYS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")


@dataclass(frozen=True, eq=False)
class Sheet:
    cells: CalamineSheet
    markup: Markup
    columns: Sequence[int]  # of the sheet, for each of ours
    head: list[Row]
    is_whole: bool
    height: int
    merged: Sequence[tuple[int, int, int]] = ()  # first row, last row and column, to fill down
    skipped_rows: frozenset[int] = frozenset()
    emptied_columns: frozenset[int] = frozenset()

    @classmethod
    def of(cls, cells: CalamineSheet, markup: Markup, header_row: int | None) -> Self:
        top, left = cells.start or (0, 0)
        places = _used_columns(cells)
        count = max(top, header_row or 0) + max(_HEAD_ROWS, _HEAD_CELLS // max(len(places), 1))
        head: list[Row] = []
        height = top + cells.height
        for index, row in filled_rows(cells):
            if index >= count:
                break
            head += [[""] * len(places) for _ in range(index - len(head))]
            head.append([_written(row[place]) for place in places])
        columns = [left + place for place in places]
        return cls(cells, markup, columns, head, height <= count, height)

    def laid_out(self, layout: Layout, options: ReadOptions) -> tuple[Self, Layout]:
        """With what the table's merged and hidden cells mean, now that its place is known."""
        rows = range(layout.start, layout.stop or self.height)
        places = {column: place for place, column in enumerate(self.columns)}
        sheet, notes, names = self, list(layout.notes), layout.names
        # What is merged across many columns is a title or a footnote.
        merged = [
            (top, bottom, places[left])
            for (top, left), (bottom, right) in self.markup.merged
            if top in rows and top < bottom and right - left < 2 and left in places
        ]
        if merged and MERGED_CELLS.allowed(options):
            where = _names(names, sorted({column for *_, column in merged}))
            text = f"Each merged cell in {where} was taken to hold for all of its rows."
            notes.append(MERGED_CELLS.taken(options, text))
            sheet = replace(sheet, merged=merged)
        hidden_rows, hidden_columns = self._hidden(rows, names)
        if hidden_rows or hidden_columns:
            notes += _hidden_note(hidden_rows, hidden_columns, names, options)
            if HIDDEN_CELLS.answer(options):
                sheet = replace(sheet, skipped_rows=hidden_rows, emptied_columns=hidden_columns)
                names = ["" if place in hidden_columns else x for place, x in enumerate(names)]
        return sheet, replace(layout, names=names, notes=tuple(notes))

    def _hidden(self, rows: range, names: Row) -> tuple[frozenset[int], frozenset[int]]:
        """Those of the table's rows and columns that are hidden, and not empty."""
        is_hidden = np.zeros(self.height, dtype=bool)
        for span in self.markup.hidden_rows:
            is_hidden[span.start : span.stop] = True
        filled = (row for row, _ in filled_rows(self.cells)) if is_hidden.any() else ()
        columns = {column for span in self.markup.hidden_columns for column in span}
        return frozenset(row for row in filled if row in rows and is_hidden[row]), frozenset(
            place
            for place, column in enumerate(self.columns[: len(names)])
            if column in columns and any(row[place] for row in self.head[rows.start : rows.stop])
        )

    def working_bytes(self, plan: Plan) -> int:
        return _CELL_BYTES * self.height * plan.width

    def blocks(self, layout: Layout, plan: Plan) -> Iterator[Block]:
        rows = self._rows(range(layout.start, layout.stop or self.height))
        while batch := list(islice(rows, max(_BLOCK_CELLS // plan.width, _HEAD_ROWS))):
            by_column = zip(zip(*batch, strict=True), plan.is_number, strict=True)
            block = block_of_columns([_column(*column) for column in by_column], plan)
            empty = np.flatnonzero(np.isnan(block.numbers).all(axis=1))
            blank = np.array(
                [not "".join(map(_written, batch[row])).strip() for row in empty], bool
            )
            yield replace(block, blank=empty[blank])

    def _rows(self, wanted: range) -> Iterator[list[Any]]:
        """One blank row stands for a run of them."""
        starting: dict[int, list[tuple[int, int]]] = {}
        for top, bottom, column in self.merged:
            starting.setdefault(top, []).append((bottom, column))
        held: dict[int, tuple[int, Any]] = {}  # column -> its merged cell's last row and value
        left, following = (self.cells.start or (0, 0))[1], wanted.start
        for index, row in filled_rows(self.cells):
            if index not in wanted:
                continue
            if len(self.columns) < len(row):
                row = [row[column - left] for column in self.columns]
            held |= {column: (bottom, row[column]) for bottom, column in starting.get(index, ())}
            for column, (bottom, value) in held.items():
                if index <= bottom:
                    row[column] = value
            for column in self.emptied_columns:
                row[column] = None
            if index > following:
                yield [None] * len(row)
            following = index + 1
            if index not in self.skipped_rows:
                yield row


def filled_rows(cells: CalamineSheet) -> Iterator[tuple[int, list[Any]]]:
    """Each row that has a cell, with its index in the sheet."""
    blank = [None] * cells.width
    rows = cells.iter_rows(empty_as_none=True) if cells.height else ()
    return ((index, row) for index, row in enumerate(rows) if row != blank)


def _used_columns(cells: CalamineSheet) -> Sequence[int]:
    """All columns, or, where a stray cell makes the sheet wide, each filled one and the next."""
    rows = islice(filled_rows(cells), _HEAD_ROWS)
    if cells.width <= _WIDE or any(2 * row.count(None) < len(row) for _, row in rows):
        return range(cells.width)
    used = np.zeros(cells.width, dtype=bool)
    for _, row in filled_rows(cells):
        used |= [cell is not None for cell in row]
    return list(np.flatnonzero(used | np.roll(used, 1)).tolist())


def _names(names: Row, places: Sequence[int]) -> str:
    return listed([names[place] or f"column_{place + 1}" for place in places])


def _hidden_note(
    rows: frozenset[int], columns: frozenset[int], names: Row, options: ReadOptions
) -> list[Note]:
    parts = [
        *[counted(len(rows), "row")] * bool(rows),
        *[f"{counted(len(columns), 'column')} ({_names(names, sorted(columns))})"] * bool(columns),
    ]
    hidden = " and ".join(parts)
    if answer := HIDDEN_CELLS.answer(options):
        return [HIDDEN_CELLS.taken(options, f"Left out what is hidden in the sheet: {hidden}.")]
    text = f"What is hidden or filtered out in the sheet was read with the rest: {hidden}."
    return [HIDDEN_CELLS.offered(options, text, warning=answer is None)]


def _column(cells: Sequence[Any], is_number: bool) -> pl.Series:
    if not is_number:
        return pl.Series(list(map(_written, cells)), dtype=pl.String)
    if set(map(type, cells)) <= {float, int, type(None)}:
        return pl.Series(np.array(cells, dtype=np.float64))
    return pl.Series(list(map(_unmistakable, cells)), dtype=pl.String)


def _written(cell: object) -> str:
    match cell:
        case str():
            return cell
        case float():
            return repr(cell).removesuffix(".0")
        case None:
            return ""
        case bool():
            return str(cell).upper()
        case datetime.timedelta():
            return _written(cell.total_seconds()) + " s"
    return str(cell)


def _unmistakable(cell: object) -> str:
    """A true number 1.234 gains a zero, so that no decimal comma beside it makes it 1234."""
    text = _written(cell)
    return text + "0" if isinstance(cell, float) and _TWO_WAYS.fullmatch(text) else text
