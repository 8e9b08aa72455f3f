"""Base-10 logarithms of some or all columns."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from pca_engine import Matrix, Vector
from pca_workbench.analysis.arrays import Rows, blocks
from pca_workbench.analysis.preparation.amounts import smallest_positive
from pca_workbench.analysis.preparation.step import Names, Step
from pca_workbench.analysis.settings import Settings
from pca_workbench.notes import Note, listed


@dataclass(frozen=True, eq=False)
class Logarithm(Step):
    offsets: Vector  # a column becomes log10(x + offset); NaN where it is not logged
    skipped: Names = ()  # asked for, but with negative values

    @property
    def logged(self) -> Rows:
        return np.flatnonzero(~np.isnan(self.offsets))

    def changes(self, values: Matrix) -> bool:
        return bool(len(self.logged))

    def apply(self, values: Matrix) -> Matrix:
        logged = self.logged
        for block in blocks(len(logged), len(values)):
            shifted = values.T[logged[block]]
            shifted += self.offsets[logged[block], None]
            shifted[shifted <= 0] = np.nan  # in a new row, that counts as a gap
            values.T[logged[block]] = np.log10(shifted, out=shifted)
        return values

    def undo(self, after: Matrix, before: Matrix) -> Matrix:
        after[:, self.logged] = 10 ** after[:, self.logged] - self.offsets[self.logged]
        return after

    def label(self) -> str | None:
        return f"{len(self.logged):,} logged" if len(self.logged) else None

    def sentence(self, names: Names) -> str | None:
        if not (logged := [names[index] for index in self.logged]):
            return None
        which = "all variables" if len(logged) == len(names) else listed(logged, 8)
        zeros = ", after adding the smallest positive value to any that contained zeros"
        return (
            f"Base-10 logarithms were taken of {which}{zeros if (self.offsets > 0).any() else ''}."
        )

    def notes(self, names: Names) -> Iterator[Note]:
        if self.skipped:
            text = f"Not logged, because of negative values: {listed(self.skipped)}."
            yield Note("log-skipped", text)
        if shifted := [names[index] for index in np.flatnonzero(self.offsets > 0)]:
            yield Note(
                "log-offset",
                "Zero has no logarithm, so the column's smallest positive value was first added "
                f"to {listed(shifted)}.",
            )


def log_offsets(values: Matrix) -> Vector:
    """0, or with zeros the smallest positive value (1 for counts); NaN with negative values."""
    lowest = np.fmin.reduce(values)
    if (lowest == 0).any():
        return np.select([lowest > 0, lowest == 0], [0.0, smallest_positive(values)], np.nan)
    return np.where(lowest > 0, 0.0, np.nan)


def learn_logarithm(values: Matrix, names: Names, settings: Settings) -> Logarithm | None:
    if settings.log and settings.log_kind != "plain":
        return None
    chosen = set(settings.log_columns)
    if not (asked := [i for i, name in enumerate(names) if settings.log or name in chosen]):
        return None
    offsets = np.full(len(names), np.nan)
    offsets[asked] = log_offsets(values if settings.log else values[:, asked])
    return Logarithm(offsets, tuple(names[index] for index in asked if np.isnan(offsets[index])))
