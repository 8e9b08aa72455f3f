"""Other units and marks of a negative are read where they leave no doubt."""

import numpy as np
import pytest

from pca_workbench.reading import ReadOptions, read_table
from tests.reading.files import codes, csv, note

AMOUNTS = np.random.default_rng(0).uniform(0.1, 3, 90).round(2)


def file_of(cells, separator=","):
    rows = ([cell, row % 7 + 0.5, row % 5 + 0.5] for row, cell in enumerate(cells))
    return csv([["amount", "b", "c"], *rows], separator)


def weights(below, mark="."):
    cells = (f"{1000 * kg:.0f}g" if kg < below else f"{kg} kg" for kg in AMOUNTS)
    return [cell.replace(".", mark) for cell in cells]


@pytest.mark.parametrize("below", [0.25, 1.2])
@pytest.mark.parametrize(("mark", "separator"), [(".", ","), (",", ";")])
def test_grams_among_kilograms_are_converted(below, mark, separator, either_route):
    table = read_table(file_of(weights(below, mark), separator))
    np.testing.assert_allclose(table.number("amount"), AMOUNTS)
    assert "amount into kg" in note(table, "converted-units").text
    assert not any(said.warning for said in table.notes)


@pytest.mark.parametrize("other", ["{}", "{} cm", "{} t"])
def test_a_bare_number_or_another_quantity_leaves_the_units_in_doubt(other):
    cells = [
        other.format(kg) if row % 3 == 0 else cell
        for row, (kg, cell) in enumerate(zip(AMOUNTS, weights(1), strict=True))
    ]
    table = read_table(file_of(cells))
    assert "converted-units" not in codes(table)
    assert any(said.warning for said in table.notes)


@pytest.mark.parametrize("fitted", [weights(1), weights(0)])
def test_new_rows_that_are_all_in_the_other_unit_are_converted(fitted):
    learnt = read_table(file_of(fitted)).learnt
    table = read_table(file_of(["500 g", "250 g", "40 g"]), ReadOptions(learnt=learnt))
    np.testing.assert_allclose(table.number("amount"), [0.5, 0.25, 0.04])


def test_a_few_doses_stay_groups():
    assert "amount" in read_table(file_of(["500 mg", "1 g", "2 g", "250 mg"] * 9)).text


@pytest.mark.parametrize("zero", [0.3, 1.5, 2.7])
@pytest.mark.parametrize(
    ("negative", "positive"), [("{} CR", "{}"), ("{} CR", "{} DR"), ("▲{}", "{}"), ("▼ {}", "▲ {}")]
)
def test_a_mark_makes_a_number_negative(zero, negative, positive, either_route):
    signed = (AMOUNTS - zero).round(2)
    cells = [(negative if value < 0 else positive).format(abs(value)) for value in signed]
    table = read_table(file_of(cells))
    np.testing.assert_allclose(table.number("amount"), signed)
    assert note(table, "marked-signs").warning == ("CR" in negative)
