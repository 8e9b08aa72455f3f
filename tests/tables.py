"""Small tables for tests, made without the file reader."""

import numpy as np

from pca_workbench.reading import Table, Text


def table_of(columns, **fields):
    """From `name: values`; lists of strings become text columns."""
    is_text = {n: any(isinstance(v, str) for v in values) for n, values in columns.items()}
    names = tuple(name for name in columns if not is_text[name])
    numbers = np.asfortranarray(np.column_stack([columns[name] for name in names]), dtype=float)
    text = {name: Text.of(list(columns[name])) for name in columns if is_text[name]}
    return Table(tuple(columns), numbers, names, text, **fields)


def measurements(rows=60, width=5, factors=2, noise=0.3, seed=0):
    """Correlated columns v0, v1, ... with different levels and spreads."""
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(rows, factors)) @ rng.normal(size=(factors, width))
    values += noise * rng.normal(size=(rows, width))
    values = values * rng.uniform(1, 3, width) + rng.uniform(20, 40, width)
    return {f"v{index}": values[:, index] for index in range(width)}


def matrix_of(columns):
    return np.column_stack(list(columns.values()))
