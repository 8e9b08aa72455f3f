"""A few new rows are read as the whole fitted file was."""

import numpy as np
import pytest

from pca_workbench.analysis.data.column_matching import read_alike
from pca_workbench.reading import ReadOptions, read_table
from tests.reading.files import csv
from tests.reading.guessed import (
    FILES,
    ROWS,
    clean,
    gene_file,
    point_thousands,
    with_cells,
    written,
)

RECODED = (
    *("missing-codes", "dash-zero", "detection-limits", "not-detected", "trailing-minus"),
    *("plus-minus", "durations", "worded-answers", "point-thousands"),
)
MIXED_MARKS = csv(
    [
        list("abc"),
        *([a, b, point_thousands(c * 80)] for a, b, c, _ in clean().tolist()),
        [1, 2, "5.373,5"],
    ],
    ";",
)


@pytest.fixture
def read_like(tmp_path):
    def read(fitted, lines):
        (path := tmp_path / "new.csv").write_bytes(b"".join(lines))
        return read_alike(path, fitted.number_columns, ReadOptions(), learnt=fitted.learnt)

    return read


@pytest.mark.parametrize("rows", [[1], [1, 2], [5, 9, 20]])
@pytest.mark.parametrize(
    "file",
    [*(FILES[code] for code in RECODED), MIXED_MARKS, written(with_cells(clean(), "spilt"))],
    ids=[*RECODED, "mixed-marks", "strays"],
)
def test_some_of_the_fitted_rows_give_the_same_numbers(read_like, file, rows):
    fitted, (header, *lines) = read_table(file), file.splitlines(keepends=True)
    new = read_like(fitted, [header.upper(), *(lines[row] for row in rows)])
    gaps = np.full(len(rows), np.nan)
    names = [name.upper() for name in fitted.number_columns]
    read = [gaps if name in new.empty_columns else new.number(name) for name in names]
    np.testing.assert_array_equal(np.column_stack(read), fitted.numbers[rows])


def test_a_code_is_known_in_a_column_that_had_none(read_like):
    new = read_like(
        read_table(FILES["missing-codes"]), [b"ash,fat,salt,sugar\n1,2,-200,4\n5,6,7,8\n"]
    )
    np.testing.assert_array_equal(new.number("salt"), [np.nan, 7])


def test_new_rows_from_another_locale_keep_their_own_mark(read_like):
    fitted = read_table(FILES["point-thousands"])
    new = read_like(fitted, [b"ash,fat,salt,sugar\n850.5,1020.25,1.25,1.250\n"])
    assert new.numbers.tolist() == [[850.5, 1020.25, 1.25, 1.25]]


def test_a_second_header_of_numbers_is_known_above_two_rows(read_like):
    spectra = np.random.default_rng(0).uniform(size=(ROWS, 12)).round(3)
    above = [["nm", *range(700, 712)]]
    labelled = np.column_stack([[f"s{row}" for row in range(ROWS)], spectra])
    file = written(labelled, names=["sample", *range(9000, 9012)], above=above)
    new = read_like(read_table(file), file.splitlines(keepends=True)[:4])
    np.testing.assert_array_equal(new.numbers, spectra[:2])


def test_one_new_sample_is_turned_as_the_table_was(read_like):
    fitted = read_table(gene_file())
    lines = [b"\t".join(line.split(b"\t")[:2]) + b"\n" for line in gene_file().splitlines()]
    np.testing.assert_array_equal(read_like(fitted, lines).numbers, fitted.numbers[:1])
