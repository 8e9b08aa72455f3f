import numpy as np
import pytest
from numpy.testing import assert_allclose

from pca_workbench.analysis.preparation.filling import Filling
from tests.reference.fitting_rates import on_gappy_noise, share_with_gaps
from tests.simulated import awkward_tables, draw, result_of, two_blocks, with_gaps


def covariance(fit):
    """That which was decomposed, in the file's units."""
    model = fit.model
    return (model.axes.T * model.variances) @ model.axes * np.outer(model.scale, model.scale)


def most_likely_covariance(values):
    """Textbook EM for a normal population with any covariance."""
    gaps = np.isnan(values)
    mean, matrix = np.nanmean(values, axis=0), np.diag(np.nanvar(values, axis=0))
    for _ in range(40):
        filled, unknown = values.copy(), np.zeros_like(matrix)
        for pattern in np.unique(gaps[gaps.any(axis=1)], axis=0):
            rows, lost, known = (gaps == pattern).all(axis=1), pattern, ~pattern
            slopes = np.linalg.solve(matrix[np.ix_(known, known)], matrix[np.ix_(known, lost)])
            deviations = values[np.ix_(rows, known)] - mean[known]
            filled[np.ix_(rows, lost)] = mean[lost] + deviations @ slopes
            left = matrix[np.ix_(lost, lost)] - matrix[np.ix_(lost, known)] @ slopes
            unknown[np.ix_(lost, lost)] += rows.sum() * left
        mean, matrix = filled.mean(axis=0), np.cov(filled.T) + unknown / (len(values) - 1)
    return matrix


@pytest.mark.parametrize("case", [(100, 8, 0.15, 50), (100, 8, 0.3, 50), (30, 200, 0.1, 15)])
def test_filled_noise_stays_noise(case):
    assert (on_gappy_noise(*case) <= 0.08).all()


@pytest.mark.parametrize(("rows", "width"), [(20, 1000), (30, 200)])
def test_rows_with_many_gaps_beside_whole_ones_make_no_component(rows, width):
    rng, gappy = np.random.default_rng(0), np.arange(rows)[:, None] % 2
    tables = (with_gaps(rng, rng.normal(size=(rows, width)), 0.45 * gappy) for _ in range(10))
    assert sum(result_of(values).n_above_noise > 0 for values in tables) <= 1


def test_estimates_taken_for_measurements_do_make_structure():
    assert (on_gappy_noise(100, 8, 0.15, 20, missing="iterative") >= 0.2).all()


def test_a_share_is_not_overstated_and_its_interval_holds_the_truth():
    truth, estimate, covered = share_with_gaps(100, 0.18, 50)
    assert estimate == pytest.approx(truth, abs=0.015)
    assert covered >= 0.88


@pytest.mark.parametrize("scale", ["standard", "center", "pareto", "robust"])
def test_the_covariance_is_the_most_likely_one_where_gaps_depend_on_other_columns(scale):
    rng = np.random.default_rng(0)
    units = np.array([1, 1e4, 1, 1e-3, 1])
    values = draw(rng, 3000, two_blocks(5)) * units
    values[values[:, 0] > 1, 1] = np.nan
    values[rng.random(3000) < 0.3, 3:] = np.nan
    fit = result_of(values, scale=scale).fit
    expected = most_likely_covariance(values / units)
    assert_allclose(covariance(fit) / np.outer(units, units), expected, atol=0.06)
    assert fit.column_variances.sum() == pytest.approx(fit.model.total_variance)


@pytest.mark.parametrize(
    ("shape", "settings"),
    [((40, 400), {}), ((300, 30), {"snv": True}), ((300, 30), {"most_variable": 10})],
)
def test_shares_stay_close_to_those_of_the_whole_table(shape, settings):
    rng = np.random.default_rng(0)
    values = draw(rng, shape[0], two_blocks(shape[1]))
    whole, gappy = (result_of(v, **settings) for v in (values, with_gaps(rng, values, 0.2)))
    assert gappy.ratios[0] == pytest.approx(whole.ratios[0], abs=0.012)
    assert gappy.ratios.sum() == pytest.approx(1)


def test_unrelated_columns_are_filled_with_their_means_and_the_note_says_so():
    rng = np.random.default_rng(0)
    result = result_of(with_gaps(rng, rng.normal(size=(200, 6)), 0.1))
    assert not len(result.fit.model.recipe.step(Filling).filler.loadings)
    assert "no better than chance" in " ".join(note.text for note in result.notes)


@pytest.mark.parametrize("values", awkward_tables().values(), ids=awkward_tables())
def test_awkward_tables_with_a_gap_still_add_up(values):
    gappy = np.vstack([values, values[-1]])
    gappy[-1, 0] = np.nan
    result = result_of(gappy)
    assert result.ratios.sum() == pytest.approx(1)
    assert np.isfinite(result.scores(result.kept)).all()


@pytest.mark.parametrize(("gaps", "loading"), [(0.3, 0.45), (0.18, 0.33)])
def test_the_interval_holds_a_share_that_gaps_dilute(gaps, loading):
    assert share_with_gaps(100, gaps, 50, loading)[2] >= 0.88
