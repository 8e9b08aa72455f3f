import bz2
import datetime
import decimal
import gzip
import json
import lzma
import subprocess
import sys

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from pca_workbench.notes import Refusal
from pca_workbench.reading import ReadOptions, read_table, sheet_names
from tests.reading import files
from tests.reading.files import assert_is_known_table, assert_same, codes, csv, note, rows, xlsx

TYPED = rows(written=float)
FRAME = pd.DataFrame(files.known_columns())
ARFF_HEADER = b"""% Made up, as a test
@RELATION people

@attribute name string
@attribute 'height' numeric
@ATTRIBUTE weight\tREAL
@attribute score integer
@attribute kind{red,green,blue}
@data
"""
FORMATS = {
    "xlsx": lambda: xlsx({"data": TYPED}),
    "xlsx away from the corner": lambda: xlsx({"data": TYPED}, corner=(3, 2)),
    "xlsx with numbers as text": lambda: xlsx({"data": rows()}),
    "xls": lambda: files.xls(TYPED),
    "ods": lambda: files.ods(TYPED),
    "parquet": lambda: files.parquet(files.known_columns()),
    "gzip": lambda: gzip.compress(csv(rows(), ";")),
    "bzip2": lambda: bz2.compress(csv(rows())),
    "xz": lambda: lzma.compress(csv(rows())),
    "zip": lambda: files.zipped({"a/": "", "a/t.csv": csv(rows()), "__MACOSX/a/._t.csv": "x"}),
    "zipped xlsx": lambda: files.zipped({"t.xlsx": xlsx({"data": TYPED})}),
    "json": lambda: FRAME.to_json(orient="records").encode(),
    "json lines": lambda: FRAME.to_json(orient="records", lines=True).encode(),
    "json columns": lambda: FRAME.to_json().encode(),
    "json split": lambda: FRAME.to_json(orient="split").encode(),
    "gzipped json": lambda: gzip.compress(FRAME.to_json(orient="records").encode()),
    "arff": lambda: ARFF_HEADER + csv(rows()[1:]),
    "arff with tabs": lambda: ARFF_HEADER + csv(rows()[1:], "\t"),
}


@pytest.mark.parametrize("form", FORMATS)
def test_every_format_gives_the_same_table(form, tmp_path):
    path = tmp_path / "upload"
    path.write_bytes(FORMATS[form]())
    table = read_table(path)
    assert_is_known_table(table)
    assert table.notes == ()
    assert_same(read_table(path.read_bytes(), table.assumed), table)


def test_a_sheet_longer_than_its_sample():
    table = read_table(xlsx({"data": [*rows(7000, float), [], ["Source: us"]]}))
    assert_is_known_table(table, 7000)
    assert codes(table) == ["lines-below"]


def test_a_workbook_opens_on_its_first_sheet_that_can_be_analysed():
    sheets = {"empty": [], "about": [["Notes"], ["Rows", 30]], "old": rows(5), "data": TYPED}
    file = xlsx(sheets, hidden=["old"])
    table = read_table(file)
    assert_is_known_table(table)
    assert (table.assumed.sheet, table.sheets) == ("data", tuple(sheets))
    assert "“data”, and not “empty”, “about” and “old”" in note(table, "other-sheets").text
    assert sheet_names(file) == table.sheets
    assert read_table(file, ReadOptions(sheet="old")).n_rows == 5
    with pytest.raises(Refusal, match="pick from empty, about, old and data"):
        read_table(file, ReadOptions(sheet="new"))


def test_a_workbook_of_words_opens_on_its_fullest_sheet():
    answers = [["colour", "size"], *[["red", "small"], ["blue", "large"]] * 9]
    table = read_table(xlsx({"about": [["Made", "by"], ["us", "here"]], "answers": answers}))
    assert (table.assumed.sheet, table.n_rows, table.number_columns) == ("answers", 18, ())


