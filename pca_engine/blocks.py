"""A table read block by block in float64, with large offsets taken off its columns.

Sums of products about zero lose twice as many digits as a column's mean has over its spread.
Taking off a rough mean first keeps those digits, and the small mean that is left can be
corrected for afterwards, so one pass over the data is enough.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np

from pca_engine.arrays import Matrix, Table, Vector, is_sparse

# A mean within this many standard deviations of zero costs about one digit: no need to shift.
HARMLESS_OFFSET = 4.0
# One within this many costs four digits in a sum of products. On a large table, a route that can
# tell whether it has those to spare does without the shift, which takes as long as the products.
MILD_OFFSET = 100.0
_SAMPLE_ROWS = 128
_CACHED_CELLS = 2**17
_TILE_CELLS = 2**19


def row_slices(shape: tuple[int, int]) -> list[slice]:
    """Blocks long enough for fast products, and a small part of any large table."""
    n, p = shape
    return _slices(n, min(8192, max(n // 32, _CACHED_CELLS // p, 256)))


def scatter_slices(shape: tuple[int, int]) -> list[slice]:
    """As `row_slices`, but long enough that adding up each block's p x p products costs little."""
    n, p = shape
    return _slices(n, max(row_slices(shape)[0].stop, min(8192, 8 * p)))


def _slices(total: int, length: int) -> list[slice]:
    return [slice(start, start + length) for start in range(0, total, length)]


def shifted_blocks(
    table: Table, shift: np.ndarray, slices: list[slice], precision: type[np.floating]
) -> Iterator[Table]:
    """Each slice of rows less `shift`. A block is valid until the next is asked for."""
    if _needs_nothing(table, shift, precision):
        return (table[rows] for rows in slices)
    buffer = np.empty_like(table[slices[0]], dtype=precision)
    return (_subtract(table[rows], shift, buffer) for rows in slices)


def _needs_nothing(table: Table, shift: np.ndarray, precision: type[np.floating]) -> bool:
    contiguous = table.flags.c_contiguous or table.flags.f_contiguous
    return bool(contiguous and table.dtype == precision and not shift.any())


def _subtract(source: Table, shift: np.ndarray, buffer: Table) -> Table:
    block = buffer[: source.shape[0], : source.shape[1]]
    if source.dtype == block.dtype:
        return np.subtract(source, shift, out=block)
    block[...] = source  # numpy converts and subtracts quicker apart than at once
    if shift.any():
        block -= shift
    return block


@dataclass(frozen=True, eq=False)
class Shifted:
    """The rows of a table less `shift`."""

    table: Table
    shift: Vector
    ready: bool  # `table` is already float64 and already shifted

    def blocks(self, slices: list[slice] | None = None) -> Iterator[Table]:
        """The rows in blocks. Each block is valid until the next is asked for."""
        slices = slices or row_slices(self.table.shape)
        if self.ready:
            return (self.table[rows] for rows in slices)
        return shifted_blocks(self.table, self.shift, slices, np.float64)

    def tiles(self) -> Iterator[tuple[slice, slice, Table]]:
        """As `blocks`, with their rows and columns: cut along the grain, to stay in the cache."""
        n, p = self.table.shape
        height = min(n, 8192) if self.table.flags.f_contiguous else max(16, _TILE_CELLS // p)
        width = _TILE_CELLS // min(n, height)
        buffer = np.empty_like(self.table[:height, :width], dtype=np.float64)
        for rows, columns in product(_slices(n, height), _slices(p, width)):
            tile = self.table[rows, columns]
            if not self.ready:
                tile = _subtract(tile, self.shift[columns], buffer)
            yield rows, columns, tile

    def largest_blocks(self, slices: list[slice] | None = None) -> Iterator[Table]:
        """As `blocks`, for work whose result does not grow with the block."""
        return iter([self.table]) if self.ready else self.blocks(slices)

    def in_memory(self) -> "Shifted":
        """Pay for one copy, so that later passes have nothing to subtract."""
        return self if self.ready else Shifted(self.table - self.shift, self.shift, ready=True)


def shift_by(table: Table, shift: Vector) -> Shifted:
    if not is_sparse(table):
        return Shifted(table, shift, _needs_nothing(table, shift, np.float64))
    table = table.astype(np.float64, copy=False)
    if shift.any():
        # Callers shift only columns that are nearly full, so the matrix stays sparse.
        sparse = type(table)
        table = table - sparse(np.ones((table.shape[0], 1))) @ sparse(shift[np.newaxis])
    return Shifted(table, shift, ready=True)


def thin_product(rows: Matrix, block: Table) -> Matrix:
    """`rows @ block` for a few rows. In float64, threads share the transposed product better."""
    return (block.T @ rows.T).T if block.dtype == np.float64 else rows @ block


def tolerated_offset(table: Table) -> float:
    """A small table is shifted in no time, and sparse input only where it must be."""
    large = not is_sparse(table) and table.size >= _CACHED_CELLS // 2
    return MILD_OFFSET if large else HARMLESS_OFFSET


def sampled_moments(table: Table) -> tuple[Vector, Vector]:
    """The means and variances of a sample of a dense table's rows."""
    n, p = table.shape
    sampled = max(16, min(_SAMPLE_ROWS, _CACHED_CELLS // p))
    first = table[0].astype(np.float64)
    # Measured from the first row, a constant column's mean comes out exact.
    sample: Matrix = table[:: max(1, n // sampled)] - first
    offset = sample.sum(axis=0) / len(sample)
    return first + offset, np.einsum("ij,ij->j", sample, sample) / len(sample) - offset**2


def rough_shift(table: Table, tolerated: float) -> Vector:
    """The means of a sample of rows, or zeros if all are within so many standard deviations."""
    if is_sparse(table):
        return np.zeros(table.shape[1])
    mean, variance = sampled_moments(table)
    return np.zeros(len(mean)) if (mean**2 <= tolerated**2 * variance).all() else mean
