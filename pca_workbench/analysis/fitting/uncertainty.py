"""The variance that filled gaps lack. Without it they would overstate every correlation."""

from dataclasses import dataclass

import numpy as np

from pca_engine import Matrix, Vector
from pca_workbench.analysis.arrays import Rows, sample_rows
from pca_workbench.analysis.gaps import is_narrow, learning_rows
from pca_workbench.analysis.preparation.filling import Filling
from pca_workbench.analysis.preparation.recipe import Recipe


@dataclass(frozen=True, eq=False)
class Uncertainty:
    """What is added to the covariance of the prepared numbers, in their units, over n."""

    variances: Vector  # (m,)
    matrix: Matrix | None  # (m, m); None for a wide table, whose components share out the sum
    gaps_by_row: Vector | None = None  # where the table is wider than long

    def covariance(self) -> Matrix:
        return np.diag(self.variances) if self.matrix is None else self.matrix

    def total(self, scale: Vector, n_rows: int) -> float:
        """Once the features are divided by `scale`, and over n - 1."""
        return float(self.variances @ scale[: len(self.variances)] ** -2.0) * n_rows / (n_rows - 1)


def uncertainty_of(recipe: Recipe, raw: Matrix) -> Uncertainty | None:
    """None unless these rows' gaps were filled by EM."""
    filling = recipe.step(Filling)
    if filling is None or filling.method != "em" or not filling.gaps:
        return None
    place = recipe.steps.index(filling)
    earlier, later = recipe.steps[:place], recipe.steps[place + 1 :]
    rows, share = _gappy_rows(raw)
    values = np.array(Recipe(recipe.inputs, earlier).apply(raw[rows]))
    gaps, narrow = np.isnan(values), is_narrow(raw)
    if later:
        found = _through(Recipe(recipe.inputs, later), filling, values, narrow)
    else:
        found = filling.filler.uncertainty(gaps, in_full=narrow)
    found *= share
    if narrow:
        return Uncertainty(found.diagonal(), found)
    if len(raw) > len(found):
        return Uncertainty(found, None)
    by_row = np.count_nonzero(np.isnan(raw), axis=1).astype(float)
    return Uncertainty(found, None, by_row if by_row.any() else None)


def _gappy_rows(raw: Matrix) -> tuple[Rows, float]:
    """The rows with gaps, or a sample of them, and the share of all rows that they stand for."""
    rows = np.flatnonzero(np.isnan(raw.sum(axis=1)))
    if not len(rows):  # a step made the gaps
        rows = np.arange(len(raw))
    return rows[sample_rows(len(rows), learning_rows(raw.shape[1]))], len(rows) / len(raw)


def _through(later: Recipe, filling: Filling, values: Matrix, narrow: bool) -> Matrix:
    """How far the steps after the fill carry a push of one standard deviation on each estimate."""
    gaps = np.isnan(values)
    each = filling.filler.uncertainty(gaps, in_full=False) / gaps.mean(axis=0).clip(min=1e-300)
    push = gaps * np.sqrt(each) * np.random.default_rng(0).choice([-1, 1], gaps.shape)
    filled = filling.apply(values)
    moves = later.apply(filled + push) - later.apply(filled)
    return (moves.T @ moves if narrow else np.square(moves).sum(axis=0)) / len(moves)
