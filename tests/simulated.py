"""Rows from populations whose components are known."""

import numpy as np

from pca_workbench.analysis.result import analyze
from pca_workbench.analysis.settings import Settings
from pca_workbench.reading import Table, Text
from tests.tables import table_of


def result_of(values, extra=None, names=None, **settings):
    """Every column of the matrix is a feature, whatever it looks like."""
    names = names or [f"v{index}" for index in range(values.shape[1])]
    roles = (*((name, "feature") for name in names), *settings.pop("roles", ()))
    columns = dict(zip(names, values.T, strict=True)) | (extra or {})
    return analyze(table_of(columns), Settings(roles=roles, **settings))


def draw(rng, rows, loadings):
    """Factors times loadings, plus noise of variance 1."""
    factors, width = loadings.shape
    return rng.normal(size=(rows, factors)) @ loadings + rng.normal(size=(rows, width))


def two_blocks(width):
    """A strong factor on the first features, and a weaker one on the rest."""
    loadings, split = np.zeros((2, width)), width // 2 + 1
    loadings[0, :split], loadings[1, split:] = np.linspace(2, 1, split), 1
    return loadings


def awkward_tables():
    rng = np.random.default_rng(0)
    return {
        "2 x 2": rng.normal(size=(2, 2)),
        "3 x 2": rng.normal(size=(3, 2)),
        "3 x 9": rng.normal(size=(3, 9)),
        "rank 1": np.outer(rng.normal(size=14), [1, 2, -3]),
        "tied": np.vstack([np.eye(6), -np.eye(6)]),
        "one odd row": np.vstack([np.zeros((11, 3)), [1, 2, 3]]),
        "wide": rng.normal(size=(12, 90)),
    }


def mixed_result(numbers, codes, **settings):
    """Number columns v0, v1, ... and categories c0, c1, ..., whose code -1 is a gap."""
    names = tuple(f"v{index}" for index in range(numbers.shape[1]))
    text = {
        f"c{index}": Text(
            column.astype(np.int32), np.array([f"L{i}" for i in range(column.max() + 1)], object)
        )
        for index, column in enumerate(codes)
    }
    table = Table(names + tuple(text), np.asfortranarray(numbers), names, text)
    return analyze(table, Settings(roles=tuple((c, "feature") for c in table.columns), **settings))


def unrelated_codes(rng, rows, values, steepness=1.0):
    """The k-th value is k to the power of `steepness` times rarer than the first."""
    weights = np.arange(1.0, values + 1) ** -steepness
    return rng.choice(values, rows, p=weights / weights.sum())


def one_factor_mixed(rng, rows, values, categories):
    """Two numbers, and categories cut into uneven bands, all from one factor."""
    measured = draw(rng, rows, np.ones((1, 2 + categories)))
    cuts = np.linspace(-1.8, 1.2, values + 1)[1:-1]
    return mixed_result(measured[:, :2], np.searchsorted(cuts, measured[:, 2:].T))


def with_gaps(rng, values, share):
    return np.where(rng.random(values.shape) < share, np.nan, values)
