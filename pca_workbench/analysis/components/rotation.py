"""Varimax and promax: the kept components, turned so that each leans on fewer features."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pca_engine import Matrix, Vector
from pca_workbench.analysis.arrays import Rows
from pca_workbench.analysis.cache import once
from pca_workbench.analysis.fitting.fit import Fit
from pca_workbench.analysis.result import Result
from pca_workbench.analysis.settings import Rotation
from pca_workbench.notes import Note

PROMAX_POWER = 4
MOST_SWEEPS = 200
SETTLED_ANGLE = 1e-8
SWEEP_BUDGET = 500_000  # features times the square of the components
ALWAYS_ROTATED = 5


@dataclass(frozen=True, eq=False)
class _Turn:
    loadings: Matrix
    to_scores: Matrix  # (k, k), from the fit's scores
    component_correlations: Matrix
    settled: bool


@dataclass(frozen=True, eq=False)
class Rotated:
    """Rotated components, largest first. They are not principal components any more."""

    result: Result
    loadings: Matrix  # (p, k); correlations under varimax, pattern coefficients under promax
    component_correlations: Matrix  # (k, k); the identity under varimax
    _to_scores: Matrix
    _settled: bool

    @property
    def method(self) -> Rotation:
        return self.result.settings.rotation

    @property
    def names(self) -> list[str]:
        return [f"RC{index + 1}" for index in range(self.loadings.shape[1])]

    @cached_property
    def ratios(self) -> Vector:
        """Each one's share of all the variance. Their sum is as before the rotation."""
        return _ratios(self.result.fit, self.loadings, self.component_correlations)

    @property
    def variances(self) -> Vector:
        """In the units of the result's eigenvalues: the sums of squared loadings."""
        return self.ratios * self.result.eigenvalues[0] / self.result.fit.ratios[0]

    @cached_property
    def scores(self) -> Matrix:
        """(n, k), each with variance 1."""
        return self.result.fit.scores(range(len(self.names))) @ self._to_scores

    @property
    def from_signed_scores(self) -> Matrix:
        """(k, k): turns the fit's scores, with the user's flips, into the rotated ones."""
        return self._to_scores * self.result.signs[: len(self.names), None]

    def axis_title(self, component: int) -> str:
        return f"{self.names[component]} ({self.method}-rotated, {self.ratios[component]:.1%})"

    @property
    def notes(self) -> tuple[Note, ...]:
        notes, count = [], len(self.names)
        if count < self.result.k:
            text = (
                f"With so many features, only the first {count} of the {self.result.k:,} kept "
                "components are rotated."
            )
            notes.append(Note("rotation-limited", text))
        if not self._settled:
            text = "The rotation did not settle, which suggests too many components: keep fewer."
            notes.append(Note("rotation-unsettled", text, warning=True))
        return tuple(notes)


def rotated(result: Result) -> Rotated | None:
    """None where no rotation is chosen, or only one component is kept."""
    if result.settings.rotation == "none" or result.k < 2:
        return None
    most = max(ALWAYS_ROTATED, int(np.sqrt(SWEEP_BUDGET / len(result.fit.features))))
    turn = _turn(result.fit, min(result.k, most), result.settings.rotation)
    return Rotated(result, turn.loadings, turn.component_correlations, turn.to_scores, turn.settled)


@once
def _turn(fit: Fit, k: int, method: Rotation) -> _Turn:
    start = Result(fit, fit.settings).correlations(range(k))
    turn, settled = _varimax(start)
    if method == "promax":
        turn = turn @ _promax(start @ turn)
    inverse = np.linalg.inv(turn)
    order = np.argsort(-_ratios(fit, start @ turn, inverse @ inverse.T).round(12), kind="stable")
    turn = turn[:, order]
    turn *= np.where((start @ turn).sum(axis=0) < 0, -1, 1)
    inverse = np.linalg.inv(turn)
    to_scores = inverse.T / np.sqrt(fit.model.variances[:k, None])
    return _Turn(start @ turn, to_scores, inverse @ inverse.T, settled)


def _ratios(fit: Fit, loadings: Matrix, correlations: Matrix) -> Vector:
    return fit.column_variances @ (loadings * (loadings @ correlations)) / fit.model.total_variance


def _varimax(loadings: Matrix) -> tuple[Matrix, bool]:
    """Kaiser's (1958) turns of one pair at a time, on rows of unit length.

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
    """Every pair once, in rounds that can be turned at the same time."""
    first, second = np.triu_indices(count, 1)
    for total in range(count):
        if (now := (first + second) % count == total).any():
            yield first[now], second[now]


def _promax(varimax_loadings: Matrix) -> Matrix:
    """Hendrickson and White (1964), as R's `promax` does it."""
    target = varimax_loadings * np.abs(varimax_loadings) ** (PROMAX_POWER - 1)
    turn = np.linalg.lstsq(varimax_loadings, target / np.linalg.norm(target, axis=0))[0]
    return turn * np.linalg.norm(np.linalg.inv(turn), axis=1)
