"""Tables with known structure, and answers from SciPy to hold the engine against."""

import numpy as np
from scipy import linalg


def normal(n, p, seed=0):
    return np.random.default_rng(seed).standard_normal((n, p))


def correlated(n, p, seed=0):
    """Well-separated eigenvalues, unequal columns and a mean away from zero."""
    rank = min(n, p)
    mixing = normal(rank, p, seed + 1) / np.arange(1, rank + 1)[:, None]
    return normal(n, rank, seed) @ mixing + np.arange(p) % 7


def with_singular_values(n, p, values, seed=0):
    left = normal(n, len(values), seed)
    left = linalg.qr(left - left.mean(axis=0), mode="economic")[0]
    right = linalg.qr(normal(p, len(values), seed + 1), mode="economic")[0]
    return (left * values) @ right.T


def centred(X, scale=False):
    A = np.array(X, dtype=np.float64)
    A -= A.mean(axis=0)
    A -= A.mean(axis=0)  # the first mean is itself rounded
    return A / A.std(axis=0) if scale else A


def svd_variances(X, scale=False):
    return linalg.svdvals(centred(X, scale)) ** 2 / (len(X) - 1)


def assert_exact(pca, X):
    """The engine's promise: six digits in every variance above 1e-16 of the largest."""
    expected = svd_variances(X, pca.scale)[: pca.n_components_]
    promised = expected > 1e-16 * expected[0]
    np.testing.assert_allclose(pca.explained_variance_[promised], expected[promised], rtol=1e-6)
    assert np.all(np.diff(pca.explained_variance_) <= 0)
    overlaps = pca.components_ @ pca.components_.T
    np.testing.assert_allclose(overlaps, np.eye(pca.n_components_), atol=1e-9)
