"""Limits taken from a table's own distances, so that they suit its shape, skew and groups."""

from statistics import NormalDist

import numpy as np

from pca_engine import Matrix, Vector

BORDERLINE = 0.95
FALSE_ALARM = 0.02  # the chance that one distance marks any row of a well-behaved table
UPPER = 0.88  # the quantile that gives the spread: high, yet below a spoiled tenth of the rows
MOST_UNUSUAL = 0.015  # of the rows, unless a clear jump parts more of them from the rest
# The share of rows that pass the limit on suspicion, where none has a far value and where all have.
# Only those with one are marked.
SUSPECTED = (0.032, 0.02)
LEAST_SCALE = 2.8  # that of the worst suspicion, where the evened columns are normal
FAR_BY_CHANCE = 0.05  # of normal tables have a value far out
NEAREST_FAR, ALWAYS_FAR = 4, 7.5  # standard deviations
FEW_ROWS = 80
JUMP = 1.6
JUST_UNDER = 0.65  # of a limit; a long tail has about as many rows from here to it as past it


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
    reach = deviate(1 - FALSE_ALARM / max(n_rows, 20)) * _widening(squares, 10)
    least_step = centre * narrowest * deviate(UPPER)
    straight = centre + reach * spread
    cautious = max(straight, _carried_on(centre, upper, least_step, reach / deviate(UPPER)))
    # Few rows cannot show how long the tail is, so they take it for a long one.
    doubt = min(1, (FEW_ROWS / len(squares)) ** 2)
    unusual = float((straight ** (1 - doubt) * cautious**doubt) ** 3)
    # Borderline is the outer twentieth, but nothing that a normal table's 99% limit would pass.
    normal = squares.mean() * (1 - narrowest**2 + deviate(0.99) * narrowest) ** 3
    borderline = max((centre + deviate(BORDERLINE) * spread) ** 3, normal)
    return float(min(borderline, (centre + deviate(0.995) * spread) ** 3)), unusual


def suspicion_limit(worst: Vector, share_far: float) -> float:
    """From each row's worst suspicion. The largest of many has an exponential tail (Gumbel)."""
    suspected = np.interp(share_far, [0, 1], SUSPECTED)
    centre, upper = np.quantile(worst, [0.5, UPPER])
    at_centre, at_upper, at_limit = -np.log(-np.log([0.5, UPPER, 1 - suspected]))
    reach, step = (at_limit - at_centre) * _widening(worst, 6), at_upper - at_centre
    return _carried_on(centre, upper, LEAST_SCALE * step, reach / step)


def _widening(sample: Vector, rows_lost: float) -> float:
    """A spread from few rows may be too small by chance."""
    return 1 + rows_lost / max(len(sample), 30)


def _carried_on(centre: float, upper: float, least_step: float, steps: float) -> float:
    """So many steps from the centre, where the upper quantile is one.

    A normal table's step is the least, and adds up. Any more is a long tail's, and multiplies.
    """
    wider = np.clip(upper / (centre + least_step), 1, 1e3)  # more could overflow
    return float((centre + steps * least_step) * wider**steps)


def far_value(n_rows: int, width: int) -> float:
    """The squared standard score, each without its row, that few normal tables reach."""
    square = NormalDist().inv_cdf(FAR_BY_CHANCE / (2 * n_rows * max(width, 1))) ** 2
    freedom = max(n_rows - 2, 3)
    student = freedom * np.expm1(square * (freedom - 1.5) / (freedom - 1) ** 2)
    return float(np.clip(student, NEAREST_FAR**2, ALWAYS_FAR**2))


def long_tail_factors(multiples: Matrix, portions: Vector) -> list[float]:
    """By how much to raise each limit, given each distance as a multiple of its limit.

    In a skewed table the distances thin out slowly, and many rows pass any limit drawn from
    the middle. Those are the table's nature, so each distance marks only its furthest few,
    in these proportions.
    """
    allowed = max(2, int(MOST_UNUSUAL * len(multiples[0])))
    ordered = [np.sort(each[each > 1])[::-1] for each in multiples]
    apart = [_clear_of_the_rest(*pair) for pair in zip(multiples, ordered, strict=True)]

    def factors(most: int) -> list[float]:
        cuts = np.maximum(apart, np.ceil(most * portions).astype(int))
        return [
            float(np.sqrt(each[cut - 1] * each[cut])) * (1 + 1e-9) if len(each) > cut else 1.0
            for each, cut in zip(ordered, cuts, strict=True)
        ]

    def marked(most: int) -> int:
        past = [each > factor for each, factor in zip(multiples, factors(most), strict=True)]
        return int(np.count_nonzero(np.any(past, axis=0)))

    steps = np.unique(np.linspace(max(1, allowed // len(multiples)), allowed, 6).astype(int))
    return factors(next((int(most) for most in steps[::-1] if marked(most) <= allowed), steps[0]))


def _clear_of_the_rest(multiples: Vector, past: Vector) -> int:
    """How many of those past the limit, in descending order, are no part of a slow thinning out."""
    if np.count_nonzero((multiples > JUST_UNDER) & (multiples <= 1)) < len(past) / 5:
        return len(past)
    tail = past[: int((1 - UPPER) * len(multiples)) + 1]
    # Among the very furthest rows of a long tail, chance alone makes large jumps.
    needed = np.maximum(JUMP, np.exp(5 / np.arange(1, len(tail))))
    return int(np.flatnonzero(tail[:-1] > needed * tail[1:]).max(initial=-1)) + 1
