"""Filling gaps, as a step."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from pca_engine import Matrix
from pca_workbench.analysis.arrays import has_gaps
from pca_workbench.analysis.gaps import Filler, learn_filler
from pca_workbench.analysis.preparation.em import learn_em_filler
from pca_workbench.analysis.preparation.step import Names, Step
from pca_workbench.analysis.settings import Missing, Settings
from pca_workbench.notes import Note, counted

MANY_GAPS = 0.2


@dataclass(frozen=True, eq=False)
class Filling(Step):
    filler: Filler
    method: Missing = "iterative"
    gaps: int = 0  # among the fitted cells
    share: float = 0.0

    def changes(self, values: Matrix) -> bool:
        return has_gaps(values)

    def apply(self, values: Matrix) -> Matrix:
        self.filler.fill(values)
        return values

    def label(self) -> str | None:
        return f"{counted(self.gaps, 'gap')} filled" if self.gaps else None

    def sentence(self, names: Names) -> str | None:
        if not self.gaps:
            return None
        way = {
            "mean": "the variable's mean",
            "median": "the variable's median",
            "em": "a factor model fitted by expectation-maximisation (Dempster, Laird and Rubin, "
            "1977), and their conditional covariance was added to the matrix that was decomposed",
        }.get(self.method, "regularised iterative PCA (Josse and Husson, 2012)")
        return (
            f"Missing values ({counted(self.gaps, 'cell')}, {100 * self.share:.2g}%) were "
            f"imputed with {way}."
        )

    def notes(self, names: Names) -> Iterator[Note]:
        if not self.gaps:
            return
        way = {
            "mean": "with each column's mean",
            "median": "with each column's median",
            "em": "with estimates from the other columns, allowing for their uncertainty",
        }.get(self.method, "with estimates from the other columns (regularised iterative PCA)")
        if self.method == "em" and not len(self.filler.loadings):
            way = "with each column's mean, as the other columns predict no better than chance"
        yield Note(
            "filled-gaps",
            f"Filled {counted(self.gaps, 'empty cell')} ({100 * self.share:.2g}% of those "
            f"analysed) {way}.",
            warning=self.share > MANY_GAPS,
        )


def learn_filling(values: Matrix, names: Names, settings: Settings) -> Filling:
    gaps = int(np.count_nonzero(np.isnan(values)))
    method = settings.missing
    filler = learn_em_filler(values) if method == "em" else learn_filler(values, method)
    return Filling(filler, method, gaps, gaps / values.size)
