"""The rates of `unusual_rates` on kinds and shapes of table that no rule was tuned to.

Run as a module, prints the figures in docs/outliers.md. Given files, it plants its faults in those.
"""

import sys
from pathlib import Path

import numpy as np
from scipy import stats

from pca_workbench import analyze
from pca_workbench.analysis.rows.inspection import inspect
from pca_workbench.analysis.rows.new_rows import project, reference
from tests.reference.unusual_rates import SLIPS, _outcome, as_table, fitted, rates, show

SHAPES = ((80, 6, 20), (500, 20, 8), (60, 400, 8))
MOST_ROWS, MOST_COLUMNS = 2_000, 500


def related(rng, rows, width):
    """Standard normal columns: five factors of falling strength, and noise that overlaps."""
    loadings = rng.uniform(-1, 1.5, (5, width)) * 0.7 ** np.arange(5)[:, None]
    noise = rng.normal(size=(rows, width + 1))
    values = rng.normal(size=(rows, 5)) @ loadings + 0.8 * noise[:, 1:] + 0.3 * noise[:, :-1]
    return values / np.sqrt(0.73 + np.square(loadings).sum(axis=0))


def _with_margins(law):
    return lambda *shape: law.ppf(stats.norm.cdf(related(*shape)))


def counts(rng, rows, width):
    means = np.exp(rng.uniform(0, 4, width) + 0.6 * related(rng, rows, width))
    return rng.poisson(means * rng.gamma(8, 1 / 8, (rows, width))).astype(float)


def zero_inflated(rng, rows, width):
    amounts = np.exp(0.7 * related(rng, rows, width))
    return amounts * (rng.random((rows, width)) > rng.uniform(0.2, 0.7, width))


def mixed(rng, rows, width):
    values = related(rng, rows, width)
    shapes = (np.exp, lambda z: 50 + 10 * z, lambda z: -np.exp(z / 2), np.tanh, np.round)
    return np.column_stack([shapes[j % 5](column) for j, column in enumerate(values.T)])


def _with_gaps(kind):
    return lambda rng, *shape: np.where(rng.random(shape) < 0.1, np.nan, kind(rng, *shape))


KINDS = {
    "gamma, shape 2": _with_margins(stats.gamma(2)),
    "gamma, shape 0.5": _with_margins(stats.gamma(0.5)),
    "lognormal, 0.4": _with_margins(stats.lognorm(0.4)),
    "lognormal, 0.8": _with_margins(stats.lognorm(0.8)),
    "lognormal, 1.5": _with_margins(stats.lognorm(1.5)),
    "Student t, 4": _with_margins(stats.t(4)),
    "counts": counts,
    "zero-inflated": zero_inflated,
    "proportions": _with_margins(stats.beta(0.8, 5)),
    "mixed": mixed,
    "mixed, gaps": _with_gaps(mixed),
    "counts, gaps": _with_gaps(counts),
}


def rates_in(values, rounds=3):
    """A quarter of a table's rows, drawn at random, serve as new ones. Its own oddities count as
    ordinary rows, since nothing says which they are."""
    rng, found = np.random.default_rng(0), []
    slips = np.nanmean(values, axis=0) + 10 * np.nanstd(values, axis=0)
    for _ in range(rounds):
        new, old = np.split(rng.permutation(values)[:MOST_ROWS], [min(len(values), MOST_ROWS) // 4])
        columns = rng.integers(values.shape[1], size=SLIPS + 1)
        faulty, wrong = old.copy(), new[rng.integers(len(new), size=SLIPS)]
        faulty[0, columns[-1]] = slips[columns[-1]]
        wrong[np.arange(SLIPS), columns[:-1]] = slips[columns[:-1]]
        result = fitted(old)
        later = project(reference(result), as_table(np.vstack([wrong, new]))).inspection
        found.append(
            [
                np.mean(inspect(result).outliers.excess > 1),
                np.mean(later.outliers.excess[SLIPS:] > 1),
                *_outcome(inspect(fitted(faulty)), np.array([0]), columns[-1:]),
                *_outcome(later, np.arange(SLIPS), columns[:-1]),
            ]
        )
    names = ("marked", "new marked", "found", "blamed", "new found", "new blamed")
    return dict(zip(names, np.mean(found, axis=0).tolist(), strict=True))


if __name__ == "__main__":
    for path in map(Path, sys.argv[1:]):
        fit = analyze(path).result.fit
        numbers = fit.raw()[:, : min(len(fit.variables.numbers), MOST_COLUMNS)]
        if len(numbers) >= 40 and numbers.shape[1] >= 3:
            show(path.name, numbers.shape, shares=rates_in(numbers))
    for kind in () if sys.argv[1:] else KINDS:
        for shape in SHAPES:
            show(kind, shape, shares=rates(kind, *shape, KINDS))
