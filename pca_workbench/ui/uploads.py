"""Upload boxes. A file moves to disk at once, and the box is free for the next."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from pca_workbench.analysis.source import File
from pca_workbench.notes import Refusal
from pca_workbench.ui import session, show

SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")


@dataclass
class Box:
    taken: set[str] = field(default_factory=set)  # Streamlit's ids of the uploads so far
    arrived: File | Refusal | None = None


def explain_failures() -> None:
    """Once on every page."""
    st.html(f"<script>{SCRIPT}</script>", unsafe_allow_javascript=True)


def file_box(label: str, name: str, **options: Any) -> File | None:
    """An upload box that empties itself. Returns each file once, stored on disk."""
    box: Box = st.session_state.setdefault(f"{name}-box", Box())
    key = f"{name}-box-{len(box.taken)}"

    def take() -> None:
        # After a run that was cut short this is called again, perhaps for a file since removed.
        upload, workspace = st.session_state.get(key), session.workspace()
        if not isinstance(upload, UploadedFile) or upload.file_id in box.taken:
            return
        box.taken.add(upload.file_id)
        try:
            arrived = workspace.arrivals.pop(upload.file_id, None)
            box.arrived = arrived or workspace.store(upload.name, upload)
        except Refusal as refusal:
            box.arrived = refusal

    st.file_uploader(label, key=key, on_change=take, **options)
    arrived, box.arrived = box.arrived, None
    if isinstance(arrived, Refusal):
        show.problem(str(arrived))
        return None
    return arrived
