"""Horn's parallel analysis: the eigenvalues of a table like this one with unrelated variables."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from pca_engine import Vector
from pca_workbench.analysis.cache import once
from pca_workbench.analysis.fitting.fit import Fit
from pca_workbench.analysis.retention import noise_spectra
from pca_workbench.cancelling import checkpoint

LEVEL = 0.95
BUDGET = 5_000_000  # for all draws, in the time that it takes to shuffle one cell
LEAST_SHUFFLES = 8
ENOUGH_DRAWS, MOST_DRAWS = 40, 400  # too few for a 95% point give a mean and a spread instead
ROWS_PER_DIRECTION = 200  # with fewer, categories are too far from normal to do without shuffling
LARGEST_DRAWN = 100
LARGEST_QUICK = 2_000
# The Tracy-Widom law of the largest eigenvalue: its deviation, and its 95% and 99.9% points.
DEVIATION, AT_LEVEL, AT_CEILING = 1.27, 1.73, 3.5


@dataclass(frozen=True, eq=False)
class Noise:
    ratios: Vector  # by component, the share of the variance that 95% of noise tables stay under
    ceiling: float  # a first share that noise hardly ever passes


def _sides(fit: Fit) -> tuple[int, int]:
    short, long = sorted((fit.n_rows - 1, fit.variables.dimensions))
    return short, long


def _is_white(fit: Fit) -> bool:
    return fit.settings.scale == "standard" and not fit.variables.categories


def is_quick(fit: Fit) -> bool:
    if _is_white(fit):
        return True
    largest = LARGEST_QUICK // 2 if fit.variables.categories else LARGEST_QUICK
    return _sides(fit)[0] <= largest and not fit.pending


@once
def noise(fit: Fit) -> Noise:
    """Variables keep their variances and their values' shares, as they would if shuffled."""
    (short, long), rng = _sides(fit), np.random.default_rng(0)
    solving = short**3 // 100 + 3 * short**2 + 1
    shuffles = BUDGET // (fit.values.size * (1 + short // 500) + solving)
    if fit.variables.categories and fit.n_rows < ROWS_PER_DIRECTION * short:
        shuffles = max(shuffles, LEAST_SHUFFLES)
    if shuffles >= LEAST_SHUFFLES:
        return _from_draws(fit, noise_spectra.shuffler(fit, rng), shuffles)
    if short > LARGEST_DRAWN and _is_white(fit):
        return _around(noise_spectra.white(short, long)[: fit.rank], _spread(fit))
    draws = max(1, BUDGET // solving)
    if fit.variables.categories:
        return _from_draws(fit, noise_spectra.mixed(fit.variables, fit.n_rows, rng), draws)
    return _from_draws(fit, noise_spectra.normal(fit.column_variances, fit.n_rows, rng), draws)


def _from_draws(fit: Fit, draw: Callable[[], Vector], draws: int) -> Noise:
    ratios = np.empty((min(draws, MOST_DRAWS), fit.rank))
    for shares in ratios:
        checkpoint()
        values = draw()
        shares[:] = values[::-1][: fit.rank] / values.sum()
    first = ratios[:, 0]
    if draws < ENOUGH_DRAWS:
        seen = first.std(ddof=1) / first.mean() if draws > 1 else 0.0
        return _around(ratios.mean(axis=0), max(seen, _spread(fit)) * np.sqrt(1 + 1 / draws))
    ceiling = max(np.quantile(first, 0.99), first.mean() + 3 * first.std(ddof=1))
    return Noise(np.quantile(ratios, LEVEL, axis=0, method="weibull"), float(ceiling))


def _spread(fit: Fit) -> float:
    """The first eigenvalue's deviation over its mean, for normal noise (Johnstone, 2001)."""
    # Only the columns that vary most have a hand in it.
    weights = np.square(fit.column_variances / fit.column_variances.max())
    roots = np.sqrt([fit.n_rows - 1, weights.sum() ** 2 / (weights @ weights)])
    return float(DEVIATION * np.cbrt((1 / roots).sum()) / roots.sum())


def _around(expected: Vector, spread: float) -> Noise:
    spreads = spread / np.cbrt(np.arange(1, len(expected) + 1))
    ceiling = float(expected[0] * (1 + AT_CEILING * spread))
    return Noise(expected * (1 + AT_LEVEL * spreads), ceiling)


def count_above_noise(fit: Fit) -> int:
    """How many components in a row, from the first, exceed noise. It can be 0."""
    return int(np.cumprod(fit.ratios > noise(fit).ratios * (1 + 1e-9)).sum())


def above_noise_if_quick(fit: Fit) -> int | None:
    return count_above_noise(fit) if fit.n_rows > 2 and is_quick(fit) else None
