"""Turning to other data. A file takes the place of what is shown only if it can be analysed."""

import io
import time
from dataclasses import dataclass

import streamlit as st

from pca_workbench.analysis.settings import Settings
from pca_workbench.analysis.source import File
from pca_workbench.exports.saved import is_analysis
from pca_workbench.notes import Fix, Refusal, shortened
from pca_workbench.reading.guesses import Objection
from pca_workbench.ui import links, session, show
from pca_workbench.ui.inputs import Inputs
from pca_workbench.ui.resuming import Resumption
from pca_workbench.ui.server.store import store

DOUBLE_CLICK_SECONDS = 3


@dataclass
class Opening:
    """It outlasts a run, which any click may cut short."""

    offered: Inputs | None = None  # stored, and still to be read
    resuming: Resumption | None = None
    rejected: File | None = None
    way_in: Fix | None = None  # overrules the guess on which it was rejected
    reason: str = ""
    pasted: str | None = None  # and still to be stored
    pasted_at: float = float("-inf")


def _opening() -> Opening:
    return st.session_state.setdefault("opening", Opening())


def _call_off() -> None:
    """A file that was still being read stays among the recent analyses."""
    opening = _opening()
    for file in (opening.rejected, opening.resuming and opening.resuming.file):
        if file:
            store().discard(file)
    opening.offered = opening.resuming = opening.rejected = None
    opening.reason = ""


def example(key: str) -> None:
    _call_off()
    session.open_example(key)


def stored(id: str) -> None:
    _call_off()
    session.open_stored(id)


def offer(file: File) -> None:
    """A table to analyse, a saved analysis to resume, or what that one is waiting for."""
    opening = _opening()
    try:
        if is_analysis(file.path):
            _call_off()
            opening.resuming = Resumption(file)
        elif opening.resuming:
            opening.resuming.take(file)
        else:
            _call_off()
            opening.offered = session.start(file, Settings())
    except Refusal as refusal:
        opening.reason = str(refusal)


def offer_text(text: str) -> None:
    """Only noted here: a second click may end this run, and is itself ignored."""
    opening = _opening()
    since, opening.pasted_at = time.monotonic() - opening.pasted_at, time.monotonic()
    if since >= DOUBLE_CLICK_SECONDS:
        opening.pasted = text


def _take_pasted(opening: Opening, text: str) -> None:
    try:
        if not text.strip():
            raise Refusal("Nothing was pasted; copy the cells, with their headings, into the box.")
        offer(session.workspace().store("Pasted table", io.BytesIO(text.encode("utf-8-sig"))))
    except Refusal as refusal:
        opening.reason, opening.pasted_at = str(refusal), float("-inf")
    opening.pasted = None


def proceed() -> bool:
    """Open what was offered, or say why not. False while a question takes the page's place."""
    opening = _opening()
    if (text := opening.pasted) is not None:
        _take_pasted(opening, text)
    if offered := opening.offered:
        _try_out(opening, offered)
    if opening.reason:
        _explain(opening)
    if opening.resuming:
        try:
            if not opening.resuming.proceed(cancel=_call_off):
                return False
            _call_off()
        except Refusal as refusal:
            name = shortened(opening.resuming.file.name, 60)
            _call_off()
            opening.reason = f"{name} was not opened. {refusal}"
            _explain(opening)
    return True


def _try_out(opening: Opening, offered: Inputs) -> None:
    links.write(offered)  # a reload while it is being read comes back to it
    workspace, here = session.workspace(), session.tab()
    try:
        with st.spinner("Reading the file and finding its components…", show_time=True):
            session.table_of(offered)
            workspace.fit(offered.source, offered.settings, leading_first=True)
        if opening.offered is offered:
            here.shown, opening.offered = offered, None
    except Refusal as refusal:
        if opening.offered is offered and isinstance(file := offered.data, File):
            store().withdraw(workspace.folder, offered, workspace)
            opening.offered, opening.rejected = None, file
            opening.way_in = refusal.fix if isinstance(refusal, Objection) else None
            opening.reason = f"{shortened(file.name, 60)} was not loaded. {refusal}"


def _insist(fix: Fix) -> None:
    opening = _opening()
    if not opening.rejected:  # a second click
        return
    try:
        offered = session.start(opening.rejected, Settings().changed(**fix.changes))
    except Refusal as refusal:
        opening.reason = str(refusal)
    else:
        _call_off()
        opening.offered = offered


def _explain(opening: Opening) -> None:
    show.problem(opening.reason)
    with st.container(horizontal=True):
        st.button("Keep the current data", on_click=_call_off)
        if opening.rejected and (fix := opening.way_in):
            st.button(fix.label, on_click=_insist, args=[fix])
        if opening.rejected and st.button("Choose how to read it", type="tertiary"):
            try:
                session.turn_to(session.start(opening.rejected, Settings()))
            except Refusal as refusal:
                opening.reason = str(refusal)
                st.rerun()
            _call_off()
            st.switch_page("pages/data.py")
