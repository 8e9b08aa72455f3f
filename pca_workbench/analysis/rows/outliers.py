"""Unusual rows: far out along the kept components (T²), far off them (Q), or out in one value."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from pca_engine import Matrix, Vector
from pca_workbench.analysis.arrays import Rows, blocks, row_blocks, sample_rows
from pca_workbench.analysis.cache import once
from pca_workbench.analysis.fitting.fit import KEPT_SCORE_CELLS, Fit
from pca_workbench.analysis.fitting.mixed import Prepared
from pca_workbench.analysis.fitting.model import Model
from pca_workbench.analysis.retention.rules import count_components
from pca_workbench.analysis.rows.control_limits import (
    LEVELS,
    ControlLimits,
    fitted_q_limit,
    fitted_t2_limit,
)
from pca_workbench.analysis.rows.expectation import SUSPECT_CELL, Expectation
from pca_workbench.analysis.rows.hidden_groups import hidden_groups
from pca_workbench.analysis.rows.learning import held_out_suspicion, learn_expectation, teachers
from pca_workbench.analysis.rows.robust_limits import (
    far_value,
    long_tail_factors,
    own_limits,
    suspicion_limit,
)
from pca_workbench.analysis.rows.scales import scales
from pca_workbench.analysis.settings import DEFAULT_SHARE, OutlierLimits

LEAST_VALUE_LIMIT = 4.5**2  # squared standard deviations
PORTIONS = np.array([0.4, 0.4, 0.4, 1])  # of a long tail's marks: T², Q, one value, suspicion
LEARNING_ROWS = 50_000
_CANCELLED = 1e-6  # a Q below this share of the row's squared length has lost digits


@dataclass(frozen=True, eq=False)
class Screen:
    """Two checks for what T² and Q let through: one wild value, and a few rows apart together."""

    weights: Vector  # (p,): 1 over each feature's variance; 0 for a category's value
    value_limit: float  # in squared standard deviations
    groups: Matrix  # (g, p), from `hidden_groups`
    reach: Vector  # (p,): within this of its mean, a value is an answer on a scale, and no fault
    # In a skewed table `value_limit` lies beyond many a slip. A row with a value past the first
    # of these is unusual if its suspicion passes the second.
    suspect_from: float
    suspicion_limit: float  # infinite until some row needs it


@dataclass(frozen=True, eq=False)
class Distances:
    """Of some rows, fitted or new. Without a screen, the last three are zero."""

    t2: Vector
    q: Vector
    value: Vector  # the most extreme value, in squared standard deviations
    group: Vector  # above 1 in a group apart
    suspicion: Vector  # see `Expectation.worst_suspicion`; 0 unless a value is far out

    def of(self, rows: Rows | slice) -> Self:
        return replace(self, **{name: values[rows] for name, values in vars(self).items()})


@dataclass(frozen=True, eq=False)
class Outliers:
    distances: Distances  # by position
    limits: ControlLimits
    screen: Screen | None  # None under the classical limits

    @property
    def t2(self) -> Vector:
        return self.distances.t2

    @property
    def q(self) -> Vector:
        return self.distances.q

    def multiples(self, positions: Rows | slice = slice(None)) -> list[Vector]:
        """T², Q, the worst value and the group, each as a multiple of its limit."""
        own = self.distances.of(positions)
        value, q_limit = own.value, self.limits.q_99 or np.inf
        if screen := self.screen:
            far, odd = value / screen.suspect_from, own.suspicion / screen.suspicion_limit
            # The root keeps a row that is further out on the map ahead in the ranking.
            value = np.maximum(value / screen.value_limit, np.sqrt(np.minimum(far, odd)))
        return [own.t2 / self.limits.t2_99, own.q / q_limit, value, own.group]

    @cached_property
    def excess(self) -> Vector:
        """Each row's largest multiple of a limit."""
        excess = np.empty(len(self.t2))
        for rows in blocks(len(excess), 16):
            excess[rows] = np.max(self.multiples(rows), axis=0)
        return excess

    @cached_property
    def ranked(self) -> Rows:
        """The positions of the unusual rows, worst first."""
        past = np.flatnonzero(self.excess > 1)
        return past[np.argsort(-self.excess[past], kind="stable")]

    @cached_property
    def noticeable(self) -> NDArray[np.bool_]:
        """Borderline or unusual."""
        limits = self.limits
        return (self.t2 > limits.t2_95) | (self.q > (limits.q_95 or np.inf)) | (self.excess > 1)

    def worst(self, count: int) -> Rows:
        """So many positions, unusual or not, worst first."""
        top = np.arange(len(self.excess))
        if count < len(top):
            top = np.sort(np.argpartition(-self.excess, count)[:count])
        return top[np.argsort(-self.excess[top], kind="stable")]

    @property
    def expected(self) -> float:
        """How many rows would pass a classical limit by chance, were the data normal."""
        return len(self.t2) * (1 - LEVELS[1] ** (1 if self.limits.q_99 is None else 2))


