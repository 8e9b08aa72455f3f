"""The covariance route for a large float32 table, in float32 where that is exact enough."""

import numpy as np

from pca_engine.arrays import Matrix, Table, Vector, any_varies
from pca_engine.blocks import sampled_moments, scatter_slices, shift_by, shifted_blocks
from pca_engine.centred import Centred, Columns
from pca_engine.iterative import leading_eigh
from pca_engine.spectrum import Solution, Spectrum, best_within

_PROMISED = 1e-6  # the relative error in a variance
_SAFETY = 4
_LEAST_SHARE = 1e-4  # of the first eigenvalue, under which float32 resolves none
_SPREADS = (1e-12, 1e12)  # whose squares, summed over a block, float32 can hold
_RUN = 8  # so few terms can be added in float32 with no more than its own rounding


def holds(spreads: Vector) -> bool:
    """Whether float32 has the range for products of columns with these standard deviations."""
    within = (spreads > _SPREADS[0]) & (spreads < _SPREADS[1])
    return bool(within.any() and np.all(within | (spreads == 0)))


@np.errstate(all="ignore")  # NaN and overflow fail the checks, and the float64 route reports them
def try_covariance(table: Table, k: int, scale: bool) -> Solution | None:
    """Products of blocks in float32, summed in float64. None if their error could matter."""
    n, p = table.shape
    shift = _short_shift(table)
    scatter, moments = np.zeros((p, p)), np.zeros((2, p))
    for block in shifted_blocks(table, shift, scatter_slices(table.shape), np.float32):
        moments += _sums_and_squares(block)
        scatter += block.T @ block
    offset = moments[0] / n
    squares = moments[1] - n * offset**2
    misled = (n * offset**2 > squares).any()
    if misled or not holds(np.sqrt(squares / n)) or any_varies(table, squares == 0):
        return None
    columns = Columns.describe(n, shift + offset, squares, scale)
    scatter -= n * np.outer(offset, offset)
    scatter *= np.outer(columns.weights, columns.weights)
    spectrum = _checked_solution(table, scatter, columns, k)
    return (columns, spectrum) if spectrum else None


def _short_shift(table: Table) -> Vector:
    """Near the means, in so few bits that whole numbers stay exact."""
    mean, variance = sampled_moments(table)
    if np.all(4 * mean**2 <= variance):
        return np.zeros(len(mean), np.float32)
    varies = variance > 0
    steps = np.exp2(np.floor(np.log2(np.where(varies, variance, 1)) / 2) - 1)
    return np.where(varies, np.round(mean / steps) * steps, mean).astype(np.float32)


def _sums_and_squares(block: Table) -> Matrix:
    """Of each column, (2, p). Only short runs are added in float32, and their sums in float64."""
    whole = len(block) // _RUN * _RUN
    runs = block[:whole].reshape(_RUN, -1, block.shape[1])
    rest = block[whole:].astype(np.float64)
    sums = np.einsum("ij->j", np.einsum("aij->ij", runs).astype(np.float64))
    squares = np.einsum("ij->j", np.einsum("aij,aij->ij", runs, runs).astype(np.float64))
    return np.array([sums + rest.sum(axis=0), squares + np.square(rest).sum(axis=0)])


def _checked_solution(table: Table, scatter: Matrix, columns: Columns, k: int) -> Spectrum | None:
    # The diagonal is known more exactly, so its errors show those of the whole matrix.
    errors = scatter.diagonal() - columns.weighted_squares
    np.fill_diagonal(scatter, columns.weighted_squares)
    squares, axes = (part[:k] for part in leading_eigh(scatter, k))
    likely = _SAFETY * np.sqrt(axes**2 @ errors**2)
    too_small = min(squares[-1], columns.total_squares - squares.sum()) < _LEAST_SHARE * squares[0]
    if too_small or not np.all(likely <= _PROMISED * squares):
        return None
    # Columns that move together may be rounded alike, and then their errors add up as they do.
    if np.any(likely > _PROMISED * (axes**2 @ columns.weighted_squares)):
        data = Centred(shift_by(table, columns.mean), np.zeros_like(columns.mean), columns)
        squares, axes = best_within(data, axes)
    return Spectrum(axes, squares, "covariance_eigh", single=True)
