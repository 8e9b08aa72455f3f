import numpy as np
import pytest

from pca_workbench.reading import Limits, ReadOptions, read_table
from tests.reading.files import assert_is_known_table, assert_same, codes, csv, note, rows, text

pytestmark = pytest.mark.usefixtures("either_route")


def each(change):
    return [[change(cell) for cell in row] for row in rows()]


def comma(number):
    return str(number).replace(".", ",")


SAME_TABLE = {
    "comma": csv(rows()),
    "semicolon": csv(rows(), ";"),
    "tab": csv(rows(), "\t"),
    "bar": csv(rows(), "|"),
    "padded bar": csv(rows(), " | "),
    "space": csv(rows(), " "),
    "aligned right": csv(each(lambda cell: f"{cell:>10}"), ""),
    "aligned left": csv(each(lambda cell: f"{cell:<10}"), "", "\r\n"),
    "doubled tabs": csv(rows(), "\t").replace(b"s7\t", b"s7\t\t"),
    "crlf": csv(rows(), end="\r\n"),
    "cr": csv(rows(), end="\r"),
    "cr cr lf": csv(rows(), end="\r\r\n"),
    "mixed line ends": csv(rows()[:5]) + csv(rows()[5:], end="\r"),
    "no last line end": csv(rows()).rstrip(),
    "sep line": b"sep=;\n" + csv(rows(), ";"),
    "spaces around cells": csv(each(lambda cell: f" {cell} ")),
    "quoted": csv(each(lambda cell: f'"{cell}"')),
    "quoted after spaces": csv(each(lambda cell: f'"{cell}"'), ", "),
    "trailing separators": csv(rows(), end=",\n"),
    "trailing on rows only": csv(rows()[:1]) + csv(rows()[1:], end=",\n"),
    "trailing on the header only": csv(rows()[:1], end=",\n") + csv(rows()[1:]),
    "trailing on one row": csv(rows()[:-1]) + csv(rows()[-1:], end=",,\n"),
    "blank rows": b"\n" + csv([*rows()[:9], [], ["  "], *rows()[9:25], [""] * 5, *rows()[25:], []]),
    "blank columns": csv([["", *row[:2], "", *row[2:]] for row in rows()]),
    "decimal comma": csv(rows(written=comma), ";"),
    "decimal comma, tabs": csv(rows(written=comma), "\t"),
    "decimal comma, spaces": csv(rows(written=comma), " "),
    "decimal comma, quoted": csv(rows(written=lambda number: f'"{comma(number)}"')),
    "thousands commas": csv(rows(written=lambda number: f'"{number:,}"')),
    "thousands points": csv(rows(written=lambda n: comma(f"{n:_}").replace("_", ".")), ";"),
    "thousands spaces": csv(rows(written=lambda n: comma(f"{n:_}").replace("_", " ")), "\t"),
    "markdown": csv([["", *row, ""] for row in [rows()[0], ["---"] * 5, *rows()[1:]]], "|"),
    "commented header": b"# " + csv(rows(), " "),
    **{
        encoding: csv(rows(), "\t", "\r\n", encoding)
        for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
    },
}


@pytest.mark.parametrize("form", SAME_TABLE)
def test_every_way_of_saving_gives_the_same_table_and_no_note(form):
    table = read_table(SAME_TABLE[form])
    assert_is_known_table(table)
    assert table.notes == ()
    assert_same(read_table(SAME_TABLE[form], table.assumed), table)


def test_a_path_is_read_by_its_content(tmp_path):
    path = tmp_path / "table.xls"
    path.write_bytes(SAME_TABLE["decimal comma"])
    table = read_table(path)
    assert_is_known_table(table)
    assert table.assumed == ReadOptions(None, "utf-8", ";", ",", 1, False)


@pytest.mark.parametrize(
    ("encoding", "label"),
    [
        ("utf-8", "Côte d’Ivoire 🌍"),
        ("cp1252", "Größe in µm"),
        ("cp1250", "Łódź Wrocław"),
        ("cp1251", "Москва"),
        ("gbk", "北京市 身高"),
        ("big5", "臺北市 身高"),
        ("cp932", "東京の身長"),
        ("cp949", "서울 부산"),
    ],
)
def test_a_label_in_the_last_row_shows_the_code_page(encoding, label):
    cells = rows()
    cells[-1][0] = label
    assert read_table(csv(cells, encoding=encoding)).text["name"].cells()[-1] == label


