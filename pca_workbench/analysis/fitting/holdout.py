"""Rows projected through a PCA that was fitted without them."""

from dataclasses import dataclass

import numpy as np

from pca_engine import Matrix, Vector
from pca_workbench.analysis.arrays import Rows, row_blocks, sample_rows
from pca_workbench.analysis.cache import once
from pca_workbench.analysis.fitting.fit import Fit
from pca_workbench.analysis.fitting.mixed import take_rows

LEAST_ROWS = 5
MOST_ROWS = 200_000
MOST_SPELT_OUT = 5_000_000  # cells
LEAST_PARTS, MOST_PARTS = 10, 50
ENOUGH_HELD_OUT = 5_000
# What all the refits together may cost: cells read, and multiplications.
CELL_BUDGET = 30_000_000
WORK_BUDGET = 2e10


@dataclass(frozen=True, eq=False)
class Fold:
    positions: Rows  # held out
    squares: Matrix  # their squared scores, (rows, components)
    lengths: Vector  # their squared distances from the centre
    variances: Vector  # of the other rows' components
    total_variance: float

    def residuals(self, k: int) -> Vector:
        return np.maximum(self.lengths - self.squares[:, :k].sum(axis=1), 0)


@once
def folds(fit: Fit) -> tuple[Fold, ...]:
    """Scaling and axes are learnt again for each fold. Empty for a tiny table."""
    if fit.n_rows < LEAST_ROWS:
        return ()
    width = len(fit.features)
    # The held-out rows of categories are spelt out, which the table itself never is.
    most = MOST_SPELT_OUT * LEAST_PARTS // width if fit.variables.categories else MOST_ROWS
    used = sample_rows(fit.n_rows, min(most, MOST_ROWS))
    cells = len(used) * width
    # The smaller a part, the more the refit resembles the fit itself.
    parts = min(len(used), int(np.clip(CELL_BUDGET // cells, LEAST_PARTS, MOST_PARTS)))
    affordable = WORK_BUDGET // (cells * min(len(used), width))
    needed = -(-ENOUGH_HELD_OUT * parts // len(used))
    shuffled = np.random.default_rng(0).permutation(used)
    held_out = np.array_split(shuffled, parts)[: max(1, int(min(affordable, needed)))]
    found = (_fold(fit, np.setdiff1d(used, rows), np.sort(rows)) for rows in held_out)
    return tuple(fold for fold in found if fold)


def _fold(fit: Fit, training: Rows, held_out: Rows) -> Fold | None:
    values = take_rows(fit.values, training)
    first = values[0]
    if all((values[rows] == first).all() for rows in row_blocks(values)):
        return None
    model = fit.refitted(values)
    scaled = model.scaled(fit.values[held_out])
    squares = np.square(scaled @ model.axes.T)
    lengths = np.square(scaled).sum(axis=1)
    return Fold(held_out, squares, lengths, model.variances, model.total_variance)
