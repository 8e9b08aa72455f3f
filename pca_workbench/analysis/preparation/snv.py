"""The standard normal variate: each row gets mean 0 and standard deviation 1."""

from dataclasses import dataclass

import numpy as np

from pca_engine import Matrix
from pca_workbench.analysis.preparation.step import Names, Step, cached_rows
from pca_workbench.analysis.settings import Settings
from pca_workbench.notes import Refusal


@dataclass(frozen=True, eq=False)
class Snv(Step):
    @property
    def removes(self) -> int:
        return 2

    def apply(self, values: Matrix) -> Matrix:
        for rows in cached_rows(values):
            block = values[rows]
            block -= block.mean(axis=1, keepdims=True)
            block /= _deviations(block)
        return values

    def undo(self, after: Matrix, before: Matrix) -> Matrix:
        mean = before.mean(axis=1, keepdims=True)
        return after * _deviations(before - mean) + mean

    def label(self) -> str:
        return "rows normalised (SNV)"

    def sentence(self, names: Names) -> str:
        return "Each observation was normalised by the standard normal variate (SNV) transform."


def _deviations(centred: Matrix) -> Matrix:
    squares = np.square(centred).sum(axis=1, keepdims=True)
    return np.where(squares > 0, np.sqrt(squares / (centred.shape[1] - 1)), 1.0)


def learn_snv(values: Matrix, names: Names, settings: Settings) -> Snv | None:
    if settings.snv and len(names) < 3:
        raise Refusal("Normalising each row (SNV) needs at least three features; switch it off.")
    return Snv() if settings.snv else None
