"""The model that fills gaps, and the fills that take their estimates for measurements: the mean,
the median and regularised iterative PCA (Josse and Husson, 2012)."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pca_engine import PCA, Matrix, Vector
from pca_workbench.analysis.arrays import Rows, blocks, column_blocks, sample_rows
from pca_workbench.analysis.settings import Missing
from pca_workbench.cancelling import checkpoint
from pca_workbench.reading.ranges import column_ranges

MOST_FACTORS = 10
MOST_ROUNDS = 30
SETTLED = 1e-3  # root mean square move of the filled cells, in standard deviations
LEARNING_CELLS = 1_000_000
LEAST_LEARNING_ROWS = 500
LEAST_NOISE = 1e-6  # keeps the equations solvable for exactly collinear columns
WIDEST_NARROW = 200
FREAK = 4  # standard deviations
MARGIN = 0.5  # of one, by which a fill may pass the measured range


@dataclass(frozen=True, eq=False)
class Filler:
    """Rows are modelled as centre + spread * (factors @ loadings + noise).

    With no loadings, a gap gets its column's centre.
    """

    centre: Vector  # (p,)
    spread: Vector  # (p,)
    loadings: Matrix  # (r, p)
    noise: float | Vector  # a variance, for all columns or for each
    bounds: Matrix  # (2, p): the measured range, in spreads from the centre

    def fill(self, values: Matrix) -> None:
        """Write into each gap its expected value, given the rest of its row."""
        factors, width = self.loadings.shape
        for rows in blocks(len(values), max(width, factors**2), least=64):
            block = values[rows]
            gaps = np.isnan(block)
            if not factors:
                np.copyto(block, self.centre, where=gaps)
            elif len(gappy := np.flatnonzero(gaps.any(axis=1))):
                row, column = np.nonzero(gaps[gappy])
                block[gappy[row], column] = self._expected(block[gappy], row, column)

    def _expected(self, block: Matrix, row: Rows, column: Rows) -> Vector:
        known, gaps = (block - self.centre) / self.spread, np.isnan(block)
        known[row, column] = 0
        # One freak value must not carry a row's gaps to the impossible, but a row that is
        # far out as a whole, like a bright spectrum, keeps its level.
        level = _row_levels(known, gaps)
        known.clip(-FREAK * level, FREAK * level, out=known)
        pulls = known @ (self.loadings / self.noise).T
        scores = np.linalg.solve(self._precisions(gaps), pulls[..., None])[..., 0]
        low, high = self.bounds[:, column]
        reach = 2 * (level[row, 0] - 1)
        expected = (scores @ self.loadings)[row, column].clip(
            np.minimum(low - MARGIN, -reach), np.maximum(high + MARGIN, reach)
        )
        centre, spread = self.centre[column], self.spread[column]
        floor = np.where(low > -centre / spread - 1e-9, 0, -np.inf)
        return (expected * spread + centre).clip(floor)

    def _precisions(self, gaps: np.ndarray) -> np.ndarray:
        """(rows, r, r): how well each row's known cells settle its factors."""
        factors = len(self.loadings)
        pairs = ((~gaps) / self.noise) @ self._pairs
        return pairs.reshape(len(gaps), factors, factors) + np.eye(factors)

    @cached_property
    def _pairs(self) -> Matrix:
        return (self.loadings[:, None, :] * self.loadings).reshape(-1, len(self.centre)).T

    def uncertainty(self, gaps: np.ndarray, *, in_full: bool) -> Matrix:
        """The covariance of the rows' gaps about their estimates, averaged over the rows.

        It is (p, p) in full, or else its diagonal.
        """
        factors, width = self.loadings.shape
        own = gaps.sum(axis=0) * self.noise
        total, gappy = np.diag(own) if in_full else own, gaps[gaps.any(axis=1)]
        for rows in blocks(len(gappy) if factors else 0, max(width, factors**2), least=1024):
            doubts = np.linalg.inv(self._precisions(gappy[rows]))
            if in_full:
                total += self._gap_products(doubts, gappy[rows])
            else:
                sums = gappy[rows].T.astype(float) @ doubts.reshape(-1, factors**2)
                total += np.einsum("ij,ij->i", sums, self._pairs)
        return total * self.spread * (self.spread[:, None] if in_full else self.spread) / len(gaps)

    def _gap_products(self, doubts: np.ndarray, gaps: np.ndarray) -> Matrix:
        """From the rows' (r, r) doubts about their factors, the sum of those about their gaps."""
        products = np.zeros((gaps.shape[1],) * 2)
        for column in np.flatnonzero(gaps.any(axis=0)):
            rows = np.flatnonzero(gaps[:, column])
            shared = doubts[rows] @ self.loadings[:, column] @ self.loadings
            products[column] = np.einsum("ij,ij->j", shared, gaps[rows])
        return products


