import numpy as np
import pytest

from pca_workbench.reading import ReadOptions, read_table
from tests.reading.files import (
    NAMES,
    assert_is_known_table,
    assert_same,
    codes,
    csv,
    note,
    rows,
    values,
    xlsx,
)

pytestmark = pytest.mark.usefixtures("either_route")
BODY = rows()[1:]
DETAILS = [["Exported", "2024-01-31"], ["Rows", 30], ["Operator", "Kim"]]
AROUND = {
    "title": ([["Field survey, spring 2024"], [], *rows()], ["lines-above"]),
    "padded title": ([["Field survey", "", "", "", ""], *rows()], ["lines-above"]),
    "details": ([*DETAILS, *rows()], ["lines-above"]),
    "details and a blank": ([*DETAILS, [], *rows()], ["lines-above"]),
    "comments": ([["# made by a logger"], ["# rate: 5 Hz"], *rows()], ["lines-above"]),
    "group names": ([["", "Body", "", "Test", ""], *rows()], ["lines-above"]),
    "repeated group names": ([["Who", "Body", "Body", "Body", "Who"], *rows()], ["lines-above"]),
    "units": ([NAMES, ["", "cm", "g", "", ""], *BODY], ["second-header"]),
    "one unit": ([NAMES, ["", "(cm)", "", "", ""], *BODY], ["second-header"]),
    "labelled units": ([NAMES, ["Unit", "pt", "pt", "pt", ""], *BODY], ["second-header"]),
    "dashes for units": ([NAMES, ["", "-", "H", "-", ""], *BODY], ["second-header"]),
    "types": ([NAMES, ["string", "c", "c", "d", "d"], *BODY], ["second-header"]),
    "Chinese notes": ([*rows(), ["注：按当年价格计算。"], ["数据来源：统计局"]], ["lines-below"]),
    "metadata rows": ([["!batch", 1, 1, 2, 2], ["!begin"], *rows()], ["lines-above"]),
    "logger details": ([[*"abcdefgh"], *rows()], ["lines-above"]),
    "note with commas": ([*rows(), ["Note: 1, 2, and 3, are, only, guesses"]], ["lines-below"]),
    "survey questions": (
        [NAMES, ["Who?", "How tall?", "How heavy?", "How good?", "Which?"], [*"abcde"], *BODY],
        ["second-header"],
    ),
    "notes below": ([*rows(), [], ["Collected by Kim"], ["Thanks"]], ["lines-below"]),
    "source below": ([*rows(), ["Source: field notes"]], ["lines-below"]),
    "count below": ([*rows(), [], ["Rows", 30]], ["lines-below"]),
    "code fence": ([["```csv"], *rows(), ["```"]], ["lines-above", "lines-below"]),
    "joined files": ([*rows()[:20], NAMES, *rows()[20:]], ["repeated-header"]),
    "small table above": ([["a", "b", "c"], [1, 2, 3], [], *rows()], ["lines-above"]),
}


@pytest.mark.parametrize("form", AROUND)
def test_the_table_is_found_among_other_lines(form):
    cells, expected = AROUND[form]
    sheets = [] if form == "logger details" else [xlsx({"data": cells})]
    for file in (csv(cells), csv(cells, ";"), *sheets):
        table = read_table(file)
        assert_is_known_table(table)
        assert codes(table) == expected
        assert_same(read_table(file, table.assumed), table)


def test_the_header_row_counts_as_the_user_sees_it():
    assert read_table(csv(AROUND["title"][0])).assumed.header_row == 3
    assert read_table(xlsx({"data": rows(written=float)}, corner=(4, 2))).assumed.header_row == 5


def test_a_table_below_is_left_out_and_can_be_chosen():
    file = csv([*rows(8), [], ["x", "y", "z"], [1, 2, 3], [4, 5, 7]])
    table = read_table(file)
    assert_is_known_table(table, 8)
    assert codes(table) == ["other-table"]
    assert read_table(file, ReadOptions(header_row=11)).numbers.tolist() == [[1, 2, 3], [4, 5, 7]]


@pytest.mark.parametrize("cells", [BODY, [row[1:4] for row in BODY], [r[1:] for r in BODY]])
def test_no_header(cells):
    table = read_table(csv(cells))
    np.testing.assert_array_equal(table.numbers, values())
    assert table.columns[0] == "column_1"
    assert table.unnamed == set(table.columns)
    assert (table.assumed.header_row, codes(table)) == (0, ["no-header"])


def test_rows_that_rise_from_left_to_right_are_not_a_header():
    growth = np.cumsum(np.random.default_rng(0).uniform(1, 2, (20, 10)), axis=1).round(2)
    assert read_table(csv(growth.tolist())).n_rows == 20
    assert read_table(b"1,2,3\n4,5,6\n7,8,9\n").n_rows == 3


@pytest.mark.parametrize(
    "header",
    [
        ["country", 2019, 2020, 2021, "region"],
        ["", 400.5, 402.1, 403.9, ""],
        ["country", 1990, 2000, 2005, "region"],
        ["athlete", "400m", "100m", "1500m", "team"],
        ["id", 0, 1, 2, "kind"],
        ["id", "age", 2020, 2021, "kind"],
        ["id", 71007, 55520, 93021, "kind"],
    ],
)
def test_numbers_as_column_names(header):
    table = read_table(csv([header, *BODY]))
    assert table.number_columns == tuple(map(str, header[1:4]))
    np.testing.assert_array_equal(table.numbers, values())


