"""What the logarithms need to know of each column."""

import numpy as np

from pca_engine import Matrix, Vector
from pca_workbench.analysis.arrays import column_blocks
from pca_workbench.analysis.preparation.step import Names
from pca_workbench.notes import Refusal, listed


def lowest_amounts(values: Matrix, names: Names, kind: str) -> Vector:
    """Each column's lowest value. `kind` says what they should be, as in "Counts"."""
    lowest = np.fmin.reduce(values)
    if negative := [names[index] for index in np.flatnonzero(lowest < 0)]:
        raise Refusal(
            f"{kind} cannot be negative, and some values of {listed(negative, 3)} are; leave "
            "such columns out, or choose another preparation."
        )
    return lowest


def smallest_positive(values: Matrix) -> Vector:
    """Of each column; NaN where it has none."""
    blocks = (values[:, columns] for columns in column_blocks(values))
    smallest = np.concatenate([np.where(part > 0, part, np.inf).min(axis=0) for part in blocks])
    return np.where(np.isfinite(smallest), smallest, np.nan)
