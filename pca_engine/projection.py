"""Scores of rows on fitted axes."""

import numpy as np

from pca_engine.arrays import Matrix, Table, Vector, is_sparse, output_type
from pca_engine.blocks import row_slices, shift_by, shifted_blocks

# Centring after the product loses the digits of this ratio. Twelve remain, or six in float32.
_HARMLESS_CANCELLATION, _HARMLESS_IN_FLOAT32 = 1e4, 30.0


def project(
    table: Table, mean: Vector, directions: Matrix, spreads: Vector, *, single: bool
) -> Matrix:
    """`(table - mean) @ directions.T`, without a centred copy of the table.

    `spreads` is the size of each score, against which its rounding error is judged. With `single`,
    every component is large enough for a dense float32 table to be multiplied as it is.
    """
    n, p = table.shape
    slices, precision = row_slices(table.shape), output_type(table) if single else np.float64
    if is_sparse(table):
        nearly_full = np.bincount(table.indices, minlength=p) > n / 2
        shift, precision = np.where(nearly_full, mean, 0.0), np.float64
        blocks = shift_by(table, shift).blocks(slices)
    else:
        limit = _HARMLESS_IN_FLOAT32 if precision == np.float32 else _HARMLESS_CANCELLATION
        harmless = (np.abs(directions) @ np.abs(mean) <= limit * spreads).all()
        shift = np.zeros(p) if harmless else mean.astype(precision)
        blocks = shifted_blocks(table, shift, slices, precision)
    directions = directions.astype(precision, copy=False)
    centre = (directions @ (mean - shift)).astype(precision)[:, np.newaxis]
    scores = np.empty((len(directions), n), dtype=output_type(table))
    for rows, block in zip(slices, blocks, strict=True):
        np.subtract(directions @ block.T, centre, out=scores[:, rows])
    return scores.T
