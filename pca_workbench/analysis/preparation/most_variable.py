"""Keeping only the features that vary most, as is usual among thousands of genes."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from pca_engine import Matrix
from pca_workbench.analysis.arrays import Rows, column_deviations
from pca_workbench.analysis.preparation.step import Names, Step
from pca_workbench.analysis.settings import Settings
from pca_workbench.notes import Fix, Note, Refusal


@dataclass(frozen=True, eq=False)
class MostVariable(Step):
    overwrites: ClassVar[bool] = False

    kept: Rows  # ascending
    width: int

    def apply(self, values: Matrix) -> Matrix:
        return values.T[self.kept].T

    def undo(self, after: Matrix, before: Matrix) -> Matrix:
        whole = np.array(before)
        whole[:, self.kept] = after
        return whole

    def names_after(self, names: Names) -> Names:
        return tuple(names[index] for index in self.kept)

    def label(self) -> str:
        return f"the most variable of {self.width:,}"

    def sentence(self, names: Names) -> str:
        return (
            f"Of the {self.width:,} variables, the {len(self.kept):,} with the largest variance "
            "were then kept."
        )

    def notes(self, names: Names) -> Iterator[Note]:
        text = f"Only the {len(self.kept):,} most variable of {self.width:,} features are analysed."
        yield Note("most-variable", text, fix=Fix("Use all", {"most_variable": None}))


def learn_most_variable(values: Matrix, names: Names, settings: Settings) -> MostVariable | None:
    if not (count := settings.most_variable) or count >= len(names):
        return None
    if count < 2:
        raise Refusal("PCA needs at least two features, so keep two or more of the most variable.")
    order = np.argsort(-column_deviations(values), kind="stable")
    return MostVariable(np.sort(order[:count]), len(names))