def test_a_chosen_encoding_wins_and_what_it_cannot_read_is_noted():
    cells = rows()
    cells[-1][0] = "Zürich"
    table = read_table(csv(cells, encoding="cp1252"), ReadOptions(encoding="utf-8"))
    assert table.text["name"].cells()[-1] == "Z�rich"
    assert codes(table) == ["unreadable-characters"]


def test_any_separator_can_be_chosen():
    assert_is_known_table(read_table(csv(rows(), "~"), ReadOptions(separator="~")))


@pytest.mark.parametrize(
    ("written", "label"),
    [
        ('"a, b"', "a, b"),
        ('"two\nlines"', "two lines"),
        ('"say ""hi"""', 'say "hi"'),
        ('5" pipe', '5" pipe'),
        ('"never closed', "never closed"),
        ('"Big" Al', "Big Al"),
    ],
)
def test_quotes_cost_no_rows(written, label):
    cells = rows()
    for row in (3, 20, 27):
        cells[row][0] = written
    table = read_table(csv(cells))
    np.testing.assert_array_equal(table.numbers, read_table(csv(rows())).numbers)
    assert list(table.text["name"].cells()[[2, 19, 26]]) == [label] * 3


def test_aligned_columns_may_hold_spaces_and_gaps():
    cells = rows()
    cells[2][0], cells[4][2], cells[25][0] = "New York", "", "Rio de J"
    table = read_table(
        text([[f"{r[0]:<9}", *(f"{c:>9}" for c in r[1:])] for r in cells], "").encode()
    )
    assert list(table.text["name"].cells()[[1, 24]]) == ["New York", "Rio de J"]
    assert np.isnan(table.number("weight")[3])
    assert table.number("score")[3] == float(cells[4][3])


def test_a_row_with_too_many_cells_is_set_aside_and_named():
    cells = rows()
    cells[25][0] = "Korea, South"
    table = read_table(csv(cells))
    assert list(table.set_aside) == [24]
    assert codes(table) == ["long-rows"]
    assert "row 25" in note(table, "long-rows").text


def test_a_row_that_is_cut_off_is_named():
    table = read_table(csv([*rows()[:-1], rows()[-1][:3]]))
    assert np.isnan(table.number("score")[-1])
    assert "row 30" in note(table, "short-rows").text


@pytest.mark.parametrize("moment", ["2020-01-01 09:00+02:00", "1/13/2020 1:00 AM"])
def test_the_space_in_a_moment_separates_nothing(moment):
    table = read_table(csv([["at", "x", "y"], *([moment, n / 2, n / 4] for n in range(5))], "\t"))
    assert table.columns == ("at", "x", "y")


@pytest.mark.parametrize("space", ["\u00a0", "\u202f", "'"])
def test_thousands_marks_do_not_hide_the_separator(space):
    cells = [[f"{n}{space}{n + k:03},5{k}" for k in range(3)] for n in range(1, 9)]
    table = read_table(csv([["a", "b", "c"], *cells], ";"))
    assert table.numbers[0].tolist() == [1001.5, 1002.51, 1003.52]


@pytest.mark.parametrize("blank", [b"\n", b"\r\n", b",,,,\n", b"   \n"])
def test_blank_lines_cost_no_cells(blank, monkeypatch):
    monkeypatch.undo()
    run = blank * (2_000_000 // len(blank))
    file = b"Title\n\n\n" + csv(rows()[:9]) + run + csv(rows()[9:]) + run
    table = read_table(file, limits=Limits(max_cells=50_000))
    assert_is_known_table(table)
    assert table.assumed.header_row == 4


def test_the_comma_in_a_lap_time_separates_nothing():
    laps = [[f"0:5{n},6{k}" for k in range(3)] for n in range(8)]
    assert read_table(csv([["lap1", "lap2", "lap3"], *laps], ";")).assumed.separator == ";"
