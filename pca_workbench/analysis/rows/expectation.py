"""What each value should be, given the rest of its row.

A slip in one cell smears the residuals of every column that goes with it. Its distance from what
the other cells predict does not smear, and so says which cell to look at.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pca_engine import PCA, Matrix, Vector
from pca_workbench.analysis.arrays import Rows, has_gaps, sample_rows
from pca_workbench.analysis.cache import once
from pca_workbench.analysis.fitting.fit import Fit
from pca_workbench.analysis.fitting.model import Model
from pca_workbench.analysis.gaps import learn_filler
from pca_workbench.analysis.preparation.encoding import side_by_side
from pca_workbench.analysis.preparation.filling import Filling
from pca_workbench.analysis.preparation.logarithm import Logarithm, log_offsets
from pca_workbench.analysis.rows.outliers import outliers
from pca_workbench.analysis.settings import OutlierLimits

LEAST_ROWS, MOST_ROWS, MOST_CELLS = 60, 4_000, 1_000_000
LEAST_FACTORS, MOST_FACTORS, MOST_LOADINGS = 3, 60, 40_000
ROWS_A_FACTOR = 3
LEAST_NOISE = 1e-4  # of a column's variance
WITHOUT_LOGARITHM = 6  # deviations below the lowest ordinary value, for a zero where none was seen
FURTHEST = 1e7  # deviations; a value beyond would drown its own prediction in rounding
RAREST = 0.002  # no value of a category is taken as less likely than this


@dataclass(frozen=True, eq=False)
class Surprises:
    """Each matrix is (rows, variables), and NaN where a cell is empty. A category is a code."""

    own: Matrix  # in the file's units
    expected: Matrix  # from the rest of the row
    unexpected: Matrix  # how far it lies from that, in standard deviations
    extreme: Matrix  # how far it lies from its column's centre, likewise
    totals: Vector  # each row's squared Mahalanobis distance
    typical: Vector  # each variable's centre, in the file's units


@dataclass(frozen=True, eq=False)
class Expectation:
    """Ordinary rows, as centre + spread * (factors @ loadings + noise).

    It is of the file's cells, logged where the analysis logs them, and not of the prepared
    values: normalising a row spreads one slip over all of them.
    """

    logarithm: Logarithm
    centre: Vector  # (p,)
    spread: Vector  # (p,)
    loadings: Matrix  # (r, p)
    noise: Vector  # (p,), variances
    bounds: Matrix  # (2, p): the range of ordinary rows, in spreads from the centre

    @cached_property
    def _precision(self) -> Matrix:
        return np.eye(len(self.loadings)) + self.loadings / self.noise @ self.loadings.T

    def _in_units(self, standard: Matrix) -> Matrix:
        numbers = slice(standard.shape[1])
        values = standard * self.spread[numbers] + self.centre[numbers]
        return self.logarithm.undo(values, values)

    def _plausible(self, predicted: Matrix, own: Matrix) -> Matrix:
        """Kept within the ordinary range, unless that would hide how a value departs."""
        within = predicted.clip(*self.bounds[:, : own.shape[1]])
        return np.where(
            (within - own) * (predicted - own) > (predicted - own) ** 2 / 4, within, predicted
        )

    def surprises(self, model: Model, raw: Matrix) -> Surprises:
        """For a block of rows, as `recipe.apply` takes them."""
        own, variables = _cells(model, raw), model.variables
        standard = (_encoded(model, self.logarithm, own) - self.centre) / self.spread
        count = len(variables.numbers)
        row, column = np.nonzero(np.isnan(standard[:, :count]) & ~np.isnan(own[:, :count]))
        standard[row, column] = self.bounds[0, column] - WITHOUT_LOGARITHM
        known = ~np.isnan(standard)
        standard = np.where(known, standard, 0).clip(-FURTHEST, FURTHEST)
        pulls, stiffness = self._pulls(standard, known)
        expected, unexpected, extreme = np.full((3, *own.shape), np.nan)
        stiffness = np.where(known, stiffness, np.nan)[:, :count].clip(min=1e-12)
        numbers = standard[:, :count]
        predicted = self._plausible(numbers - pulls[:, :count] / stiffness, numbers)
        lowest = self._in_units(self.bounds[:1, :count])
        never_negative = lowest > -1e-9 * self.spread[:count]
        expected[:, :count] = self._in_units(predicted).clip(np.where(never_negative, 0, -np.inf))
        unexpected[:, :count] = pulls[:, :count] / np.sqrt(stiffness)
        extreme[:, :count] = np.where(known, standard, np.nan)[:, :count]
        for variable in range(count, len(variables)):
            features = variables.features(variable)
            chances, squares = self._chances(standard, pulls, features)
            rows = np.flatnonzero(~np.isnan(own[:, variable]))
            codes = own[rows, variable].astype(np.intp)
            expected[rows, variable] = chances[rows].argmax(axis=1)
            shares = self.centre[features][codes]
            # A value's 0/1 column lies far out merely for being rare, which is discounted.
            contradiction = np.sqrt(shares * squares[rows].clip(min=0))
            unexpected[rows, variable] = np.fmax(
                _as_deviations(chances[rows, codes]), contradiction
            )
            extreme[rows, variable] = _as_deviations(shares)
        commonest = [float(category.shares.argmax()) for category in variables.categories]
        typical = np.append(self._in_units(np.zeros((1, count))), commonest)
        totals = (pulls * standard).sum(axis=1)
        return Surprises(own, expected, unexpected, extreme, totals, typical)

    def _pulls(self, standard: Matrix, known: np.ndarray) -> tuple[Matrix, Matrix]:
        """Each row times the inverse covariance of its known cells, and that inverse's diagonal."""
        weights = known / self.noise
        solved = np.linalg.solve(self._precision, self.loadings)
        factors = (weights * standard) @ solved.T
        leverage = np.tile((self.loadings * solved).sum(axis=0), (len(standard), 1))
        for row in np.flatnonzero(~known.all(axis=1)):
            unseen = self.loadings[:, ~known[row]]
            precision = self._precision - unseen / self.noise[~known[row]] @ unseen.T
            solved = np.linalg.solve(precision, self.loadings)
            factors[row] = solved @ (weights[row] * standard[row])
            leverage[row] = (self.loadings * solved).sum(axis=0)
        return weights * (standard - factors @ self.loadings), weights - weights**2 * leverage

    def _chances(self, standard: Matrix, pulls: Matrix, features: slice) -> tuple[Matrix, Vector]:
        """Given a row's other variables, how likely each value of a category is, and how much of
        the row's squared distance is due to its own value."""
        weighted = self.loadings[:, features] / self.noise[features]
        inverse = np.diag(1 / self.noise[features])
        inverse -= weighted.T @ np.linalg.solve(self._precision, weighted)
        residuals = np.linalg.solve(inverse, pulls[:, features].T).T
        chances = (standard[:, features] - residuals) * self.spread[features] + self.centre[
            features
        ]
        return chances, (residuals * pulls[:, features]).sum(axis=1)


