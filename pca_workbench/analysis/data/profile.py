"""A table's rows of data, and the range and the gaps of each number column in them."""

import numpy as np

from pca_workbench.analysis.arrays import Rows, column_blocks, gather
from pca_workbench.analysis.cache import once
from pca_workbench.reading import Table
from pca_workbench.reading.ranges import Ranges, column_ranges


def data_rows(table: Table) -> Rows:
    """The table's rows, less totals and the like."""
    return np.delete(np.arange(table.n_rows), list(table.set_aside))


@once
def table_profile(table: Table) -> Ranges:
    numbers, rows = table.numbers, data_rows(table)
    if not (table.set_aside and numbers.size):
        return column_ranges(numbers)
    columns = np.arange(numbers.shape[1])
    parts = [column_ranges(gather(numbers, rows, columns[part])) for part in column_blocks(numbers)]
    return Ranges(*map(np.concatenate, zip(*parts, strict=True)))
