"""The range and the gaps of each number column."""

from dataclasses import dataclass

import numpy as np

from pca_engine import Matrix, Vector
from pca_workbench.analysis.arrays import Rows, column_blocks, gather
from pca_workbench.analysis.cache import once
from pca_workbench.reading import Table


@dataclass(frozen=True, eq=False)
class Profile:
    low: Vector  # NaN for an empty column
    high: Vector
    gaps: Rows  # cells


def profile(values: Matrix) -> Profile:
    width = values.shape[1]
    low, high, gaps = np.empty(width), np.empty(width), np.zeros(width, dtype=np.intp)
    for columns in column_blocks(values):
        block = values[:, columns]
        low[columns], high[columns] = block.min(axis=0), block.max(axis=0)
        if np.isnan(low[columns]).any():
            low[columns], high[columns] = np.fmin.reduce(block), np.fmax.reduce(block)
            gaps[columns] = np.count_nonzero(np.isnan(block), axis=0)
    return Profile(low, high, gaps)


def data_rows(table: Table) -> Rows:
    """The table's rows, less totals and the like."""
    return np.delete(np.arange(table.n_rows), list(table.set_aside))


@once
def table_profile(table: Table) -> Profile:
    return profile(gather(table.numbers, data_rows(table), np.arange(table.numbers.shape[1])))
