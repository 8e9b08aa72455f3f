"""A line turned through two features: the variance along it, and the error across it."""

from dataclasses import dataclass

import numpy as np

from pca_engine import Matrix, Vector
from pca_workbench.analysis.arrays import Rows, sample_rows
from pca_workbench.analysis.result import Result
from pca_workbench.analysis.teaching.walkthrough import covariance_divisor, scaled_columns

DRAWN_ROWS = 200


@dataclass(frozen=True, eq=False)
class Cloud:
    """Angles are in degrees, anticlockwise from the first feature's axis."""

    names: tuple[str, str]
    positions: Rows
    points: Matrix  # those rows, scaled as in the analysis
    covariance: Matrix  # (2, 2), of every row

    @property
    def total(self) -> float:
        return float(np.trace(self.covariance))

    @property
    def best_angle(self) -> float:
        """That of the two features' own PC1."""
        (across, shared), (_, up) = self.covariance
        return float(np.degrees(np.arctan2(2 * shared, across - up) / 2) % 180)

    def variance(self, angles: Vector | float) -> Vector:
        line = direction(angles)
        return np.clip(((line @ self.covariance) * line).sum(axis=-1), 0, self.total)

    def error(self, angles: Vector | float) -> Vector:
        """The rows' squared distances from the line, over the same divisor as the variance."""
        return self.variance(angles + 90)

    def shadows(self, angle: float) -> Matrix:
        return np.outer(self.points @ direction(angle), direction(angle))


def direction(angles: Vector | float) -> Matrix:
    return np.stack([np.cos(np.radians(angles)), np.sin(np.radians(angles))], axis=-1)


def telling_pair(result: Result) -> list[int]:
    """The two features that weigh most in PC1."""
    return np.argsort(-np.abs(result.fit.model.axes[0]), kind="stable")[:2].tolist()


def cloud(result: Result, across: int, up: int) -> Cloud:
    fit, values = result.fit, scaled_columns(result, [across, up])
    positions = sample_rows(fit.n_rows, DRAWN_ROWS)
    covariance = values.T @ values / covariance_divisor(result)
    return Cloud((fit.features[across], fit.features[up]), positions, values[positions], covariance)
