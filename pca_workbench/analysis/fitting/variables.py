"""The one map between features and variables: a number is one feature, a category several."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pca_engine import Matrix
from pca_workbench.analysis.arrays import Rows
from pca_workbench.analysis.preparation.encoding import Category
from pca_workbench.analysis.preparation.step import Names


@dataclass(frozen=True, eq=False)
class Variables:
    """Numbers come first, so a number has the same index as variable and as feature."""

    numbers: Names
    categories: tuple[Category, ...] = ()

    @cached_property
    def names(self) -> Names:
        return self.numbers + tuple(category.name for category in self.categories)

    def __len__(self) -> int:
        return len(self.names)

    @cached_property
    def widths(self) -> Rows:
        """How many features each variable has."""
        widths = np.ones(len(self), dtype=np.intp)
        widths[len(self.numbers) :] = [len(category.values) for category in self.categories]
        return widths

    @cached_property
    def starts(self) -> Rows:
        return np.cumsum(self.widths) - self.widths

    @cached_property
    def of_feature(self) -> Rows:
        """Each feature's variable."""
        return np.repeat(np.arange(len(self)), self.widths)

    @cached_property
    def values(self) -> tuple[str | None, ...]:
        """Each feature's value of its category; None for a number."""
        values = (value for category in self.categories for value in category.values)
        return (*[None] * len(self.numbers), *values)

    @property
    def dimensions(self) -> int:
        """In how many directions rows can differ: a category's last value follows from the rest."""
        return len(self.of_feature) - len(self.categories)

    def features(self, variable: int) -> slice:
        start = int(self.starts[variable])
        return slice(start, start + int(self.widths[variable]))

    def category(self, variable: int) -> Category | None:
        place = variable - len(self.numbers)
        return self.categories[place] if place >= 0 else None

    def summed(self, by_feature: Matrix, axis: int = 0) -> Matrix:
        """Parts that add up, such as squared weights or residuals, for each variable."""
        if not self.categories:
            return by_feature
        return np.add.reduceat(by_feature, self.starts, axis=axis)

    def explained(self, correlations: Matrix) -> Matrix:
        """From features' (p, k) correlations, how much of each component a variable accounts for.

        That is r² for a number, and the correlation ratio η² for a category.
        """
        rest = [1 - category.shares for category in self.categories]
        weights = np.concatenate([np.ones(len(self.numbers)), *rest])
        return self.summed(weights[:, None] * np.square(correlations))
