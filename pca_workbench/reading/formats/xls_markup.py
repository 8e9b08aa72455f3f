"""The hidden rows and columns of an xls sheet, which calamine does not tell."""

import struct
from collections.abc import Iterator
from typing import BinaryIO

import olefile

from pca_workbench.reading.formats.sheet_markup import Markup

# The kinds of record in the Workbook stream, as [MS-XLS] names them.
_BOF, _EOF, _BOUND_SHEET, _COL_INFO, _ROW = 0x809, 0x0A, 0x85, 0x7D, 0x208
_HEADER = struct.Struct("<HH")


def xls_markup(file: BinaryIO, sheet: int) -> Markup:
    """`sheet` counts from 0, among sheets of all kinds."""
    container = olefile.OleFileIO(file)
    stream = container.openstream("Workbook" if container.exists("Workbook") else "Book").read()
    starts = [start for kind, start in _records(stream, 0) if kind == _BOUND_SHEET]
    markup = Markup()
    for kind, start in _records(stream, struct.unpack_from("<I", stream, starts[sheet])[0]):
        if kind == _ROW:
            row, flags = struct.unpack_from("<H10xB", stream, start)
            markup.hidden_rows += [range(row, row + 1)] * bool(flags & 0x20)
        elif kind == _COL_INFO:
            first, last, flags = struct.unpack_from("<HH4xB", stream, start)
            markup.hidden_columns += [range(first, last + 1)] * (flags & 1)
    return markup


def _records(stream: bytes, place: int) -> Iterator[tuple[int, int]]:
    """Each record's kind and the start of its data, to the end of the part that begins here."""
    depth = 0  # a chart is a part within its sheet
    while place + _HEADER.size <= len(stream):
        kind, size = _HEADER.unpack_from(stream, place)
        depth += (kind == _BOF) - (kind == _EOF)
        if depth <= 0:
            return
        yield kind, place + _HEADER.size
        place += _HEADER.size + size
