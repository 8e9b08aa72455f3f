"""Searching for the leading axes on a float32 copy, which is multiplied twice as fast.

Only axes are taken from the copy. An axis that is slightly off has nearly the right variance, and
the variances are measured on the table itself, in float64.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from pca_engine import single
from pca_engine.arrays import Matrix, Table
from pca_engine.centred import Centred
from pca_engine.iterative import Estimate, Goal, block_lanczos, lanczos_width, power_iteration
from pca_engine.orthogonal import nearest_orthonormal
from pca_engine.spectrum import Spectrum, best_within, descending_eigh

_RESIDUAL = 2e-5  # an eigenvalue is off by about the square of this
# Shares of the first eigenvalue, under which the copy gives no exact axis, and no rough one.
_LEAST_SHARE, _LEAST_ROUGH_SHARE = 1e-3, 1e-5


@dataclass(frozen=True, eq=False)
class Rounded:
    """The centred table in float32, scaled to a sum of squares of 1."""

    data: Centred
    copy: Table

    @classmethod
    def of(cls, table: Table, data: Centred) -> Self | None:
        """None if the table's spreads are beyond the range of float32."""
        columns = data.columns
        if not single.holds(np.sqrt(columns.squares / columns.n_rows)):
            return None
        shift = columns.mean.astype(table.dtype)
        copy = np.subtract(table, shift, out=np.empty_like(table, dtype=np.float32))
        left = data.rows.shift - shift + data.offset  # of the mean, which `shift` rounds
        if np.any(columns.n_rows * left**2 > 1e-9 * columns.squares):
            copy -= left.astype(np.float32)
        copy *= (columns.weights / np.sqrt(columns.total_squares)).astype(np.float32)
        return cls(data, copy)

    def shares_times(self, rows: Matrix) -> Matrix:
        """As `Centred.shares_times`, to seven digits."""
        return ((rows.astype(np.float32) @ self.copy.T) @ self.copy).astype(np.float64)

    def by_gram(self, k: int) -> Spectrum | None:
        _, mixes = descending_eigh((self.copy @ self.copy.T).astype(np.float64))
        rows = mixes[: lanczos_width(k)].astype(np.float32) @ self.copy
        axes = nearest_orthonormal(rows.astype(np.float64))
        return self.measured(axes, k, "gram")

    def by_power_steps(self, start: Matrix, k: int, steps: int) -> Spectrum | None:
        found = power_iteration(self.shares_times, start, Goal(k, 0.0), steps + 1)
        axes = nearest_orthonormal(found.images)
        return self.measured(axes, k, "randomized", _LEAST_ROUGH_SHARE)

    def search(self, start: Matrix, k: int, steps: int) -> Estimate:
        """Lanczos, as far as float32 can take it."""
        goal = Goal(k, _RESIDUAL, faint=_LEAST_SHARE / 2)
        return block_lanczos(self.shares_times, start, goal, steps)

    def corrected(self, found: Estimate, goal: Goal) -> Matrix:
        """Rows that should meet a float64 goal at once.

        After one exact product, Lanczos adds only small corrections, which need few digits.
        """
        if found.values[goal.k - 1] < _LEAST_SHARE * found.values[0]:
            return found.vectors
        exact = self.data.shares_times
        return block_lanczos(self.shares_times, found.vectors, goal, found.steps, exact).vectors

    def measured(
        self, axes: Matrix, k: int, solver: str, least: float = _LEAST_SHARE
    ) -> Spectrum | None:
        """The best k axes within the span of these. None if any is too faint for the copy."""
        squares, axes = best_within(self.data, axes)
        rest = self.data.columns.total_squares - squares[:k].sum()
        share = min(squares[k - 1], rest) / squares[0]
        if share < least:
            return None
        return Spectrum(axes[:k], squares[:k], solver, single=bool(share >= _LEAST_SHARE))
