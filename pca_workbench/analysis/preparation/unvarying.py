"""Leaving out what the steps made the same in every row, such as a part that is always a tenth.

Only rounding is left in such a column, and scaling would make a component of that.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from pca_engine import Matrix
from pca_workbench.analysis.arrays import is_constant, sample_rows
from pca_workbench.analysis.preparation.derivative import Derivative
from pca_workbench.analysis.preparation.most_variable import MostVariable
from pca_workbench.analysis.preparation.recipe import Recipe
from pca_workbench.analysis.preparation.step import Names
from pca_workbench.notes import Note, Refusal, listed

TRIED_ROWS = 8
NUDGE = 64 * np.finfo(float).eps  # of each cell: more than any step's own rounding


@dataclass(frozen=True, eq=False)
class Varying(MostVariable):
    def label(self) -> str:
        return f"{self.width - len(self.kept):,} left out as constant"

    def sentence(self, names: Names) -> str:
        left_out = listed([names[index] for index in np.delete(np.arange(self.width), self.kept)])
        return f"Left out, being the same in every row once prepared: {left_out}."

    def notes(self, names: Names) -> Iterator[Note]:
        yield Note("constant-column", self.sentence(names))


def without_unvarying(recipe: Recipe, raw: Matrix, values: Matrix) -> tuple[Recipe, Matrix]:
    """Only a step that mixes a row's cells can make a column constant."""
    mixes = any(step.removes or isinstance(step, Derivative) for step in recipe.steps)
    if not (mixes and (step := _learn_varying(recipe, raw, values))):
        return recipe, values
    return Recipe(recipe.inputs, (*recipe.steps, step)), step.apply(values)


def _learn_varying(recipe: Recipe, raw: Matrix, values: Matrix) -> Varying | None:
    """How much of a column is rounding is found by preparing a few rows again, slightly nudged."""
    rows = sample_rows(len(raw), TRIED_ROWS)
    tried = values[rows]
    nudges = 1 + NUDGE * np.random.default_rng(0).choice([-1, 1], (len(rows), raw.shape[1]))
    rounding = np.abs(recipe.apply(raw[rows] * nudges) - tried).max(axis=0)

    def is_flat(cells: Matrix, allowed: Matrix) -> np.ndarray:
        return is_constant(cells.min(axis=0) + allowed, cells.max(axis=0))

    suspects = np.flatnonzero(is_flat(tried, rounding))
    flat = suspects[is_flat(values[:, suspects], rounding[suspects])]
    if not len(flat):
        return None
    if len(flat) == len(rounding):
        raise Refusal("Once prepared, all rows are the same; PCA needs rows that differ.")
    if len(flat) == len(rounding) - 1:
        raise Refusal("Once prepared, only one feature varies; PCA needs at least two.")
    return Varying(np.delete(np.arange(len(rounding)), flat), len(rounding))
