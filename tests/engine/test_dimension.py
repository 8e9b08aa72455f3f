import numpy as np
import pytest
from sklearn import decomposition

from pca_engine import PCA, components_for_share, minka_dimension
from tests.engine.reference import normal, svd_variances


@pytest.mark.parametrize("seed", range(30))
def test_minka_agrees_with_scikit_learn(seed):
    # Signals that fade into the noise, so that every term of the evidence counts.
    n, p = 25 + 7 * seed, 3 + seed % 20
    X = normal(n, p, seed) * (1 + 4 * 0.7 ** np.arange(p))
    assert PCA("mle").fit(X).n_components_ == decomposition.PCA("mle").fit(X).n_components_


@pytest.mark.parametrize("unit", [1e-30, 1, 1e30])
def test_minka_ignores_units(unit):
    X = normal(400, 4) @ normal(4, 15, 1) + 0.1 * normal(400, 15, 2)
    assert minka_dimension(svd_variances(X) * unit, 400) == 4


@pytest.mark.parametrize(
    ("variances", "expected"),
    [([9, 9, 1, 1, 1, 1], 2), ([9, 5, 3] + [1] * 40, 3), ([1] * 6, 1), ([5, 2, 0, 0], 2), ([3], 1)],
)
@pytest.mark.parametrize("n", [200, 100_000])
def test_minka_with_ties_and_zeros(variances, expected, n):
    assert minka_dimension(variances, n) == expected


def test_mle_on_a_designed_experiment():
    assert PCA("mle").fit(np.vstack([np.eye(5), -np.eye(5)])).n_components_ == 1


@pytest.mark.parametrize(("share", "expected"), [(0.1, 1), (0.7, 1), (0.8, 2), (0.81, 3), (1.0, 4)])
def test_a_share_that_is_just_reached_is_enough(share, expected):
    assert components_for_share([0.7, 0.1, 0.1, 0.1], share) == expected


def test_a_share_of_one_keeps_every_component():
    assert PCA(1.0).fit(normal(30, 4) * [1e9, 1, 1, 1e-3]).n_components_ == 4
