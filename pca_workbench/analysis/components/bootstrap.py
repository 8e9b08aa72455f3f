"""The PCA again on resampled rows, with each resample's components matched to the fit's.

A resample is a weighting of the rows, which moves the covariance a little. On a long table that
move is measured on a sample of rows and shrunk to the size that all of them would give.
"""

from dataclasses import dataclass

import numpy as np

from pca_engine import Matrix, Vector
from pca_workbench.analysis.arrays import Rows, blocks, sample_rows
from pca_workbench.analysis.cache import once
from pca_workbench.analysis.fitting.fit import Fit
from pca_workbench.cancelling import checkpoint

RESAMPLES = 300
MOST_COMPONENTS = 10
ROWS_PER_COMPONENT = 3  # a resample repeats rows, so it has fewer components than the fit
MOST_ROWS = 4_000
MOST_FEATURES = 70  # a wider table is resampled within its leading components
LEADING_SPACE = 40


@dataclass(frozen=True, eq=False)
class Resamples:
    positions: Rows  # the m rows that were reweighted
    coordinates: Matrix  # (m, d), centred
    basis: Matrix | None  # (d, p); None where the coordinates are the scaled features
    weights: Matrix  # (resamples, m): each row's change of weight
    directions: np.ndarray  # (resamples, components, d): coordinates to scores of variance 1
    ratios: Matrix  # (resamples, components), largest first
    turns: Matrix  # (resamples, pairs): the angle within the plane of a component and the next


