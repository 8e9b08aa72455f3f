"""From a file's numbers to complete rows: the steps, in order."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np

from pca_engine import Matrix
from pca_workbench.analysis.preparation.filling import learn_filling
from pca_workbench.analysis.preparation.logarithm import Logarithm, learn_logarithm
from pca_workbench.analysis.preparation.snv import learn_snv
from pca_workbench.analysis.preparation.step import Names, Step
from pca_workbench.analysis.settings import Settings
from pca_workbench.notes import Note

Kind = TypeVar("Kind", bound=Step)
Learner = Callable[[Matrix, Names, Settings], Step | None]  # None where it is switched off

LEARNERS: tuple[Learner, ...] = (learn_logarithm, learn_filling, learn_snv)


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
        return [
            names[index]
            for step, names in self._with_names()
            if isinstance(step, Logarithm)
            for index in step.logged
        ]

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
    return step.apply(np.array(values, dtype=float, order="F") if values is untouchable else values)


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
