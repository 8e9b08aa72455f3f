"""The saved analysis that new rows go through, in place of the loaded data."""

import streamlit as st

from pca_workbench.exports.saved import Saved
from pca_workbench.notes import Refusal, shortened
from pca_workbench.ui import session, show, uploads
from pca_workbench.ui.server.store import store

ATTACHMENT = "saved-analysis"


def box_for_new_rows(label: str) -> None:
    """The current analysis is left as it is."""
    if file := uploads.file_box(label, "analysis", help="The analysis.json from the Export page."):
        try:
            with st.spinner("Opening the saved analysis…", show_time=True):
                session.workspace().saved(file)
                session.attach(ATTACHMENT, file)
        except Refusal as refusal:
            store().discard(file)
            show.problem(f"{shortened(file.name, 60)} was not opened. {refusal}")


def is_in_use() -> bool:
    return session.attachment(ATTACHMENT) is not None


def in_use() -> Saved | None:
    file = session.attachment(ATTACHMENT)
    return file and session.workspace().saved(file)


def put_away() -> None:
    session.attach(ATTACHMENT, None)
