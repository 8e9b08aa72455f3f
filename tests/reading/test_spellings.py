"""Other ways in which people write what the guesses know."""

import pickle

import numpy as np
import pytest

from pca_workbench.analysis.result import analyze
from pca_workbench.analysis.settings import Settings
from pca_workbench.reading import read_table
from pca_workbench.reading.guesses import Objection
from tests.reading.files import codes, csv, note
from tests.reading.guessed import FILES, NAMES, clean, counts, ratings, skewed, with_cells, written


@pytest.mark.parametrize(
    "form", ["{} (0.3)", "{} (±0.3)", "{}ab ± 0.3", "{} [40.1, 90.2]", "{} +/- 0.31"]
)
def test_a_value_is_read_without_its_error(form):
    file = written(clean(), form.format, "\t")
    np.testing.assert_array_equal(read_table(file).numbers, clean())


@pytest.mark.parametrize(
    "write", ["{} ± 0.3".format, lambda value: f"{value // 60:.0f}:{value % 60:05.2f}"]
)
def test_semicolons_divide_cells_that_all_hold_decimal_commas(write):
    file = written(clean(), lambda value: write(value).replace(".", ","), ";")
    np.testing.assert_allclose(read_table(file).numbers, clean())


@pytest.mark.parametrize("signs", [("+", "-"), ("", "–"), (" €", "- €")])
def test_a_sign_may_follow_the_number(signs):
    values = (clean() - 62).round(2)
    file = written(values, lambda value: f"{abs(value):.2f}{signs[value < 0]}")
    np.testing.assert_array_equal(read_table(file).numbers, values)


@pytest.mark.parametrize("cell", ["<LOD (0.1)", "ND (<0.1)", "BDL<0.1"])
def test_a_named_limit_counts_as_half(cell):
    assert read_table(written(with_cells(skewed(), cell))).numbers[1, 0] == 0.05


def with_column(name, write):
    rows = ([*row, write(10 + index)] for index, row in enumerate(clean().tolist()))
    return read_table(csv([[*NAMES, name], *rows]))


@pytest.mark.parametrize(("form", "first"), [("00:01:{}", 70), ("1 days 00:01:{}", 86_470)])
def test_times_that_no_clock_shows_are_durations(form, first):
    assert with_column("Time", form.format).number("Time")[0] == first


@pytest.mark.parametrize("form", ["6h {}min", "PT1M{}S", "2:{}:05"])
def test_a_duration_that_is_not_read_is_asked_about(form):
    assert any(said.warning for said in with_column("Time", form.format).notes)


@pytest.mark.parametrize(
    "scale",
    [
        "Very low|Low|Medium|High|Very high",
        "Nie|Selten|Manchmal|Oft|Immer",
        "Nunca|Casi nunca|A veces|Casi siempre|Siempre",
        "Much worse|Worse|About the same|Better|Much better",
        "1. Never|2. Rarely|3. Sometimes|4. Often|5. Always",
        "Never (1)|Rarely (2)|Sometimes (3)|Often (4)|Always (5)",
    ],
)
def test_answers_are_numbered_along_their_scale(scale):
    file = written(ratings(), lambda value: scale.split("|")[value - 1])
    np.testing.assert_array_equal(read_table(file).numbers, ratings())


def test_results_under_the_same_header_are_told_by_their_title():
    below = [NAMES, *clean(1).tolist()]
    titled = read_table(written(clean(), below=[[], ["Standardised data"], *below]))
    np.testing.assert_array_equal(titled.numbers, clean())
    assert read_table(written(clean(), below=[[], *below])).n_rows == 2 * len(clean())


@pytest.mark.parametrize(
    "below",
    [
        [[], NAMES, *(clean() - clean().mean(axis=0)).round(3).tolist()],
        [["PC1", "PC2", "PC3", "PC4"], *clean(1).tolist()],
        [[], ["", *NAMES], ["mean", *clean(1)[0]], ["median", *clean(2)[0]]],
    ],
)
def test_results_need_no_title(below):
    table = read_table(written(clean(), below=below))
    np.testing.assert_array_equal(table.numbers, clean())


def test_a_group_that_is_written_once_holds_for_its_rows():
    sites = read_table(FILES["written-once"]).text["site"].cells()
    assert sites.tolist() == np.repeat(["s0", "s10", "s20", "s30"], 10).tolist()


def test_none_is_a_dose_beside_doses_and_a_gap_beside_numbers():
    doses = with_column("dose", lambda row: ("none", "5%", "10%")[row % 3])
    assert set(doses.text["dose"].levels) == {"none", "5%", "10%"}
    assert "dose" in with_column("dose", lambda row: ("None", 5, 10)[row % 3]).number_columns


@pytest.mark.parametrize("beside", [[], ["M", "SD"]])
@pytest.mark.parametrize("diagonal", [1, ""])
def test_a_refused_correlation_matrix_carries_the_way_in(diagonal, beside):
    matrix = np.corrcoef(clean().T).round(3).astype(object)
    np.fill_diagonal(matrix, diagonal)
    rows = ([NAMES[i], *row, *[5.5 + i] * len(beside)] for i, row in enumerate(matrix))
    file = csv([["", *NAMES, *beside], *rows])
    with pytest.raises(Objection, match="correlation matrix") as refused:
        read_table(file)
    fix = pickle.loads(pickle.dumps(refused.value)).fix  # as from the process that reads workbooks
    assert "square-matrix" in codes(read_table(file, Settings().changed(**fix.changes).reading))


@pytest.mark.parametrize(
    ("code", "row"), [("infinities", [50, "inf", 70, 80]), ("short-rows", [50, 60, 70])]
)
def test_a_row_that_was_given_gaps_can_be_left_out(code, row):
    table = read_table(written(clean(), above=[clean(1)[0], row]))
    settings = Settings().changed(**note(table, code).fix.changes)
    assert set(range(table.n_rows)) - set(analyze(table, settings).fit.rows) == {1}


@pytest.mark.parametrize(
    ("firsts", "asks"), [(("3hr", "9hr", "18hr"), True), (("young", "adult", "old"), False)]
)
def test_amounts_under_the_names_of_an_experiment_may_be_in_rows(firsts, asks):
    header = ["", *(f"{first}_{second}" for first in firsts for second in ("north", "south"))]
    body = ([f"thing {index}", *row] for index, row in enumerate(counts().tolist()))
    result = analyze(read_table(csv([header, *body])), Settings())
    assert ("transposed" in [said.code for said in result.notes]) == asks
