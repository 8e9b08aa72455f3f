"""Filling gaps by expectation-maximisation (Dempster, Laird and Rubin, 1977) of a factor model.

An estimate lies exactly on the pattern that gave it, as no measurement does. So each round counts
what the estimates leave unknown as variance, and takes only factors that noise would not give.
"""

from dataclasses import replace

import numpy as np

from pca_engine import PCA, Matrix, Vector
from pca_engine.spectrum import descending_eigh
from pca_workbench.analysis.arrays import Rows, sample_rows
from pca_workbench.analysis.gaps import (
    LEAST_NOISE,
    MOST_FACTORS,
    MOST_ROUNDS,
    Filler,
    is_narrow,
    learn_filler,
    learning_rows,
    shares_of_gaps,
    signal_to_noise,
)
from pca_workbench.cancelling import checkpoint

MOST_EM_FACTORS = 40
OPEN_ROUNDS = 4
SETTLED = 3e-3  # root mean square move of the filled cells, in standard deviations
FILL_BUDGET = 2e8  # cells times factors squared


def learn_em_filler(values: Matrix) -> Filler:
    start = learn_filler(values, "mean")
    if len(values) < 4 or values.shape[1] < 2:
        return start
    rows = sample_rows(len(values), learning_rows(values.shape[1]))
    standardised = (values[rows] - start.centre) / start.spread
    gaps, width = np.isnan(standardised), values.shape[1]
    affordable = np.clip(np.sqrt(FILL_BUDGET / values.size), MOST_FACTORS, MOST_EM_FACTORS)
    most = min(int(affordable), len(rows) - 3, width - 1)
    filler = replace(start, centre=np.zeros(width), spread=np.ones(width))
    filled = np.where(gaps, 0, standardised)
    if not np.ptp(filled, axis=0).any():
        return start
    factors = 0
    for done in range(MOST_ROUNDS):
        checkpoint()
        unknown = filler.uncertainty(gaps, in_full=is_narrow(filled))
        mean, columns, variances, axes = _moments(filled, gaps, unknown, most)
        # Later on, a factor that has come in stays, or the rounds could go in a circle.
        settled = factors if done > OPEN_ROUNDS else 0
        factors = max(settled, _real_factors(variances, columns.sum(), gaps))
        loadings = _loadings(variances[:factors], axes[:factors], columns.sum(), len(rows))
        noise = np.maximum(columns - np.square(loadings).sum(axis=0), LEAST_NOISE)
        filler = Filler(mean, filler.spread, loadings, noise, start.bounds - mean)
        if not gaps.any() or not factors:
            break
        previous = filled[gaps]
        filled[gaps] = np.nan
        filler.fill(filled)
        if np.sqrt(np.mean((filled[gaps] - previous) ** 2)) < SETTLED:
            break
    return replace(filler, centre=start.centre + mean * start.spread, spread=start.spread)


def _moments(
    filled: Matrix, gaps: np.ndarray, unknown: Matrix, most: int
) -> tuple[Vector, Vector, Vector, Matrix]:
    """The columns' means and variances, and the leading eigenvalues and axes."""
    count, width = filled.shape
    unknown = unknown * count / (count - 1)
    if unknown.ndim == 2:
        covariance = np.cov(filled.T) + unknown
        variances, axes = descending_eigh(covariance)
        return filled.mean(axis=0), covariance.diagonal(), variances[:most], axes[:most]
    pca = PCA(most).fit(filled)
    shares = 1 / width if count > width else shares_of_gaps(pca.transform(filled), gaps.sum(axis=1))
    variances = pca.explained_variance_ + unknown.sum() * shares
    order, columns = np.argsort(-variances), filled.var(axis=0, ddof=1) + unknown
    return pca.mean_, columns, variances[order], pca.components_[order]


def _noise_after(taken: Vector, factors: Rows, total: float, count: int, width: int) -> Vector:
    """The variance per direction that is left once so many factors have taken so much."""
    left = (total - taken) / (width - factors) * (count - 1) / (count - 1 - factors)
    return np.maximum(left, LEAST_NOISE)


def _real_factors(variances: Vector, total: float, gaps: np.ndarray) -> int:
    """How many eigenvalues in a row pass the largest that the remaining noise would give."""
    (count, width), share, before = gaps.shape, gaps.mean(), np.arange(len(variances))
    noise = _noise_after(np.cumsum(variances) - variances, before, total, count, width)
    aspect = (width - before - 1) / (count - 1 - before)
    # Marchenko and Pastur's edge for the cells that are there; the gaps add their even share.
    edge = (1 - share) * (1 + np.sqrt(aspect)) ** 2 + share * np.maximum(aspect, 1)
    return int(np.cumprod(variances > noise * edge).sum())


def _loadings(variances: Vector, axes: Matrix, total: float, count: int) -> Matrix:
    width = axes.shape[1]
    noise = _noise_after(variances.sum(), np.array(len(axes)), total, count, width)
    signal = noise * signal_to_noise(variances / noise, (width - len(axes)) / (count - 1))
    return np.sqrt(signal)[:, None] * axes
