"""Working through a large matrix without copying it."""

from collections.abc import Iterator
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from pca_engine import Matrix, Vector
from pca_workbench.cancelling import checkpoint

Rows = NDArray[np.intp]

BLOCK_CELLS = 1 << 18  # 2 MB, so that a block stays in the processor's cache


class Shaped(Protocol):
    @property
    def shape(self) -> tuple[int, ...]: ...


def blocks(length: int, width: int, least: int = 1) -> Iterator[slice]:
    """Slices of `length` lines, each line `width` cells long."""
    step = max(least, BLOCK_CELLS // max(width, 1))
    for start in range(0, length, step):
        checkpoint()
        yield slice(start, min(start + step, length))


def row_blocks(values: Shaped) -> Iterator[slice]:
    # Fewer rows than this would starve the matrix products on wide tables.
    return blocks(values.shape[0], values.shape[1], least=256)


def column_blocks(values: Matrix) -> Iterator[slice]:
    return blocks(values.shape[1], values.shape[0])


def sample_rows(count: int, most: int) -> Rows:
    """Every row, or always the same random `most` of them, in order."""
    if count <= most:
        return np.arange(count)
    return np.sort(np.random.default_rng(0).choice(count, most, replace=False))


def gather(numbers: Matrix, rows: Rows, columns: Rows) -> Matrix:
    """The ascending rows of the columns: a read-only view where possible, else one copy."""
    if _is_run(rows) and _is_run(columns):
        view = numbers[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
        view.flags.writeable = False
        return view
    taken = np.empty((len(rows), len(columns)), order="F")
    for block in blocks(len(columns), len(numbers)):
        taken.T[block] = numbers.T[columns[block]].take(rows, axis=1)
    return taken


def _is_run(places: Rows) -> bool:
    return bool(len(places) and (np.diff(places) == 1).all())


def has_gaps(values: Matrix) -> bool:
    return bool(np.isnan(values.min(initial=0)))


def column_deviations(values: Matrix) -> Vector:
    """Each column's population standard deviation."""
    return np.concatenate([values[:, block].std(axis=0) for block in column_blocks(values)])


def is_constant(low: Vector, high: Vector) -> NDArray[np.bool_]:
    """True where a column is empty, or varies by no more than its values' rounding."""
    rounding = 4 * np.finfo(float).eps * np.maximum(np.abs(low), np.abs(high))
    return ~(high - low > rounding)
