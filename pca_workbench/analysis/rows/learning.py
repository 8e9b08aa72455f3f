"""Learning what values to expect, from rows that may hold slips themselves."""

from dataclasses import replace

import numpy as np

from pca_engine import PCA, Matrix, Vector
from pca_workbench.analysis.arrays import Rows, blocks, has_gaps, sample_rows
from pca_workbench.analysis.cache import once
from pca_workbench.analysis.fitting.fit import Fit
from pca_workbench.analysis.gaps import learn_filler
from pca_workbench.analysis.preparation.logarithm import Logarithm, log_offsets
from pca_workbench.analysis.rows.evening import Evening, Landmarks, landmarks, learn_evening
from pca_workbench.analysis.rows.expectation import (
    Expectation,
    encoded,
    inverse_covariance,
    variable_cells,
)

LEAST_ROWS, MOST_ROWS, MOST_CELLS = 60, 4_000, 1_000_000
LEAST_FACTORS, MOST_FACTORS, MOST_LOADINGS = 3, 60, 40_000
GAP_BUDGET = 5e7  # rows times factors squared: each row with gaps has equations of its own
ROWS_A_FACTOR = 3
LEAST_NOISE = 1e-4  # of a column's variance
BORROWED_ROWS = 10  # a column's noise is raised by so many rows' worth of the usual noise
VOTING_ROWS = 200  # with fewer rows, what helps most columns counts for more than a column's own
WILD = 1.5  # times the way from one end of a column to the other, beyond either
LEAST_PARTS, MOST_PARTS, PART_BUDGET = 2, 10, 400_000  # the last in cells


