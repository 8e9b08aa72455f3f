"""Limits taken from a table's own distances, so that they suit its shape, skew and groups."""

from collections.abc import Sequence
from statistics import NormalDist

import numpy as np

from pca_engine import Vector

BORDERLINE = 0.95
FALSE_ALARM = 0.02  # the chance that one distance marks any row of a well-behaved table
UPPER = 0.88  # the quantile that gives the spread: high, yet below a spoiled tenth of the rows
MOST_UNUSUAL = 0.015  # of the rows, unless a clear jump parts more of them from the rest
JUMP = 1.6
_SMALL_SAMPLE = 6  # a spread from n rows is widened by this over n


def own_limits(squares: Vector, n_rows: int, freedom: float) -> tuple[float, float]:
    """Where rows become borderline, and where unusual.

    The cube roots of squared distances are nearly normal (Wilson and Hilferty, 1931). Their
    spread is never taken as less than that of a chi-square with so many degrees of freedom.
    """
    deviate = NormalDist().inv_cdf
    centre, upper = np.cbrt(np.quantile(squares, [0.5, UPPER]))
    centre = centre or upper or np.cbrt(squares.mean()) or 1.0  # most rows may be the same
    narrowest = np.sqrt(2 / (9 * freedom))
    spread = max((upper - centre) / deviate(UPPER), centre * narrowest)
    reach = deviate(1 - FALSE_ALARM / max(n_rows, 20)) * (1 + _SMALL_SAMPLE / len(squares))
    unusual = float((centre + reach * spread) ** 3)
    # Borderline is the outer twentieth, but nothing that a normal table's 99% limit would pass.
    normal = squares.mean() * (1 - narrowest**2 + deviate(0.99) * narrowest) ** 3
    borderline = max((centre + deviate(BORDERLINE) * spread) ** 3, normal)
    return float(min(borderline, (centre + deviate(0.995) * spread) ** 3)), unusual


def long_tail_factors(multiples: Sequence[Vector]) -> list[float]:
    """By how much to raise each limit, given each distance as a multiple of its limit.

    In a skewed table the distances thin out slowly, and many rows pass any limit drawn from
    the middle. Those are the table's nature, so each distance marks only its furthest few.
    """
    count = len(multiples[0])
    allowed = max(2, int(MOST_UNUSUAL * count))
    ordered = [np.sort(each[each > 1])[::-1] for each in multiples]
    apart = [_before_jump(each, allowed, count) for each in ordered]

    def factors(most: int) -> list[float]:
        cuts = [max(most, least) for least in apart]
        return [
            float(np.sqrt(each[cut - 1] * each[cut])) * (1 + 1e-9) if len(each) > cut else 1.0
            for each, cut in zip(ordered, cuts, strict=True)
        ]

    def marked(most: int) -> int:
        past = [each > factor for each, factor in zip(multiples, factors(most), strict=True)]
        return int(np.count_nonzero(np.any(past, axis=0)))

    steps = np.unique(np.linspace(max(1, allowed // len(multiples)), allowed, 6).astype(int))
    return factors(next((int(most) for most in steps[::-1] if marked(most) <= allowed), steps[0]))


def _before_jump(ordered: Vector, allowed: int, count: int) -> int:
    """How many of the descending multiples lie clear of all the rest; 0 where few or none do."""
    tail = np.append(ordered, 1)[: int((1 - UPPER) * count) + 1]
    jumps = np.flatnonzero(tail[:-1] > JUMP * tail[1:]) + 1
    # Among the very furthest rows of a long tail, a jump is only chance.
    return int(jumps[-1]) if len(jumps) and jumps[-1] > max(allowed, 4) else 0
