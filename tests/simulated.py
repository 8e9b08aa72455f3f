"""Rows from populations whose components are known."""

import numpy as np

from pca_workbench.analysis.result import analyze
from pca_workbench.analysis.settings import Settings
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