def distances(model: Model, values: Prepared, screen: Screen | None = None) -> Distances:
    """Of prepared rows, fitted or new, on the model's kept axes."""
    k, width = model.axes.shape
    t2, q, value, group = (np.zeros(len(values)) for _ in range(4))
    weights, inverse_squares = model.axes / model.scale, model.scale**-2.0
    for rows in row_blocks(values):
        block = values[rows]
        centred = np.subtract(block, model.mean, order="F").T
        squares = np.square(weights @ centred)
        t2[rows] = (1 / model.variances[:k]) @ squares
        if screen and len(screen.groups):
            along = (screen.groups @ centred).max(axis=0)
            group[rows] = np.where(along > 1, along**2, 0)
        np.square(centred, out=centred)
        if k < width:
            lengths = inverse_squares @ centred
            q[rows] = lengths - squares.sum(axis=0)
            if (close := q[rows] < _CANCELLED * lengths).any():
                scaled = model.scaled(block[close])
                q[rows][close] = np.square(scaled - scaled @ model.axes.T @ model.axes).sum(axis=1)
        if screen:
            if screen.reach.any():
                centred *= centred > screen.reach[:, None] ** 2
            value[rows] = np.multiply(centred, screen.weights[:, None], out=centred).max(axis=0)
    return Distances(t2, q, value, group, np.zeros(len(values)))


@once
def outliers(fit: Fit, k: int, kind: OutlierLimits) -> Outliers:
    has_q = k < fit.rank or not fit.complete
    screen = _screen(fit) if kind == "robust" else None
    found = _fitted_distances(fit, k, screen)
    if not has_q:
        found = replace(found, q=np.zeros_like(found.q))
    if screen is None:
        return Outliers(found, _classical_limits(fit, k), None)
    sample = found.of(sample_rows(fit.n_rows, LEARNING_ROWS))
    return Outliers(found, *limits_from(fit, k, sample, has_q))


