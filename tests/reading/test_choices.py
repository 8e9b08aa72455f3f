"""Which sheet, which table and which way round: the likelier one, and a question in doubt."""

import numpy as np
import pandas as pd
import pytest

from pca_workbench.reading import ReadOptions, read_table
from pca_workbench.reading.guesses import as_in_format_1
from tests.reading.files import codes, csv, note, xlsx
from tests.reading.guessed import NAMES, ROWS, clean, labelled, written

DATA = [NAMES, *clean().tolist()]
SMALL = [NAMES[:3], *clean(1)[:3, :3].tolist()]
EARLIER = as_in_format_1(ReadOptions())


def following(table, code, file):
    return read_table(file, ReadOptions(**note(table, code).fix.changes))


@pytest.mark.parametrize("first", [{"Sheet1": SMALL}, {"Summary": DATA[:20]}])
def test_a_summary_before_the_data_is_passed_over(first):
    file = xlsx(first | {"Sheet2": DATA})
    table = read_table(file)
    assert table.assumed.sheet == "Sheet2" and not note(table, "other-sheets").warning
    assert read_table(file, EARLIER).assumed.sheet in first


def test_numbers_stored_as_text_do_not_make_a_scrap_of_a_sheet():
    table = read_table(xlsx({"a": [list(map(str, row)) for row in DATA], "b": DATA}))
    assert table.assumed.sheet == "a" and not note(table, "other-sheets").warning


WORDS = [list("abcd"), *np.random.default_rng(0).choice(["red", "blue"], (ROWS, 4)).tolist()]


@pytest.mark.parametrize(
    ("sheets", "other"), [({"a": DATA[:9], "b": DATA}, "b"), ({"a": WORDS, "b": DATA}, "a")]
)
def test_a_sheet_with_as_good_a_claim_is_asked_about(sheets, other):
    table = read_table(file := xlsx(sheets))
    assert note(table, "other-sheets").warning
    answered = following(table, "other-sheets", file)
    assert answered.assumed.sheet == other and not note(answered, "other-sheets").warning


def test_a_rescaled_copy_under_the_same_header_is_left_out(either_route):
    file = written(clean(), below=[[], NAMES, *(clean() / 100).round(3).tolist()])
    table = read_table(file)
    np.testing.assert_array_equal(table.numbers, clean())
    assert note(table, "second-table").warning
    assert read_table(file, EARLIER).n_rows == 2 * ROWS


def test_like_numbers_under_the_same_header_are_read_on_and_asked_about(either_route):
    table = read_table(file := written(clean(), below=[[], NAMES, *clean(1).tolist()]))
    assert table.n_rows == 2 * ROWS and note(table, "second-table").warning
    np.testing.assert_array_equal(following(table, "second-table", file).numbers, clean())


def test_files_joined_end_to_end_get_no_question():
    assert codes(read_table(written(clean(), below=[NAMES, *clean(1).tolist()]))) == [
        "repeated-header"
    ]


def test_a_few_cells_worked_out_under_the_table_are_no_row():
    table = read_table(written(clean(), below=[[""] * 4, ["", 40, 40, ""]]))
    np.testing.assert_array_equal(table.numbers, clean())
    assert codes(table) == ["lines-below"]


def test_a_header_over_text_may_leave_the_row_numbers_unnamed():
    table = read_table(
        csv([["", *WORDS[0]], *([row, *cells] for row, cells in enumerate(WORDS[1:]))])
    )
    assert (table.n_rows, list(table.text)) == (ROWS, WORDS[0])


@pytest.mark.parametrize(
    "line",
    [
        [1, 2, 3, 4, 5],
        ["meta", "", "", "", "class"],
        [f"({n})" for n in range(1, 6)],
        ["LOD", 0.01, 0.5, 0.1, 0.1],
        ["Method", *["ICP"] * 4],
    ],
)
def test_a_line_that_describes_the_columns_is_no_row(line):
    table = read_table(written(labelled(clean(), "last"), names=["firm", *NAMES], above=[line]))
    np.testing.assert_array_equal(table.numbers, clean())
    assert codes(table) == ["second-header"]


def test_names_that_repeat_are_completed_by_the_line_below():
    dated = ([f"2020-01-{day + 1:02}", *row] for day, row in enumerate(clean()[:30].tolist()))
    top = [["Price", "Close", "Close", "Open", "Open"], ["Ticker", *"ABAB"], ["Date", *[""] * 4]]
    table = read_table(csv([*top, *dated]))
    assert table.number_columns == ("Close A", "Close B", "Open A", "Open B")
    np.testing.assert_array_equal(table.numbers, clean()[:30])


WIDE = pd.DataFrame(np.random.default_rng(0).uniform(1, 2, (6, 12))).add_prefix("v")


@pytest.mark.parametrize("orient", ["index", "columns"])
@pytest.mark.parametrize(
    "frame",
    [
        WIDE,
        WIDE.set_axis(pd.date_range("2020", periods=6)),
        (WIDE * 3.0 ** np.arange(12)).rename(index="site {}".format),
    ],
)
def test_json_keeps_its_rows_as_rows_where_columns_are_more(frame, orient):
    table = read_table(frame.to_json(orient=orient, date_format="iso").encode())
    np.testing.assert_allclose(table.numbers, frame, rtol=1e-9)
    assert not any(said.warning for said in table.notes)


def test_json_that_may_go_either_way_is_asked_about():
    file = WIDE.rename(index="site {}".format).to_json(orient="index").encode()
    table = read_table(file)
    assert note(table, "keys-as-rows").warning
    np.testing.assert_allclose(following(table, "keys-as-rows", file).numbers, WIDE)


def test_stray_commas_far_down_do_not_outvote_a_column_of_points(small_chunks):
    cells = [f"{row % 9}.5" for row in range(300)]
    cells[200:260] = ["2,5"] * 60
    rows = ([cell, 1.5 + row] for row, cell in enumerate([*cells, "1.234"]))
    assert read_table(csv([["a", "b"], *rows], "\t")).number("a")[-1] == 1.234
