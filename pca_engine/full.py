"""The reference solver: LAPACK's singular value decomposition of the centred table."""

import numpy as np

from pca_engine.arrays import Matrix, Vector
from pca_engine.orthogonal import completed
from pca_engine.spectrum import Spectrum, padded


def solve_full(matrix: Matrix, n_rows: int, k: int) -> Spectrum:
    """Solve from the centred table of `n_rows` rows, or any matrix with the same scatter."""
    squares, axes = graded_svd(matrix)
    return Spectrum(completed(axes, k), padded(squares, min(n_rows, matrix.shape[1])), "full")


def triangular_factor(matrix: Matrix) -> Matrix:
    """The R of a QR factorisation: the same scatter in at most p rows."""
    return np.asarray(np.linalg.qr(matrix, mode="r"))


def graded_svd(matrix: Matrix) -> tuple[Vector, Matrix]:
    """Squared singular values and right singular vectors, as rows."""
    if matrix.shape[0] > 2 * matrix.shape[1]:
        matrix = triangular_factor(matrix)  # spares the left vectors, which are not needed
    # With the longest columns first, reflections do not smear them over the short ones.
    order = np.argsort(-np.einsum("ij,ij->j", matrix, matrix), kind="stable")
    _, singular_values, axes = np.linalg.svd(matrix[:, order], full_matrices=False)
    return singular_values**2, axes[:, np.argsort(order)]
