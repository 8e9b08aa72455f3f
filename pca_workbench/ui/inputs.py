"""All that a visitor has chosen for one analysis, and the way back from each change."""

import secrets
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Self

from pca_workbench.analysis.preparation.carry_over import Outline, carried_over
from pca_workbench.analysis.settings import Settings
from pca_workbench.analysis.source import File, Source
from pca_workbench.exports.report_options import ReportOptions
from pca_workbench.figures.view import View
from pca_workbench.notes import listed
from pca_workbench.reading import Table

UNDO_STEPS = 30
CARRIED = {
    "roles of columns": ("roles",),
    "logarithms": ("log_columns",),
    "the filter": ("where",),
    "excluded rows": ("excluded",),
    "named selections": ("selections",),
    "names": ("names", "rotated_names", "segment_names"),
    "directions of indicators": ("lower_is_better",),
}


@dataclass(frozen=True)
class Earlier:
    """What Undo returns to."""

    annotations: File | None
    settings: Settings
    view: View | None = None  # only where the change replaced names and view as well
    outline: Outline | None = None
    settled: bool = True


@dataclass(eq=False)
class Inputs:
    data: File | str  # a string is a key of EXAMPLES
    settings: Settings
    view: View = field(default_factory=View)
    annotations: File | None = None
    report: ReportOptions = field(default_factory=ReportOptions)
    attachments: dict[str, File] = field(default_factory=dict)
    history: list[Earlier] = field(default_factory=list)
    settled: bool = True  # False until the table has been read as the settings now say
    outline: Outline | None = None  # meanwhile, the table that they were made for
    align_with: Settings | None = None  # the next fit's axes should point as this one's did
    notice: str = ""  # what the last change could not keep
    turn: int = 0  # counts the tables seen, so that no control carries a value to the next
    stored: bool = False
    id: str = field(default_factory=lambda: secrets.token_hex(8))

    @property
    def source(self) -> Source:
        return Source(self.data, self.annotations)

    @property
    def is_own_work(self) -> bool:
        """Whether there is more to it than a link to an example can hold."""
        return bool(self.files()) or self.report != ReportOptions()

    def files(self) -> set[File]:
        earlier = (step.annotations for step in self.history)
        held = (self.data, self.annotations, *self.attachments.values(), *earlier)
        return {file for file in held if isinstance(file, File)}

    def with_files(self, found: Callable[[File], File]) -> Self:
        return replace(
            self,
            data=found(self.data) if isinstance(self.data, File) else self.data,
            annotations=self.annotations and found(self.annotations),
            attachments={name: found(file) for name, file in self.attachments.items()},
            history=[
                replace(step, annotations=step.annotations and found(step.annotations))
                for step in self.history
            ],
        )

    def change(
        self, after: Settings, annotations: File | None, outline: Callable[[], Outline | None]
    ) -> None:
        """`outline` gives that of the table as it is now, and is asked only if that changes."""
        before = self.settings
        if annotations != self.annotations or not read_alike(before, after):
            if self.settled:
                self.outline = outline()
            left = self._left_on(after.reading.sheet) if after.reading != before.reading else None
            self._remember(whole=after.reading != before.reading)
            self.settings, self.annotations, self.settled = after, annotations, False
            if left:
                self.settings, self.outline = left.settings, left.outline
            self.turn += 1
            return
        if after.for_fit() != before.for_fit():
            shown = self.align_with or before
            self._remember(whole=False)
            other_rows = (after.excluded, after.where) != (shown.excluded, shown.where)
            self.align_with = shown if other_rows and self.settled else None
        self.settings = after

    def _left_on(self, sheet: str | None) -> Earlier | None:
        """How the visitor left this sheet, on coming back to it from another."""
        if sheet is None or sheet == self.settings.reading.sheet:
            return None
        for step in reversed(self.history):
            if step.settled and step.outline and step.outline.sheet == sheet:
                return step
        return None

    def restore(self, settings: Settings, view: View, annotations: File | None) -> None:
        """Take over a whole set of choices that were made to fit, as one step."""
        self._remember(whole=True)
        self.settings, self.view, self.annotations = settings, view, annotations
        self.settled, self.outline, self.turn = True, None, self.turn + 1

    def _remember(self, *, whole: bool) -> None:
        view = self.view if whole else None
        step = Earlier(self.annotations, self.settings, view, self.outline, self.settled)
        self.history = [*self.history[1 - UNDO_STEPS :], step]
        self.align_with, self.notice = None, ""

    def settle(self, table: Table) -> None:
        """Keep the choices that hold for the table as it was just read, and name the others."""
        before, after = self.settings, carried_over(self.settings, self.outline, table)
        if lost := list(_lost(before, after)):
            self.notice = f"This table differs, so some choices were not kept: {listed(lost, 9)}."
            self.history[-1:] = [replace(step, view=self.view) for step in self.history[-1:]]
        self.settings, self.settled, self.outline = after, True, None

    def previous(self) -> Settings | None:
        if self.history and self._is_same_table(self.history[-1]):
            return self.history[-1].settings
        return None

    def _is_same_table(self, step: Earlier) -> bool:
        return step.annotations == self.annotations and read_alike(step.settings, self.settings)

    def undo(self) -> None:
        """Names given since, and the view, stay unless the change itself had replaced them."""
        if not self.history:
            return
        step = self.history.pop()
        self.turn += bool(step.view) or not self._is_same_table(step)
        if step.view:
            self.settings, self.view = step.settings, step.view
        else:
            fit_as_before = self.settings.with_fit_of(step.settings)
            self.settings = replace(fit_as_before, aligned=step.settings.aligned)
        self.annotations, self.settled = step.annotations, step.settled
        self.outline = None if step.settled else step.outline
        self.align_with, self.notice = None, ""


def read_alike(one: Settings, other: Settings) -> bool:
    return (one.reading, one.annotation_reading) == (other.reading, other.annotation_reading)


def _lost(before: Settings, after: Settings) -> Iterator[str]:
    def count(settings: Settings, fields: tuple[str, ...]) -> int:
        return sum(choice != "" for name in fields for choice in getattr(settings, name))

    return (what for what, names in CARRIED.items() if count(after, names) < count(before, names))
