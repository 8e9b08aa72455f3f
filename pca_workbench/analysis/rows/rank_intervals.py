"""How far ranks move when the weights come from resampled rows, or from another method."""

from dataclasses import dataclass

import numpy as np

from pca_engine import Matrix, Vector
from pca_workbench.analysis.arrays import Rows
from pca_workbench.analysis.cache import once
from pca_workbench.analysis.fitting.fit import Fit
from pca_workbench.analysis.rows.index import (
    METHOD_NAMES,
    TIE,
    coefficients,
    directions,
    fitted_coefficients,
    standings,
)
from pca_workbench.analysis.settings import Ranking as Method
from pca_workbench.cancelling import checkpoint

TAIL = 0.05
LEAST_RESAMPLES, MOST_RESAMPLES = 10, 100
RESAMPLED_ROWS = 4_000
REFIT_BUDGET = 2e9  # resamples times cells times the shorter side
MOST_COMPARED = 10_000  # past this, ranks are estimated from rows spread along the ranking


@dataclass(frozen=True, eq=False)
class Intervals:
    """Ranks between which 90% of the variants put each of some rows."""

    best: Rows
    worst: Rows
    best_by_method: Rows  # of the chosen method's resamples alone
    worst_by_method: Rows


@dataclass(frozen=True, eq=False)
class Variants:
    """The index under each method in turn: as fitted, then in each resample."""

    coefficients: Matrix  # (variants, p)
    compared: Rows  # positions, in the order of the ranking
    indices: Matrix  # (variants, compared)
    ascending: Matrix  # the same, each line sorted
    ahead: Matrix  # (variants, compared + 1): the rows from each place in `ascending` on

    @property
    def resamples(self) -> int:
        return len(self.coefficients) // len(METHOD_NAMES) - 1

    def indices_of(self, fit: Fit, positions: Rows) -> Matrix:
        return self.coefficients @ fit.model.scaled(fit.values[positions]).T

    @property
    def _slack(self) -> Matrix:
        return TIE * (self.ascending[:, -1:] - self.ascending[:, :1])

    def intervals(self, fit: Fit, positions: Rows, method: Method, ranks: Rows) -> Intervals:
        """Each is widened to hold the row's rank under the methods that it covers."""
        lines = zip(self.indices_of(fit, positions) + self._slack, self.ascending, strict=True)
        places = np.array([np.searchsorted(others, own, "right") for own, others in lines])
        drawn = np.minimum(1 + np.take_along_axis(self.ahead, places, axis=1), fit.n_rows)
        own = drawn[list(METHOD_NAMES).index(method) :: len(METHOD_NAMES)]
        best, worst = _ends(own, ranks, ranks)
        fitted = np.vstack([drawn[: len(METHOD_NAMES)].round(), best, worst])
        return Intervals(*_ends(drawn, fitted.min(axis=0), fitted.max(axis=0)), best, worst)

    def leads(self, first: Matrix, second: Matrix) -> Vector:
        """The share of the variants in which the first of two indices is ahead; a tie is half."""
        gaps = first - second
        return (1 + (np.sign(gaps) * (np.abs(gaps) > self._slack)).mean(axis=0)) / 2


def _ends(drawn: Matrix, best: Rows, worst: Rows) -> tuple[Rows, Rows]:
    low, high = np.quantile(drawn, [TAIL, 1 - TAIL], axis=0, method="nearest").round()
    return np.minimum(low, best).astype(np.intp), np.maximum(high, worst).astype(np.intp)


def is_open(leads: Vector) -> np.ndarray:
    """True where two rows cannot be told apart."""
    return (leads > TAIL) & (leads < 1 - TAIL)


@once
def variants(fit: Fit, k: int, method: Method, lower_is_better: tuple[str, ...]) -> Variants:
    drawn = _drawn_coefficients(fit, k, lower_is_better)
    places = np.arange(fit.n_rows)
    if fit.n_rows > MOST_COMPARED:
        top = MOST_COMPARED // 5
        spread = np.linspace(top, fit.n_rows - 1, MOST_COMPARED - top).round().astype(np.intp)
        places = np.append(places[:top], spread)
    compared = standings(fit, k, method, lower_is_better).order[places]
    indices = drawn @ fit.model.scaled(fit.values[compared]).T
    order = np.argsort(indices, axis=1)
    stands_for = np.diff(places, append=fit.n_rows).astype(np.float32)[order]
    ahead = np.pad(stands_for[:, ::-1].cumsum(axis=1)[:, ::-1], ((0, 0), (0, 1)))
    return Variants(drawn, compared, indices, np.take_along_axis(indices, order, axis=1), ahead)


@once
def _drawn_coefficients(fit: Fit, k: int, lower_is_better: tuple[str, ...]) -> Matrix:
    rng, signs = np.random.default_rng(0), directions(fit, lower_is_better)
    fitted = np.array([fitted_coefficients(fit, k, method, signs) for method in METHOD_NAMES])
    length, width = min(fit.n_rows, RESAMPLED_ROWS), len(signs)
    affordable = int(REFIT_BUDGET // (length * width * min(length, width)))
    count = min(affordable, MOST_RESAMPLES // (1 if length == fit.n_rows else 2))
    drawn = [fitted]
    for _ in range(count if count >= LEAST_RESAMPLES else 0):
        checkpoint()
        values = fit.values[np.sort(rng.integers(fit.n_rows, size=length))]
        if not np.ptp(values, axis=0).any():
            continue
        model = fit.refitted(values)
        spreads = values.std(axis=0, ddof=1) / model.scale
        again = np.array([coefficients(model, spreads, k, m, signs) for m in METHOD_NAMES])
        # A resample smaller than the table strays further than one of full size would.
        stray = again * fit.model.scale / model.scale - fitted
        drawn.append(fitted + stray * np.sqrt(length / fit.n_rows))
    return np.concatenate(drawn)
