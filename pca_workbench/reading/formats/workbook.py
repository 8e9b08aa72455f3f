"""Excel and OpenDocument workbooks."""

import datetime
import re
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import numpy as np
import polars as pl
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from pca_workbench.notes import Refusal, listed
from pca_workbench.reading.cells.column_types import Plan
from pca_workbench.reading.cells.head_sample import Row
from pca_workbench.reading.file_types import Source, library_errors, open_source
from pca_workbench.reading.formats.archive import check_archive, check_sheet
from pca_workbench.reading.layout.locate import Layout
from pca_workbench.reading.limits import Limits, OverLimit
from pca_workbench.reading.parsing.blocks import Block, block_of_columns

_HEAD_CELLS = 30_000
_HEAD_ROWS = 60
_BLOCK_CELLS = 200_000
_CELL_BYTES = 32  # what calamine holds for each cell of a sheet's rectangle
_DAMAGED = "This workbook is damaged or cut off; save or download it again, or save it as CSV."
_TWO_WAYS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")


class Workbook:
    def __init__(self, source: Source, limits: Limits) -> None:
        self._source, self._limits = source, limits
        with library_errors(_DAMAGED), open_source(source) as file:
            if zipfile.is_zipfile(file):
                check_archive(source, limits)
            file.seek(0)
            try:
                self._book = CalamineWorkbook.from_filelike(file)
            except PasswordError:
                raise Refusal("This workbook has a password; save a copy without it.") from None
        sheets = [s for s in self._book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        self.names = tuple(sheet.name for sheet in sheets)
        self._hidden = {s.name for s in sheets if s.visible != SheetVisibleEnum.Visible}

    def candidates(self, wanted: str | None) -> list[str]:
        """The sheets to try, in order. Hidden ones come last."""
        if wanted is None:
            return sorted(self.names, key=self._hidden.__contains__)
        alike = [name for name in self.names if name.strip().lower() == wanted.strip().lower()]
        if not alike:
            raise Refusal(f"There is no sheet “{wanted}”; pick from {listed(self.names, 10)}.")
        return [wanted] if wanted in alike else alike[:1]

    def sheet(self, name: str, header_row: int | None) -> "Sheet":
        with library_errors(_DAMAGED):
            check_sheet(self._source, name, self._limits, _CELL_BYTES)
            try:
                cells = self._book.get_sheet_by_name(name, load_merged_cells=False)
            except CalamineError as error:
                if "limit exceeded" not in str(error):
                    raise
                raise OverLimit(
                    f"The sheet “{name}” spans more than the 100,000,000 cells that a workbook "
                    "may; delete stray cells far from the table, or save it as CSV."
                ) from None
            self._limits.check_shape(cells.height, cells.width)
            height = cells.end[0] + 1 if cells.end else 0
            top = max(cells.start[0] if cells.start else 0, header_row or 0)
            count = top + max(_HEAD_ROWS, _HEAD_CELLS // max(cells.width, 1))
            rows = islice(_rows(cells), count)
            return Sheet(cells, [list(map(_written, row)) for row in rows], height <= count, height)


@dataclass(frozen=True, eq=False)
class Sheet:
    cells: CalamineSheet
    head: list[Row]
    is_whole: bool
    height: int

    def working_bytes(self, plan: Plan) -> int:
        return _CELL_BYTES * self.height * plan.width

    def blocks(self, layout: Layout, plan: Plan) -> Iterator[Block]:
        rows = islice(_rows(self.cells), layout.start, layout.stop)
        while batch := list(islice(rows, max(_BLOCK_CELLS // plan.width, _HEAD_ROWS))):
            by_column = zip(zip(*batch, strict=True), plan.is_number, strict=True)
            block = block_of_columns([_column(*column) for column in by_column], plan)
            empty = np.flatnonzero(np.isnan(block.numbers).all(axis=1))
            blank = np.array(
                [not "".join(map(_written, batch[row])).strip() for row in empty], bool
            )
            yield replace(block, blank=empty[blank])


def _rows(cells: CalamineSheet) -> Iterator[list[Any]]:
    return cells.iter_rows(empty_as_none=True) if cells.height else iter(())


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
