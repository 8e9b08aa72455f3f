import numpy as np
import pytest

from pca_workbench.analysis.fitting.fit import fit_table
from pca_workbench.analysis.settings import Settings
from pca_workbench.analysis.validation.splits import prepared_split, spaced_counts
from pca_workbench.notes import Refusal
from tests.tables import matrix_of, measurements, table_of

TRAINING, TESTING = np.arange(40), np.arange(40, 60)


def split_of(values, settings):
    table = table_of({f"v{index}": column for index, column in enumerate(values.T)})
    return prepared_split(fit_table(table, settings), TRAINING, TESTING)


@pytest.mark.parametrize(
    "settings",
    [
        Settings(),
        Settings(missing="mean", scale="center"),
        Settings(missing="median", scale="robust"),
        Settings(log=True, snv=True, scale="pareto"),
    ],
)
def test_nothing_is_learnt_from_test_rows(settings):
    values = matrix_of(measurements())
    values[[3, 17, 40], [0, 2, 1]] = np.nan
    spoilt = values.copy()
    spoilt[41:] *= np.random.default_rng(0).uniform(0, 100, (19, 5))
    spoilt[45, 3], spoilt[46, 4] = 0, -1  # would change how the whole table is logged

    clean, other = split_of(values, settings), split_of(spoilt, settings)
    np.testing.assert_array_equal(clean.training, other.training)
    np.testing.assert_array_equal(clean.model.axes, other.model.axes)
    np.testing.assert_allclose(clean.testing[0], other.testing[0], rtol=1e-12)
    assert np.isfinite(other.testing).all()


def test_a_gap_among_the_test_rows_alone_gets_the_training_mean():
    values = matrix_of(measurements())
    values[40, 1] = np.nan
    assert split_of(values, Settings(missing="mean")).testing[0, 1] == pytest.approx(0, abs=1e-12)


def test_training_rows_that_are_all_alike_are_explained():
    values = matrix_of(measurements())
    values[:40] = values[0]
    with pytest.raises(Refusal, match="all the same"):
        split_of(values, Settings())


def test_counts_rise_from_one_to_the_most():
    for most in range(1, 300):
        counts = spaced_counts(most, 12)
        assert (counts[0], counts[-1], len(counts)) == (1, most, min(most, 12))
        assert (np.diff(counts) > 0).all()
