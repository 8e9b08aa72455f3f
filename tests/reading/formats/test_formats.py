import datetime
import decimal
import subprocess
import sys

import numpy as np
import pyarrow as pa
import pytest

from pca_workbench.notes import Refusal
from pca_workbench.reading import ReadOptions, read_table
from tests.reading import files
from tests.reading.files import assert_is_known_table, assert_same, codes, rows, xlsx

TYPED = rows(written=float)
FORMATS = {
    "xlsx": lambda: xlsx({"data": TYPED}),
    "xlsx away from the corner": lambda: xlsx({"data": TYPED}, corner=(3, 2)),
    "xlsx with numbers as text": lambda: xlsx({"data": rows()}),
    "xls": lambda: files.xls(TYPED),
    "ods": lambda: files.ods(TYPED),
    "parquet": lambda: files.parquet(files.known_columns()),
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
    assert read_table(file, ReadOptions(sheet="old")).n_rows == 5
    with pytest.raises(Refusal, match="pick from empty, about, old and data"):
        read_table(file, ReadOptions(sheet="new"))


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
        "print({'pandas', 'pyarrow', 'python_calamine'} & set(sys.modules))"
    )
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert run.stdout.strip() == "set()"
