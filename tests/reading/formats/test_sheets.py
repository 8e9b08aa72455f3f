"""Merged, hidden and stray cells."""

import io
import zipfile

import numpy as np
import pytest
import xlsxwriter
import xlwt

from pca_workbench.reading import Limits, ReadOptions, read_table
from tests.reading import files
from tests.reading.files import assert_is_known_table, codes, note, rows, values

TYPED = rows(written=float)
MERGED = [TYPED[0], *([*row[:4], ""] for row in TYPED[1:])]
ARMS = ["low"] * 10 + ["mid"] * 10 + ["high"] * 10


def xlsx_with(change, cells=TYPED):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        for index, row in enumerate(cells):
            sheet.write_row(index + 2, 1, row)
        change(sheet)
    return file.getvalue()


def ods_with(cells, *replacements):
    with zipfile.ZipFile(io.BytesIO(files.ods(cells))) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    for old, new in replacements:
        parts["content.xml"] = parts["content.xml"].replace(old, new)
    return files.zipped(parts)


def merged_xlsx():
    def merge(sheet):
        sheet.merge_range(0, 1, 1, 5, "A title")
        for top in (0, 10, 20):
            sheet.merge_range(top + 3, 5, top + 12, 5, ARMS[top])

    return xlsx_with(merge, MERGED)


def merged_xls():
    book, file = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("data", cell_overwrite_ok=True)
    for index, row in enumerate(MERGED):
        for column, cell in enumerate(row):
            sheet.write(index, column, cell)
    for top in (0, 10, 20):
        sheet.write_merge(top + 1, top + 10, 4, 4, ARMS[top])
    book.save(file)
    return file.getvalue()


def merged_ods():
    cells = [list(row) for row in MERGED]
    for top in (0, 10, 20):
        cells[top + 1][4] = ARMS[top]
    span = ' table:number-rows-spanned="10"'
    return ods_with(cells, *((f"><text:p>{arm}", f"{span}><text:p>{arm}") for arm in set(ARMS)))


@pytest.mark.parametrize("make", [merged_xlsx, merged_xls, merged_ods])
def test_a_merged_cell_holds_for_each_of_its_rows(make):
    table = read_table(make())
    assert list(table.text["kind"].cells()) == ARMS
    np.testing.assert_array_equal(table.numbers, values())
    unmerged = read_table(make(), ReadOptions(**note(table, "merged-cells").fix.changes))
    assert np.count_nonzero(unmerged.text["kind"].codes >= 0) == 3


def hidden_xlsx():
    def hide(sheet):
        for row in (0, 4, 90):
            sheet.set_row(row, options={"hidden": True})
        sheet.set_column("D:D", options={"hidden": True})
        sheet.set_column("K:XFD", options={"hidden": True})

    return xlsx_with(hide)


def hidden_ods():
    hidden = 'table:visibility="collapse"'
    columns = (
        f'<table:table-column table:number-columns-repeated="2"/><table:table-column {hidden}/>'
    )
    first = '><table:table-cell office:value-type="string"><text:p>s1<'
    return ods_with(TYPED, ('"data">', f'"data">{columns}'), (first, f" {hidden}{first}"))


def hidden_xls():
    book, file = xlwt.Workbook(), io.BytesIO()
    book.add_sheet("empty").row(5).hidden = True
    sheet = book.add_sheet("data")
    for index, row in enumerate(TYPED):
        for column, cell in enumerate(row):
            sheet.write(index, column, cell)
    sheet.row(2).hidden = sheet.col(2).hidden = True
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize("make", [hidden_xlsx, hidden_xls, hidden_ods])
def test_hidden_cells_are_read_and_said_and_can_be_left_out(make):
    table = read_table(make())
    assert_is_known_table(table)
    asked = note(table, "hidden-cells")
    assert asked.warning
    assert "1 row and 1 column (weight)" in asked.text
    shown = read_table(make(), ReadOptions(**asked.fix.changes))
    np.testing.assert_array_equal(shown.numbers, np.delete(values(), 1, axis=0)[:, [0, 2]])
    assert set(codes(shown)) - {"other-sheets"} == {"hidden-cells"}


def far_ods():
    empty = '<table:table-cell table:number-columns-repeated="90"/>'
    far = (
        f'<table:table-row table:number-rows-repeated="1048000">{empty}</table:table-row>'
        f'<table:table-row>{empty}<table:table-cell office:value-type="string">'
        "<text:p>x</text:p></table:table-cell></table:table-row></table:table>"
    )
    return ods_with(TYPED, ("</table:table>", far))


FAR = {
    place: lambda place=place: xlsx_with(lambda sheet: sheet.write(place, "x"))
    for place in ("H100000", "XFD40", "Z1048576", "XFD5000", "XFD1048576")
}


@pytest.mark.parametrize("make", [*FAR.values(), far_ods], ids=[*FAR, "ods"])
def test_a_stray_far_cell_costs_neither_the_table_nor_the_memory(make):
    table = read_table(make(), limits=Limits(memory_bytes=300 << 20))
    assert_is_known_table(table)
    assert codes(table) == ["lines-below"]