def teachers(fit: Fit) -> Rows:
    """The positions that are learnt from."""
    most = int(np.clip(MOST_CELLS // len(fit.inputs), LEAST_ROWS, MOST_ROWS))
    return sample_rows(fit.n_rows, most)


def learn_expectation(fit: Fit, without: Rows) -> Expectation:
    """From the teachers, but for those at the given positions."""
    logarithm, every, most = _lessons(fit)
    values, numbers = every[~np.isin(teachers(fit), without)], slice(len(logarithm.offsets))
    marks = landmarks(values[:, numbers])
    evening = _where_it_helps(learn_evening(marks), values[:, numbers].clip(*marks.extent), most)
    values[:, numbers] = _evened(values[:, numbers], evening, marks)
    deviations = _spreads(evening.undo(values[:, numbers]), every[:, numbers])
    centre, spread = values.mean(axis=0), _spreads(values, every)
    standard = (values - centre) / spread
    bounds = np.array([standard.min(axis=0), standard.max(axis=0)])
    loadings, noise = _factors(standard, most)
    return Expectation(logarithm, centre, spread, loadings, noise, bounds, evening, deviations)


def held_out_suspicion(fit: Fit, positions: Rows, reach: Vector, nearest: float) -> Vector:
    """These rows' worst suspicion, each by an expectation that was learnt without it."""
    parts, judges = _judges(fit)
    found = np.empty(len(positions))
    for part, judge in enumerate(judges):
        own = np.flatnonzero(parts[positions] == part)
        for block in blocks(len(own), 2 * len(fit.inputs), least=16):
            raw = fit.raw(positions[own[block]])
            found[own[block]] = judge.worst_suspicion(fit.model, raw, reach, nearest)
    return found


@once
def _judges(fit: Fit) -> tuple[np.ndarray, list[Expectation]]:
    """The part that each position is in, and what the teachers outside each part expect."""
    taught = teachers(fit)
    affordable = PART_BUDGET // (len(taught) * len(fit.features))
    count = min(len(taught), int(np.clip(affordable, LEAST_PARTS, MOST_PARTS)))
    parts = np.zeros(fit.n_rows, dtype=np.int8)
    parts[taught] = np.random.default_rng(0).permutation(len(taught)) % count
    return parts, [learn_expectation(fit, taught[parts[taught] == part]) for part in range(count)]


@once
def _lessons(fit: Fit) -> tuple[Logarithm, Matrix, int]:
    """The teachers' cells, logged and without gaps, and how many factors are affordable."""
    cells, logged = variable_cells(fit.model, fit.raw(teachers(fit))), set(fit.model.recipe.logged)
    is_logged = [name in logged for name in fit.variables.numbers]
    numbers = slice(len(is_logged))
    logarithm = Logarithm(np.where(is_logged, log_offsets(cells[:, numbers]), np.nan))
    values = encoded(fit.model, logarithm, cells)
    affordable = MOST_LOADINGS // values.shape[1]
    if has_gaps(values):
        marks, even = landmarks(values[:, numbers]), values.copy()
        evening = learn_evening(marks)
        even[:, numbers] = _evened(values[:, numbers], evening, marks)
        learn_filler(even, "iterative").fill(even)
        gaps = np.isnan(values[:, numbers])
        np.copyto(values[:, numbers], evening.undo(even[:, numbers]), where=gaps)
        affordable = min(affordable, int(np.sqrt(GAP_BUDGET / fit.n_rows)))
    return logarithm, values, int(np.clip(affordable, LEAST_FACTORS, MOST_FACTORS))


def _evened(values: Matrix, evening: Evening, marks: Landmarks) -> Matrix:
    """With wild values drawn in, so that a slip does not widen its column."""
    low, high = evening.apply(np.array([marks.low, marks.high]))
    room = np.where(high > low, WILD * (high - low), np.inf)
    lowest, highest = evening.apply(marks.extent)
    return evening.apply(values).clip(
        np.minimum(low - room, lowest), np.maximum(high + room, highest)
    )


def _where_it_helps(evening: Evening, values: Matrix, most: int) -> Evening:
    """A bend is kept where it makes a column likelier, given the others (Box and Cox, 1964).

    Clusters and ratings are lopsided too, yet their noise is even as it is.
    """
    if not evening.bends.any():
        return evening
    gain = np.log(_unexplained(values, most) / _unexplained(evening.apply(values), most))
    gain += evening.log_slopes(values).mean(axis=0)
    helps = len(values) * gain + VOTING_ROWS * np.median(gain[evening.bends != 0]) > 0
    return replace(evening, bends=evening.bends * helps)


def _unexplained(values: Matrix, most: int) -> Vector:
    """Each column's standard deviation about what the others predict."""
    spread = _spreads(values, values)
    loadings, noise = _factors((values - values.mean(axis=0)) / spread, most)
    return spread / np.sqrt(inverse_covariance(loadings, noise)[1].clip(min=1e-12))


def _spreads(some: Matrix, every: Matrix) -> Vector:
    """The columns' standard deviations in some rows; where those are all alike, in every row."""
    spread, size = some.std(axis=0), np.abs(some[0])
    if (flat := spread <= 1e-12 * size).any():
        spread[flat] = every[:, flat].std(axis=0)
    return np.where(spread > 1e-12 * size, spread, 1e-3 * size + 1e-6)


def _factors(standard: Matrix, most: int) -> tuple[Matrix, Vector]:
    """Loadings and noise. Few rows overstate how well columns follow one another."""
    rows, width = standard.shape
    count = min(width, rows // ROWS_A_FACTOR, most)
    if not count or not standard.any():
        return np.empty((0, width)), np.ones(width)
    pca = PCA(count).fit(standard)
    variances = pca.explained_variance_ * (rows - 1) / rows
    if count < width:
        before = np.arange(count)
        left = (width - np.cumsum(variances) + variances) / (width - before) / (1 - before / rows)
        count = int(np.cumprod(variances > left * (1 + np.sqrt(width / rows)) ** 2).sum())
    loadings = np.sqrt(variances[:count])[:, None] * pca.components_[:count]
    rest = (1 - np.square(loadings).sum(axis=0)).clip(min=0) * rows / (rows - count)
    if count < width:
        borrowed = BORROWED_ROWS * np.median(rest)
    else:
        borrowed = count * min(1, np.median(variances))
    return loadings, rest + max(LEAST_NOISE, borrowed / rows)
