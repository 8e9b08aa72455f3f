"""What every solver returns, and the rules that they share about it."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from pca_engine.arrays import Matrix, Vector
from pca_engine.centred import Centred, Columns

# An eigenvalue of a matrix of products is off by about 1e-16 of the largest. Above this share of
# the largest it keeps nine digits or so; below, it is measured again from the data.
TRUSTED = 1e-6
# What an SVD returns for an exact zero stays below this share of the largest eigenvalue.
ARITHMETIC_NOISE = 1e-28
# Columns that agree to eleven digits of their own spread are taken to be collinear.
COLLINEAR = 1e-22
_SIGN_TIE = 1e-6


@dataclass(frozen=True, eq=False)
class Spectrum:
    """Principal axes, largest variance first."""

    axes: Matrix  # (k, p), orthonormal rows
    squares: Vector  # squared singular values: at least k, and all of them where they are known
    solver: str
    single: bool = False  # float32 products resolve every one of these axes


Solution: TypeAlias = tuple[Columns, Spectrum]


def descending_eigh(symmetric: Matrix) -> tuple[Vector, Matrix]:
    """Eigenvalues, largest first and never negative, with eigenvectors as rows."""
    values, vectors = np.linalg.eigh(symmetric)
    return np.maximum(values[::-1], 0.0), np.ascontiguousarray(vectors.T[::-1])


def best_within(data: Centred, axes: Matrix) -> tuple[Vector, Matrix]:
    """The principal axes within the span of these, and their squares, measured in float64."""
    squares, rotation = descending_eigh(data.scatter_of_scores(axes))
    return squares, rotation @ axes


def count_trusted(squares: Vector, offset_squares: float = 0.0) -> int:
    return int(np.count_nonzero(squares > TRUSTED * max(squares[0], offset_squares)))


def is_resolved(squares: Vector, k: int, data: Centred) -> bool:
    """Whether the first k eigenvalues, and the sum of the rest, stand clear of rounding."""
    return count_trusted(squares, data.offset_squares) >= k and rest_is_clear(squares, k, data)


def rest_is_clear(squares: Vector, k: int, data: Centred) -> bool:
    """Whether the total, less the first k eigenvalues, gives the sum of the others."""
    (n, p), total = data.shape, data.columns.total_squares
    rounding = TRUSTED / 100 * (total + 10 * data.offset_squares)
    return bool(k >= min(n - 1, p) or total - squares[:k].sum() > rounding)


def padded(squares: Vector, length: int) -> Vector:
    return np.concatenate([squares, np.zeros(max(0, length - len(squares)))])[:length]


def with_fixed_signs(axes: Matrix) -> Matrix:
    """Make each axis's largest weight positive; among weights that tie, the first."""
    highest, lowest = axes.max(axis=1), -axes.min(axis=1)
    signs = np.where(highest >= lowest, 1.0, -1.0)
    near_largest = (1 - _SIGN_TIE) * np.maximum(highest, lowest)
    for tied in np.flatnonzero(np.minimum(highest, lowest) >= near_largest):
        signs[tied] = np.sign(axes[tied, np.argmax(np.abs(axes[tied]) >= near_largest[tied])])
    return np.multiply(axes, signs[:, np.newaxis], order="C")


def count_real(spectrum: Spectrum, columns: Columns, precision: float) -> int:
    """How many leading axes carry more variance than rounding could have given them.

    The bar is set for each axis by the columns that it draws on, so a column in small units is
    not lost beside one in large units. `precision` is that of the stored numbers.
    """
    n, p = columns.n_rows, len(columns.mean)
    squares = spectrum.squares[: min(len(spectrum.axes), n - 1)]
    squares = squares[squares > ARITHMETIC_NOISE * spectrum.squares[0]]
    about_zero = (
        n * (precision * columns.mean * columns.weights) ** 2
        + precision**2 * columns.weighted_squares
    )
    # The largest eigenvalue of pure noise exceeds a column's own variance by this factor.
    noise = (about_zero + COLLINEAR * columns.weighted_squares) * (1 + (p / n) ** 0.5) ** 2
    count = len(squares)
    while count and squares[count - 1] <= spectrum.axes[count - 1] ** 2 @ noise:
        count -= 1
    return count


def mean_discarded(squares: Vector, k: int, columns: Columns) -> float:
    """The mean of the eigenvalues after the first k, of the min(n, p) that there are."""
    n, p = columns.n_rows, len(columns.mean)
    if k >= min(n - 1, p):
        return 0.0
    if len(squares) == min(n, p):
        rest = squares[k:].sum()
    else:
        rest = columns.total_squares - squares[:k].sum()
        # This difference is good to 14 digits of the total, at best.
        rest = rest if rest > 1e-14 * columns.total_squares else 0.0
    return float(rest) / (min(n, p) - k)