@once
def expectation(fit: Fit, k: int, kind: OutlierLimits) -> Expectation:
    """From the ordinary rows alone: an unusual one would otherwise vouch for itself."""
    return learn_expectation(fit, outliers(fit, k, kind).ranked[: fit.n_rows // 8])


def _fitted_distances(fit: Fit, k: int, screen: Screen | None) -> Distances:
    """From the scores where those are at hand, so that another k does not read the table again."""
    whole = _from_the_centre(fit, screen)
    if k * fit.n_rows <= KEPT_SCORE_CELLS and k < len(fit.features):
        scores, t2, q = fit.score_columns(range(k)), np.empty(fit.n_rows), whole.q.copy()
        for rows in blocks(fit.n_rows, 4 * k):
            squares = np.square([column[rows] for column in scores])
            t2[rows] = (1 / fit.model.variances[:k]) @ squares
            q[rows] -= squares.sum(axis=0)
        if (q >= _CANCELLED * whole.q).all():
            return replace(whole, t2=t2, q=q)
    found = distances(fit.model.keep(k), fit.values)
    return replace(whole, t2=found.t2, q=found.q)


@once
def _from_the_centre(fit: Fit, screen: Screen | None) -> Distances:
    """With no component kept, Q is the row's whole squared length."""
    found = distances(fit.model.keep(0), fit.values, screen)
    found = replace(found, value=_without_itself(found.value, fit.n_rows))
    if screen and len(far := np.flatnonzero(found.value > screen.suspect_from)):
        # A few values that are past their own limit anyway are not worth the learning.
        limit = _value_limit(fit, found.value[sample_rows(fit.n_rows, LEARNING_ROWS)])
        if len(far) > max(1, fit.n_rows // 1_000) or found.value[far].min() <= limit:
            found.suspicion[far] = held_out_suspicion(fit, far, screen.reach, SUSPECT_CELL)
    return found


def _value_limit(fit: Fit, squares: Vector) -> float:
    freedom = 4 * np.log(fit.variables.dimensions + 1)
    return max(LEAST_VALUE_LIMIT, own_limits(squares, fit.n_rows, freedom)[1])


@once
def _screen(fit: Fit) -> Screen:
    rated, numbers = scales(fit), len(fit.variables.numbers)
    variances = fit.column_variances * fit.model.scale**2
    weights = np.divide(1, variances, out=np.zeros(len(variances)), where=variances > 0)
    weights[numbers:] = 0
    groups = hidden_groups(fit, count_components(fit, DEFAULT_SHARE), rated)
    far = far_value(fit.n_rows, numbers)
    return Screen(weights, LEAST_VALUE_LIMIT, groups, rated.reach, far, np.inf)


@once
def held_out_suspicion_limit(fit: Fit) -> float:
    screen = _screen(fit)
    far = _from_the_centre(fit, screen).value > screen.suspect_from
    return suspicion_limit(held_out_suspicion(fit, teachers(fit), screen.reach, 0), far.mean())


def _without_itself(squares: Vector, n_rows: int) -> Vector:
    """Squared standard scores, were the mean and the deviation those of the other rows."""
    share = (squares * n_rows / (n_rows - 1) ** 2).clip(max=1 - 1e-9)
    return max(n_rows - 2, 0) * share / (1 - share)


def limits_from(fit: Fit, k: int, rows: Distances, has_q: bool) -> tuple[ControlLimits, Screen]:
    """The robust limits that these distances of fitted or held-out rows give."""
    width, count = fit.variables.dimensions, fit.n_rows
    t2_95, t2_99 = own_limits(rows.t2, count, k)
    q_95, q_99 = own_limits(rows.q, count, max(width - k, 1)) if has_q else (None, np.inf)
    value = _value_limit(fit, rows.value)
    any_far = _from_the_centre(fit, _screen(fit)).suspicion.any()
    limits = np.array([t2_99, q_99, value, held_out_suspicion_limit(fit) if any_far else np.inf])
    measured = np.array([rows.t2, rows.q, rows.value, rows.suspicion])
    limits *= long_tail_factors(measured / limits[:, None], PORTIONS)
    t2_99, q_99, value, suspicion = limits.tolist()
    screen = replace(_screen(fit), value_limit=value, suspicion_limit=suspicion)
    return ControlLimits(t2_95, t2_99, q_95, q_99 if has_q else None), screen


def _classical_limits(fit: Fit, k: int) -> ControlLimits:
    discarded, repeats = _discarded(fit, k)
    t2_95, t2_99 = (fitted_t2_limit(level, fit.n_rows, k) for level in LEVELS)
    if not len(discarded):
        return ControlLimits(t2_95, t2_99, None, None)
    off = (fitted_q_limit(level, fit.n_rows, discarded, repeats) for level in LEVELS)
    return ControlLimits(t2_95, t2_99, *off)


def _discarded(fit: Fit, k: int) -> tuple[Vector, Vector]:
    """The eigenvalues after the first k, and how many times each counts."""
    known = fit.model.variances[k:]
    if fit.complete:
        return known, np.ones(len(known))
    # Those never computed are taken as equal, and as many as explain the spread of the rows' Q.
    beyond = distances(fit.model, fit.values).q
    span = fit.n_rows - 1
    squares = beyond.var() * (span + 2) / (2 * span) + beyond.mean() ** 2 / span
    count = np.clip(beyond.mean() ** 2 / squares, 1, min(span, len(fit.features)) - fit.rank)
    rest = beyond.sum() / span
    return np.append(known, rest / count), np.append(np.ones(len(known)), count)