def test_the_files_of_an_archive_are_chosen_as_sheets_are():
    parts = {"about.pdf": "%PDF" * 900, "few.csv": csv(rows(5)), "all.csv": csv(rows())}
    file = files.zipped(parts)
    table = read_table(file)
    assert_is_known_table(table)
    assert "“all.csv”, and not “about.pdf” and “few.csv”" in note(table, "other-sheets").text
    assert read_table(file, ReadOptions(sheet="few.csv")).n_rows == 5


def test_nested_and_uneven_records():
    records = [{"id": f"r{n}", "size": {"x": n / 2, "y": n**2}, "tags": ["a"]} for n in range(20)]
    records[2]["size"] = {"x": "n/a"}
    table = read_table(json.dumps({"page": 1, "results": records}).encode())
    assert table.columns == ("id", "size.x", "size.y")
    np.testing.assert_array_equal(table.numbers[1:4], [[0.5, 1], [np.nan] * 2, [1.5, 9]])
    assert codes(table) == ["json-records", "nested-columns"]


def test_arff_classes_quotes_and_gaps():
    header = "@relation r\n@attribute 'a b' real\n@attribute c {1,2}\n@attribute d string\n@data\n"
    table = read_table(f"{header}1.5,1,'Köln, Süd'\n% aside\n?, 2, 'it\\'s'\n3,?,?\n".encode())
    np.testing.assert_array_equal(table.number("a b"), [1.5, np.nan, 3])
    assert list(table.text["c"].cells()) == ["1", "2", None]
    assert list(table.text["d"].cells()) == ["Köln, Süd", "it's", None]


def test_typed_cells():
    day = datetime.date(2024, 1, 31)
    cells = [["day", "ok", 2020, "mixed"], [day, True, 1, 1.234], [day, False, 2, "2,5"]]
    table = read_table(xlsx({"data": [*cells, [day, True, 4, "3,5"]]}))
    assert table.text["day"].is_date
    assert list(table.text["ok"].levels) == ["TRUE", "FALSE"]
    assert table.number("2020").tolist() == [1, 2, 4]
    assert table.number("mixed").tolist() == [1.234, 2.5, 3.5]


def test_parquet_types():
    columns = {
        "small": pa.array([1, None, 3], pa.int8()),
        "money": [decimal.Decimal("1.5")] * 3,
        "written": ["1,5", "2,5", None],
        "id": [2**60 + 1, 2**60 + 2, 2**60 + 3],
        "group": pa.array(["a", None, "b"]).dictionary_encode(),
        "when": [datetime.datetime(2024, 1, 31, 9)] * 3,
        "list": [[1], [2], [3]],
    }
    table = read_table(files.parquet(columns))
    expected = [[1, 1.5, 1.5], [np.nan, 1.5, 2.5], [3, 1.5, np.nan]]
    np.testing.assert_array_equal(table.numbers, expected)
    assert table.text["id"].cells()[0] == str(2**60 + 1)
    assert list(table.text["group"].cells()) == ["a", None, "b"]
    assert table.text["when"].is_date
    assert codes(table) == ["nested-columns", "digit-codes"]


def test_reading_text_loads_no_slow_library():
    script = (
        "import sys; from pca_workbench.reading import read_table;"
        r"read_table(b'a,b,c\nx,1,2\ny,3,5\n');"
        "print({'pandas', 'pyarrow', 'python_calamine', 'pyreadstat'} & set(sys.modules))"
    )
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert run.stdout.strip() == "set()"


@pytest.mark.parametrize("orient", ["index", "columns"])
def test_an_object_of_objects_keeps_its_rows_as_rows(orient):
    named = FRAME.rename(index="case {}".format)
    for frame in (named, named.select_dtypes("number")):
        table = read_table(frame.to_json(orient=orient).encode())
        assert (table.n_rows, table.columns[1:]) == (len(frame), tuple(frame.columns))
