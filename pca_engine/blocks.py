"""A table read block by block in float64, with large offsets taken off its columns.

Sums of products about zero lose twice as many digits as a column's mean has over its spread.
Taking off a rough mean first keeps those digits, and the small mean that is left can be
corrected for afterwards, so one pass over the data is enough.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from pca_engine.arrays import Matrix, Table, Vector, is_sparse

# A mean within this many standard deviations of zero costs about one digit: no need to shift.
HARMLESS_OFFSET = 4.0
_SAMPLE_ROWS = 128
_CACHED_CELLS = 2**17


def row_slices(shape: tuple[int, int]) -> list[slice]:
    """Blocks long enough for fast products, and a small part of any large table."""
    n, p = shape
    length = min(8192, max(n // 32, _CACHED_CELLS // p, 256))
    return [slice(start, start + length) for start in range(0, n, length)]


def shifted_blocks(
    table: Table, shift: np.ndarray, slices: list[slice], precision: type[np.floating]
) -> Iterator[Table]:
    """Each slice of rows less `shift`, in one buffer that the next overwrites."""
    buffer = np.empty_like(table[slices[0]], dtype=precision)
    for rows in slices:
        source = table[rows]
        yield np.subtract(source, shift, out=buffer[: len(source)])


@dataclass(frozen=True, eq=False)
class Shifted:
    """The rows of a table less `shift`."""

    table: Table
    shift: Vector
    ready: bool  # `table` is already float64 and already shifted

    def blocks(self) -> Iterator[Table]:
        """The rows in blocks. Each block is valid until the next is asked for."""
        return self._in_slices(row_slices(self.table.shape))

    def cached_blocks(self) -> Iterator[Table]:
        """As `blocks`, but small enough to stay in the cache between light passes."""
        n, p = self.table.shape
        # A column-major block of few rows would be read a cache line at a time.
        length = max(_CACHED_CELLS // p, 32 if self.table.flags.c_contiguous else 256)
        return self._in_slices([slice(start, start + length) for start in range(0, n, length)])

    def _in_slices(self, slices: list[slice]) -> Iterator[Table]:
        if self.ready:
            return (self.table[rows] for rows in slices)
        return shifted_blocks(self.table, self.shift, slices, np.float64)

    def largest_blocks(self) -> Iterator[Table]:
        """As `blocks`, for work whose result does not grow with the block."""
        return iter([self.table]) if self.ready else self.blocks()

    def in_memory(self) -> "Shifted":
        """Pay for one copy, so that later passes have nothing to subtract."""
        return self if self.ready else Shifted(self.table - self.shift, self.shift, ready=True)


def shift_by(table: Table, shift: Vector) -> Shifted:
    if not is_sparse(table):
        contiguous = table.flags.c_contiguous or table.flags.f_contiguous
        return Shifted(table, shift, contiguous and table.dtype == np.float64 and not shift.any())
    table = table.astype(np.float64, copy=False)
    if shift.any():
        # Callers shift only columns that are nearly full, so the matrix stays sparse.
        sparse = type(table)
        table = table - sparse(np.ones((table.shape[0], 1))) @ sparse(shift[np.newaxis])
    return Shifted(table, shift, ready=True)


def rough_shift(table: Table) -> Vector:
    """The means of a sample of rows, or zeros where the offsets look harmless."""
    n, p = table.shape
    if is_sparse(table):
        return np.zeros(p)
    sampled = max(16, min(_SAMPLE_ROWS, _CACHED_CELLS // p))
    first = table[0].astype(np.float64)
    # Measured from the first row, a constant column's mean comes out exact.
    sample: Matrix = table[:: max(1, n // sampled)] - first
    offset = sample.sum(axis=0) / len(sample)
    variance = np.einsum("ij,ij->j", sample, sample) / len(sample) - offset**2
    mean = first + offset
    return np.zeros(p) if np.all(mean**2 <= HARMLESS_OFFSET**2 * variance) else mean
