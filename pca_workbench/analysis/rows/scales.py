"""Columns of a few evenly spaced answers, such as ratings. A rare answer there is no fault."""

from dataclasses import dataclass

import numpy as np

from pca_engine import Vector
from pca_workbench.analysis.arrays import Rows, sample_rows
from pca_workbench.analysis.fitting.fit import Fit

MOST_ANSWERS = 11
LEAST_REPEATED = 0.55  # of a column's cells; the rest may be filled gaps
LEAST_ROWS, MOST_CELLS = 100, 200_000


@dataclass(frozen=True, eq=False)
class Scales:
    """By feature. A category's value counts as a scale of two answers."""

    answers: Rows  # 0 for a measurement
    reach: Vector  # from the mean to one step past the furthest answer; 0 for a measurement


def scales(fit: Fit) -> Scales:
    width, count = len(fit.features), len(fit.variables.numbers)
    rows = sample_rows(fit.n_rows, max(LEAST_ROWS, MOST_CELLS // width))
    ordered = np.sort(fit.values[rows][:, :count], axis=0)
    repeats = ordered[1:] == ordered[:-1]
    suspects = np.flatnonzero(repeats.mean(axis=0) > LEAST_REPEATED)
    # A value that occurs once may be the very fault that is looked for, so it is no answer.
    levels = np.fmax.accumulate(np.where(repeats[:, suspects], ordered[1:, suspects], np.nan))
    steps = np.diff(levels, axis=0)
    counts = np.count_nonzero(steps > 0, axis=0) + 1
    longest = steps.max(axis=0, where=steps > 0, initial=0)
    shortest = steps.min(axis=0, where=steps > 0, initial=np.inf)
    found = (longest < 2.5 * shortest) & (counts > 1) & (counts <= MOST_ANSWERS)
    answers, reach = np.zeros(width, dtype=np.intp), np.zeros(width)
    answers[count:], answers[suspects[found]] = 2, counts[found]
    ends = np.array([np.fmin.reduce(levels), levels[-1]])[:, found]
    furthest = np.abs(ends - fit.model.mean[suspects[found]]).max(axis=0)
    reach[suspects[found]] = furthest + 1.01 * shortest[found]
    # However rare its ones or its zeros, a column of nothing else is a yes or no.
    rare = suspects[counts == 1]
    flags = rare[(ordered[0, rare] == 0) & (ordered[-1, rare] == 1)]
    flags = flags[np.isin(ordered[:, flags], (0, 1)).all(axis=0)]
    answers[flags], reach[flags] = 2, 2
    return Scales(answers, reach)
