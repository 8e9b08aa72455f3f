"""Inputs on which a plain covariance or randomised PCA goes wrong."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import linalg

from pca_engine import PCA, SOLVERS
from tests.engine.reference import (
    assert_exact,
    centred,
    correlated,
    normal,
    svd_variances,
    with_singular_values,
)

every_solver = pytest.mark.parametrize("solver", SOLVERS)
tall_and_wide = pytest.mark.parametrize("shape", [(300, 24), (24, 300)])


@every_solver
@tall_and_wide
@pytest.mark.parametrize(("dtype", "offset"), [("f8", 1.7e9), ("f8", 1e14), ("f4", 1e4)])
def test_an_offset_costs_no_accuracy(solver, shape, dtype, offset):
    X = (normal(*shape) + offset).astype(dtype)
    pca = PCA(8, svd_solver=solver).fit(X)
    assert_allclose(pca.explained_variance_, svd_variances(X)[:8], rtol=1e-10)
    assert pca.rank_ == 8


def test_scores_of_timestamps_keep_their_digits():
    X = correlated(20_000, 12) + 1.7e9
    pca = PCA().fit(X)
    assert_allclose(pca.transform(X), (X - pca.mean_) @ pca.components_.T, atol=1e-12)


def test_an_offset_hidden_from_the_sampled_rows_is_found():
    X = normal(128 * 2000, 2) * 1e-3 + 1e6
    X[::2000] = normal(128, 2) * 1e6
    assert_allclose(PCA().fit(X).explained_variance_, svd_variances(X), rtol=1e-11)


@pytest.mark.parametrize("solver", ["auto", "full"])
@pytest.mark.parametrize("p", [5, 40])
def test_spreads_from_1e9_to_1e_minus_3(solver, p):
    X = normal(500, p) * np.logspace(9, -3, p)
    expected = linalg.svd(centred(X), compute_uv=False, lapack_driver="gesvd") ** 2 / 499
    pca = PCA(svd_solver=solver).fit(X[:, np.random.default_rng(0).permutation(p)])
    assert_allclose(pca.explained_variance_, expected, rtol=1e-6)
    assert pca.rank_ == p


def test_a_small_column_outlives_a_duplicated_large_one():
    large, small = normal(400, 2).T * [[1e9], [1e-3]]
    pca = PCA().fit(np.c_[large, small, large])
    assert pca.rank_ == 2
    expected = svd_variances(np.c_[large * 2**0.5, small])
    assert_allclose(pca.explained_variance_, [*expected, 0], rtol=1e-6)


def test_a_wide_table_in_mixed_units():
    X = normal(20, 60) * np.r_[1e9, 1e6, 1e3, np.full(57, 1e-3)]
    pca = PCA().fit(X)
    assert pca.rank_ == 19
    assert_allclose(pca.explained_variance_[:19], svd_variances(X)[:19], rtol=1e-5)


@every_solver
@pytest.mark.parametrize("shape", [(400, 60), (60, 400), (61, 61)])
@pytest.mark.parametrize("k", [None, 30])
def test_eigenvalues_over_twenty_decades(solver, shape, k):
    X = with_singular_values(*shape, np.logspace(0, -10, 50))
    assert_exact(PCA(k, svd_solver=solver).fit(X), X)


@every_solver
@tall_and_wide
def test_whitening_nearly_low_rank_data(solver, shape):
    n, p = shape
    X = normal(n, 3) @ normal(3, p, 1) + 1e-8 * normal(n, p, 2)
    scores = PCA(10, whiten=True, svd_solver=solver).fit_transform(X)
    assert_allclose(np.cov(scores.T), np.eye(10), atol=1e-5)


@every_solver
def test_the_first_component_of_noise_is_exact(solver):
    X = normal(600, 200)
    pca = PCA(2, svd_solver=solver)
    scores = pca.fit_transform(X)
    first = linalg.svd(centred(X), full_matrices=False)[2][0]
    assert_allclose(pca.components_[0], first * np.sign(first @ pca.components_[0]), atol=1e-7)
    assert_array_equal(scores, pca.transform(X))


@every_solver
@pytest.mark.parametrize("p", [10, 100])
def test_repeated_rows_leave_no_noise_components(solver, p):
    X = np.tile(normal(4, p), (10, 1))
    pca = PCA(8, whiten=True, svd_solver=solver)
    scores = pca.fit_transform(X)
    assert pca.rank_ == 3
    assert not pca.explained_variance_[3:].any()
    assert not scores[:, 3:].any()
    assert_allclose(scores[4:], scores[:-4], atol=1e-12)
    assert_exact(pca, X)


@pytest.mark.parametrize("scale", [False, True])
@pytest.mark.parametrize(("dtype", "offset"), [("f8", 0), ("f8", 1.7e9), ("f4", 0), ("f4", 100)])
@tall_and_wide
def test_rank_sees_through_the_rounding_of_stored_values(scale, dtype, offset, shape):
    n, p = shape
    X = (normal(n, 5) @ normal(5, p, 1) + offset).astype(dtype)
    pca = PCA(scale=scale).fit(X)
    assert pca.rank_ == 5
    assert_exact(pca, X)


def test_a_wide_table_has_one_component_fewer_than_rows():
    pca = PCA().fit(normal(12, 50))
    assert (pca.components_.shape, pca.rank_, pca.explained_variance_[-1]) == ((12, 50), 11, 0)


@every_solver
def test_tied_weights_keep_their_signs(solver):
    X = normal(50, 2) @ [[1, -0.6], [0, 1]]
    for seed in range(20):
        shuffled = np.random.default_rng(seed).permutation(X)
        axes = PCA(2, scale=True, svd_solver=solver).fit(shuffled).components_
        assert_array_equal(np.sign(axes), [[1, -1], [1, 1]])


@every_solver
@pytest.mark.parametrize("values", [[0.1], [0.3, 0.1 + 0.2], [1.7e18], [0.0]])
def test_a_constant_column_is_not_scaled_up(solver, values):
    X = correlated(90, 4)
    pca = PCA(5, scale=True, svd_solver=solver)
    scores = pca.fit_transform(np.c_[X, np.resize(values, 90)])
    assert (pca.scale_[4], pca.rank_) == (1, 4)
    assert_allclose(pca.explained_variance_, [*svd_variances(X, scale=True), 0], rtol=1e-9)
    assert_allclose(scores[:, :4].var(axis=0, ddof=1), pca.explained_variance_[:4], rtol=1e-9)


@every_solver
@pytest.mark.parametrize("unit", [1e-100, 1e100])
def test_extreme_units(solver, unit):
    X = correlated(60, 12)
    pca = PCA(3, svd_solver=solver).fit(X * unit)
    assert_allclose(pca.explained_variance_, svd_variances(X)[:3] * unit**2, rtol=1e-9)
    assert pca.rank_ == 3


@pytest.mark.parametrize("dtype", ["i8", "u1", "i1", "?", "f2", ">f8", "g", "O"])
def test_any_real_type(dtype):
    X = np.random.default_rng(0).integers(0, 2 if dtype == "?" else 120, (200, 6)).astype(dtype)
    assert_exact(PCA().fit(X), X)


@pytest.mark.parametrize("shape", [(300, 24), (24, 300), (900, 300)])
def test_faint_noise_variance_is_measured(shape):
    n, p = shape
    X = normal(n, 3) @ normal(3, p, 1) + 1e-7 * normal(n, p, 2)
    assert PCA(3).fit(X).noise_variance_ == pytest.approx(svd_variances(X)[3:].mean(), 1e-6, 0)


@every_solver
def test_low_rank_in_mixed_units_gains_no_components(solver):
    for seed in range(10):
        X = with_singular_values(40, 49, np.ones(7), seed) + 100
        X *= 10 ** np.random.default_rng(seed).uniform(0, 12, 49)
        assert PCA(14, svd_solver=solver).fit(X).rank_ == 7