def shares_of_gaps(scores: Matrix, gaps_by_row: Vector) -> Vector:
    """In a table wider than long, how much of what the gaps lack belongs to each component.

    A filled row is shorter than it would be if measured, and so is a component that rests on it.
    """
    squares = np.square(scores)
    by_row = gaps_by_row / max(gaps_by_row.sum(), 1) * len(scores) / (len(scores) - 1)
    return by_row @ squares / squares.sum(axis=0).clip(min=np.finfo(float).tiny)


def learning_rows(width: int) -> int:
    """How many rows are enough to learn a fill from."""
    return max(LEAST_LEARNING_ROWS, LEARNING_CELLS // max(width, 1))


def is_narrow(values: Matrix) -> bool:
    """Whether the covariance of every pair of columns is cheap, and well determined."""
    return values.shape[1] < min(len(values), WIDEST_NARROW)


def _row_levels(standardised: Matrix, gaps: np.ndarray) -> Matrix:
    """(n, 1): how far out each row's typical cell lies, at least 1. Square roots mute a freak."""
    counts = np.count_nonzero(~gaps, axis=1, keepdims=True).clip(min=1)
    return np.square(np.sqrt(np.abs(standardised)).sum(axis=1, keepdims=True) / counts).clip(min=1)


def learn_filler(values: Matrix, method: Missing) -> Filler:
    """`drop` leaves nothing to fill among the fitted rows; new rows then get the iterative fill."""
    width = values.shape[1]
    centre, spread = np.zeros(width), np.ones(width)
    for columns in column_blocks(values):
        centre[columns], spread[columns] = _centre_and_spread(values[:, columns], method)
    measured = column_ranges(values)
    bounds = np.nan_to_num((np.array([measured.low, measured.high]) - centre) / spread)
    by_centre = Filler(centre, spread, np.empty((0, width)), 1.0, bounds)
    if method in ("mean", "median") or len(values) < 4:
        return by_centre
    rows = sample_rows(len(values), learning_rows(width))
    return _iterate((values[rows] - centre) / spread, by_centre)


def _centre_and_spread(block: Matrix, method: Missing) -> tuple[Vector, Vector]:
    known = ~np.isnan(block)
    count = np.maximum(np.count_nonzero(known, axis=0), 1)
    mean = np.where(known, block, 0).sum(axis=0) / count
    spread = np.sqrt((np.where(known, block - mean, 0) ** 2).sum(axis=0) / count)
    if method == "median":
        mean = np.nanmedian(np.where(known.any(axis=0), block, 0), axis=0)
    return mean, np.where(spread > 0, spread, 1.0)


def _iterate(standardised: Matrix, start: Filler) -> Filler:
    """Fit a PCA, refill the gaps from it, and repeat until they settle."""
    count, width = standardised.shape
    gaps = np.isnan(standardised)
    filled = np.where(gaps, 0, standardised)
    dimensions = min(count - 1, width)
    most = min(MOST_FACTORS, dimensions - 1)
    factors: int | None = None
    for _ in range(MOST_ROUNDS):
        checkpoint()
        if not np.ptp(filled, axis=0).any():
            return start
        pca = PCA(most if factors is None else factors).fit(filled)
        variances, total = pca.explained_variance_, pca.total_variance_
        if factors is None:
            # Jolliffe's lenient cut-off: the shrinkage below makes a spare factor harmless.
            factors = max(1, int(np.count_nonzero(variances > 0.7 * total / dimensions)))
        kept = variances[:factors]
        # Residual sum of squares over its degrees of freedom; filled cells carry no residual.
        freedom = (count - 1 - factors) * (width - factors) * (1 - gaps.mean())
        noise = max((total - kept.sum()) * (count - 1) / freedom, LEAST_NOISE)
        signal = noise * signal_to_noise(kept / noise, width / (count - 1))
        loadings = np.sqrt(signal)[:, None] * pca.components_[:factors]
        previous = filled[gaps]
        filled = standardised.copy()
        bounds = start.bounds - pca.mean_
        Filler(pca.mean_, np.ones(width), loadings, noise, bounds).fill(filled)
        if not gaps.any() or np.sqrt(np.mean((filled[gaps] - previous) ** 2)) < SETTLED:
            break
    centre = start.centre + pca.mean_ * start.spread
    return Filler(centre, start.spread, loadings, float(noise), bounds)


def signal_to_noise(eigenvalues: Vector, aspect: float) -> Vector:
    """The true variance along each sample axis, in units of the noise (the spiked model).

    With many rows this is the eigenvalue less 1. With few rows for its columns (a large
    `aspect`), chance alone lifts eigenvalues and tilts axes, and a fill would copy that noise.
    """
    lift = np.maximum(eigenvalues - 1 - aspect, 2 * np.sqrt(aspect))
    spike = (lift + np.sqrt(np.maximum(lift**2 - 4 * aspect, 0))) / 2
    return np.maximum(spike**2 - aspect, 0) / (spike + aspect)
