"""How often ordinary rows are called unusual, and faults are found and blamed on the right column.

Run as a module, prints the figures in docs/outliers.md, for the kinds named or else for all.
"""

import sys

import numpy as np

from pca_workbench.analysis.result import analyze
from pca_workbench.analysis.rows.inspection import inspect
from pca_workbench.analysis.rows.new_rows import project, reference
from pca_workbench.analysis.rows.outlier_causes import causes
from pca_workbench.analysis.settings import Settings
from tests.tables import table_of

LAST = 4  # columns are flags or categories in some kinds, and get no planted fault
SLIPS = 20
SHAPES = ((50, 8, 100), (300, 12, 40), (3_000, 25, 10), (40, 2_000, 15))  # and how many tables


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
    values = normal(rng, rows, width)
    values[:, -LAST:] = values[:, -LAST:] > [1.75, 1.3, 0.8, 0]
    return values


def with_categories(rng, rows, width):
    """The commonest value has half of the rows, and the rarest 4%."""
    values = normal(rng, rows, width)
    values[:, -LAST:] = np.digitize(values[:, -LAST:], [0, 0.7, 1.2, 1.75])
    return values


KINDS = {
    "normal": normal,
    "skewed": lambda *shape: np.exp(0.6 * normal(*shape)),
    "very skewed": lambda *shape: np.exp(normal(*shape)),
    "Likert": lambda *shape: np.round(4.4 + normal(*shape)).clip(1, 5),
    "clustered": clustered,
    "uneven noise": uneven_noise,
    "gaps": with_gaps,
    "flags": with_flags,
    "categories": with_categories,
}


def as_table(values, kind="normal"):
    columns = {f"v{index}": column for index, column in enumerate(values.T)}
    for name in list(columns)[-LAST:] if kind == "categories" else ():
        columns[name] = [f"value {code:.0f}" for code in columns[name]]
    return table_of(columns)


def fitted(values, kind="normal", **settings):
    table = as_table(values, kind)
    return analyze(table, Settings(roles=tuple((n, "feature") for n in table.columns), **settings))


def _outcome(rows, faulty, columns):
    """The share of these positions that is found, and the share blamed on the right column."""
    blamed = [cause.first.column for cause in causes(rows, faulty)]
    right = [name == f"v{column}" for name, column in zip(blamed, columns, strict=True)]
    return np.mean(rows.outliers.excess[faulty] > 1), np.mean(right)


def rates(kind, rows, width, tables, kinds=KINDS):
    """Shares of rows, by name. A fault lies 10 deviations from its column's mean; a spoiled
    twentieth of the rows lies 6 out in a tenth of the columns, and close together."""
    rng, found = np.random.default_rng(0), []
    for _ in range(tables):
        drawn = kinds[kind](rng, rows + 220, width)
        values, new = drawn[:rows], drawn[rows:].copy()
        middle, spread = np.nanmean(drawn, axis=0), np.nanstd(drawn, axis=0)
        columns = rng.integers(width - LAST, size=SLIPS + 1)
        slips = (middle + 10 * spread)[columns]
        faulty, spoiled, size = values.copy(), values.copy(), max(2, rows // 20)
        faulty[0, columns[-1]], new[np.arange(SLIPS), columns[:-1]] = slips[-1], slips[:-1]
        shift = 6 * (np.arange(width) < max(2, width // 10)) + 0.3 * rng.normal(size=(size, width))
        spoiled[:size, :-LAST] = (middle + spread * shift)[:, :-LAST]
        result = fitted(values, kind)
        later = project(reference(result), as_table(new, kind)).inspection
        found.append(
            [
                np.mean(inspect(result).outliers.excess > 1),
                np.mean(later.outliers.excess[SLIPS:] > 1),
                *_outcome(inspect(fitted(faulty, kind)), np.array([0]), columns[-1:]),
                *_outcome(later, np.arange(SLIPS), columns[:-1]),
                np.mean(inspect(fitted(spoiled, kind)).outliers.excess[:size] > 1),
            ]
        )
    names = ("marked", "new marked", "found", "blamed", "new found", "new blamed", "group found")
    return dict(zip(names, np.mean(found, axis=0).tolist(), strict=True))


def show(*case, shares):
    print(*case, {name: round(100 * share, 1) for name, share in shares.items()}, flush=True)


if __name__ == "__main__":
    for kind in sys.argv[1:] or KINDS:
        for shape in SHAPES:
            show(kind, shape, shares=rates(kind, *shape))
