"""Every guess has a note, a way back, and wording that quotes no cell."""

import numpy as np
import pytest

from pca_workbench.analysis.settings import Settings
from pca_workbench.notes import Refusal
from pca_workbench.reading import ReadOptions, read_table
from pca_workbench.reading.guesses import GUESSES, as_in_format_1
from tests.reading.files import codes, csv, note
from tests.reading.guessed import FILES, NAMES, clean, gene_file, ratings, skewed, written

ONLY_OFFERED = {"zero-missing", "numbers-as-text", "aggregate-rows"}


def contents(table):
    text = {name: column.cells().tolist() for name, column in table.text.items()}
    return table.columns, table.numbers.tobytes(), text, dict(table.set_aside)


def after(settings, fix, file):
    changed = settings.changed(**fix.changes)
    return changed, read_table(file, changed.reading)


@pytest.mark.parametrize("code", FILES)
def test_a_guess_is_noted_and_its_button_gives_the_other_reading(code):
    guessed = read_table(FILES[code])
    _, other = after(Settings(), note(guessed, code).fix, FILES[code])
    assert contents(other) != contents(guessed)
    assert all(said.without_cells for said in (*guessed.notes, *other.notes))


@pytest.mark.parametrize("code", sorted(FILES.keys() - ONLY_OFFERED))
def test_a_guess_that_is_switched_off_can_be_switched_on_again(code):
    settings = Settings().changed(guesses=((code, False),))
    without, guessed = read_table(FILES[code], settings.reading), read_table(FILES[code])
    assert contents(without) != contents(guessed)
    _, again = after(settings, note(without, "guesses-off").fix, FILES[code])
    assert contents(again) == contents(guessed)


@pytest.mark.parametrize("code", [code for code in FILES if GUESSES[code].newer])
def test_the_reading_of_format_1_makes_no_newer_guess(code):
    older = read_table(FILES[code], as_in_format_1(ReadOptions()))
    without = read_table(FILES[code], ReadOptions(transpose=False, guesses=((code, False),)))
    assert contents(older) == contents(without)


def test_an_answer_keeps_the_earlier_ones_and_ends_the_question():
    options = ReadOptions(guesses=(("totals-row", False),))
    asked = note(read_table(FILES["dash-zero"], options), "dash-zero")
    assert asked.warning
    assert dict(asked.fix.changes["guesses"]) == {"totals-row": False, "dash-zero": False}
    answered = read_table(FILES["dash-zero"], ReadOptions(guesses=(("dash-zero", True),)))
    assert not note(answered, "dash-zero").warning


def test_an_unknown_guess_is_refused_with_the_known_ones():
    with pytest.raises(Refusal, match=r"no guess “dashes”.*dash-zero"):
        read_table(written(clean()), ReadOptions(guesses=(("dashes", False),)))


@pytest.mark.parametrize("values", [clean(), skewed(), ratings(), clean() - 65])
def test_a_clean_file_gets_no_note(values):
    assert codes(read_table(written(values))) == []


def test_a_turned_table_can_be_turned_back():
    turned = read_table(gene_file())
    _, left = after(Settings(), note(turned, "turned").fix, gene_file())
    np.testing.assert_array_equal(left.numbers, turned.numbers.T)


@pytest.mark.parametrize("triangle", [False, True])
def test_a_correlation_matrix_is_refused_unless_it_is_wanted(triangle):
    matrix = np.corrcoef(clean().T).round(3).tolist()
    rows = [
        [NAMES[i], *(v if j <= i or not triangle else "" for j, v in enumerate(row))]
        for i, row in enumerate(matrix)
    ]
    file = csv([["", *NAMES], *rows])
    with pytest.raises(Refusal, match="correlation matrix"):
        read_table(file)
    wanted = read_table(file, ReadOptions(guesses=(("correlation-matrix", False),)))
    assert note(wanted, "square-matrix").warning


def test_results_below_are_left_out_and_another_table_is_asked_about():
    np.testing.assert_array_equal(read_table(FILES["results-below"]).numbers, clean())
    file = written(clean()[:8], below=[[], list("wxyz"), *clean(1).tolist()])
    larger = read_table(file)
    assert note(larger, "other-table").warning
    _, first = after(Settings(), note(larger, "other-table").fix, file)
    np.testing.assert_array_equal(first.numbers, clean()[:8])


def test_a_row_named_total_is_kept_only_if_it_is_like_any_other():
    assert not read_table(FILES["namesake-row"]).set_aside
    means = FILES["namesake-row"].replace(b"44.0,66.0,75.0,73.0", b"50.2,59.9,70.5,80.1")
    assert list(read_table(means).set_aside) == [40]
