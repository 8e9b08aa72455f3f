"""Rows that are worked out from the others, whatever they are called."""

import numpy as np
import pytest

from pca_workbench.reading import ReadOptions, read_table
from tests.reading.files import codes
from tests.reading.guessed import NAMES, ROWS, clean, labelled, written

DATA = clean()


def set_aside(values):
    return sorted(read_table(written(labelled(values, "last"), names=["firm", *NAMES])).set_aside)


def test_statistics_below_the_data_are_set_aside():
    mean, spread = DATA.mean(axis=0), DATA.std(axis=0, ddof=1)
    below = np.round([DATA.min(axis=0), DATA.max(axis=0), mean, spread, spread / mean], 2)
    assert set_aside(np.vstack([DATA, below])) == list(range(ROWS, ROWS + 5))


@pytest.mark.parametrize("first", [True, False])
def test_regions_and_their_country_among_the_towns_are_set_aside(first):
    step = -1 if first else 1
    regions = [np.vstack([towns, towns.sum(axis=0)][::step]) for towns in np.split(DATA, [9, 24])]
    values = np.vstack([*regions, DATA.sum(axis=0)] if step > 0 else [DATA.sum(axis=0), *regions])
    assert set_aside(values.round(2)) == np.flatnonzero(values[:, 0] > 100).tolist()


@pytest.mark.parametrize(
    ("label", "rows"),
    [("EU27", [ROWS - 1]), ("League average", [ROWS - 1]), ("Eu", []), ("EA270", [])],
)
def test_a_whole_is_told_by_its_name(label, rows):
    file = written(labelled(DATA, label), names=["firm", *NAMES])
    assert codes(read_table(file)) == ["aggregate-rows"] * len(rows)
    assert (
        list(read_table(file, ReadOptions(guesses=(("aggregate-rows", True),))).set_aside) == rows
    )


@pytest.mark.parametrize("height", [8, 40, 600])
def test_no_ordinary_row_is_taken_for_a_summary(height):
    random, shape = np.random.default_rng(height), (height, 4)
    for _ in range(4):
        for values in (
            random.normal(5, 1, shape).round(1),
            random.integers(1, 6, shape),
            random.poisson(random.lognormal(2, 2, (height, 1)), shape),
            2 ** random.integers(3, 12, (height, 1)) * [1, 2, 4, 8],
            (random.lognormal(5, 1, (height, 1)) * random.normal(1, 0.01, shape)).round(1),
        ):
            assert "worked-rows" not in codes(read_table(written(values)))
