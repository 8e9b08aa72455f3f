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
        quartiles = [np.percentile(values[:, b], [25, 75], axis=0) for b in column_blocks(values)]
        low, high = np.concatenate(quartiles, axis=1)
        # A column that is mostly one value has no range between its quartiles.
        spread = np.where(high > low, high - low, IQR_OF_NORMAL * deviations)
    return np.where(spread > 0, spread, 1.0)
