"""A scale for each column on which its values scatter evenly.

In a skewed column large values scatter more than small ones, so a slip hides among them. The scale
is straight up to a knee near the short end, and logarithmic from there: the shape that makes a
three-parameter lognormal column normal.
"""

from dataclasses import dataclass

import numpy as np

from pca_engine import Matrix, Vector
from pca_workbench.analysis.arrays import Rows

# The mean of the values between these quantiles marks a column's low end, middle and high end.
BANDS = ((0.04, 0.2), (0.35, 0.65), (0.8, 0.96))
POINTS_A_BAND = 6
OUTERMOST = 0.03
END = 1.2  # standard deviations from the middle to either end, in a normal column
SKEW_DOUBT = 1.75  # the standard error of a column's skew, times the root of its count
LEAST_VALUES = 8
LEAST_SKEW, MOST_SKEW = 0.1, 3  # the deviation of the logarithm that evens a column


@dataclass(frozen=True, eq=False)
class Evening:
    """Methods take (rows, p) values, and return new ones."""

    knees: Vector
    bends: Vector  # 0 for a straight scale, and negative where the long tail is the low one

    def apply(self, values: Matrix) -> Matrix:
        return self._bent(values, np.log1p, 1e30)

    def undo(self, values: Matrix) -> Matrix:
        return self._bent(values, np.expm1, 70)

    def log_slopes(self, values: Matrix) -> Matrix:
        return -np.log(1 + ((values - self.knees) * self.bends).clip(min=0))

    def _bent(self, values: Matrix, curve: np.ufunc, most: float) -> Matrix:
        """Past a knee, the way from it is scaled by curve(u) / u. Single precision is enough for
        that factor, and several times faster."""
        ways = values - self.knees
        bent = (ways * self.bends).clip(1e-30, most).astype(np.float32)
        ways *= curve(bent) / bent
        ways += self.knees
        return ways


@dataclass(frozen=True, eq=False)
class Landmarks:
    """By column. In the first four, values piled on a floor or a ceiling, such as zeros, count
    once: they say nothing of the shape of the others."""

    counts: Rows  # 0 for a few answers, which have no shape
    low: Vector
    middle: Vector
    high: Vector
    extent: Matrix  # (2, p): the range without the outermost few


def landmarks(values: Matrix) -> Landmarks:
    ordered = np.sort(values.T)
    known = np.count_nonzero(~np.isnan(ordered), axis=1)[:, None]
    rises = ordered[:, 1:] > ordered[:, :-1]
    varied = np.count_nonzero(rises, axis=1) >= LEAST_VALUES
    first = np.count_nonzero(ordered == ordered[:, :1], axis=1, keepdims=True).clip(min=1) - 1
    on_top = ordered == np.take_along_axis(ordered, known - 1, axis=1)
    counts = (known - np.count_nonzero(on_top, axis=1, keepdims=True) + 1 - first).clip(min=0)

    def at(places: Matrix) -> Matrix:
        return np.nan_to_num(np.take_along_axis(ordered, places.astype(np.intp), axis=1).T)

    shares = (np.linspace(*band, 2 * POINTS_A_BAND + 1)[1::2] for band in BANDS)
    low, middle, high = (at(first + each * counts).mean(axis=0) for each in shares)
    extent = at(known * np.array([OUTERMOST, 1 - OUTERMOST]))
    return Landmarks(counts[:, 0] * varied, low, middle, high, extent)


def learn_evening(marks: Landmarks) -> Evening:
    """With few rows, a column borrows the skew that the others have."""
    low, middle, high = marks.low, marks.middle, marks.high
    telling = (marks.counts > 0) & (low < middle) & (middle < high)
    bends, skews = np.zeros((2, len(low)))
    if telling.any():
        own = np.log((high - middle)[telling] / (middle - low)[telling]) / END
        skews[telling] = _drawn_together(own, SKEW_DOUBT**2 / marks.counts[telling])
        skews[np.abs(skews) < LEAST_SKEW] = 0
        growth = np.expm1(2 * END * np.abs(skews).clip(max=MOST_SKEW))
        np.divide(np.sign(skews) * growth, high - low, out=bends, where=telling)
    return Evening(np.where(skews < 0, high, low), bends)


def _drawn_together(estimates: Vector, doubts: Vector) -> Vector:
    """Each is moved towards their mean, as far as chance explains their scatter (James and Stein).

    The mean and the scatter each count only from two standard errors.
    """
    common, doubt = estimates.mean(), doubts.mean()
    common *= abs(common) > 2 * np.sqrt(doubt / len(estimates))
    scatter = np.mean((estimates - common) ** 2) - doubt
    scatter *= scatter > 2 * doubt * np.sqrt(2 / len(estimates))
    return common + (estimates - common) * scatter / (scatter + doubts)
