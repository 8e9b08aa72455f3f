"""Features that are the pixels of a square picture."""

from math import isqrt

import numpy as np

from pca_engine import Matrix
from pca_workbench.analysis.fit import Fit
from pca_workbench.analysis.roles import CONSTANT

LEAST_SIDE = 4


def pixel_columns(fit: Fit) -> list[str] | None:
    """The columns that fill a square, row by row, or None. Constant pixels keep their place."""
    roles = fit.selection.roles
    with_constants = [
        name
        for name in fit.table.number_columns
        if roles[name].role == "feature" or roles[name] == CONSTANT
    ]
    for names in (with_constants, list(fit.features)):
        if isqrt(len(names)) ** 2 == len(names) >= LEAST_SIDE**2:
            return names
    return None


def as_pictures(fit: Fit, loadings: Matrix) -> np.ndarray | None:
    """(components, side, side) from (p, components); a constant pixel is 0."""
    if (names := pixel_columns(fit)) is None:
        return None
    pictures = np.zeros((loadings.shape[1], len(names)))
    pictures[:, np.isin(names, fit.features)] = loadings.T
    return pictures.reshape(-1, isqrt(len(names)), isqrt(len(names)))
