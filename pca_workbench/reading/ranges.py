"""The range and the gaps of each number column, in one trip through memory."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

_CELLS_AT_ONCE = 1 << 18


class Ranges(NamedTuple):
    low: NDArray[np.float64]  # NaN for an empty column
    high: NDArray[np.float64]
    gaps: NDArray[np.intp]  # cells


def column_ranges(values: NDArray[np.float64]) -> Ranges:
    height, width = values.shape
    low, high, gaps = np.empty(width), np.empty(width), np.zeros(width, dtype=np.intp)
    step = max(1, _CELLS_AT_ONCE // max(height, 1))
    for first in range(0, width, step):
        columns = slice(first, first + step)
        block = values[:, columns]
        low[columns], high[columns] = block.min(axis=0), np.fmax.reduce(block)
        if np.isnan(low[columns]).any():
            low[columns] = np.fmin.reduce(block)
            gaps[columns] = np.count_nonzero(np.isnan(block), axis=0)
    return Ranges(low, high, gaps)
