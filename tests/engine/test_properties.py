import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from pca_engine import PCA, SOLVERS
from tests.engine.reference import assert_exact, normal, svd_variances, with_singular_values

quick = settings(max_examples=100, derandomize=True, deadline=None, database=None)
seeds = st.integers(0, 10_000)
solvers = st.sampled_from(SOLVERS)


@st.composite
def awkward_tables(draw):
    """Any shape, rank, decay, mix of units, offset, width of number and memory order."""
    n, p, seed = draw(st.integers(2, 70)), draw(st.integers(1, 70)), draw(seeds)
    rank = draw(st.integers(1, min(n - 1, p)))
    X = with_singular_values(n, p, np.logspace(0, -draw(st.integers(0, 12)), rank), seed)
    X += draw(st.sampled_from([0, 1, 1e3])) * np.abs(X).max(axis=0)
    X *= 10 ** np.random.default_rng(seed).uniform(0, draw(st.sampled_from([0, 2, 12])), p)
    return np.asarray(
        X, dtype=draw(st.sampled_from(["f8", "f4"])), order=draw(st.sampled_from("CF"))
    )


@st.composite
def tables_with_distinct_axes(draw):
    n, p = draw(st.integers(3, 50)), draw(st.integers(2, 50))
    rank = min(n - 1, p)
    return with_singular_values(n, p, 0.9 ** np.arange(rank), draw(seeds)), draw(
        st.integers(1, rank)
    )


@settings(quick, max_examples=400)
@given(awkward_tables(), st.booleans(), solvers, st.floats(0.01, 1))
def test_variances_are_exact_and_axes_orthonormal(X, scale, solver, part):
    k = max(1, round(part * min(X.shape)))
    assert_exact(PCA(k, scale=scale, svd_solver=solver).fit(X), X)


@quick
@given(tables_with_distinct_axes(), solvers, seeds)
def test_row_order_and_shift_change_nothing(case, solver, seed):
    X, k = case
    order = np.random.default_rng(seed).permutation(len(X))
    moved = X[order] + 1e3 * normal(1, X.shape[1], seed)
    pca = PCA(k, svd_solver=solver)
    assert_allclose(pca.fit_transform(moved), pca.fit_transform(X)[order], atol=1e-7)


@quick
@given(tables_with_distinct_axes(), solvers)
def test_solvers_agree(case, solver):
    X, k = case
    full, other = PCA(k, svd_solver="full").fit(X), PCA(k, svd_solver=solver).fit(X)
    assert_allclose(other.components_, full.components_, atol=1e-7)
    assert_allclose(other.noise_variance_, full.noise_variance_, atol=1e-13)


@quick
@given(tables_with_distinct_axes(), solvers, st.booleans(), st.booleans())
def test_reconstruction_error_is_the_discarded_variance(case, solver, scale, whiten):
    X, k = case
    pca = PCA(k, svd_solver=solver, scale=scale, whiten=whiten)
    error = (X - pca.inverse_transform(pca.fit_transform(X))) / (X.std(axis=0) if scale else 1)
    discarded = svd_variances(X, scale)[k:].sum()
    assert_allclose(np.sum(error**2) / (len(X) - 1), discarded, rtol=1e-7, atol=1e-14)
