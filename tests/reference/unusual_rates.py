"""How often ordinary rows are called unusual, and faults are found, on tables of many kinds.

Run as a module, prints the figures in docs/outliers.md.
"""

import numpy as np

from pca_workbench.analysis.rows.outliers import Outliers, distances, new_row_limits, outliers
from tests.simulated import result_of


def normal(rng, rows, width):
    """Three factors and noise, with variance 1 in every column."""
    loadings = rng.normal(size=(3, width))
    values = rng.normal(size=(rows, 3)) @ loadings + rng.normal(size=(rows, width))
    return values / np.sqrt(1 + np.square(loadings).sum(axis=0))


def clustered(rng, rows, width):
    centres = 3 * rng.normal(size=(4, width))
    return centres[rng.choice(4, rows, p=[0.45, 0.25, 0.18, 0.12])] + rng.normal(size=(rows, width))


def uneven_noise(rng, rows, width):
    noise = rng.normal(size=(rows, width)) * rng.normal(1, 0.1, (rows, 1))
    return 0.4 * rng.normal(size=(rows, 2)) @ rng.normal(size=(2, width)) + noise


def with_gaps(rng, rows, width):
    return np.where(rng.random((rows, width)) < 0.15, np.nan, normal(rng, rows, width))


def with_flags(rng, rows, width):
    flags = rng.random((rows, 4)) < [0.04, 0.1, 0.2, 0.5]
    flags[:2] = True
    return np.column_stack([normal(rng, rows, width - 4), flags])


KINDS = {
    "normal": normal,
    "skewed": lambda *shape: np.exp(0.6 * normal(*shape)),
    "very skewed": lambda *shape: np.exp(normal(*shape)),
    "Likert": lambda *shape: np.round(4.4 + normal(*shape)).clip(1, 5),
    "clustered": clustered,
    "uneven noise": uneven_noise,
    "gaps": with_gaps,
    "flags": with_flags,
}


def unusual(values, new=None):
    result = result_of(values)
    fit, k = result.fit, result.k
    found = outliers(fit, k, "robust")
    if new is not None:
        model = result.model
        measured = distances(model, model.recipe.apply(new), found.screen)
        found = Outliers(measured, new_row_limits(fit, k, "robust"), found.screen)
    return found.excess > 1


def rates(kind, rows, width, tables, seed=0):
    """Ordinary rows marked, fitted and new; faults found, fitted and new; a group's rows found."""
    rng, found = np.random.default_rng(seed), []
    for _ in range(tables):
        drawn = KINDS[kind](rng, rows + 220, width)
        values, new, spread = drawn[:rows], drawn[rows:], np.nanstd(drawn, axis=0)
        middle, columns = np.nanmean(drawn, axis=0), rng.integers(width - 4, size=21)
        slips = (middle + 10 * spread)[columns]
        faulty, spoiled = values.copy(), values.copy()
        faulty[0, columns[20]], new[np.arange(20), columns[:20]] = slips[20], slips[:20]
        size, shifted = max(2, rows // 20), np.arange(width) < max(2, width // 10)
        spoiled[:size] = middle + spread * (6 * shifted + 0.3 * rng.normal(size=(size, width)))
        later = unusual(values, new)
        found.append(
            [
                *(unusual(values).mean(), later[20:].mean()),
                *(unusual(faulty)[0], later[:20].mean(), unusual(spoiled)[:size].mean()),
            ]
        )
    return np.mean(found, axis=0)


if __name__ == "__main__":
    for kind in KINDS:
        for shape in ((50, 8, 40), (300, 12, 20), (3000, 25, 5), (40, 2000, 5)):
            print(kind, shape, (100 * rates(kind, *shape)).round(1).tolist(), flush=True)
