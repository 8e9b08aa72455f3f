"""A logarithm for counts, which damps the low ones: between 1 and 2 reads lies only chance."""

from dataclasses import dataclass

import numpy as np

from pca_engine import Matrix
from pca_workbench.analysis.arrays import column_blocks
from pca_workbench.analysis.preparation.amounts import lowest_amounts
from pca_workbench.analysis.preparation.step import Names, Step
from pca_workbench.analysis.settings import Settings

LEAST_ADDED = 5.0  # counts
MILLION = 1e6


@dataclass(frozen=True, eq=False)
class CountLogarithm(Step):
    added: float  # a value becomes log2(x + added)

    def apply(self, values: Matrix) -> Matrix:
        for columns in column_blocks(values):
            block = values[:, columns]
            block[block < 0] = np.nan  # in a new row, that counts as a gap
            block += self.added
            np.log2(block, out=block)
        return values

    def undo(self, after: Matrix, before: Matrix) -> Matrix:
        return np.exp2(after) - self.added

    def label(self) -> str:
        return "log counts"

    def sentence(self, names: Names) -> str:
        why = " (one per million of the median total)" if self.added > LEAST_ADDED else ""
        return (
            f"Base-2 logarithms were taken after adding {self.added:.4g} to each count{why}, "
            "which damps the noise of low counts."
        )


def learn_count_logarithm(
    values: Matrix, names: Names, settings: Settings
) -> CountLogarithm | None:
    if not (settings.log and settings.log_kind == "counts"):
        return None
    lowest_amounts(values, names, "Counts")
    totals = values.sum(axis=1)
    if np.isnan(totals).any():
        totals = values.sum(axis=1, where=~np.isnan(values))
    # One count per million is usual, but in shallow samples it is too little to damp anything.
    return CountLogarithm(max(LEAST_ADDED, float(np.median(totals)) / MILLION))