@once
def resamples(fit: Fit) -> Resamples:
    positions = sample_rows(fit.n_rows, MOST_ROWS)
    # Filled cells vary less than measured ones would, and the fill itself is learnt from the rows.
    weights = _weight_changes(len(positions), fit.n_rows) / fit.known_share**2
    scaled, model = _centred_sample(fit, positions, slice(None)), fit.model
    if len(fit.features) <= MOST_FEATURES and fit.complete:
        basis, coordinates, axes = None, scaled, model.axes
    else:
        basis = model.axes[:LEADING_SPACE]
        coordinates, axes = scaled @ basis.T, np.eye(len(basis))
    covariance = (axes.T * model.variances[: len(axes)]) @ axes
    moved = np.array([_weighted_products(coordinates, row) for row in weights])
    shifts = weights @ coordinates
    covariances = covariance + _unbiased(fit) * (moved - shifts[:, :, None] * shifts[:, None, :])

    units = np.ones(shifts.shape)
    if basis is None and fit.settings.scale == "standard":
        growth = np.einsum("bii->bi", covariances) / fit.column_variances
        units = _root(_with_shares(fit, growth, shifts))
        covariances /= units[:, :, None] * units[:, None, :]
    totals = np.einsum("bii->b", covariances)
    if basis is not None and fit.variables.categories:
        covariances -= _rescaling(fit, basis, weights, scaled)
        totals[:] = model.total_variance
    elif basis is not None:
        outside = np.einsum("ij,ij->i", scaled, scaled) - np.square(coordinates).sum(axis=1)
        totals += model.total_variance - np.trace(covariance) + weights @ outside

    count = min(MOST_COMPONENTS, fit.n_rows // ROWS_PER_COMPONENT, fit.rank)
    values, vectors = np.linalg.eigh(covariances)
    variances, found = _matched(values, vectors, axes[:count])
    directions = found / units[:, None, :] / _root(variances)[:, :, None]
    ratios = values[:, ::-1][:, :count] / np.maximum(totals, np.finfo(float).tiny)[:, None]
    turns = _turns(covariances, axes[: count + 1])
    return Resamples(positions, coordinates, basis, weights, directions, ratios, turns)


def _with_shares(fit: Fit, growth: Matrix, shifts: Matrix) -> Matrix:
    """How each squared divisor grows: a number's as its variance, a value's as its share."""
    values = slice(len(fit.variables.numbers), None)
    growth[:, values] = 1 + shifts[:, values] * fit.model.scale[values] / fit.model.mean[values]
    return growth


def _rescaling(fit: Fit, basis: Matrix, weights: Matrix, scaled: Matrix) -> np.ndarray:
    """What scaling each resample anew takes off its covariance within the basis, to first order."""
    changes = _with_shares(fit, 1 + weights @ np.square(scaled), weights @ scaled) - 1
    variances = fit.model.variances[: len(basis)]
    between = (variances[:, None] + variances) / 2
    return np.array([between * ((basis * change) @ basis.T) for change in changes])


def resampled_loadings(fit: Fit, component: int, features: list[int], as_weights: bool) -> Matrix:
    """(resamples, len(features)): correlations with the component, or eigenvector weights."""
    correlations, deviations = _resampled_correlations(fit, component, features)
    if not as_weights:
        return correlations
    return np.clip(correlations * deviations / _lengths(fit, component)[:, None], -1, 1)


@once
def _lengths(fit: Fit, component: int) -> Vector:
    """What scales each resample's weights to unit length."""
    squares, everyone = np.zeros(RESAMPLES), list(range(len(fit.features)))
    for block in blocks(len(everyone), RESAMPLES):
        correlations, deviations = _resampled_correlations(fit, component, everyone[block])
        squares += np.square(correlations * deviations).sum(axis=1)
    if resamples(fit).basis is not None:
        # Over many features, resampling noise adds length that the fit's own axis lacks.
        squares *= fit.model.variances[component] / np.median(squares)
    return _root(squares)


def _resampled_correlations(fit: Fit, component: int, features: list[int]) -> tuple[Matrix, Matrix]:
    """With them, the features' standard deviations once each resample is scaled."""
    drawn, model = resamples(fit), fit.model
    scaled, directions = _centred_sample(fit, drawn.positions, features), drawn.directions
    with_components = model.variances[:, None] * model.axes[:, features]
    if drawn.basis is None:
        with_coordinates = model.axes.T @ with_components
    else:
        with_coordinates = with_components[: len(drawn.basis)]
    scores, shifts = directions[:, component] @ drawn.coordinates.T, drawn.weights @ scaled
    weighted = drawn.weights * scores
    moved = weighted @ scaled - weighted.sum(axis=1, keepdims=True) * shifts
    covariances = directions[:, component] @ with_coordinates + _unbiased(fit) * moved
    variances = fit.column_variances[features]
    deviations = _root(variances + _unbiased(fit) * (drawn.weights @ scaled**2 - shifts**2))
    correlations = np.clip(covariances / deviations, -1, 1)
    if fit.settings.scale == "standard":
        return correlations, np.sqrt(variances)[None]
    return correlations, np.where(np.isinf(deviations), 0, deviations)


def _weighted_products(coordinates: Matrix, weights: Vector) -> Matrix:
    checkpoint()
    return (coordinates.T * weights) @ coordinates


def _weight_changes(sampled: int, n_rows: int) -> Matrix:
    rng = np.random.default_rng(0)
    counts = [
        np.bincount(rng.integers(sampled, size=sampled), minlength=sampled)
        for _ in range(RESAMPLES)
    ]
    return (np.array(counts) - 1) / np.sqrt(sampled * n_rows)


def _centred_sample(fit: Fit, positions: Rows, features: list[int] | slice) -> Matrix:
    values = fit.values[np.ix_(positions, np.arange(len(fit.features))[features])]
    values -= values.mean(axis=0)
    values /= fit.model.scale[features]
    return values


def _unbiased(fit: Fit) -> float:
    return fit.n_rows / (fit.n_rows - 1)


def _root(variances: Matrix) -> Matrix:
    """A divisor: what a resample made constant then counts as zero."""
    real = variances > 1e-12 * np.abs(variances).max(axis=0)
    return np.sqrt(np.where(real, variances, np.inf))


def _matched(values: Matrix, vectors: np.ndarray, axes: Matrix) -> tuple[Matrix, np.ndarray]:
    """Each resample's eigenvalues and axes, in the order and with the signs of the fit's."""
    cosines, each = axes @ vectors, np.arange(len(values))
    taken = np.zeros(values.shape, dtype=bool)
    taken[:, : -2 * len(axes)] = True  # a trailing axis is never a leading one's counterpart
    variances, found = [], []
    for component in range(len(axes)):
        best = np.where(taken, -1, np.abs(cosines[:, component])).argmax(axis=1)
        taken[each, best] = True
        signs: Vector = np.where(cosines[each, component, best] < 0, -1.0, 1.0)
        variances.append(values[each, best])
        found.append(vectors[each, :, best] * signs[:, None])
    return np.stack(variances, axis=1), np.stack(found, axis=1)


def _turns(covariances: np.ndarray, axes: Matrix) -> Matrix:
    along = axes @ covariances @ axes.T
    gaps = -np.diff(np.einsum("bii->bi", along), axis=1)
    return np.arctan2(2 * np.diagonal(along, 1, axis1=1, axis2=2), gaps) / 2
