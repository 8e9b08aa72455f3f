"""The Savitzky-Golay derivative along each row, which removes a spectrum's baseline."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from pca_engine import Matrix
from pca_workbench.analysis.preparation.step import Names, Step, cached_rows
from pca_workbench.analysis.settings import Settings
from pca_workbench.notes import Refusal

if TYPE_CHECKING:
    from scipy.sparse import csr_array

ORDINALS = {1: "first", 2: "second"}
DEGREE = 2  # of the polynomial that is fitted in each window
NARROWEST, WIDEST = 3, 101
DAMPING = 1e-12  # makes the way back solvable, although a derivative forgets the baseline


@dataclass(frozen=True, eq=False)
class Derivative(Step):
    order: int
    weights: Matrix  # (window, window): row i gives the derivative at a window's point i
    width: int

    @cached_property
    def _operator(self) -> "csr_array":
        """(p, p). Points near either end share the window that lies there."""
        from scipy.sparse import csr_array

        window, points = len(self.weights), np.arange(self.width)
        starts = (points - window // 2).clip(0, self.width - window)
        columns = starts[:, None] + np.arange(window)
        ends = window * np.arange(self.width + 1)
        return csr_array((self.weights[points - starts].ravel(), columns.ravel(), ends))

    @property
    def removes(self) -> int:
        return self.order

    def apply(self, values: Matrix) -> Matrix:
        for rows in cached_rows(values):
            values.T[:, rows] = self._operator @ values.T[:, rows]
        return values

    def undo(self, after: Matrix, before: Matrix) -> Matrix:
        """The curves nearest to `before` that have these derivatives."""
        from scipy.sparse import eye_array
        from scipy.sparse.linalg import splu

        operator = self._operator
        normal = splu((operator.T @ operator + DAMPING * eye_array(self.width)).tocsc())
        return before + normal.solve(operator.T @ (after.T - operator @ before.T)).T

    def label(self) -> str:
        return f"{ORDINALS[self.order]} derivative"

    def sentence(self, names: Names) -> str:
        return (
            f"The {self.label()} of each observation was taken with a Savitzky-Golay filter "
            f"({len(self.weights)} points, polynomial of degree {DEGREE})."
        )


def learn_derivative(values: Matrix, names: Names, settings: Settings) -> Derivative | None:
    if not (order := settings.derivative):
        return None
    window = settings.derivative_window
    if order not in ORDINALS:
        raise Refusal(f"The derivative can be 1 or 2, or 0 for none, but not {order}.")
    if window % 2 == 0 or not NARROWEST <= window <= WIDEST:
        raise Refusal(
            f"A derivative's window is an odd number of points from {NARROWEST} to {WIDEST}, "
            f"so not {window}."
        )
    if window > len(names):
        raise Refusal(
            f"A derivative over {window} points needs as many features, and there are "
            f"{len(names)}; narrow the window or switch it off."
        )
    polynomial = np.polynomial.polynomial  # SciPy's own filter takes over half a second to load
    points = np.arange(window) - window // 2
    curves = polynomial.polyfit(points, np.eye(window), DEGREE)
    weights = polynomial.polyval(points, polynomial.polyder(curves, order)).T
    return Derivative(order, weights.astype(float), len(names))
