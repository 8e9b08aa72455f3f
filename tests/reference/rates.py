"""How often limits are passed and intervals cover, on tables from a known population.

Run as a module, prints the figures in docs/outliers.md and docs/fitting.md.
"""

import numpy as np

from pca_workbench.analysis.components.stability import loading_intervals, stability
from pca_workbench.analysis.findings import is_noise
from pca_workbench.analysis.rows.new_row_limits import new_row_limits
from pca_workbench.analysis.rows.outliers import distances, outliers
from tests.simulated import draw, result_of, two_blocks


def false_alarms(rows, width, tables, **settings):
    """Rows: fitted T², fitted Q, new T², new Q. Columns: past the 95% and the 99% limit."""
    rng, loadings, rates = np.random.default_rng(1), two_blocks(width), []
    for _ in range(tables):
        fit = result_of(draw(rng, rows, loadings), **settings).fit
        old = outliers(fit, 2, "classical")
        new = distances(fit.model.keep(2), draw(rng, 500, loadings))
        for found, limits in ((old, old.limits), (new, new_row_limits(fit, 2, "classical"))):
            t2, q = found.t2, found.q
            rates += [np.mean(t2 > limits.t2_95), np.mean(t2 > limits.t2_99)]
            rates += [np.mean(q > limits.q_95), np.mean(q > limits.q_99)]
    return np.reshape(rates, (tables, 4, 2)).mean(axis=0)


def coverage(rows, width, tables):
    """Of the intervals on PC1's share, its correlations and its weights."""
    rng, loadings, covered = np.random.default_rng(0), two_blocks(width), []
    covariance = loadings.T @ loadings + np.eye(width)
    deviations = np.sqrt(np.diag(covariance))
    variances, axes = np.linalg.eigh(covariance / np.outer(deviations, deviations))
    for _ in range(tables):
        result = result_of(draw(rng, rows, loadings))
        axis = axes[:, -1] * np.sign(axes[:, -1] @ result.weights([0]))
        trust = stability(result.fit)
        checks = (
            ((trust.low[0], trust.high[0]), variances[-1] / width),
            (loading_intervals(result, 0, range(width)), axis * np.sqrt(variances[-1])),
            (loading_intervals(result, 0, range(width), weights=True), axis),
        )
        covered.append([np.mean((low <= true) & (true <= high)) for (low, high), true in checks])
    return np.mean(covered, axis=0)


def verdict_rates(tables):
    """How often two equal components are called tied, and noise is called noise."""
    rng, equal = np.random.default_rng(0), np.kron(np.eye(2), np.full(4, 2.0))
    pairs = (stability(result_of(draw(rng, 200, equal)).fit) for _ in range(tables))
    tied = np.mean([trust.verdicts[0].kind == "tied" for trust in pairs])
    return tied, np.mean(
        [is_noise(result_of(rng.normal(size=(200, 8))).fit) for _ in range(tables)]
    )


if __name__ == "__main__":
    for shape in ((20, 6, 300), (200, 12, 100), (20_000, 12, 20), (40, 1_000, 100)):
        print("False alarms, %", shape, (100 * false_alarms(*shape)).round(1).tolist())
    for shape in ((30, 6, 300), (200, 12, 300), (20_000, 6, 200), (80, 300, 200)):
        print("Coverage, %", shape, (100 * coverage(*shape)).round(1).tolist())
    print("Tied, noise", *verdict_rates(300))
