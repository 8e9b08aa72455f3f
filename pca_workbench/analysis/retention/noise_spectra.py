"""The eigenvalues of tables whose variables are unrelated.

A table is shuffled where that is affordable. Otherwise the covariance is drawn directly, at a
cost that ignores the long side. A `Draw` gives one spectrum a call, ascending and in any unit.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.random import Generator

from pca_engine import Matrix, Vector
from pca_workbench.analysis.fitting.fit import Fit
from pca_workbench.analysis.fitting.mixed import Mixed
from pca_workbench.analysis.fitting.variables import Variables

Draw = Callable[[], Vector]

WORTH_COUNTING = 500  # rows


def shuffler(fit: Fit, rng: Generator) -> Draw:
    """Each variable's rows in an order of their own, which is exact whatever its distribution."""
    if isinstance(fit.values, Mixed) and fit.n_rows >= max(len(fit.features), WORTH_COUNTING):
        return partial(_shuffled_counts, fit.values, rng)
    scaled = fit.model.scaled(fit.values[:]).T
    lengths = np.linalg.norm(scaled, axis=1)
    wanted = np.sqrt(fit.column_variances / fit.model.total_variance)
    scaled *= (wanted / np.where(lengths > 0, lengths, 1))[:, None]
    variables, cells = fit.variables, scaled.ravel()
    orders = np.tile(np.arange(fit.n_rows), (len(variables), 1))
    starts = np.arange(len(scaled))[:, None] * fit.n_rows

    def draw() -> Vector:
        rng.permuted(orders, axis=1, out=orders)
        return _spectrum(cells.take(orders[variables.of_feature] + starts))

    return draw


def _shuffled_counts(values: Mixed, rng: Generator) -> Vector:
    numbers, codes = rng.permuted(values.numbers, axis=0), rng.permuted(values.codes, axis=0)
    scale = values.moments[1]
    covariance = replace(values, numbers=numbers, codes=codes).covariance()
    return _eigenvalues(covariance / scale / scale[:, None])


def white(short: int, long: int) -> Vector:
    """The mean shares, largest first, of equal noise: the law of Marchenko and Pastur (1967)."""
    aspect = (short - 0.5) / (long - 0.5)
    angles = np.linspace(0, np.pi, 20 * short + 1)
    middles = (angles[1:] + angles[:-1]) / 2
    density = np.sin(middles) ** 2 / (1 + aspect + 2 * np.sqrt(aspect) * np.cos(middles))
    above = np.append(0, np.cumsum(density)) / density.sum()
    # On average the largest eigenvalue has a quarter of one eigenvalue's mass above it.
    places = np.interp((np.arange(short) + 0.25) / short, above, angles)
    values = 1 + aspect + 2 * np.sqrt(aspect) * np.cos(places)
    return values / values.sum()


def normal(variances: Vector, n_rows: int, rng: Generator) -> Draw:
    """Normal columns of exactly these variances."""
    variances, freedom = np.sort(variances)[::-1] / variances.max(), n_rows - 1
    # In a wide table the largest columns are drawn one by one, and the many others as a whole.
    single = len(variances) if len(variances) <= 4 * freedom else 2 * freedom
    spreads, rest = np.sqrt(variances[:single, None]), variances[single:]

    def draw() -> Vector:
        root = spreads * _unit_columns(single, freedom, rng)
        if rest @ rest > 0:
            whole = _wishart_root(freedom, max(freedom, rest.sum() ** 2 / (rest @ rest)), rng)
            root = np.vstack([root, whole.T * np.sqrt(rest.sum()) / np.linalg.norm(whole)])
        return _spectrum(root)

    return draw


def mixed(variables: Variables, n_rows: int, rng: Generator) -> Draw:
    """A category is as many directions as it has values less one, exactly at right angles."""
    width, numbers = len(variables.of_feature), len(variables.numbers)
    shares = np.concatenate([np.ones(numbers), *(each.shares for each in variables.categories)])
    blocks = [variables.features(variable) for variable in range(numbers, len(variables))]
    apart = variables.of_feature[:, None] > variables.of_feature
    one, other = np.nonzero(apart & (n_rows * np.outer(shares, shares) < 1))
    expected = n_rows * shares[one] * shares[other]

    def draw() -> Vector:
        root = _unit_columns(width, n_rows - 1, rng)
        for block in blocks:
            constant = np.sqrt(shares[block])
            varying = root[block] - np.outer(constant, constant @ root[block])
            left, _, right = np.linalg.svd(varying, full_matrices=False)
            root[block] = left[:, : len(constant) - 1] @ right[: len(constant) - 1]
        # Two rare values mostly never meet, and when they do it counts for a lot: far from normal.
        products = root @ root.T
        met = (rng.poisson(expected) - expected) / np.sqrt(expected * n_rows)
        products[one, other] = products[other, one] = met
        return _eigenvalues(products)

    return draw


def _eigenvalues(symmetric: Matrix) -> Vector:
    return np.asarray(np.linalg.eigvalsh(symmetric), dtype=float)


def _spectrum(root: Matrix) -> Vector:
    return _eigenvalues(root @ root.T if len(root) <= root.shape[1] else root.T @ root)


def _unit_columns(count: int, freedom: int, rng: Generator) -> Matrix:
    """Rows whose products are the correlations of so many columns of normal noise."""
    if count <= freedom:
        root = _wishart_root(count, freedom, rng)
    else:
        root = rng.standard_normal((count, freedom))
    return root / np.linalg.norm(root, axis=1, keepdims=True)


def _wishart_root(side: int, freedom: float, rng: Generator) -> Matrix:
    """Bartlett's triangular factor."""
    root = np.tril(rng.standard_normal((side, side)), -1)
    np.fill_diagonal(root, np.sqrt(rng.chisquare(freedom - np.arange(side))))
    return root
