"""Scores of rows on fitted axes."""

import numpy as np

from pca_engine.arrays import Matrix, Table, Vector, is_sparse, output_type
from pca_engine.blocks import row_slices, shift_by, shifted_blocks

# Centring after the product loses the digits of this ratio: three at most.
_HARMLESS_CANCELLATION = 1e3


def project_in_float32(table: Table, mean: Vector, directions: Matrix) -> Matrix:
    """For a float32 table whose components are all large enough for it."""
    shift, rounded = mean.astype(np.float32), directions.astype(np.float32)
    slices, scores = row_slices(table.shape), np.empty((len(rounded), len(table)), np.float32)
    for rows, block in zip(slices, shifted_blocks(table, shift, slices, np.float32), strict=True):
        scores[:, rows] = rounded @ block.T
    scores -= (directions @ (mean - shift)).astype(np.float32)[:, np.newaxis]
    return scores.T  # type: ignore[return-value]


def project(table: Table, mean: Vector, directions: Matrix, spreads: Vector) -> Matrix:
    """`(table - mean) @ directions.T`, without a centred copy of the table.

    `spreads` is the size of each score, against which its rounding error is judged.
    """
    n, p = table.shape
    if is_sparse(table):
        nearly_full = np.bincount(table.indices, minlength=p) > n / 2
        shift = np.where(nearly_full, mean, 0.0)
    else:
        harmless = np.all(np.abs(directions) @ np.abs(mean) <= _HARMLESS_CANCELLATION * spreads)
        shift = np.zeros(p) if harmless else mean
    centre = (directions @ (mean - shift))[:, np.newaxis]
    scores = np.empty((len(directions), n), dtype=output_type(table))
    for rows, block in zip(row_slices(table.shape), shift_by(table, shift).blocks(), strict=True):
        np.subtract(directions @ block.T, centre, out=scores[:, rows])
    return scores.T
