"""A workbook with its far cells moved up to the table.

calamine holds a sheet as a full rectangle, so one stray cell far away costs gigabytes.
"""

import io
import re
import zipfile
from bisect import bisect_right
from collections.abc import Callable, Iterable
from itertools import pairwise

from xlsxwriter.utility import xl_col_to_name

from pca_workbench.reading.file_types import Source, is_workbook
from pca_workbench.reading.formats.packed import open_archive
from pca_workbench.reading.formats.sheet_markup import ODS_CONTENT, column_number
from pca_workbench.reading.limits import Limits

_FAR = 100  # empty rows or columns
_BEYOND = 2**31
_FILLED_CELL = re.compile(rb' r="([A-Z]+)(\d+)"[^>/]*>')
_PLACE = re.compile(rb' r="([A-Z]*)(\d+)"')
_ODS_EMPTY = rb"<table:table-cell(?:(?!office:)[^>])*/>"
_ODS_EMPTY_RUN = re.compile(
    rb"%s|<table:table-row [^>]*>(?:\s*%s)*\s*</table:table-row>" % (_ODS_EMPTY, _ODS_EMPTY)
)


def closed_up(source: Source, limits: Limits) -> bytes | None:
    """None unless the file is a workbook with a long run of empty rows or columns."""
    result, has_changed = io.BytesIO(), False
    with open_archive(source) as archive, zipfile.ZipFile(result, "w") as copy:
        if not is_workbook(archive):
            return None
        limits.check_unpacked(sum(part.file_size for part in archive.infolist()))
        for name in archive.namelist():
            xml = closer = archive.read(name)
            if name == ODS_CONTENT:
                closer = _ODS_EMPTY_RUN.sub(_shortened_run, xml)
            elif re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
                closer = _renumbered(xml)
            has_changed |= closer != xml
            copy.writestr(name, closer, zipfile.ZIP_DEFLATED, compresslevel=1)
    return result.getvalue() if has_changed else None


def _shortened_run(empty: re.Match[bytes]) -> bytes:
    return re.sub(rb'-repeated="\d{3,}"', b'-repeated="1"', empty[0], count=1)


def _renumbered(xml: bytes) -> bytes:
    rows, columns = set(), set()
    for cell in _FILLED_CELL.finditer(xml):
        columns.add(cell[1])
        rows.add(cell[2])
    row_of, column_of = _closing(map(int, rows)), _closing(map(column_number, columns))
    if row_of(_BEYOND) == column_of(_BEYOND) == _BEYOND:
        return xml
    names = {name: xl_col_to_name(column_of(column_number(name)) - 1).encode() for name in columns}
    return _PLACE.sub(lambda at: b' r="%s%d"' % (names.get(at[1], at[1]), row_of(int(at[2]))), xml)


def _closing(filled: Iterable[int]) -> Callable[[int], int]:
    """Where a row or column goes when one empty one stands for each long run."""
    starts, shifts = [], [0]
    for before, after in pairwise(sorted(filled)):
        if after - before > _FAR:
            starts.append(after)
            shifts.append(shifts[-1] + after - before - 2)
    return lambda place: place - shifts[bisect_right(starts, place)]
