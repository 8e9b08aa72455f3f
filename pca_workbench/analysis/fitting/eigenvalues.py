"""Every eigenvalue of a pending fit, at a third of the cost of every axis."""

from dataclasses import replace

import numpy as np

from pca_workbench.analysis.cache import once
from pca_workbench.analysis.fitting.decomposition import LARGEST_COMPLETE, ROUNDING
from pca_workbench.analysis.fitting.fit import Fit


@once
def with_every_eigenvalue(fit: Fit) -> Fit | None:
    """A fit for counting components only: it has no more axes than before.

    None where the completed fit will not have them all either, or needs its axes to find them.
    """
    by_row = fit.uncertainty and fit.uncertainty.gaps_by_row is not None
    if by_row or min(fit.values.shape) > LARGEST_COMPLETE:
        return None
    scaled = fit.values[:] - fit.model.mean
    scaled /= fit.model.scale
    products = scaled.T @ scaled if len(scaled) > scaled.shape[1] else scaled @ scaled.T
    del scaled
    variances = np.linalg.eigvalsh(products)[::-1][: fit.n_rows - 1] / (fit.n_rows - 1)
    variances = variances[variances > ROUNDING * variances[0]]
    if fit.uncertainty:
        variances += (fit.model.total_variance - variances.sum()) / len(variances)
    model = replace(fit.model, variances=variances, complete=True)
    return replace(fit, model=model, pending=False, _scores={})
