"""What calamine does not tell about a sheet: its hidden rows and columns, and merged cells."""

import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from xml.etree import ElementTree

from pca_workbench.reading.formats.sheet_order import Size
from pca_workbench.reading.limits import MEGABYTE

ODS_CONTENT = "content.xml"
_HIDDEN = re.compile(rb'<(?:\w+:)?(row|col) ([^>]*hidden="(?:1|true)"[^>]*)>')
_MERGED = re.compile(rb'mergeCell ref="([A-Z]+)(\d+):([A-Z]+)(\d+)"')
_ODS_MARKS = re.compile(rb'number-rows-spanned="(?!1")|:visibility="[cf]')
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"

Merge = tuple[tuple[int, int], tuple[int, int]]  # the first and last (row, column)


@dataclass
class Markup:
    """Rows and columns count from 0."""

    hidden_rows: list[range] = field(default_factory=list)
    hidden_columns: list[range] = field(default_factory=list)
    merged: list[Merge] = field(default_factory=list)


def column_number(letters: bytes) -> int:
    """1 for A, 27 for AA."""
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


class Parts:
    """The XML inside an xlsx or ods file."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive

    def markup(self, sheet: str) -> Markup | None:
        """None for a workbook that is not XML."""
        if ODS_CONTENT in self._archive.namelist():
            return self._ods_markup.get(sheet, Markup())
        return self._xlsx_markup(self._sheets[sheet]) if sheet in self._sheets else None

    def size(self, sheet: str) -> Size | None:
        """Of an xlsx sheet, estimated from its start: loading it could take minutes."""
        if not (part := self._sheets.get(sheet)):
            return None
        top = next(self._pieces(part), b"")
        times = self._archive.getinfo(part).file_size / max(len(top), 1)
        values, words = top.count(b"v>") // 2, top.count(b't="s"') + top.count(b't="str"')
        cells = values + top.count(b't="inlineStr"')
        return Size(round(times * cells), round(times * (values - words)))

    @cached_property
    def _sheets(self) -> dict[str, str]:
        names = set(self._archive.namelist())
        index = ("xl/workbook.xml", "xl/_rels/workbook.xml.rels")
        if not names.issuperset(index):
            return {}
        book, links = (ElementTree.fromstring(self._archive.read(part)) for part in index)
        parts = {x.get("Id"): "xl/" + x.get("Target", "").removeprefix("/xl/") for x in links}
        return {
            sheet.get("name", ""): parts[link]
            for sheet in book.iterfind(".//{*}sheet")
            for key, link in sheet.items()
            if key.endswith("}id") and parts.get(link) in names
        }

    def _pieces(self, part: str) -> Iterator[bytes]:
        """The part's text, never cut inside a tag."""
        held = b""
        with self._archive.open(part) as xml:
            while piece := xml.read(MEGABYTE):
                whole, bracket, rest = (held + piece).rpartition(b">")
                yield whole + bracket
                held = rest

    def _xlsx_markup(self, part: str) -> Markup:
        markup = Markup()
        for piece in self._pieces(part):
            hides = b'hidden="1"' in piece or b'hidden="true"' in piece
            for tag, attributes in _HIDDEN.findall(piece) if hides else ():
                if ends := [int(n) for n in re.findall(rb'\b(?:r|min|max)="(\d+)"', attributes)]:
                    hidden = markup.hidden_rows if tag == b"row" else markup.hidden_columns
                    hidden.append(range(min(ends) - 1, max(ends)))
            markup.merged += [
                ((int(top) - 1, column_number(left) - 1), (int(end) - 1, column_number(right) - 1))
                for left, top, right, end in _MERGED.findall(piece)
            ]
        return markup

    @cached_property
    def _ods_markup(self) -> dict[str, Markup]:
        if not any(map(_ODS_MARKS.search, self._pieces(ODS_CONTENT))):
            return {}
        sheets: dict[str, Markup] = {}
        markup, row, column = Markup(), 0, 0
        with self._archive.open(ODS_CONTENT) as xml:
            for _, element in ElementTree.iterparse(xml):
                is_hidden = element.get(f"{_TABLE}visibility", "visible") != "visible"
                if element.tag == f"{_TABLE}table-column":
                    span = range(column, column := column + _count(element, "columns-repeated"))
                    markup.hidden_columns += [span] * is_hidden
                elif element.tag == f"{_TABLE}table-row":
                    markup.merged += _ods_merges(element, row)
                    span = range(row, row := row + _count(element, "rows-repeated"))
                    markup.hidden_rows += [span] * is_hidden
                    element.clear()
                elif element.tag == f"{_TABLE}table":
                    sheets[element.get(f"{_TABLE}name", "")] = markup
                    markup, row, column = Markup(), 0, 0
        return sheets


def _ods_merges(cells: ElementTree.Element, row: int) -> Iterator[Merge]:
    column = 0
    for cell in cells:
        if (height := _count(cell, "rows-spanned")) > 1:
            yield (row, column), (row + height - 1, column + _count(cell, "columns-spanned") - 1)
        column += _count(cell, "columns-repeated")


def _count(element: ElementTree.Element, name: str) -> int:
    return int(element.get(f"{_TABLE}number-{name}", 1))