def _as_deviations(chances: Vector) -> Vector:
    """How far out a normal value would be, were it as unlikely."""
    return np.sqrt(-2 * np.log(chances.clip(RAREST, 1)))


def _cells(model: Model, raw: Matrix) -> Matrix:
    """The inputs that are variables; a step may drop some."""
    if len(model.variables) == len(model.inputs):
        return raw
    places = {name: place for place, name in enumerate(model.inputs)}
    return raw[:, [places[name] for name in model.variables.names]]


def _encoded(model: Model, logarithm: Logarithm, cells: Matrix) -> Matrix:
    count = len(model.variables.numbers)
    numbers = logarithm.apply(np.array(cells[:, :count], order="F"))
    codes = np.nan_to_num(cells[:, count:], nan=-1).astype(np.int16)
    return side_by_side(numbers, model.variables.categories, codes)


@once
def learn_expectation(fit: Fit, k: int, kind: OutlierLimits) -> Expectation:
    """From the ordinary rows alone: an unusual one would otherwise vouch for itself."""
    ordinary = _ordinary(fit, outliers(fit, k, kind).ranked)
    cells, logged = _cells(fit.model, fit.raw(ordinary)), set(fit.model.recipe.logged)
    is_logged = [name in logged for name in fit.variables.numbers]
    logarithm = Logarithm(np.where(is_logged, log_offsets(cells[:, : len(is_logged)]), np.nan))
    values = _encoded(fit.model, logarithm, cells)
    if has_gaps(values):
        learn_filler(values, "iterative").fill(values)
    centre, spread = values.mean(axis=0), values.std(axis=0)
    # Where only unusual rows vary, any departure at all is a large one.
    spread = np.where(spread > 1e-12 * np.abs(centre), spread, 1e-3 * np.abs(centre) + 1e-6)
    standard = (values - centre) / spread
    bounds = np.array([standard.min(axis=0), standard.max(axis=0)])
    return Expectation(logarithm, centre, spread, *_factors(standard), bounds)


def _ordinary(fit: Fit, unusual: Rows) -> Rows:
    most = int(np.clip(MOST_CELLS // len(fit.inputs), LEAST_ROWS, MOST_ROWS))
    return np.setdiff1d(sample_rows(fit.n_rows, most), unusual[: fit.n_rows // 8])


def _factors(standard: Matrix) -> tuple[Matrix, Vector]:
    """Loadings and noise. Few rows overstate how well columns follow one another."""
    rows, width = standard.shape
    affordable = np.clip(MOST_LOADINGS // width, LEAST_FACTORS, MOST_FACTORS)
    count = int(min(width, rows // ROWS_A_FACTOR, affordable))
    if not count or not standard.any():
        return np.empty((0, width)), np.ones(width)
    pca = PCA(count).fit(standard)
    variances = pca.explained_variance_ * (rows - 1) / rows
    loadings = np.sqrt(variances)[:, None] * pca.components_
    rest = (1 - np.square(loadings).sum(axis=0)).clip(min=0) * rows / (rows - count)
    return loadings, rest + max(LEAST_NOISE, count / rows * min(1, float(np.median(variances))))


def expectation_of_filler(model: Model) -> Expectation:
    """For an analysis saved in format 1, which knows its rows only through the filling of gaps."""
    filling, logarithm = model.recipe.step(Filling), model.recipe.step(Logarithm)
    assert filling and logarithm  # that format always has both
    filler = filling.filler
    noise = np.full(len(filler.centre), filler.noise)
    return Expectation(
        logarithm, filler.centre, filler.spread, filler.loadings, noise, filler.bounds
    )
