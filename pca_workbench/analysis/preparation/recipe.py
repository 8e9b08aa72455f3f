"""From a file's numbers to complete rows: the steps, in order."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from pca_engine import Matrix
from pca_workbench.analysis.preparation.count_logarithm import CountLogarithm, learn_count_logarithm
from pca_workbench.analysis.preparation.derivative import learn_derivative
from pca_workbench.analysis.preparation.filling import learn_filling
from pca_workbench.analysis.preparation.log_ratio import (
    LogParts,
    learn_log_parts,
    learn_row_centring,
)
from pca_workbench.analysis.preparation.logarithm import Logarithm, learn_logarithm
from pca_workbench.analysis.preparation.most_variable import learn_most_variable
from pca_workbench.analysis.preparation.normalising import learn_normalising
from pca_workbench.analysis.preparation.snv import learn_snv
from pca_workbench.analysis.preparation.step import Names, Step
from pca_workbench.analysis.settings import Settings
from pca_workbench.notes import Note

Kind = TypeVar("Kind", bound=Step)
Learner = Callable[[Matrix, Names, Settings], Step | None]  # None where it is switched off

LEARNERS: tuple[Learner, ...] = (
    learn_normalising,
    learn_logarithm,
    learn_count_logarithm,
    learn_log_parts,
    learn_filling,
    learn_row_centring,
    learn_snv,
    learn_derivative,
    learn_most_variable,
)
_LOGARITHMS = (Logarithm, CountLogarithm, LogParts)


@dataclass(frozen=True, eq=False)
class Recipe:
    """The steps learnt from the fitted rows, applied alike to them and to new rows."""

    inputs: Names  # the table's columns that it reads
    steps: tuple[Step, ...] = ()

    @cached_property
    def features(self) -> Names:
        """The columns that come out, which may be more or fewer than those that go in."""
        names = self.inputs
        for step in self.steps:
            names = step.names_after(names)
        return names

    def step(self, kind: type[Kind]) -> Kind | None:
        return next((step for step in self.steps if isinstance(step, kind)), None)

    @property
    def logged(self) -> list[str]:
        for step, names in self._with_names():
            if isinstance(step, Logarithm):
                return [names[index] for index in step.logged]
            if isinstance(step, _LOGARITHMS):
                return list(names)
        return []

    def unloggable(self, raw: Matrix) -> NDArray[np.bool_]:
        """True where a new row's value is too low for its logarithm, and so counts as a gap."""
        for place, step in enumerate(self.steps):
            if isinstance(step, _LOGARITHMS):
                logged = Recipe(self.inputs, self.steps[: place + 1]).apply(raw)
                return np.isnan(logged) & ~np.isnan(raw)
        return np.zeros(raw.shape, dtype=bool)

    def apply(self, raw: Matrix) -> Matrix:
        """Prepared values; `raw` itself where no step changes it."""
        values = raw
        for step in self.steps:
            values = _advance(step, values, raw)
        return values

    def undo(self, prepared: Matrix, raw: Matrix) -> Matrix:
        """Back to the inputs, in the file's units. `raw` supplies what the steps removed."""
        stages = [raw]
        for step in self.steps[:-1]:
            stages.append(_advance(step, stages[-1], stages[-1]))
        values = prepared.copy()
        for step, before in reversed(list(zip(self.steps, stages, strict=False))):
            values = step.undo(values, before)
        return values

    def labels(self) -> list[str]:
        return [label for step in self.steps if (label := step.label())]

    def sentences(self) -> list[str]:
        return [text for step, names in self._with_names() if (text := step.sentence(names))]

    def notes(self) -> list[Note]:
        return [note for step, names in self._with_names() for note in step.notes(names)]

    def _with_names(self) -> Iterator[tuple[Step, Names]]:
        names = self.inputs
        for step in self.steps:
            yield step, names
            names = step.names_after(names)


def _advance(step: Step, values: Matrix, untouchable: Matrix) -> Matrix:
    if not step.changes(values):
        return values
    if step.overwrites and values is untouchable:
        values = np.array(values, dtype=float, order="F")
    return step.apply(values)


def learn_recipe(
    raw: Matrix, inputs: Names, settings: Settings, *, with_filler: bool
) -> tuple[Recipe, Matrix]:
    """The steps that the settings ask for, and these rows once prepared."""
    steps, values, names = [], raw, inputs
    for learn in LEARNERS:
        if (with_filler or learn is not learn_filling) and (step := learn(values, names, settings)):
            steps.append(step)
            values, names = _advance(step, values, raw), step.names_after(names)
    return Recipe(inputs, tuple(steps)), values
