"""All that PCA needs to know of the rows seen so far, in at most p x p numbers."""

from dataclasses import dataclass

import numpy as np

from pca_engine.arrays import Matrix, Table, Vector, is_sparse, require_finite
from pca_engine.blocks import row_slices
from pca_engine.centred import Columns, check_range
from pca_engine.full import triangular_factor


@dataclass(frozen=True, eq=False)
class RunningSummary:
    """The mean, and a square root of the scatter matrix, which keeps twice its digits."""

    n_rows: int
    origin: Vector  # a point near the data, from which all else is measured
    offset: Vector  # the mean, less the origin
    root: Matrix  # root.T @ root is the scatter about the mean

    def columns(self, scale: bool) -> Columns:
        with np.errstate(over="ignore"):
            squares = np.einsum("ij,ij->j", self.root, self.root)
        check_range(np.vstack([self.root, np.zeros_like(squares)]), squares / self.n_rows, scale)
        return Columns.describe(self.n_rows, self.origin + self.offset, squares, scale)


def with_rows(summary: RunningSummary | None, table: Table) -> RunningSummary:
    require_finite(table)
    if summary is None:
        first = _dense(table[:1])[0]
        summary = RunningSummary(0, first, np.zeros(len(first)), np.empty((0, len(first))))
    for rows in row_slices(table.shape):
        summary = _with_block(summary, _dense(table[rows]))
    return summary


def _dense(block: Table) -> Matrix:
    return (block.toarray() if is_sparse(block) else block).astype(np.float64)


def _with_block(summary: RunningSummary, block: Matrix) -> RunningSummary:
    """Merge as Chan, Golub and LeVeque (1983) do, but on the square root."""
    block -= summary.origin
    mean = block.mean(axis=0)
    n_rows = summary.n_rows + len(block)
    step = mean - summary.offset
    # Centred rows sum to zero, so moving them all adds just the scatter between the two means.
    block += np.sqrt(summary.n_rows / n_rows) * step - mean
    root = np.vstack([summary.root, block])
    if root.shape[0] > root.shape[1]:
        root = triangular_factor(root)
    return RunningSummary(n_rows, summary.origin, summary.offset + step * len(block) / n_rows, root)
