import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse

from pca_engine import PCA
from tests.engine.reference import assert_exact, correlated, normal, with_singular_values


def in_chunks(pca, X, size):
    for start in range(0, X.shape[0], size):
        pca.partial_fit(X[start : start + size])
    return pca


@pytest.mark.parametrize("shape", [(90, 12), (25, 60)])
@pytest.mark.parametrize("size", [1, 7, 100])
@pytest.mark.parametrize("k", [5, 0.9])
@pytest.mark.parametrize("scale", [False, True])
def test_chunks_equal_one_fit(shape, size, k, scale):
    X = correlated(*shape) + 1.7e9
    whole, chunked = PCA(k, scale=scale).fit(X), in_chunks(PCA(k, scale=scale), X, size)
    for name in ("components_", "explained_variance_", "mean_", "noise_variance_", "n_samples_"):
        assert_allclose(getattr(chunked, name), getattr(whole, name), rtol=1e-9, atol=1e-11)


def test_small_variances_survive():
    X = with_singular_values(300, 20, np.logspace(0, -8, 20))
    assert_exact(in_chunks(PCA(), X, 32), X)


def test_sparse_chunks():
    X = sparse.random_array((100, 8), density=0.3, format="csr", rng=0)
    assert_exact(in_chunks(PCA(scale=True), X, 30), X.toarray())


def test_it_continues_a_fit_that_kept_everything():
    X = correlated(80, 6)
    assert_exact(PCA(scale=True).fit(X[:50]).partial_fit(X[50:]), X)


def test_it_says_when_it_cannot_continue_a_fit():
    X = correlated(80, 6)
    with pytest.warns(UserWarning, match="starts afresh"):
        assert_exact(PCA(2).fit(X[:50]).partial_fit(X[50:]), X[50:])


def test_a_refused_chunk_leaves_no_trace():
    X = normal(40, 3)
    pca = PCA().partial_fit(X[:20])
    with pytest.raises(ValueError, match="NaN"):
        pca.partial_fit(np.full((5, 3), np.nan))
    assert_exact(pca.partial_fit(X[20:]), X)
