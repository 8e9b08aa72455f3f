"""Rules for how many components to keep."""

import math
from collections.abc import Sequence

import numpy as np

from pca_engine.arrays import Vector

_SHARE_ROUNDING = 1e-12
_TIE = 1e-9


def components_for_share(ratios: Vector | Sequence[float], share: float) -> int:
    """The fewest leading components whose ratios reach `share`; all of them for a share of 1.

    >>> components_for_share([0.6, 0.3, 0.1], 0.85)
    2
    """
    if not 0 < share <= 1:
        raise ValueError(f"The share of variance must be above 0 and at most 1. Got {share!r}.")
    if share == 1:
        return len(ratios)
    short = np.count_nonzero(np.cumsum(ratios) < share - _SHARE_ROUNDING)
    return min(int(short) + 1, len(ratios))


def minka_dimension(variances: Vector | Sequence[float], n_samples: int) -> int:
    """The number of components with the most evidence under probabilistic PCA.

    `variances` holds all p eigenvalues, largest first. The answer lies between 1 and p - 1, or
    is 1 for a single eigenvalue, and does not depend on the units. Where the last eigenvalues
    are zero, the data lie exactly in fewer dimensions, and that number is the answer.

    Minka (2000), "Automatic choice of dimensionality for PCA", equation 30.

    >>> minka_dimension([9.0, 4.0, 1.1, 1.0, 0.9], n_samples=200)
    2
    """
    values = np.asarray(variances, dtype=np.float64)
    positive = int(np.count_nonzero(values > 0))
    if positive < len(values) or positive < 2:
        return max(1, positive)
    evidence = _log_evidence(values / values[0], n_samples)
    splits_a_tie = values[1:] >= (1 - _TIE) * values[:-1]
    return int(np.argmax(np.where(splits_a_tie, -np.inf, evidence))) + 1


def _log_evidence(values: Vector, n: int) -> Vector:
    """Laplace's approximation for each k from 1 to p - 1."""
    p = len(values)
    k = np.arange(1, p)
    noise = np.cumsum(values[::-1])[::-1][1:] / (p - k)
    halves = (p - k + 1) / 2
    log_gammas = np.array([math.lgamma(half) for half in halves])
    prior = np.cumsum(log_gammas - halves * math.log(math.pi) - math.log(2))
    likelihood = -n / 2 * (np.cumsum(np.log(values[:-1])) + (p - k) * np.log(noise))
    angles = p * k - k * (k + 1) / 2
    volume = (angles + k) / 2 * math.log(2 * math.pi / n)
    return prior + likelihood + volume - _log_curvature(values, noise, n) / 2


def _log_curvature(values: Vector, noise: Vector, n: int) -> Vector:
    """For each k, the log determinant of the Hessian over the axes' angles, without its n.

    Each k reuses the sums of the one before, so the work is p squared and the memory p.
    """
    p, logs = len(values), np.log(values)
    curvature, settled = np.empty(p - 1), 0.0
    for last in range(p - 1):
        kept, value = slice(last + 1), values[last]
        settled += _log_gaps(value, values[last + 1 :], n).sum()
        settled += (_log_gaps(values[:last], value, n) - logs[:last] - logs[last]).sum()
        to_noise = _log_gaps(values[kept], noise[last], n) - logs[kept] - math.log(noise[last])
        curvature[last] = settled + (p - last - 1) * to_noise.sum()
    return curvature


def _log_gaps(larger: Vector | float, smaller: Vector | float, n: int) -> Vector:
    """A tie, where the formula would take the log of zero, counts as the least gap n rows show."""
    gaps = np.subtract(larger, smaller)
    return np.log(np.where(gaps > _TIE * larger, gaps, larger / math.sqrt(n)))
