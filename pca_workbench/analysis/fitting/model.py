"""The fitted model, which holds no rows: one path projects fitted and new rows."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from pca_engine import Matrix, Vector
from pca_workbench.analysis.arrays import row_blocks
from pca_workbench.analysis.fitting.mixed import Mixed, Prepared
from pca_workbench.analysis.fitting.variables import Variables
from pca_workbench.analysis.preparation.encoding import MixedRecipe
from pca_workbench.analysis.preparation.recipe import Recipe


@dataclass(frozen=True, eq=False)
class Model:
    """Methods take prepared values, which `recipe.apply` makes from a file's numbers."""

    recipe: Recipe
    mean: Vector  # (p,)
    scale: Vector  # (p,)
    axes: Matrix  # (k, p), orthonormal rows
    variances: Vector  # of every component computed, so k or more; over n - 1
    total_variance: float
    n_rows: int
    solver: str  # the one that ran
    complete: bool = True  # False where only the leading components were computed

    @property
    def inputs(self) -> tuple[str, ...]:
        """The table's columns that the model reads."""
        return self.recipe.inputs

    @property
    def features(self) -> tuple[str, ...]:
        """The p columns of the prepared values."""
        return self.recipe.features

    @cached_property
    def variables(self) -> Variables:
        if isinstance(self.recipe, MixedRecipe):
            return Variables(self.recipe.numbers.features, self.recipe.categories)
        return Variables(self.features)

    def keep(self, count: int) -> Self:
        return replace(self, axes=self.axes[:count])

    def scaled(self, values: Matrix) -> Matrix:
        return (values - self.mean) / self.scale

    def scores(self, values: Prepared) -> Matrix:
        """(n, k)"""
        weights = self.axes / self.scale
        if isinstance(values, Mixed):
            return values.centred_times(self.mean, weights)
        scores = np.empty((len(weights), len(values)))
        for rows in row_blocks(values):
            scores[:, rows] = weights @ (values[rows] - self.mean).T
        return scores.T

    def rebuilt(self, values: Matrix) -> Matrix:
        """What the k components keep of the prepared values, in the same units."""
        return self.scores(values) @ self.axes * self.scale + self.mean
