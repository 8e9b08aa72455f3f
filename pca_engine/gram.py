"""The solver for wide tables: eigenvectors of the n x n Gram matrix, refined where needed."""

import numpy as np

from pca_engine.arrays import Matrix, Vector, is_sparse
from pca_engine.centred import Centred
from pca_engine.iterative import leading_eigh
from pca_engine.options import Iteration
from pca_engine.orthogonal import completed, without_span
from pca_engine.spectrum import (
    ARITHMETIC_NOISE,
    Spectrum,
    count_trusted,
    descending_eigh,
    is_resolved,
    padded,
)
from pca_engine.truncated import solve_truncated

# Axes below this share of the largest eigenvalue are orthogonal to fewer than 13 digits.
_SKEWED = 1e-3


def solve_gram(data: Centred, k: int, iteration: Iteration) -> Spectrum:
    n, p = data.shape
    possible = min(k, n - 1)  # centring uses up one dimension
    gram = data.gram()
    squares, mixes = leading_eigh(gram, possible)
    if is_resolved(squares, possible, data):
        squares, axes = _as_axes(data.combine_rows(mixes[:possible]))
    elif is_sparse(data.rows.table) and 2 * k < n:
        return solve_truncated(data, k, "arpack", iteration)  # refining would make it dense
    else:
        if len(squares) < n:
            squares, mixes = descending_eigh(gram)
        squares, axes = _refine(data.combine_rows(mixes), squares)
        squares = padded(squares, min(n, p))
    return Spectrum(completed(axes, k), padded(squares, max(k, len(squares))), "gram")


def _as_axes(rows: Matrix) -> tuple[Vector, Matrix]:
    """Turn nearly orthogonal rows, in place, into squared lengths and orthonormal axes."""
    squares = np.einsum("ij,ij->i", rows, rows)
    rows /= np.sqrt(squares)[:, np.newaxis]
    first = int(np.count_nonzero(squares > _SKEWED * squares[0]))
    # The overlaps are tiny, so one Gram-Schmidt step for all rows at once removes them.
    rows[first:] -= np.tril(rows[first:] @ rows.T, first - 1) @ rows
    # Rounding can swap the lengths of tied rows.
    return np.minimum.accumulate(squares), rows


def _refine(rows: Matrix, estimates: Vector) -> tuple[Vector, Matrix]:
    """Take the axes that can be trusted, six decades at a time, and solve again for the rest.

    `rows` is the centred table, rotated by the eigenvectors whose eigenvalues are `estimates`.
    """
    noise, limit = ARITHMETIC_NOISE * estimates[0], min(len(rows) - 1, rows.shape[1])
    squares, done = np.empty(0), 0
    while count := min(count_trusted(estimates), int(np.sum(estimates > noise)), limit - done):
        found, _ = _as_axes(rows[done : done + count])
        squares, done = np.concatenate([squares, found]), done + count
        rest = without_span(without_span(rows[done:], rows[:done]), rows[:done])
        estimates, mixes = descending_eigh(rest @ rest.T)
        np.matmul(mixes, rest, out=rows[done:])
    return np.minimum.accumulate(squares), rows[:done]
