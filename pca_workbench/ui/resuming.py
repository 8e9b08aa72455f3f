"""Resuming an analysis.json: finding its data, asking for what is missing, and applying it."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

import streamlit as st

from pca_workbench.analysis.data.examples import EXAMPLES
from pca_workbench.analysis.settings import Settings
from pca_workbench.analysis.source import File
from pca_workbench.exports.restoring import resume
from pca_workbench.exports.saved import Saved
from pca_workbench.notes import Refusal, shortened
from pca_workbench.ui import session, show, uploads
from pca_workbench.ui.inputs import Inputs
from pca_workbench.ui.server.store import store

RESTORED = "The saved analysis is restored: settings, names and view."


def apply(saved: Saved, analysis: Inputs, annotations: File | None = None) -> None:
    """Turn to the analysis, with the saved settings and view as one Undo step on top of its own.

    Raises `Refusal`, and then alters nothing.
    """
    annotations, workspace = annotations or analysis.annotations, session.workspace()
    source = replace(analysis.source, annotations=annotations)
    result = resume(
        saved, analysis.settings, partial(workspace.table, source), partial(workspace.fit, source)
    )
    session.turn_to(analysis)
    session.load(source, result.settings, saved.view)
    session.notify(" ".join(note.text for note in result.origin_notes) or RESTORED)


def was_saved_from(saved: Saved, analysis: Inputs) -> bool:
    for settings in (analysis.settings, saved.reference.settings):
        with suppress(Refusal):
            if saved.was_fitted_on(session.workspace().table(analysis.source, settings)):
                return True
    return False


def _likely_origins(saved: Saved) -> Iterator[Inputs]:
    folder, shown = session.workspace().folder, session.tab().shown
    if isinstance(shown, Inputs):
        yield shown
    for entry in store().recent(folder):
        if entry.name == saved.data.name:
            with suppress(Refusal):
                yield store().open(folder, entry.id)
    for key, example in EXAMPLES.items():
        if key == saved.data.example or example.title == saved.data.name:
            yield Inputs(key, example.settings)


@dataclass
class Resumption:
    file: File
    has_searched: bool = False
    analysis: Inputs | None = None
    uploaded: File | None = None  # the data, where it had to be asked for
    annotations: File | None = None
    without_annotations: bool = False
    problem: str = ""

    def take(self, file: File) -> None:
        """The file that was asked for."""
        self.problem = ""
        if self.analysis:
            self.annotations = file
        else:
            self.analysis, self.uploaded = session.start(file, Settings()), file

    def proceed(self, cancel: Callable[[], None]) -> bool:
        """True once it is applied. Raises `Refusal` if the saved analysis cannot be opened."""
        with st.spinner("Opening the saved analysis…", show_time=True):
            saved = session.workspace().saved(self.file)
            if not self.has_searched:
                origins = filter(partial(was_saved_from, saved), _likely_origins(saved))
                self.analysis, self.has_searched = next(origins, None), True
            if self.analysis and not self._lacks_annotations(saved):
                try:
                    apply(saved, self.analysis, self.annotations)
                    return True
                except Refusal as refusal:
                    self._step_back(self.analysis, refusal)
        self._ask(saved, cancel)
        return False

    def _lacks_annotations(self, saved: Saved) -> bool:
        has = self.annotations or (self.analysis and self.analysis.annotations)
        return bool(saved.data.annotations) and not (has or self.without_annotations)

    def _step_back(self, analysis: Inputs, refusal: Refusal) -> None:
        """Ask again for the file that came last."""
        if not (last := self.annotations or self.uploaded):
            raise refusal
        self.problem = f"{shortened(last.name, 60)} does not fit. {refusal}"
        if self.annotations:
            store().discard(self.annotations)
            self.annotations = None
        else:
            session.delete(analysis.id)
            self.analysis, self.uploaded, self.without_annotations = None, None, False

    def _ask(self, saved: Saved, cancel: Callable[[], None]) -> None:
        st.title("Resume a saved analysis", anchor=False)
        if self.analysis:
            name = shortened(saved.data.annotations or "", 80)
            show.lead(f"The analysis also had annotations, from {name}. Upload that file too.")
        else:
            name = shortened(saved.data.name, 80)
            show.lead(f"A saved analysis holds no rows. Upload its data, {name}, to go on.")
        if self.problem:
            show.problem(self.problem)
        label = "The annotations" if self.analysis else "The data"
        if file := uploads.file_box(label, "resumed", width=640):
            self.take(file)
            st.rerun()
        with st.container(horizontal=True):
            if self.analysis:
                st.button("Go on without them", on_click=self._do_without)
            st.button("Cancel", type="tertiary", on_click=cancel)
        if not self.analysis:
            show.caption("To check new rows without that data, cancel and use Project new rows.")

    def _do_without(self) -> None:
        self.without_annotations, self.problem = True, ""
