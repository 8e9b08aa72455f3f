"""What each value should be, given the rest of its row.

A slip in one cell smears the residuals of every column that goes with it. Its distance from what
the other cells predict does not smear, and so says which cell to look at.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pca_engine import Matrix, Vector
from pca_workbench.analysis.arrays import blocks
from pca_workbench.analysis.fitting.model import Model
from pca_workbench.analysis.fitting.selection import TOO_LARGE
from pca_workbench.analysis.preparation.encoding import side_by_side
from pca_workbench.analysis.preparation.filling import Filling
from pca_workbench.analysis.preparation.logarithm import Logarithm
from pca_workbench.analysis.rows.evening import Evening

WITHOUT_LOGARITHM = 6  # deviations below the lowest ordinary value, for a zero where none was seen
FURTHEST = 1e7  # deviations; a value beyond would drown its own prediction in rounding
SUSPECT_CELL = 3.5  # deviations; suspicion alone marks no row for a value that is nearer
RAREST = 0.002  # no value of a category is taken as less likely than this


@dataclass(frozen=True, eq=False)
class Surprises:
    """Each matrix is (rows, variables), and NaN where a cell is empty. A category is a code."""

    own: Matrix  # in the file's units
    expected: Matrix  # from the rest of the row
    unexpected: Matrix  # how far it lies from that, in standard deviations
    extreme: Matrix  # how far it lies from its column's centre, likewise
    suspicion: Matrix  # both in one, from 0: a slip is unexpected, and tends to be extreme too
    totals: Vector  # each row's squared Mahalanobis distance
    typical: Vector  # each variable's centre, in the file's units


@dataclass(frozen=True, eq=False)
class Expectation:
    """Ordinary rows, as centre + spread * (factors @ loadings + noise).

    It is of the file's cells, logged where the analysis logs them, and not of the prepared
    values: normalising a row spreads one slip over all of them. Skewed columns are then evened.
    """

    logarithm: Logarithm
    centre: Vector  # (p,)
    spread: Vector  # (p,)
    loadings: Matrix  # (r, p)
    noise: Vector  # (p,), variances
    bounds: Matrix  # (2, p): the range of ordinary rows, in spreads from the centre
    evening: Evening
    deviations: Vector  # of the numbers, before they are evened

    @cached_property
    def _precision(self) -> Matrix:
        return np.eye(len(self.loadings)) + self.loadings / self.noise @ self.loadings.T

    @cached_property
    def _without_gaps(self) -> tuple[Matrix, Vector]:
        return inverse_covariance(self.loadings, self.noise)

    @cached_property
    def _middles(self) -> Vector:
        """The numbers' centres before evening."""
        return self.evening.undo(self.centre[: len(self.deviations)])

    def _in_units(self, standard: Matrix) -> Matrix:
        numbers = slice(standard.shape[1])
        values = standard * self.spread[numbers] + self.centre[numbers]
        values, logged = self.evening.undo(values), self.logarithm.logged
        values[:, logged] = values[:, logged].clip(max=np.log10(np.finfo(float).max / 2))
        return self.logarithm.undo(values, values)

    def _plausible(self, predicted: Matrix, own: Matrix) -> Matrix:
        """Kept within the ordinary range, unless that would hide how a value departs."""
        within = predicted.clip(*self.bounds[:, : own.shape[1]])
        return np.where(
            (within - own) * (predicted - own) > (predicted - own) ** 2 / 4, within, predicted
        )

    def surprises(self, model: Model, raw: Matrix) -> Surprises:
        """For a block of rows, as `recipe.apply` takes them."""
        own, variables = variable_cells(model, raw), model.variables
        count = len(variables.numbers)
        standard, known, far = self._standard(model, own)
        pulls, stiffness = self._pulls(standard, known)
        expected, unexpected, extreme = np.full((3, *own.shape), np.nan)
        stiffness = np.where(known, stiffness, np.nan)[:, :count].clip(min=1e-12)
        numbers = standard[:, :count]
        predicted = self._plausible(numbers - pulls[:, :count] / stiffness, numbers)
        lowest = self._in_units(self.bounds[:1, :count])
        never_negative = lowest > -1e-9 * self.spread[:count]
        expected[:, :count] = self._in_units(predicted).clip(np.where(never_negative, 0, -np.inf))
        unexpected[:, :count] = pulls[:, :count] / np.sqrt(stiffness)
        extreme[:, :count] = np.where(known[:, :count], far, np.nan)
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
        suspicion = np.sqrt(_suspicion(unexpected**2, extreme))
        return Surprises(own, expected, unexpected, extreme, suspicion, totals, typical)

    def worst_suspicion(self, model: Model, raw: Matrix, reach: Vector, nearest: float) -> Vector:
        """For a block of rows, the squared suspicion of each one's most suspect number.

        One within `reach` of its column's mean is an answer on a scale, and above suspicion. So
        is one nearer to its centre than so many deviations.
        """
        standard, known, far = self._standard(model, variable_cells(model, raw), np.float32)
        numbers = slice(far.shape[1])
        pulls, stiffness = (each[:, numbers] for each in self._pulls(standard, known))
        squares = _suspicion(pulls**2 / stiffness.clip(min=1e-12), far)
        squares *= np.abs(far) >= nearest
        if reach.any():
            from_the_mean = far * self.deviations + (self._middles - model.mean[numbers])
            squares *= np.abs(from_the_mean) >= reach[numbers]
        return squares.max(axis=1, initial=0)

    def _standard(
        self, model: Model, own: Matrix, dtype: type = float
    ) -> tuple[Matrix, np.ndarray, Matrix]:
        """The cells in spreads from the centre, with 0 for a gap; which of them are known; and
        the numbers in their columns' plain deviations from the centre."""

        def counted(ways: Matrix, units: Vector) -> Matrix:
            ways /= units
            return ways.clip(-FURTHEST, FURTHEST, out=ways).astype(dtype, copy=False)

        values, count = encoded(model, self.logarithm, own), len(model.variables.numbers)
        numbers = values[:, :count]
        far = counted(numbers - self._middles, self.deviations)
        numbers[:] = self.evening.apply(numbers)
        standard = counted(np.subtract(values, self.centre, out=values), self.spread)
        if not (known := ~np.isnan(standard)).all():
            row, column = np.nonzero(~known[:, :count] & ~np.isnan(own[:, :count]))
            standard[~known], far[~known[:, :count]], known[row, column] = 0, 0, True
            standard[row, column] = far[row, column] = self.bounds[0, column] - WITHOUT_LOGARITHM
        return standard, known, far

    def _pulls(self, standard: Matrix, known: np.ndarray) -> tuple[Matrix, Matrix]:
        """Each row times the inverse covariance of its known cells, and that inverse's diagonal.

        Without gaps, the rows share one line of the second.
        """
        loadings, weights, to_factors, stiffness = (
            part.astype(standard.dtype, copy=False)
            for part in (self.loadings, 1 / self.noise, *self._without_gaps)
        )
        factors, stiffness = standard @ to_factors, stiffness[None]
        if len(gappy := np.flatnonzero(~known.all(axis=1))):
            weights, stiffness = known * weights, np.tile(stiffness, (len(known), 1))
        for block in blocks(len(gappy), loadings.size):
            rows = gappy[block]
            weighted = self.loadings * (known[rows] / self.noise)[:, None]
            solved = np.linalg.inv(weighted @ self.loadings.T + np.eye(len(loadings))) @ weighted
            factors[rows] = np.einsum("ijk,ik->ij", solved, standard[rows])
            own_part = np.einsum("ijk,jk->ik", solved, self.loadings)
            stiffness[rows] = weights[rows] * (1 - own_part)
        return weights * (standard - factors @ loadings), stiffness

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


