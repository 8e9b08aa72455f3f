"""Generated tables of each kind that has its own preparation."""

import numpy as np

from tests.tables import table_of


def named(values, pattern="f{}", start=0, step=1):
    return {pattern.format(start + step * i): column for i, column in enumerate(values.T)}


def counts(samples=8, genes=2000, reads=2e6, seed=0):
    """Depth varies threefold, and every other sample is treated, which moves a tenth of genes."""
    rng = np.random.default_rng(seed)
    effects = rng.normal(size=genes) * (rng.random(genes) < 0.1)
    rates = np.exp(rng.normal(0, 2, genes) + np.outer(np.arange(samples) % 2, effects))
    depths = reads * np.repeat(np.linspace(0.5, 1.5, samples // 2), 2)
    means = rates / rates.sum(axis=1, keepdims=True) * depths[:, None]
    return rng.poisson(means * rng.gamma(100, 1 / 100, means.shape)).astype(float)


def counts_table(**options):
    values = counts(**options)
    treatment = ["control", "treated"] * (len(values) // 2)
    return table_of(named(values, "gene{}x") | {"treatment": treatment})


def intensities(samples=20, features=300, seed=0):
    """Returns the values and each sample's dilution."""
    rng = np.random.default_rng(seed)
    dilutions = np.exp(rng.normal(0, 0.5, samples))
    levels = rng.normal(13, 2, features) + rng.normal(0, 0.1, (samples, features))
    return np.exp(levels) * dilutions[:, None], dilutions


def parts(rows=50, seed=0):
    return 100 * np.random.default_rng(seed).dirichlet([8, 4, 3, 2, 1], rows)


def spectra(rows=30, points=120, seed=0):
    rng, axis = np.random.default_rng(seed), np.linspace(0, 1, points)
    peaks = np.exp(-(((axis - np.array([[0.25], [0.5], [0.7]])) / 0.05) ** 2))
    curves = rng.uniform(0.5, 1.5, (rows, 3)) @ peaks + rng.normal(0, 0.002, (rows, points))
    return curves * rng.uniform(0.8, 1.2, (rows, 1)) + rng.uniform(0, 1, (rows, 1))
