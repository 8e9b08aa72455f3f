"""How large T² and Q get by chance."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from pca_engine import Vector

LEVELS = (0.95, 0.99)
ENOUGH_FOR_QUANTILES = 1_000
_MARGIN = 1 + 1e-9  # where every row has the same distance, rounding must not flag some


@dataclass(frozen=True)
class ControlLimits:
    t2_95: float
    t2_99: float
    q_95: float | None  # None where the kept components leave nothing over
    q_99: float | None


def fitted_t2_limit(level: float, n_rows: int, k: int) -> float:
    """A fitted row's T² is a scaled beta variable (Tracy, Young and Mason, 1992)."""
    from scipy.special import betaincinv

    spare = n_rows - 1 - k
    share = betaincinv(k / 2, spare / 2, level) if spare > 0 else _MARGIN
    return float((n_rows - 1) ** 2 / n_rows * share)


def new_t2_limit(level: float, n_rows: int, k: int) -> float:
    from scipy.special import fdtri

    return float(k * (n_rows**2 - 1) / (n_rows * (n_rows - k)) * fdtri(k, n_rows - k, level))


def fitted_q_limit(level: float, n_rows: int, discarded: Vector, repeats: Vector) -> float:
    """The limit for rows that helped to fit the model; each eigenvalue counts `repeats` times.

    Given the eigenvalues, a normal row is a random direction among the n − 1 that the rows
    span, so its Q is a ratio of two sums of chi-squares. Unlike the usual limits, which assume
    far more rows than features, this holds for any shape of table.
    """
    weights, counts = discarded / discarded.max(), repeats
    if (others := n_rows - 1 - repeats.sum()) > 0:
        weights, counts = np.append(weights, 0), np.append(counts, others)
    mean = float(weights @ counts / counts.sum())
    share = _bisect(lambda q: _chance_of_negative(weights - q, counts) - level, mean, 1.0)
    return float((n_rows - 1) ** 2 / n_rows * discarded.max() * share * _MARGIN)


def new_q_limit(level: float, held_out: Vector) -> float:
    """The value that a further Q stays under, given those of rows that the fit had not seen."""
    from scipy.special import stdtrit

    count = len(held_out)
    if count >= ENOUGH_FOR_QUANTILES:
        return float(np.quantile(held_out, level))
    roots = np.cbrt(held_out)  # nearly normal
    reach = stdtrit(count - 1, level) * np.sqrt(1 + 1 / count)
    return float((roots.mean() + reach * roots.std(ddof=1)) ** 3)


def _chance_of_negative(weights: Vector, counts: Vector) -> float:
    """For a weighted sum of chi-squares with a negative mean, by a saddlepoint (Kuonen, 1999)."""
    from scipy.special import ndtr

    if weights.max() <= 0:
        return 1.0
    pole = 0.5 / weights.max()
    point = _bisect(lambda s: float(counts @ (weights / (1 - 2 * s * weights))), 0, pole)
    depth = np.sqrt(np.maximum(counts @ np.log1p(-2 * point * weights), 0))
    width = point * np.sqrt(2 * counts @ (weights / (1 - 2 * point * weights)) ** 2)
    return float(ndtr(depth + np.log(width / depth) / depth)) if depth > 1e-4 else 0.5


def _bisect(rising: Callable[[float], float], low: float, high: float) -> float:
    """The upper end of a narrow bracket on the zero. Neither end is ever evaluated."""
    while high - low > 1e-7 * high:
        middle = (low + high) / 2
        low, high = (middle, high) if rising(middle) < 0 else (low, middle)
    return high * (1 - 1e-12)
