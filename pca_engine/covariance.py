"""The solver for tall tables: eigenvectors of the p x p scatter matrix, refined where needed."""

import numpy as np

from pca_engine.arrays import Matrix, Vector
from pca_engine.centred import Centred
from pca_engine.full import graded_svd
from pca_engine.iterative import leading_eigh
from pca_engine.orthogonal import arbitrary_rows, completed, orthonormal
from pca_engine.spectrum import (
    COLLINEAR,
    TRUSTED,
    Spectrum,
    count_trusted,
    descending_eigh,
    is_resolved,
    padded,
)

_WORTH_A_TEST = 1e-9  # a smaller share of the largest eigenvalue would fail it
_ALLOWED_ERROR = 1e-7
_PROBES = 8


def solve_covariance(data: Centred, scatter: Matrix, k: int) -> Spectrum:
    squares, axes = leading_eigh(scatter, k)
    if not is_resolved(squares, k, data):
        diagonal = data.columns.weighted_squares
        if diagonal[diagonal > 0].min() < TRUSTED * diagonal.max():
            squares, axes = _solve_mixed_units(data, scatter)
        else:
            if len(squares) < len(scatter):
                squares, axes = descending_eigh(scatter)
            squares, axes = _refine(data, squares, axes)
        squares = padded(squares, min(data.shape))
    return Spectrum(completed(axes, k), squares, "covariance_eigh")


def _solve_mixed_units(data: Centred, scatter: Matrix) -> tuple[Vector, Matrix]:
    """Factor the correlation matrix, which units cannot spoil, then put the units back.

    The factor has the singular values and axes of the data, in at most p rows.
    """
    lengths = np.sqrt(data.columns.weighted_squares)
    inverse = np.divide(1.0, lengths, out=np.zeros_like(lengths), where=lengths > 0)
    correlation = scatter * inverse * inverse[:, np.newaxis]
    squares, axes = _refine(data.reweighted(inverse), *descending_eigh(correlation))
    real = squares > 0
    return graded_svd(np.sqrt(squares[real])[:, np.newaxis] * axes[real] * lengths)


def _refine(data: Centred, squares: Vector, axes: Matrix) -> tuple[Vector, Matrix]:
    """Measure the small eigenvalues again from the data, six decades to a pass, in place.

    Their axes span the right space even when the values are lost, and the data projected on
    that space no longer holds the large variances that swamped them.
    """
    noise = COLLINEAR * squares[0]
    done = _count_exact(data, squares, axes)
    while done < len(squares):
        large, small = axes[:done], axes[done:]
        products, images = data.scatter_within(small)
        # Rounding left a trace of the large axes in the small ones. Rotate it out.
        coupling = images @ large.T
        leak = coupling / squares[:done]
        squares[done:], rotation = descending_eigh(products - leak @ coupling.T)
        axes[:done], axes[done:] = large + leak.T @ small, rotation @ (small - leak @ large)
        if TRUSTED * squares[done] <= noise:
            break
        done += count_trusted(squares[done:])
    order = np.argsort(-squares, kind="stable")
    return np.where(squares > noise, squares, 0.0)[order], axes[order]


def _count_exact(data: Centred, squares: Vector, axes: Matrix) -> int:
    """How many eigenvalues need no refining. Where many are in doubt, a test is cheaper.

    Exact axes, each divided by its singular value, turn the data's scatter into the identity. The
    norm of what is left over bounds every relative error, and two power steps estimate it.
    """
    trusted = count_trusted(squares, data.offset_squares)
    hoped = int(np.count_nonzero(squares > _WORTH_A_TEST * squares[0]))
    if hoped - trusted < 8 * _PROBES:
        return trusted
    whitening = axes[:hoped] * np.sqrt(data.columns.total_squares / squares[:hoped, np.newaxis])
    errors = arbitrary_rows(_PROBES, hoped)
    for _ in range(2):
        probes = orthonormal(errors)
        errors = data.shares_times(probes @ whitening) @ whitening.T - probes
    return hoped if np.linalg.norm(errors, 2) < _ALLOWED_ERROR else trusted
