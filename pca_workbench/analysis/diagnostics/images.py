"""Tables whose rows are square pictures, one column to a pixel, line by line."""

from dataclasses import dataclass
from math import isqrt

import numpy as np

from pca_engine import Matrix, Vector
from pca_workbench.analysis.arrays import Rows
from pca_workbench.analysis.cache import once
from pca_workbench.analysis.fitting.fit import Fit
from pca_workbench.analysis.fitting.selection import columns_of
from pca_workbench.analysis.roles.reasons import CONSTANT

LEAST_SIDE = 3


@dataclass(frozen=True, eq=False)
class Grid:
    side: int
    places: Rows  # each feature's pixel
    background: Vector  # (side²,): the value of each constant pixel, which is not a feature

    def pictures(self, values: Matrix) -> np.ndarray:
        """(m, side, side) from (m, p) rows in the file's units."""
        return self._laid_over(self.background, values)

    def patterns(self, weights: Matrix) -> np.ndarray:
        """(m, side, side) from (m, p) weights or differences, which are 0 at a constant pixel."""
        return self._laid_over(np.zeros(self.side**2), weights)

    def _laid_over(self, background: Vector, values: Matrix) -> np.ndarray:
        pixels = np.tile(background, (len(values), 1))
        pixels[:, self.places] = values
        return pixels.reshape(-1, self.side, self.side)


@once
def pixel_grid(fit: Fit) -> Grid | None:
    """None unless the features, with the constant columns that were left out, fill a square."""
    if fit.features != fit.inputs:
        return None
    roles, features = fit.selection.roles, set(fit.features)
    with_constants = tuple(
        name for name in fit.table.number_columns if name in features or roles[name] == CONSTANT
    )
    for pixels in (with_constants, fit.features):
        side = isqrt(len(pixels))
        if side >= LEAST_SIDE and side**2 == len(pixels):
            is_feature = np.array([name in features for name in pixels])
            first_row = fit.table.numbers[fit.rows[0], columns_of(fit.table, pixels)]
            return Grid(side, np.flatnonzero(is_feature), np.where(is_feature, np.nan, first_row))
    return None
