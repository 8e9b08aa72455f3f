"""What gaps and categories do to the noise line and the intervals, against a known truth.

Run as a module, prints the figures in docs/fitting.md.
"""

import numpy as np

from pca_workbench.analysis.components.stability import stability
from pca_workbench.analysis.diagnostics.kmo_bartlett import adequacy
from tests.simulated import (
    draw,
    mixed_result,
    one_factor_mixed,
    result_of,
    unrelated_codes,
    with_gaps,
)

LOADING = 0.72  # of one factor on eight columns, which gives PC1 42.4%


def on_gappy_noise(rows, width, gaps, tables, **settings):
    """How often a component is found, and how often Bartlett's test rejects at 5%."""
    rng, found = np.random.default_rng(0), []
    for _ in range(tables):
        result = result_of(with_gaps(rng, rng.normal(size=(rows, width)), gaps), **settings)
        p_value = adequacy(result.fit).p_value
        found.append((result.n_above_noise > 0, p_value is not None and p_value < 0.05))
    return np.mean(found, axis=0)


def _estimates(results, truth):
    """The true share of PC1, the mean estimate, and how often the interval holds the truth."""
    found = []
    for result in results:
        trust = stability(result.fit)
        found.append((result.ratios[0], trust.low[0] <= truth <= trust.high[0]))
    return np.array([truth, *np.mean(found, axis=0)])


def share_with_gaps(rows, gaps, tables, loading=LOADING, **settings):
    rng, loadings = np.random.default_rng(0), np.full((1, 8), loading)
    drawn = (with_gaps(rng, draw(rng, rows, loadings), gaps) for _ in range(tables))
    truth = (1 + 7 * loading**2 / (1 + loading**2)) / 8
    return _estimates((result_of(values, **settings) for values in drawn), truth)


def on_unrelated_categories(rows, values, steepness, tables):
    """How often a component is found in two numbers and four categories."""
    rng, found = np.random.default_rng(0), []
    for _ in range(tables):
        codes = [unrelated_codes(rng, rows, values, steepness) for _ in range(4)]
        found.append(mixed_result(rng.normal(size=(rows, 2)), codes).n_above_noise > 0)
    return np.mean(found)


def share_with_categories(rows, values, categories, tables):
    rng = np.random.default_rng(0)
    truth = one_factor_mixed(rng, 300_000, values, categories).ratios[0]
    drawn = (one_factor_mixed(rng, rows, values, categories) for _ in range(tables))
    return _estimates(drawn, truth)


def on_skewed_noise(rows, width, tables):
    rng = np.random.default_rng(0)
    drawn = (rng.lognormal(size=(rows, width)) for _ in range(tables))
    return np.mean([result_of(values).n_above_noise > 0 for values in drawn])


def _show(measure, *cases):
    for case in cases:
        print(measure.__name__, case, np.round(100 * measure(*case), 1), flush=True)


if __name__ == "__main__":
    _show(on_gappy_noise, (100, 8, 0.15, 300), (100, 8, 0.3, 300))
    _show(on_gappy_noise, (30, 200, 0.1, 200), (30, 200, 0.3, 200))
    _show(share_with_gaps, (100, 0.18, 300), (100, 0.3, 300), (1_000, 0.18, 100))
    _show(share_with_gaps, *((100, g, 300, weak) for weak in (0.45, 0.33) for g in (0.18, 0.3)))
    _show(on_unrelated_categories, (100, 5, 1, 300), (2_000, 80, 1, 300), (30_000, 40, 2.2, 300))
    _show(share_with_categories, (150, 3, 5, 200), (600, 10, 9, 100))
    _show(on_skewed_noise, (100, 8, 300), (300, 150, 200))
