"""Small files for the reading tests, all written from one known table."""

import io
import zipfile

import numpy as np
import xlsxwriter

NAMES = ["name", "height", "weight", "score", "kind"]
MEASURED = ("height", "weight", "score")


def values(count=30):
    random = np.random.default_rng(7)
    return np.round(random.normal([170, 4000, 0], [9, 1500, 2], size=(count, 3)), 2)


def rows(count=30, written=str):
    body = [
        [f"s{index}", *map(written, row), ("red", "green", "blue")[index % 3]]
        for index, row in enumerate(values(count).tolist())
    ]
    return [list(NAMES), *body]


def text(cells, separator=",", end="\n"):
    return "".join(separator.join(map(str, row)) + end for row in cells)


def csv(cells, separator=",", end="\n", encoding="utf-8"):
    return text(cells, separator, end).encode(encoding)


def codes(table):
    return [note.code for note in table.notes]


def note(table, code):
    return next(note for note in table.notes if note.code == code)


def strays(table):
    return {name: dict(zip(s.rows, s.words, strict=True)) for name, s in table.strays.items()}


def assert_is_known_table(table, count=30):
    assert table.columns == tuple(NAMES)
    assert table.number_columns == MEASURED
    np.testing.assert_array_equal(table.numbers, values(count))
    assert table.numbers.flags.f_contiguous
    assert list(table.text["name"].cells()) == [f"s{index}" for index in range(count)]
    assert list(table.text["kind"].levels) == ["red", "green", "blue"]


def assert_same(table, other):
    assert table.columns == other.columns
    assert table.number_columns == other.number_columns
    np.testing.assert_array_equal(table.numbers, other.numbers)
    for name, column in table.text.items():
        assert list(column.cells()) == list(other.text[name].cells())
    assert table.set_aside == other.set_aside
    assert strays(table) == strays(other)


def xlsx(sheets, corner=(0, 0), hidden=()):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"default_date_format": "yyyy-mm-dd"}) as book:
        for name, cells in sheets.items():
            sheet = book.add_worksheet(name)
            for index, row in enumerate(cells):
                sheet.write_row(corner[0] + index, corner[1], row)
            if name in hidden:
                sheet.hide()
            else:
                sheet.activate()
    return file.getvalue()


def xls(cells):
    import xlwt

    book = xlwt.Workbook()
    sheet = book.add_sheet("data")
    for index, row in enumerate(cells):
        for column, cell in enumerate(row):
            sheet.write(index, column, cell)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def ods(cells):
    def written(cell):
        if isinstance(cell, str):
            inner = f'office:value-type="string"><text:p>{cell}</text:p>'
        else:
            inner = f'office:value-type="float" office:value="{cell}">'
        return f"<table:table-cell {inner}</table:table-cell>"

    body = "".join(f"<table:table-row>{''.join(map(written, r))}</table:table-row>" for r in cells)
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    content = (
        f"<office:document-content {spaces}><office:body><office:spreadsheet>"
        f'<table:table table:name="data">{body}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>"
    )
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": content,
        }
    )


def parquet(columns):
    import pyarrow as pa
    import pyarrow.parquet as pq

    file = io.BytesIO()
    pq.write_table(pa.table(columns), file, row_group_size=16)
    return file.getvalue()


def known_columns(count=30):
    return {name: list(cells) for name, *cells in zip(*rows(count, float), strict=True)}


def zipped(parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()
