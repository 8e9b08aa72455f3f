"""Making columns comparable."""

import numpy as np

from pca_engine import Matrix, Vector
from pca_workbench.analysis.arrays import column_blocks, column_deviations
from pca_workbench.analysis.settings import Scale

IQR_OF_NORMAL = 1.349


def divisors(values: Matrix, scale: Scale, unknown: Vector | float = 0.0) -> Vector:
    """What each column is divided by. `unknown` is the variance that its filled gaps lack."""
    if scale == "center":
        return np.ones(values.shape[1])
    deviations = np.sqrt(column_deviations(values) ** 2 + unknown)
    if scale == "standard":
        spread = deviations
    elif scale == "pareto":
        spread = np.sqrt(deviations * np.sqrt(len(values) / (len(values) - 1)))
    else:
        low, high = np.hstack([_quartiles(values[:, block]) for block in column_blocks(values)])
        # A column that is mostly one value has no range between its quartiles.
        spread = np.where(high > low, high - low, IQR_OF_NORMAL * deviations)
    return np.where(spread > 0, spread, 1.0)


def _quartiles(values: Matrix) -> Matrix:
    """First and third, as `np.percentile` gives them. A whole sort takes a third of its time."""
    ordered = np.sort(values, axis=0)
    places, shares = np.divmod([len(values) - 1, 3 * (len(values) - 1)], 4)
    below, above = ordered[places], ordered[places + (shares > 0)]
    return below + (above - below) * (shares[:, None] / 4)
