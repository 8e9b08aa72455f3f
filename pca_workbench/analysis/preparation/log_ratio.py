"""The centred log-ratio, for parts of a whole. Gaps are filled between its two steps."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from pca_engine import Matrix, Vector
from pca_workbench.analysis.arrays import column_blocks
from pca_workbench.analysis.preparation.amounts import lowest_amounts, smallest_positive
from pca_workbench.analysis.preparation.step import Names, Step
from pca_workbench.analysis.settings import Settings
from pca_workbench.notes import Note, Refusal, counted

ZERO_SHARE = 0.65  # of the column's smallest positive value
MANY_ZEROS = 0.2


@dataclass(frozen=True, eq=False)
class LogParts(Step):
    stand_ins: Vector  # (p,): what a zero becomes
    zeros: int = 0  # among the fitted cells
    share: float = 0.0

    def apply(self, values: Matrix) -> Matrix:
        for columns in column_blocks(values):
            block = values[:, columns]
            if not block.min() > 0:
                np.copyto(block, self.stand_ins[columns], where=block == 0)
                block[block < 0] = np.nan  # in a new row, that counts as a gap
            np.log(block, out=block)
        return values

    def undo(self, after: Matrix, before: Matrix) -> Matrix:
        return np.exp(after)

    def sentence(self, names: Names) -> str | None:
        if not self.zeros:
            return None
        return (
            f"Zeros ({counted(self.zeros, 'cell')}) were replaced by {ZERO_SHARE:.0%} of the "
            "variable's smallest positive value."
        )

    def notes(self, names: Names) -> Iterator[Note]:
        if self.zeros:
            many = self.share > MANY_ZEROS
            text = (
                f"A ratio cannot hold a zero, so {counted(self.zeros, 'zero')} "
                f"({100 * self.share:.2g}% of the cells) became {ZERO_SHARE:.0%} of the column's "
                "smallest positive value."
            )
            doubt = " With so many, the map shows mostly which parts are absent."
            yield Note("zero-parts", text + doubt * many, warning=many)


@dataclass(frozen=True, eq=False)
class RowCentring(Step):
    @property
    def removes(self) -> int:
        return 1

    def apply(self, values: Matrix) -> Matrix:
        values -= values.mean(axis=1, keepdims=True)
        return values

    def undo(self, after: Matrix, before: Matrix) -> Matrix:
        return after + before.mean(axis=1, keepdims=True)

    def label(self) -> str:
        return "centred log-ratios"

    def sentence(self, names: Names) -> str:
        return (
            "Each value was replaced by the natural logarithm of its ratio to the observation's "
            "geometric mean (the centred log-ratio)."
        )


def _is_asked(settings: Settings) -> bool:
    return settings.log and settings.log_kind == "ratio"


def learn_log_parts(values: Matrix, names: Names, settings: Settings) -> LogParts | None:
    if not _is_asked(settings):
        return None
    if len(names) < 3:
        raise Refusal("Log-ratios need at least three parts; two have only one ratio.")
    smallest, zeros = lowest_amounts(values, names, "Parts of a whole"), 0
    if (smallest == 0).any():
        smallest = smallest_positive(values)
        zeros = int(np.count_nonzero(values == 0))
    # A part that these rows never hold has no smallest value of its own.
    smallest = np.where(np.isnan(smallest), np.fmin.reduce(smallest), smallest)
    return LogParts(ZERO_SHARE * smallest, zeros, zeros / values.size)


def learn_row_centring(values: Matrix, names: Names, settings: Settings) -> RowCentring | None:
    return RowCentring() if _is_asked(settings) else None
