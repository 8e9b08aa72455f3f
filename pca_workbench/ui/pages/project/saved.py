"""Boxes for an analysis.json: to apply it to the loaded data, or to put new rows through it."""

import streamlit as st

from pca_workbench.analysis.source import File
from pca_workbench.exports.saved import Saved
from pca_workbench.notes import Refusal, shortened
from pca_workbench.ui import resuming, session, show, uploads
from pca_workbench.ui.server.store import store

ATTACHMENT = "saved-analysis"


def _uploaded(label: str) -> tuple[File, Saved] | None:
    """Returns each analysis once, or says why it cannot be opened."""
    if file := uploads.file_box(label, "analysis", help="The analysis.json from the Export page."):
        try:
            with st.spinner("Opening the saved analysis…", show_time=True):
                return file, session.workspace().saved(file)
        except Refusal as refusal:
            store().discard(file)
            show.problem(f"{shortened(file.name, 60)} was not opened. {refusal}")
    return None


def box(label: str) -> Saved | None:
    if not (uploaded := _uploaded(label)):
        return None
    store().discard(uploaded[0])
    return uploaded[1]


def apply(saved: Saved) -> None:
    """Put the saved settings and view on the loaded data. May raise `Refusal`."""
    resuming.apply(saved, session.inputs())


def box_for_new_rows(label: str) -> None:
    """The current analysis is left as it is."""
    if uploaded := _uploaded(label):
        session.attach(ATTACHMENT, uploaded[0])


def is_in_use() -> bool:
    return session.attachment(ATTACHMENT) is not None


def in_use() -> Saved | None:
    file = session.attachment(ATTACHMENT)
    return session.workspace().saved(file) if file else None


def put_away() -> None:
    session.attach(ATTACHMENT, None)
