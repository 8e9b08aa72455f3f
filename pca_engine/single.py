"""Large float32 tables, multiplied in float32 where that is shown to be exact enough.

The columns' means and variances are always measured in float64. They then serve as a check on
the float32 products: a route that fails its check returns None, and the float64 route runs.
"""

import numpy as np

from pca_engine.arrays import Matrix, Table, Vector, is_sparse
from pca_engine.blocks import row_slices, shifted_blocks
from pca_engine.centred import Centred
from pca_engine.iterative import Goal, block_lanczos, lanczos_width, leading_eigh
from pca_engine.options import Iteration
from pca_engine.spectrum import Spectrum, descending_eigh

# Below these sizes the passes over the table cost more than the products.
_LEAST_COLUMNS, _LEAST_CELLS = 128, 2_000_000
_PROMISED = 1e-6  # the relative error in a variance
_SAFETY = 4
_RESIDUAL = 2e-5  # an eigenvalue is off by about the square of this
# Shares of the first eigenvalue, under which float32 resolves none: in a sum of blocks, and by
# iteration.
_LEAST_SHARE, _LEAST_ITERATED = 1e-4, 1e-3
_SPREADS = (1e-12, 1e12)  # whose squares, summed over a block, float32 can hold


def suits(table: Table, k: int) -> bool:
    n, p = table.shape
    large = min(n, p) >= _LEAST_COLUMNS and n * p >= _LEAST_CELLS
    return table.dtype == np.float32 and not is_sparse(table) and large and 4 * k <= min(n, p)


def _shift(data: Centred) -> Vector | None:
    """Near the means, in so few bits that whole numbers stay exact. None if out of range."""
    columns = data.columns
    spreads = np.sqrt(columns.squares / columns.n_rows)
    varies = spreads > 0
    if spreads.max() > _SPREADS[1] or spreads[varies].min() < _SPREADS[0]:
        return None
    steps = np.exp2(np.floor(np.log2(np.where(varies, spreads, 1))) - 1)
    return np.where(varies, np.round(columns.mean / steps) * steps, columns.mean).astype(np.float32)


def by_covariance(table: Table, data: Centred, k: int) -> Spectrum | None:
    """Products of blocks in float32, summed in float64."""
    if (shift := _shift(data)) is None:
        return None
    (n, p), columns = table.shape, data.columns
    scatter = np.zeros((p, p))
    for block in shifted_blocks(table, shift, row_slices(table.shape), np.float32):
        scatter += block.T @ block
    offset = columns.mean - shift
    scatter -= n * np.outer(offset, offset)
    scatter *= np.outer(columns.weights, columns.weights)
    # The diagonal is known exactly, so its errors show those of the whole matrix.
    errors = scatter.diagonal() - columns.weighted_squares
    np.fill_diagonal(scatter, columns.weighted_squares)
    squares, axes = leading_eigh(scatter, k)
    likely = np.sqrt(np.square(axes[:k]) @ np.square(errors))
    rest = columns.total_squares - squares[:k].sum()
    too_small = min(squares[k - 1], rest) < _LEAST_SHARE * squares[0]
    if too_small or (_SAFETY * likely > _PROMISED * squares[:k]).any():
        return None
    return Spectrum(axes[:k], squares[:k], "covariance_eigh", single=True)


def by_lanczos(
    table: Table, data: Centred, k: int, iteration: Iteration, steps: int
) -> Spectrum | None:
    """The axes are found in float32, and the variances along them measured in float64."""
    if (shift := _shift(data)) is None:
        return None
    columns, shifted = data.columns, table - shift
    offset, weights = columns.mean - shift, columns.weights / np.sqrt(columns.total_squares)

    def apply(rows: Matrix) -> Matrix:
        weighted = rows * weights
        scores = weighted.astype(np.float32) @ shifted.T
        scores -= (weighted @ offset)[:, np.newaxis]
        return (scores @ shifted - np.outer(scores.sum(axis=1), offset)) * weights

    start = iteration.generator().standard_normal((lanczos_width(k), table.shape[1]))
    found = block_lanczos(apply, start, Goal(k, _RESIDUAL), steps)
    last, rest = found.values[k - 1], 1 - found.values[:k].sum()
    if not found.converged or min(last, rest) < _LEAST_ITERATED * found.values[0]:
        return None
    squares, rotation = descending_eigh(data.scatter_of_scores(found.vectors))
    return Spectrum(rotation[:k] @ found.vectors, squares[:k], "arpack", single=True)
