"""The Gaussian model behind PCA (Tipping and Bishop 1999)."""

import math
from dataclasses import dataclass

import numpy as np

from pca_engine.arrays import Matrix, Vector

# A row is outside a noiseless model's span when this share of its squared length is.
_OFF_SPAN = 1e-12


@dataclass(frozen=True, eq=False)
class Gaussian:
    """Zero mean, `variances` along `axes`, and `noise` in every other direction."""

    axes: Matrix  # (k, p), orthonormal rows
    variances: Vector  # (k,), all positive
    noise: float

    def covariance(self) -> Matrix:
        return self._matrix(self.variances, self.noise)

    def precision(self) -> Matrix:
        """The inverse of the covariance, or its pseudo-inverse where it has none."""
        return self._matrix(1 / self.variances, 1 / self.noise if self.noise else 0.0)

    def _matrix(self, along: Vector, elsewhere: float) -> Matrix:
        matrix = (self.axes.T * (along - elsewhere)) @ self.axes
        matrix[np.diag_indices_from(matrix)] += elsewhere
        return matrix

    def log_density(self, rows: Matrix) -> Vector:
        """Without noise, this is the density within the axes' span, and -inf outside it."""
        k, p = self.axes.shape
        scores = rows @ self.axes.T
        residuals = np.square(rows - scores @ self.axes).sum(axis=1)
        within = scores**2 @ (1 / self.variances) + np.log(2 * math.pi * self.variances).sum()
        if self.noise:
            beyond = residuals / self.noise + (p - k) * math.log(2 * math.pi * self.noise)
        else:
            lengths = np.square(rows).sum(axis=1) + self.variances.sum()
            beyond = np.where(residuals > _OFF_SPAN * lengths, np.inf, 0.0)
        return -(within + beyond) / 2
