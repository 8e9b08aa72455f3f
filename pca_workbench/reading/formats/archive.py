"""A zipped workbook's size, judged before it is unpacked."""

import re
import zipfile
from xml.etree import ElementTree

import polars as pl

from pca_workbench.notes import Refusal
from pca_workbench.reading.file_types import Source, open_source
from pca_workbench.reading.limits import MEGABYTE, Limits, OverLimit

_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_DIMENSION = re.compile(rb'<(?:\w+:)?dimension ref="([A-Z]+)(\d+):([A-Z]+)(\d+)"')
_FILLED_CELL = r'<(?:\w+:)?c r="[A-Z]{1,3}\d{1,9}"[^>/]*>'
_INDEX_BYTES = 10 * MEGABYTE


def check_archive(source: Source, limits: Limits) -> None:
    with open_source(source) as file, zipfile.ZipFile(file) as archive:
        parts = {part.filename.lower(): part.file_size for part in archive.infolist()}
    if _WORKBOOK_PARTS.isdisjoint(parts):
        raise Refusal(
            "This file is a zip archive or a document, not a workbook; "
            "take the table out of it and save that as CSV or xlsx."
        )
    limits.check_unpacked(sum(parts.values()))
    # These two are held whole from the moment that the workbook is opened.
    limits.check_memory(2 * parts.get("xl/sharedstrings.xml", 0) + parts.get("content.xml", 0))


def check_sheet(source: Source, name: str, limits: Limits, cell_bytes: int) -> None:
    """A sheet is loaded as a full rectangle, so one stray cell far away can cost gigabytes."""
    with open_source(source) as file:
        if not zipfile.is_zipfile(file):
            return
        with zipfile.ZipFile(file) as archive:
            part = _sheet_part(archive, name)
            if part is None:
                return
            try:
                _check(_declared_shape(archive, part), limits, cell_bytes)
            except (OverLimit, LookupError):
                # The declared range also counts cells that are only formatted.
                _check_filled(archive, part, limits, cell_bytes)


def _check(shape: tuple[int, int], limits: Limits, cell_bytes: int) -> None:
    limits.check_shape(*shape)
    # While a sheet loads, its cells are held both as a list and as the rectangle.
    limits.check_memory(shape[0] * shape[1] * (2 * cell_bytes + 8))


def _sheet_part(archive: zipfile.ZipFile, name: str) -> str | None:
    index = ("xl/workbook.xml", "xl/_rels/workbook.xml.rels")
    sizes = {part.filename: part.file_size for part in archive.infolist()}
    if any(sizes.get(part, _INDEX_BYTES) >= _INDEX_BYTES for part in index):
        return None
    book, links = (ElementTree.fromstring(archive.read(part)) for part in index)
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    for sheet in book.iterfind(".//{*}sheet"):
        if sheet.get("name") == name:
            link = next((value for key, value in sheet.items() if key.endswith("}id")), None)
            part = "xl/" + targets.get(link, "").removeprefix("/xl/")
            return part if part in sizes else None
    return None


def _declared_shape(archive: zipfile.ZipFile, part: str) -> tuple[int, int]:
    with archive.open(part) as xml:
        match = _DIMENSION.search(xml.read(4096))
    if match is None:
        raise LookupError(part)
    left, top, right, bottom = (group.decode() for group in match.groups())
    return int(bottom) - int(top) + 1, _column_number(right) - _column_number(left) + 1


def _check_filled(archive: zipfile.ZipFile, part: str, limits: Limits, cell_bytes: int) -> None:
    rows = columns = 0
    with archive.open(part) as xml:
        while piece := xml.read(4 * MEGABYTE):
            cells = pl.Series([piece.decode("latin-1")]).str.extract_all(_FILLED_CELL)[0]
            if len(cells):
                letters = cells.str.extract(r'r="([A-Z]+)').unique()
                columns = max(columns, *map(_column_number, letters))
                rows = max(rows, int(re.findall(r'r="[A-Z]+(\d+)', cells[-1])[0]))
                _check((rows, columns), limits, cell_bytes)


def _column_number(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(reversed(letters)))
