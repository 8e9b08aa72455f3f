"""Taking in a file: it moves to disk at once, and replaces the data only if it can be analysed."""

import io
from typing import Any, BinaryIO

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from pca_workbench.analysis.settings import Settings
from pca_workbench.analysis.source import File, Source
from pca_workbench.notes import Refusal, shortened
from pca_workbench.ui import session, show


def file_box(label: str, name: str, **options: Any) -> File | None:
    """An upload box that empties itself. Returns each file once, stored on disk."""
    state = st.session_state
    key = f"{name}-box-{state.get(f'{name}-uploads', 0)}"

    def take() -> None:
        if (upload := state[key]) is None:
            return
        state[f"{name}-uploads"] = state.get(f"{name}-uploads", 0) + 1
        state[f"{name}-file"] = _stored(upload.name, upload)
        # Streamlit would otherwise hold every upload in memory until the visitor leaves.
        if context := get_script_run_ctx():
            context.uploaded_file_mgr.remove_file(context.session_id, upload.file_id)  # type: ignore[attr-defined]
        upload.close()

    st.file_uploader(label, key=key, on_change=take, **options)
    arrived = state.pop(f"{name}-file", None)
    if isinstance(arrived, str):
        show.problem(arrived)
        return None
    return arrived


def _stored(name: str, content: BinaryIO) -> File | str:
    """The file, or why the server could not take it."""
    workspace = session.workspace()
    reason, workspace.turned_away = workspace.turned_away, None
    try:
        return reason or workspace.store(name, content)
    except OSError:
        return "The server has no room on disk for this file; try a smaller one, or again later."


def offer(file: File) -> None:
    """Queue a file for `take_offered`, which survives a rerun that interrupts the reading."""
    _drop_rejected()
    st.session_state["offered"] = file


def offer_text(text: str) -> None:
    offer(session.workspace().store("Pasted table", io.BytesIO(text.encode("utf-8-sig"))))


def take_offered() -> None:
    """Load the queued file, or say why the data stays as it is."""
    state = st.session_state
    if (file := state.get("offered")) is not None:
        try:
            with st.spinner("Reading the file and finding its components…", show_time=True):
                session.workspace().fit(Source(file), Settings())
                session.load(Source(file))
        except Refusal as refusal:
            state["rejected"] = (file, str(refusal))
        del state["offered"]
    if "rejected" in state:
        file, reason = state["rejected"]
        show.problem(f"{shortened(file.name, 60)} was not loaded. {reason}")
        with st.container(horizontal=True):
            st.button("Keep the current data", on_click=_drop_rejected)
            if st.button("Choose how to read it", type="tertiary"):
                del state["rejected"]
                session.load(Source(file))
                st.switch_page("pages/data.py")


def _drop_rejected() -> None:
    if rejected := st.session_state.pop("rejected", None):
        rejected[0].path.unlink(missing_ok=True)


def load_example(key: str) -> None:
    _drop_rejected()
    session.load(Source(key))