def test_a_second_scale_under_wavelengths_is_no_row():
    spectra = np.random.default_rng(0).normal(size=(20, 12)).round(3)
    scales = [["nm", *range(900, 912)], ["1/cm", *range(11111, 11099, -1)]]
    table = read_table(csv([*scales, *([f"s{i}", *row] for i, row in enumerate(spectra))]))
    np.testing.assert_array_equal(table.numbers, spectra)
    assert codes(table) == ["second-header"]


@pytest.mark.parametrize("separator", [",", " ", "\t"])
def test_a_header_one_short_leaves_row_labels(separator):
    table = read_table(csv([NAMES[1:], *BODY], separator))
    assert table.columns == ("column_1", *NAMES[1:])
    np.testing.assert_array_equal(table.numbers, values())


def test_a_trailing_separator_shifts_nothing():
    table = read_table(b"A,B,C\n1,4,7,\n2,5,8,\n3,6,9,\n")
    assert table.number("A").tolist() == [1, 2, 3]


def test_details_above_two_columns():
    pairs = values()[:, :2].tolist()
    table = read_table(csv([*DETAILS, ["time", "signal"], ["s", "mV"], *pairs]))
    assert table.columns == ("time", "signal")
    assert table.numbers.tolist() == pairs


def test_merged_cells_complete_repeated_names():
    header = [["town", "Men", "", "Women", ""], ["", "young", "old", "young", "old"]]
    table = read_table(csv([*header, *([*row[:4], 5] for row in BODY)]))
    assert table.columns == ("town", "Men young", "Men old", "Women young", "Women old")


def test_names_are_made_unique():
    table = read_table(csv([["x", "x", "x_2", "", '" two\nlines "'], *BODY]))
    assert table.columns == ("x", "x_3", "x_2", "column_4", "two lines")
    assert (table.unnamed, codes(table)) == ({"column_4"}, ["repeated-names"])


def test_rows_of_gaps_at_either_end_are_rows():
    empty = [["first", "", "", "", ""], *BODY, ["NA"] * 5, ["Isle of Man", "", "", "", ""]]
    table = read_table(csv([NAMES, *empty]))
    assert (table.n_rows, table.notes) == (33, ())


def test_a_first_row_below_detection_limits_is_a_row():
    table = read_table(csv([NAMES, ["blank", "<0.1", "<5", "<2", "red"], *BODY]))
    assert (table.n_rows, codes(table)) == (31, ["detection-limits"])


def test_an_empty_column_is_dropped_and_named():
    table = read_table(csv([[*NAMES, "spare"], *([*row, ""] for row in BODY)]))
    assert_is_known_table(table)
    assert "spare" in note(table, "empty-columns").text


def test_one_row_or_one_column_is_a_table():
    assert read_table(b"a,b\n1.5,2\n").numbers.tolist() == [[1.5, 2]]
    assert read_table(b"body mass\n1.5\n2\n").number("body mass").tolist() == [1.5, 2]


def test_a_chosen_header_row_wins():
    assert read_table(b"1,5\n2,3\n4,4\n", ReadOptions(header_row=1)).columns == ("1", "5")
    assert read_table(csv(rows()), ReadOptions(header_row=0)).n_rows == 31


SUMS = values().sum(axis=0).round(2).tolist()
MEANS = values().mean(axis=0).round(2).tolist()


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ([*BODY, ["Total", *SUMS, ""]], [30]),
        ([*BODY, [], ["合计", *SUMS, ""]], [30]),
        ([*BODY, ["", *SUMS, ""]], [30]),
        ([["TOTAL", *SUMS, ""], *BODY], [0]),
        ([*BODY, ["Mean", *MEANS, ""], ["SD", 9, 1500, 2, ""]], [30, 31]),
        ([*BODY, ["North total", *SUMS, ""], *BODY], [30]),
        ([*BODY, ["Max", *BODY[3][1:4], "red"]], []),
        ([*BODY, ["Total protein", *BODY[3][1:4], "red"]], []),
        ([[*row[:4], "Total"] for row in BODY], []),
    ],
)
def test_summary_rows_are_set_aside(cells, expected):
    table = read_table(csv([NAMES, *cells]))
    assert list(table.set_aside) == expected
    assert codes(table) == ["totals-row"] * bool(expected)


def test_a_totals_label_in_a_column_of_numeric_ids_is_no_stray():
    cells = [[index, *row[1:4]] for index, row in enumerate(BODY)]
    table = read_table(csv([NAMES[:4], *cells, ["Total", *SUMS]]))
    assert (list(table.set_aside), codes(table)) == ([30], ["totals-row"])


@pytest.mark.parametrize(("label", "summary"), [("Freedonia", np.sum), ("全  国", np.mean)])
def test_the_whole_country_in_the_first_row_is_set_aside(label, summary):
    whole = [label, *summary(values(), axis=0).round(2), ""]
    assert list(read_table(csv([NAMES, whole, *BODY])).set_aside) == [0]


def test_a_question_names_its_column_in_place_of_a_placeholder():
    questions = ["name", "height", "Rate these", "", "kind"]
    choices = ["", "Open-Ended Response", "weight", "score", "Response"]
    table = read_table(csv([questions, choices, *BODY]))
    assert table.number_columns == ("height", "weight", "score")


def test_tabs_and_spaces_may_both_separate():
    gaps = ["\t", "   ", "\t\t", " "]
    lines = [
        "".join(f"{cell}{gaps[(row + place) % (3 + row % 2)]}" for place, cell in enumerate(cells))
        for row, cells in enumerate(rows())
    ]
    assert_is_known_table(read_table("\n".join(lines).encode()))
