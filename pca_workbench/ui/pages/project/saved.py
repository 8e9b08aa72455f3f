"""Upload boxes for an analysis.json, and the one that new rows go through in place of the data."""

import streamlit as st

from pca_workbench.analysis.source import File
from pca_workbench.exports.saved import Saved
from pca_workbench.notes import Refusal, shortened
from pca_workbench.ui import resuming, session, show, uploads
from pca_workbench.ui.server.store import store

ATTACHMENT = "saved-analysis"


def _uploaded(label: str) -> File | None:
    """Returns each analysis once, or says why it cannot be opened."""
    file = uploads.file_box(label, "analysis", help="The analysis.json from the Export page.")
    if file:
        try:
            with st.spinner("Opening the saved analysis…", show_time=True):
                session.workspace().saved(file)
        except Refusal as refusal:
            store().discard(file)
            show.problem(f"{shortened(file.name, 60)} was not opened. {refusal}")
            return None
    return file


def box(label: str) -> Saved | None:
    if not (file := _uploaded(label)):
        return None
    saved = session.workspace().saved(file)
    store().discard(file)
    return saved


def apply(saved: Saved) -> None:
    """Put the saved settings and view on the loaded data. May raise `Refusal`."""
    resuming.apply(saved, session.inputs())


def box_for_new_rows(label: str) -> None:
    """The current analysis is left as it is."""
    if file := _uploaded(label):
        session.attach(ATTACHMENT, file)


def is_in_use() -> bool:
    return session.attachment(ATTACHMENT) is not None


def in_use() -> Saved | None:
    file = session.attachment(ATTACHMENT)
    return file and session.workspace().saved(file)


def put_away() -> None:
    session.attach(ATTACHMENT, None)


def fits_loaded_data(saved: Saved) -> bool:
    return resuming.was_saved_from(saved, session.inputs())


def outcome() -> None:
    pass
