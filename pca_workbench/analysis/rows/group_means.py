"""Each group's mean against that of all the other rows, in every column, in one pass."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from pca_engine import Matrix, Vector
from pca_workbench.analysis.arrays import Rows, blocks

BLOCK_ROWS = 8_192


@dataclass(frozen=True, eq=False)
class GroupMeans:
    """(groups, columns), but for `overall`. Gaps take no part."""

    known: Matrix  # filled cells
    inside: Matrix
    outside: Matrix
    overall: Vector
    sizes: Matrix  # the difference in standard deviations; NaN where there is nothing to compare

    def take_from(self, other: "GroupMeans", columns: Rows) -> None:
        for name, figures in vars(self).items():
            figures[..., columns] = getattr(other, name)[..., columns]


@np.errstate(all="ignore")  # an empty side, or a number too large to square, gives no size
def group_means(numbers: Matrix, codes: Rows, count: int) -> GroupMeans:
    """`codes` has each row's group, or -1 for a row that takes no part."""
    known, sums = np.zeros((2, count, numbers.shape[1]))
    for columns, cells, members in _blocks(numbers, codes, count):
        if np.isnan(found := members @ cells).any():
            gaps = np.isnan(cells)
            found = members @ np.where(gaps, 0, cells)
            known[:, columns] -= members @ gaps
        sums[:, columns] += found
        known[:, columns] += members.sum(axis=1, keepdims=True)
    overall, squares = sums.sum(axis=0) / known.sum(axis=0), np.zeros(numbers.shape[1])
    for columns, cells, members in _blocks(numbers, np.minimum(codes, 0), 1):
        away = cells - overall[columns]
        squares[columns] += members[0] @ np.fmax(np.square(away, out=away), 0, out=away)
    deviations = np.sqrt(squares / (known.sum(axis=0) - 1))
    # Summed afresh: taken from the total, one huge value would swallow the others.
    others = 1 - np.eye(count)
    inside, outside = sums / known, (others @ sums) / (others @ known)
    varies = np.isfinite(deviations) & (deviations > 1e-13 * np.abs(overall))
    sizes = np.where(varies, (inside - outside) / deviations, np.nan)
    return GroupMeans(known, inside, outside, overall, sizes)


def _blocks(numbers: Matrix, codes: Rows, count: int) -> Iterator[tuple[slice, Matrix, Matrix]]:
    """Some columns, their cells in some rows, and those rows' (count, rows) membership."""
    for start in range(0, len(numbers), BLOCK_ROWS):
        rows = slice(start, start + BLOCK_ROWS)
        members = (codes[rows] == np.arange(count)[:, None]).astype(float)
        for columns in blocks(numbers.shape[1], members.shape[1]):
            yield columns, numbers[rows, columns], members
