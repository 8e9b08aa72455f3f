"""Unusual rows: far out along the kept components (T²), or far off them (Q)."""

from dataclasses import dataclass

import numpy as np

from pca_engine import Matrix, Vector
from pca_workbench.analysis.arrays import Rows, row_blocks
from pca_workbench.analysis.cache import once
from pca_workbench.analysis.fitting.fit import Fit
from pca_workbench.analysis.fitting.holdout import folds
from pca_workbench.analysis.fitting.model import Model
from pca_workbench.analysis.rows.control_limits import (
    LEVELS,
    ControlLimits,
    fitted_q_limit,
    fitted_t2_limit,
    new_q_limit,
    new_t2_limit,
)

FAR_RATE = 0.02  # of ordinary tables have a row that counts as far out
STANDS_OUT = 0.2  # a feature with this share of a distance is named as its cause
_CANCELLED = 1e-6  # a Q below this share of the row's squared length has lost digits
_ROUNDING = 1e-12


@dataclass(frozen=True, eq=False)
class Outliers:
    t2: Vector  # by position
    q: Vector
    limits: ControlLimits
    ranked: Rows  # positions past a 99% limit, worst first
    any_far: bool  # some row is further out than the furthest of this many ordinary rows would be

    @property
    def expected(self) -> float:
        """How many rows would pass a 99% limit by chance, were the data normal."""
        return len(self.t2) * chance_rate(self.limits)


@dataclass(frozen=True, eq=False)
class Blame:
    """Each is (rows, features). A row of `t2` or `q` sums to that row's T² or Q."""

    t2: Matrix  # negative where a feature pulls the row back towards the centre
    q: Matrix
    deviations: Matrix  # from the mean, scaled
    residuals: Matrix  # from what the kept components predict, scaled

    def of(self, distance: str) -> tuple[Vector, Vector]:
        """The first row's parts of `T²` or `Q`, and the differences whose signs say high or low."""
        if distance == "Q":
            return self.q[0], self.residuals[0]
        return self.t2[0], self.deviations[0]


def distances(model: Model, values: Matrix) -> tuple[Vector, Vector]:
    """T² and Q of prepared rows, fitted or new, on the model's kept axes."""
    k, width = model.axes.shape
    t2, q = np.empty(len(values)), np.zeros(len(values))
    weights, inverse_squares = model.axes / model.scale, model.scale**-2.0
    for rows in row_blocks(values):
        centred = (values[rows] - model.mean).T
        squares = np.square(weights @ centred)
        t2[rows] = (1 / model.variances[:k]) @ squares
        if k < width:
            lengths = inverse_squares @ np.square(centred, out=centred)
            q[rows] = lengths - squares.sum(axis=0)
            if (close := q[rows] < _CANCELLED * lengths).any():
                scaled = model.scaled(values[rows][close])
                q[rows][close] = np.square(_residuals(model, scaled)).sum(axis=1)
    return t2, q


def blame(model: Model, values: Matrix) -> Blame:
    """What each feature adds to the T² and Q of a few prepared rows."""
    scaled = model.scaled(np.atleast_2d(values))
    pull = (scaled @ model.axes.T / model.variances[: len(model.axes)]) @ model.axes
    residuals = _residuals(model, scaled)
    return Blame(scaled * pull, residuals**2, scaled, residuals)


def _residuals(model: Model, scaled: Matrix) -> Matrix:
    return scaled - scaled @ model.axes.T @ model.axes


def excess(t2: Vector, q: Vector, limits: ControlLimits) -> Vector:
    """Each row's larger distance, as a multiple of its 99% limit."""
    along = t2 / limits.t2_99
    return along if limits.q_99 is None else np.maximum(along, q / limits.q_99)


def led_by_q(t2: Vector, q: Vector, limits: ControlLimits) -> np.ndarray:
    """Whether Q, and not T², is the larger multiple of its limit."""
    return q / (limits.q_99 or np.inf) > t2 / limits.t2_99


def past_limits(t2: Vector, q: Vector, limits: ControlLimits) -> Rows:
    """The rows past a 99% limit, worst first."""
    multiples = excess(t2, q, limits)
    past = np.flatnonzero(multiples > 1)
    return past[np.argsort(-multiples[past], kind="stable")]


def chance_rate(limits: ControlLimits) -> float:
    """The share of ordinary rows that pass one 99% limit or the other."""
    return 1 - LEVELS[1] ** (1 if limits.q_99 is None else 2)


@once
def outliers(fit: Fit, k: int) -> Outliers:
    t2, q = distances(fit.model.keep(k), fit.values)
    discarded, repeats = _discarded(fit, k)

    def limits_at(level: float) -> tuple[float, float | None]:
        off = fitted_q_limit(level, fit.n_rows, discarded, repeats) if len(discarded) else None
        return fitted_t2_limit(level, fit.n_rows, k), off

    (t2_95, q_95), (t2_99, q_99) = map(limits_at, LEVELS)
    limits = ControlLimits(t2_95, t2_99, q_95, q_99)
    if q_99 is None:
        q = np.zeros_like(q)
    t2_far, q_far = limits_at(1 - FAR_RATE / 2 / fit.n_rows)
    any_far = bool(t2.max() > t2_far or q.max() > (q_far or np.inf))
    return Outliers(t2, q, limits, past_limits(t2, q, limits), any_far)


def _discarded(fit: Fit, k: int) -> tuple[Vector, Vector]:
    """The eigenvalues after the first k, and how many times each counts."""
    known = fit.model.variances[k:]
    if fit.complete:
        return known, np.ones(len(known))
    # Those never computed are taken as equal, and as many as explain the spread of the rows' Q.
    beyond = distances(fit.model, fit.values)[1]
    span = fit.n_rows - 1
    squares = beyond.var() * (span + 2) / (2 * span) + beyond.mean() ** 2 / span
    count = np.clip(beyond.mean() ** 2 / squares, 1, min(span, len(fit.features)) - fit.rank)
    rest = beyond.sum() / span
    return np.append(known, rest / count), np.append(np.ones(len(known)), count)


@once
def new_row_limits(fit: Fit, k: int) -> ControlLimits:
    """Limits for rows that the fit has not seen.

    The axes hug the fitted rows, so their Q understates a new row's: rows are held out instead.
    """
    t2_95, t2_99 = (new_t2_limit(level, fit.n_rows, k) for level in LEVELS)
    exact = fit.complete and k == fit.rank and k < fit.n_rows - 1
    if exact or k == len(fit.features) or len(folds(fit)) == 0:
        return ControlLimits(t2_95, t2_99, None, None)
    held_out = np.concatenate([fold.residuals(k) for fold in folds(fit)])
    if np.median(held_out) < _ROUNDING * fit.model.total_variance:
        # Too small to measure by subtraction; the fitted rows' own limits are exact.
        fitted = outliers(fit, k).limits
        return ControlLimits(t2_95, t2_99, fitted.q_95, fitted.q_99)
    return ControlLimits(t2_95, t2_99, *(new_q_limit(level, held_out) for level in LEVELS))
