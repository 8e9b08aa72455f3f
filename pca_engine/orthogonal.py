"""Making rows orthonormal, and orthogonal to a basis of rows."""

import numpy as np

from pca_engine.arrays import Matrix

# Not a seed that people pick: their data could then lie in the span of our "random" rows.
_SEED = 0x9E3779B97F4A7C15


def arbitrary_rows(count: int, size: int) -> Matrix:
    """Rows in general position, the same on every call."""
    return np.random.default_rng(_SEED).standard_normal((count, size))


def orthonormal(rows: Matrix) -> Matrix:
    return np.linalg.qr(rows.T).Q.T


def without_span(rows: Matrix, basis: Matrix) -> Matrix:
    return rows - (rows @ basis.T) @ basis


def extension(rows: Matrix, basis: Matrix) -> Matrix:
    """The nearest orthonormal rows that are orthogonal to the basis.

    Rows that are mere rounding, or lie within the basis, give way to arbitrary ones.
    """
    lengths = np.linalg.norm(rows, axis=1, keepdims=True)
    rows = rows / np.where(lengths > 0, lengths, 1.0)
    generator = None
    while True:
        rows = without_span(rows, basis)
        squares, rotation = np.linalg.eigh(rows @ rows.T)
        lost = squares <= 1e-13 * max(1.0, squares[-1])
        whitening = rotation.T / np.sqrt(np.where(lost, 1.0, squares))[:, np.newaxis]
        if lost.any():
            generator = generator or np.random.default_rng([_SEED, len(basis)])
            rows = whitening @ rows
            rows[lost] = generator.standard_normal(rows[lost].shape) / np.sqrt(rows.shape[1])
            continue
        rows = (rotation @ whitening) @ rows
        if squares[0] > 0.1:  # otherwise the rounding was magnified too, and needs another turn
            return rows


def nearest_orthonormal(rows: Matrix) -> Matrix:
    """Quicker than `orthonormal`, but the leading rows do not keep their span."""
    return extension(rows, np.empty((0, rows.shape[1])))


def completed(axes: Matrix, k: int) -> Matrix:
    """Exactly k orthonormal rows: those given, then arbitrary ones."""
    if len(axes) >= k:
        return axes[:k]
    return np.vstack([axes, extension(arbitrary_rows(k - len(axes), axes.shape[1]), axes)])
