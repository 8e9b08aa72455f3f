"""Which solver runs, and what it costs in memory."""

import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

from pca_engine import PCA, SOLVERS
from tests.engine.reference import assert_exact, correlated, normal, with_singular_values


def peak_bytes(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def scattered(n, p, density=0.1):
    return sparse.random_array((n, p), density=density, format="csr", rng=0)


@pytest.mark.parametrize(
    ("shape", "k", "asked", "ran"),
    [
        ((500, 20), None, "auto", "covariance_eigh"),
        ((1000, 400), 3, "auto", "covariance_eigh"),
        ((20, 500), None, "auto", "gram"),
        ((300, 1500), 3, "auto", "gram"),
        ((510, 540), None, "auto", "covariance_eigh"),
        ((700, 700), 3, "auto", "arpack"),
        ((20, 20_000), None, "covariance_eigh", "gram"),
        ((20_000, 20), None, "gram", "covariance_eigh"),
    ],
)
def test_the_route_fits_the_shape(shape, k, asked, ran):
    X = correlated(*shape)
    pca = PCA(k, scale=True, svd_solver=asked).fit(X)
    assert pca.svd_solver_ == ran
    assert_exact(pca, X)


@pytest.mark.parametrize(
    "values",
    [np.linspace(1, 0.9, 600), [1, 1e-4, 1e-6, 1e-7, 1e-8], [2, 1], [3, 3, 3, 3, 2, 1, 1]],
    ids=["flat", "steep", "low rank", "tied"],
)
@pytest.mark.parametrize("solver", ["auto", "arpack"])
def test_spectra_that_are_hard_for_lanczos(values, solver):
    X = with_singular_values(640, 640, values)
    assert_exact(PCA(4, svd_solver=solver).fit(X), X)


def test_a_fixed_number_of_power_steps_is_obeyed():
    X = normal(200, 100)
    exact = np.linalg.eigvalsh(np.cov(X.T))[-1]
    fits = [PCA(2, svd_solver="randomized", iterated_power=n).fit(X) for n in (0, 4, "auto")]
    errors = [1 - pca.explained_variance_[0] / exact for pca in fits]
    assert errors[0] > errors[1] > 1e-6
    assert abs(errors[2]) < 1e-12


@pytest.mark.parametrize("seed", [lambda: 3, lambda: np.random.RandomState(3)])
def test_a_seed_fixes_the_result(seed):
    first, second = (PCA(2, svd_solver="arpack", random_state=seed()) for _ in range(2))
    assert_array_equal(first.fit_transform(normal(90, 60)), second.fit_transform(normal(90, 60)))


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("offset", [0, 100])
def test_the_input_is_never_written_to(solver, offset):
    X = np.asfortranarray(normal(30, 30) + offset)
    X.flags.writeable = False
    assert_exact(PCA(scale=True, copy=False, svd_solver=solver).fit(X), X)


@pytest.mark.parametrize("dtype", ["f8", "f4"])
@pytest.mark.parametrize("order", "CF")
def test_a_tall_table_is_not_copied(dtype, order):
    X = np.asarray(correlated(100_000, 50) + 1000, dtype=dtype, order=order)
    X[:, -1] = X[:, 0]  # so that refinement runs too
    output = X[:, :5].nbytes
    assert peak_bytes(lambda: PCA(scale=True).fit(X)) < 0.1 * X.nbytes
    assert peak_bytes(lambda: PCA(5, scale=True).fit_transform(X)) < output + 0.1 * X.nbytes


@pytest.mark.parametrize("solver", [name for name in SOLVERS if name != "full"])
@pytest.mark.parametrize("shape", [(200, 40), (40, 200)])
@pytest.mark.parametrize("scale", [False, True])
@pytest.mark.parametrize("kind", [sparse.csr_matrix, sparse.csc_array])
def test_sparse_equals_dense_even_with_a_timestamp_column(solver, shape, scale, kind):
    X = scattered(*shape, density=0.3).toarray()
    X[:, 0] = 1.7e9 + normal(len(X), 1)[:, 0]
    X[:, 1] = 0.1
    matrix = kind(X)
    ours, dense = PCA(4, scale=scale, svd_solver=solver), PCA(4, scale=scale, svd_solver="full")
    assert_allclose(ours.fit_transform(matrix), dense.fit_transform(X), atol=1e-6)
    assert_allclose(ours.score_samples(matrix), dense.score_samples(X), rtol=1e-6)
    assert_array_equal(matrix.toarray(), X)


@pytest.mark.parametrize("shape", [(40_000, 200), (200, 40_000), (3000, 2500)])
def test_sparse_input_is_never_made_dense(shape):
    X = scattered(*shape, density=0.002)
    assert peak_bytes(lambda: PCA(2, scale=True).fit_transform(X)) < 8 * np.prod(shape) / 4


@pytest.mark.parametrize("shape", [(60, 20), (20, 60)])
@pytest.mark.parametrize("k", [None, 6])
def test_sparse_input_of_low_rank(shape, k):
    X = sparse.vstack([scattered(4, shape[1], 0.4)] * (shape[0] // 4))
    pca = PCA(k).fit(X)
    assert pca.rank_ == 3
    assert_exact(pca, X.toarray())
