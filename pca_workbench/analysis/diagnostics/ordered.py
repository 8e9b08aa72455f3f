"""Features that stand in a natural order, such as maturities or the months of a year."""

import numpy as np

from pca_workbench.analysis.arrays import sample_rows
from pca_workbench.analysis.cache import once
from pca_workbench.analysis.fitting.fit import Fit

LEAST_FEATURES, MOST_FEATURES = 6, 120
ALIKE = 0.7  # the typical correlation of neighbours
MOSTLY = 0.8


@once
def is_ordered(fit: Fit) -> bool:
    """Each feature is most like one beside it, and the likeness fades with the distance."""
    width = len(fit.features)
    if fit.variables.categories or not LEAST_FEATURES <= width <= MOST_FEATURES or fit.n_rows < 10:
        return False
    with np.errstate(invalid="ignore", divide="ignore"):
        correlations = np.corrcoef(fit.values[sample_rows(fit.n_rows, 2_000)].T)
    correlations = np.atleast_2d(np.nan_to_num(correlations))
    by_distance = [np.median(np.diagonal(correlations, lag)) for lag in (1, 2, 3, 4)]
    np.fill_diagonal(correlations, -1)
    beside = np.abs(correlations.argmax(axis=1) - np.arange(width)) == 1
    fades = (np.diff(by_distance) < 0).all()
    return bool(by_distance[0] >= ALIKE and fades and beside.mean() >= MOSTLY)
