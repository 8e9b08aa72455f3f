"""Varimax and promax: the leading components, rotated so that each leans on fewer features."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from pca_engine import Matrix, Vector
from pca_workbench.analysis.arrays import Rows
from pca_workbench.analysis.cache import once
from pca_workbench.analysis.fitting.fit import Fit
from pca_workbench.analysis.settings import Rotation

PROMAX_POWER = 4
MOST_SWEEPS = 200
SETTLED_ANGLE = 1e-8
SWEEP_BUDGET = 500_000  # features times the square of the components
ALWAYS_ROTATED = 5


@dataclass(frozen=True, eq=False)
class Rotated:
    """Rotated components, largest first, before any flip. They are not principal any more."""

    method: Rotation
    loadings: Matrix  # (p, r); correlations under varimax, pattern coefficients under promax
    component_correlations: Matrix  # (r, r); the identity under varimax
    to_scores: Matrix  # (r, r), from the fit's scores to rotated ones of variance 1
    ratios: Vector  # shares of all the variance; their sum is as before the rotation
    settled: bool

    @property
    def count(self) -> int:
        return len(self.ratios)


def affordable_count(fit: Fit) -> int:
    return max(ALWAYS_ROTATED, int(np.sqrt(SWEEP_BUDGET / len(fit.features))))


def unrotated_correlations(fit: Fit, components: list[int]) -> Matrix:
    """Between each feature and each principal component, in the fit's signs."""
    deviations = np.sqrt(fit.column_variances)[:, None]
    spread = np.sqrt(fit.model.variances[components])
    scaled = fit.model.axes[components].T * spread
    return np.clip(scaled / np.where(deviations > 0, deviations, np.inf), -1, 1)


@once
def rotate(fit: Fit, count: int, method: Rotation, normalised_target: bool) -> Rotated:
    start = unrotated_correlations(fit, list(range(count)))
    matrix, settled = _varimax(start)
    if method == "promax":
        matrix = matrix @ _promax(start @ matrix, normalised_target)
    inverse = np.linalg.inv(matrix)
    ratios = _ratios(fit, start @ matrix, inverse @ inverse.T)
    order = np.argsort(-ratios.round(12), kind="stable")
    matrix = matrix[:, order]
    matrix *= np.where((start @ matrix).sum(axis=0) < 0, -1, 1)
    inverse = np.linalg.inv(matrix)
    to_scores = inverse.T / np.sqrt(fit.model.variances[:count, None])
    return Rotated(method, start @ matrix, inverse @ inverse.T, to_scores, ratios[order], settled)


def _ratios(fit: Fit, loadings: Matrix, correlations: Matrix) -> Vector:
    return fit.column_variances @ (loadings * (loadings @ correlations)) / fit.model.total_variance


def _varimax(loadings: Matrix) -> tuple[Matrix, bool]:
    """Kaiser's (1958) rotations of one pair at a time, on rows of unit length.

    The usual iteration on the whole matrix stalls on symmetric loadings, as two features give.
    """
    width, k = loadings.shape
    lengths = np.linalg.norm(loadings, axis=1)
    # The identity rides along, and ends as the rotation matrix.
    lines = np.hstack([loadings.T / np.where(lengths > 1e-12, lengths, np.inf), np.eye(k)])
    rounds = list(_disjoint_pairs(k))
    for _ in range(MOST_SWEEPS):
        largest = 0.0
        for first, second in rounds:
            plane = lines[first] + 1j * lines[second]
            squares = plane[:, :width] ** 2
            pull = np.einsum("ij,ij->i", squares, squares) - squares.sum(axis=1) ** 2 / width
            angles = np.where(np.abs(pull) > 1e-12, np.angle(pull) / 4, 0)
            plane *= np.exp(-1j * angles)[:, None]
            lines[first], lines[second] = plane.real, plane.imag
            largest = max(largest, np.abs(angles).max())
        if largest < SETTLED_ANGLE:
            break
    return lines[:, width:].T.copy(), bool(largest < 1e-3)


def _disjoint_pairs(count: int) -> Iterator[tuple[Rows, Rows]]:
    """Every pair once, in rounds that can be rotated at the same time."""
    first, second = np.triu_indices(count, 1)
    for total in range(count):
        if (now := (first + second) % count == total).any():
            yield first[now], second[now]


def _promax(varimax_loadings: Matrix, normalised_target: bool) -> Matrix:
    """Hendrickson and White (1964). SPSS takes the target from rows of unit length; R does not."""
    target = varimax_loadings
    if normalised_target:
        target = target / np.linalg.norm(target, axis=1, keepdims=True).clip(min=1e-12)
    target = target * np.abs(target) ** (PROMAX_POWER - 1)
    matrix = np.linalg.lstsq(varimax_loadings, target / np.linalg.norm(target, axis=0))[0]
    return matrix * np.linalg.norm(np.linalg.inv(matrix), axis=1)
