import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

from pca_workbench.analysis.rows.control_limits import fitted_q_limit
from pca_workbench.analysis.rows.new_row_limits import new_row_limits
from pca_workbench.analysis.rows.outliers import outliers
from tests.reference.rates import false_alarms
from tests.reference.wine import wine
from tests.simulated import awkward_tables, draw, result_of, two_blocks


def test_distances_match_scikit_learn():
    fit = wine().fit
    scaled = StandardScaler().fit_transform(fit.values)
    pca = PCA(3).fit(scaled)
    scores, found = pca.transform(scaled), outliers(fit, 3, "classical")
    assert_allclose(found.t2, (scores**2 / pca.explained_variance_).sum(axis=1))
    assert_allclose(found.q, ((scaled - pca.inverse_transform(scores)) ** 2).sum(axis=1))
    assert (found.t2[0], found.q[0]) == pytest.approx((3.173, 2.891), abs=5e-4)


def test_a_tiny_residual_keeps_its_digits():
    values = np.random.default_rng(0).normal(size=(40, 3)) * [1e9, 1, 1e-3]
    left, singular, _ = np.linalg.svd(values - values.mean(axis=0), full_matrices=False)
    found = outliers(result_of(values, scale="center").fit, 1, "classical")
    assert_allclose(found.q, ((left * singular)[:, 1:] ** 2).sum(axis=1), rtol=1e-4)


def test_t2_limits_match_scipy():
    fit = wine().fit
    assert outliers(fit, 3, "classical").limits.t2_95 == pytest.approx(
        177**2 / 178 * stats.beta.ppf(0.95, 1.5, 87)
    )
    new = 3 * 177 * 179 / (178 * 175) * stats.f.ppf(0.99, 3, 175)
    assert new_row_limits(fit, 3, "classical").t2_99 == pytest.approx(new)


@pytest.mark.parametrize(("rows", "equal"), [(10, 3), (200, 1), (200, 196), (1_000_000, 40)])
def test_the_q_limit_of_equal_eigenvalues_is_a_beta_quantile(rows, equal):
    limit = fitted_q_limit(0.99, rows, np.array([2.0]), np.array([equal]))
    share = limit * rows / (2 * (rows - 1) ** 2)
    assert stats.beta.sf(share, equal / 2, (rows - 1 - equal) / 2) == pytest.approx(0.01, rel=0.08)


@pytest.mark.parametrize(("rows", "width", "tables"), [(200, 12, 12), (4000, 12, 4), (30, 200, 25)])
def test_limits_hold_their_rate_for_fitted_and_new_rows(rows, width, tables):
    at_95, at_99 = false_alarms(rows, width, tables).T
    assert_allclose(at_95, 0.05, atol=0.02)
    assert_allclose(at_99, 0.01, atol=0.009)


def test_the_q_limit_needs_only_the_leading_components():
    values = draw(np.random.default_rng(0), 150, two_blocks(90))
    every, leading = (
        outliers(result_of(values, solver=s).fit, 2, "classical") for s in ("auto", "randomized")
    )
    assert leading.limits.q_99 == pytest.approx(every.limits.q_99, rel=0.01)


def test_the_worst_row_ranks_first():
    values = draw(np.random.default_rng(0), 300, two_blocks(8))
    values[17, 0] += 14
    values[40, 7] -= 9
    found = outliers(result_of(values).fit, 2, "classical")
    assert found.ranked[:2].tolist() == [17, 40]


@pytest.mark.parametrize("values", awkward_tables().values(), ids=awkward_tables())
def test_with_nothing_discarded_there_is_no_q(values):
    fit = result_of(values).fit
    found = outliers(fit, fit.rank, "classical")
    assert found.limits.q_99 is None
    assert not found.q.any()
    assert new_row_limits(fit, 1, "classical").t2_99 > outliers(fit, 1, "classical").limits.t2_99
    if fit.rank == fit.n_rows - 1:
        assert not len(found.ranked)