def inverse_covariance(loadings: Matrix, noise: Vector) -> tuple[Matrix, Vector]:
    """Of a factor model: what turns a row into its factors, and the inverse's diagonal."""
    weighted = loadings / noise
    solved = np.linalg.inv(np.eye(len(loadings)) + weighted @ loadings.T) @ weighted
    return solved.T, (1 - (loadings * solved).sum(axis=0)) / noise


def _suspicion(unexpected_squares: Matrix, extreme: Matrix) -> Matrix:
    return unexpected_squares + 2 * np.log(1 + extreme**2)


def _as_deviations(chances: Vector) -> Vector:
    """How far out a normal value would be, were it as unlikely."""
    return np.sqrt(-2 * np.log(chances.clip(RAREST, 1)))


def variable_cells(model: Model, raw: Matrix) -> Matrix:
    """The inputs that are variables; a step may drop some."""
    if len(model.variables) == len(model.inputs):
        return raw
    places = {name: place for place, name in enumerate(model.inputs)}
    return raw[:, [places[name] for name in model.variables.names]]


def encoded(model: Model, logarithm: Logarithm, cells: Matrix) -> Matrix:
    count = len(model.variables.numbers)
    numbers = logarithm.apply(np.array(cells[:, :count]))
    numbers.clip(-TOO_LARGE, TOO_LARGE, out=numbers)
    if not model.variables.categories:
        return numbers
    codes = np.nan_to_num(cells[:, count:], nan=-1).astype(np.int16)
    return side_by_side(numbers, model.variables.categories, codes)


def expectation_of_filler(model: Model) -> Expectation:
    """For an analysis saved in format 1, which knows its rows only through the filling of gaps."""
    filling, logarithm = model.recipe.step(Filling), model.recipe.step(Logarithm)
    assert filling and logarithm  # that format always has both
    filler = filling.filler
    noise = np.full(len(filler.centre), filler.noise)
    straight = Evening(filler.centre, np.zeros(len(noise)))
    factors = (filler.centre, filler.spread, filler.loadings, noise, filler.bounds)
    return Expectation(logarithm, *factors, straight, filler.spread)
