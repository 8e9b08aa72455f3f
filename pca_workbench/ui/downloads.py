"""Download buttons. A file is built on the click, on disk, and the browser then fetches it."""

import json
from concurrent.futures import wait
from typing import Any

import streamlit as st

from pca_workbench.cancelling import checkpoint
from pca_workbench.notes import Refusal
from pca_workbench.ui import session
from pca_workbench.ui.server.outbox import Writer

GLANCE_SECONDS = 0.2
# Every run offers what has not been fetched yet, so the page remembers what it has asked for.
FETCH = """<script>
for (const [address, name] of %s) {
  if ((window.pcaFetched ??= new Set()).has(address)) continue;
  window.pcaFetched.add(address);
  Object.assign(document.createElement("a"), {href: address, download: name}).click();
}
</script>"""


def button(label: str, file_name: str, write: Writer, memory: int = 0, **options: Any) -> None:
    """`write` fills a binary stream, on another thread, with `memory` bytes reserved for it.

    It is the `write` of the run that the click starts, so it has seen every edit made before.
    """
    key = options.pop("key", f"download-{label}-{file_name}")
    outbox = session.workspace().outbox
    clicked = st.session_state.setdefault("downloads-clicked", set())
    if key in clicked and not session.is_counting():
        clicked.discard(key)
        wait([outbox.order(key, file_name, write, memory)], GLANCE_SECONDS)
    options["icon"] = "spinner" if outbox.is_building(key) else ":material/download:"
    st.button(label, key=key, on_click=clicked.add, args=[key], **options)


def deliver() -> None:
    """End a run: hand over what is built, and wait for the rest. It follows to any page."""
    outbox = session.workspace().outbox
    st.session_state.get("downloads-clicked", set()).clear()
    building = outbox.building()
    for name, failure in outbox.take_failures():
        if not isinstance(failure, Refusal):
            raise failure
        st.dialog("The file was not built")(st.text)(f"{name}: {failure}")
    if ready := outbox.ready():
        listed = json.dumps(ready).replace("<", r"\u003c")
        with st.container(key="unseen-downloads"):
            st.html(FETCH % listed, unsafe_allow_javascript=True)
    if building:
        while not wait(building, GLANCE_SECONDS, "FIRST_COMPLETED").done:
            checkpoint()
        st.rerun()
