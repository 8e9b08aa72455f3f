"""Excel and OpenDocument workbooks."""

import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import islice
from typing import BinaryIO

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from pca_workbench.notes import Refusal
from pca_workbench.reading.file_types import Source, library_errors, open_source
from pca_workbench.reading.formats.sheet import Sheet, filled_rows
from pca_workbench.reading.formats.sheet_markup import Markup, Parts
from pca_workbench.reading.formats.sheet_order import Size, in_order
from pca_workbench.reading.limits import Limits, OverLimit

_DAMAGED = "This workbook is damaged or cut off; save or download it again, or save it as CSV."
_NUMBER_START = re.compile(r"\W*(?:[A-Z]{1,3}[$ ]\W*)?\d")
_GLANCED_ROWS = 200
_WEIGHED_SHEETS = 40


class Workbook:
    def __init__(self, book: CalamineWorkbook, file: BinaryIO, parts: Parts | None) -> None:
        self._book, self._file, self._parts = book, file, parts
        sheets = [s for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        self.names = tuple(sheet.name for sheet in sheets)
        self._hidden = {s.name for s in sheets if s.visible != SheetVisibleEnum.Visible}
        self._loaded: dict[str, CalamineSheet] = {}

    @cached_property
    def sizes(self) -> dict[str, Size]:
        """Of the visible sheets, where there is a choice."""
        visible = [name for name in self.names if name not in self._hidden][:_WEIGHED_SHEETS]
        with library_errors(_DAMAGED):
            return {name: self._size(name) for name in visible} if len(visible) > 1 else {}

    def _size(self, name: str) -> Size:
        if size := self._parts and self._parts.size(name):
            return size
        cells = self._cells(name)
        rows = [row for _, row in islice(filled_rows(cells), _GLANCED_ROWS)]
        kinds = Counter(type(cell) for row in rows for cell in row if cell is not None)
        times = cells.height / _GLANCED_ROWS if len(rows) == _GLANCED_ROWS else 1
        return Size(round(times * kinds.total()), round(times * (kinds[float] + kinds[int])))

    def likely_sheets(self, wants_numbers: bool, by_size: bool) -> Iterator[str]:
        """The sheets worth reading, in order. A glance passes over those with only words."""
        cells = {}
        ordered = in_order(self.sizes) if by_size else []
        for name in dict.fromkeys([*ordered, *sorted(self.names, key=self._hidden.__contains__)]):
            sheet = self._cells(name)
            if not wants_numbers or _shows_numbers(sheet):
                yield name
            else:
                cells[name] = sheet.height * sheet.width * (name not in self._hidden)
        if cells:
            yield max(cells, key=cells.__getitem__)

    def sheet(self, name: str, header_row: int | None) -> Sheet:
        cells = self._cells(name)
        with library_errors(_DAMAGED):
            markup = self._parts.markup(name) if self._parts else None
            if markup is None:
                merges = self._book.get_sheet_by_name(name, load_merged_cells=True)
                markup = Markup() if self._parts else self._xls_markup(name)
                markup.merged = merges.merged_cell_ranges
            return Sheet.of(cells, markup, header_row)

    def _xls_markup(self, name: str) -> Markup:
        from pca_workbench.reading.formats.xls_markup import xls_markup

        return xls_markup(self._file, self._book.sheet_names.index(name))

    def _cells(self, name: str) -> CalamineSheet:
        if name not in self._loaded:
            self._loaded.clear()
            with library_errors(_DAMAGED):
                try:
                    self._loaded[name] = self._book.get_sheet_by_name(name, load_merged_cells=False)
                except CalamineError as error:
                    if "limit exceeded" not in str(error):
                        raise
                    raise OverLimit(
                        f"The sheet “{name}” spans more than the 100,000,000 cells that a workbook "
                        "may; delete stray cells far from the table, or save it as CSV."
                    ) from None
        return self._loaded[name]


@contextmanager
def open_workbook(source: Source, limits: Limits) -> Iterator[Workbook]:
    with open_source(source) as file:
        with library_errors(_DAMAGED):
            archive = zipfile.ZipFile(file) if file.read(2) == b"PK" else None
            if archive:
                limits.check_unpacked(sum(part.file_size for part in archive.infolist()))
            file.seek(0)
            try:
                book = CalamineWorkbook.from_filelike(file)
            except PasswordError:
                raise Refusal("This workbook has a password; save a copy without it.") from None
        yield Workbook(book, file, Parts(archive) if archive else None)


def _shows_numbers(cells: CalamineSheet) -> bool:
    """Whether two columns each have a few cells that may be numbers."""
    rows = [row for _, row in islice(filled_rows(cells), _GLANCED_ROWS)]
    numeric = (sum(map(_may_be_number, column)) >= 2 for column in zip(*rows, strict=True))
    return len(list(islice(filter(None, numeric), 2))) == 2


def _may_be_number(cell: object) -> bool:
    return bool(_NUMBER_START.match(cell)) if isinstance(cell, str) else cell is not None
