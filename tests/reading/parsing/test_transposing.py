import numpy as np
import pytest

from pca_workbench.reading import ReadOptions, read_table
from tests.reading.files import (
    assert_is_known_table,
    assert_same,
    codes,
    csv,
    rows,
    strays,
    values,
    xlsx,
)

TURN = ReadOptions(transpose=True)
TURNED = [list(row) for row in zip(*rows(), strict=True)]
GENES = np.random.default_rng(3).normal(size=(40, 6)).round(2)
EXPRESSION = [
    ["", "pathway", *"abcdef"],
    ["tissue", "", "liver", "liver", "lung", "lung", "skin", "skin"],
    ["grade", "", 1, 2, 3, 1, 2, 3],
    *([f"gene{index}", f"path{index % 3}", *row] for index, row in enumerate(GENES)),
]


@pytest.mark.parametrize("file", [csv(TURNED), csv(TURNED, ";", ";\n"), xlsx({"data": TURNED})])
def test_a_table_turned_twice_is_itself(file):
    table = read_table(file, TURN)
    assert_is_known_table(table)
    assert table.notes == ()
    assert_same(read_table(file, table.assumed), table)


@pytest.mark.usefixtures("either_route")
def test_annotation_rows_become_columns():
    table = read_table(csv(EXPRESSION), TURN)
    assert table.columns[:4] == ("sample", "tissue", "grade", "gene0")
    assert list(table.text["sample"].cells()) == list("abcdef")
    assert list(table.text["tissue"].levels) == ["liver", "lung", "skin"]
    np.testing.assert_array_equal(table.numbers[:, 1:], GENES.T)
    assert table.annotations == {"tissue", "grade"}
    assert codes(table) == ["variable-descriptions"]


@pytest.mark.usefixtures("either_route")
def test_unturned_the_annotations_are_strays():
    table = read_table(csv(EXPRESSION), ReadOptions(transpose=False))
    assert table.number_columns == tuple("abcdef")
    assert strays(table)["c"] == {0: "lung"}


def test_as_many_annotation_rows_as_variables():
    cells = [TURNED[0], TURNED[4], ["site", *["north", "south"] * 15], *TURNED[1:3]]
    assert read_table(csv(cells)).numbers.shape == (4, 30)
    np.testing.assert_array_equal(read_table(csv(cells), TURN).numbers, values()[:, :2])


def test_wavelengths_in_the_first_column_become_names():
    cells = [["nm", *"abcdef"], *([400 + 0.5 * index, *row] for index, row in enumerate(GENES))]
    table = read_table(csv(cells), TURN)
    assert table.number_columns[:2] == ("400", "400.5")
    np.testing.assert_array_equal(table.numbers, GENES.T)


def test_a_bare_matrix_loses_nothing():
    np.testing.assert_array_equal(read_table(csv(GENES.tolist()), TURN).numbers, GENES.T)


def test_a_stray_word_moves_with_its_cell():
    cells = [list(row) for row in TURNED]
    cells[2][5] = "oops"
    assert strays(read_table(csv(cells), TURN)) == {"weight": {4: "oops"}}


def test_numbers_that_describe_the_variables_are_no_samples():
    header = ["row ID", "row m/z", "Length", *"abcdef", "formula"]
    peaks = [[900 - i, 100.5 + i, 7 * i, *row, f"C{i}H"] for i, row in enumerate(GENES)]
    table = read_table(csv([header, *peaks]), TURN)
    np.testing.assert_array_equal(table.numbers, GENES.T)
    assert table.number_columns[:2] == ("900", "899")
    assert codes(table) == ["variable-descriptions"]
