"""The parts of the Project page."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from pca_workbench.analysis.arrays import Rows
from pca_workbench.analysis.result import Result
from pca_workbench.analysis.rows.new_rows import Projection, Reference, reference
from pca_workbench.analysis.rows.outliers import excess
from pca_workbench.analysis.source import File
from pca_workbench.exports.csv_file import csv_bytes
from pca_workbench.exports.saved import Saved
from pca_workbench.exports.tables import projection_frame
from pca_workbench.figures.new_rows import distance_map, projected_map
from pca_workbench.figures.outliers import blame_bars
from pca_workbench.notes import Refusal, counted, listed, shortened
from pca_workbench.reading import Table
from pca_workbench.ui import controls, session, show, uploads
from pca_workbench.ui.pages.project import saved

MOST_LISTED = 500
HELPS = {
    "T²": "How far out the row lies along the kept components.",
    "Q": "How much of the row the kept components fail to describe.",
    "Main cause": "The feature that adds most to the distance that is further past its limit.",
}


@dataclass
class Inputs:
    """They belong to one table, and go when the visitor turns to another."""

    turn: str
    file: File | None = None
    sheet: str | None = None
    saved: Saved | None = None


def _inputs() -> Inputs:
    inputs = st.session_state.setdefault("project", Inputs(session.key("project")))
    if inputs.turn != session.key("project"):
        _set_file(inputs, None)
        inputs.turn, inputs.saved = session.key("project"), None
    return inputs


def _set_file(inputs: Inputs, file: File | None) -> None:
    if inputs.file:
        inputs.file.path.unlink(missing_ok=True)
        session.workspace().forget_new_rows()
    inputs.file, inputs.sheet = file, None


def _file_name() -> str:
    return shortened(file.name, 60) if (file := _inputs().file) else ""


def boxes() -> None:
    """Take in new rows, or a saved analysis."""
    inputs = _inputs()
    left, right = st.columns(2, gap="medium")
    with left:
        words = "A file with the same columns, in any order or letter case."
        if file := uploads.file_box("New rows", "new", help=words):
            _set_file(inputs, file)
    with right:
        analysis = saved.box("Saved analysis (optional)")
    if analysis and saved.fits_loaded_data(analysis):
        saved.apply(analysis)
        inputs.turn, inputs.saved = session.key("project"), None
        st.rerun()
    inputs.saved = analysis or inputs.saved


def basis() -> Result | Saved:
    """The analysis that new rows go through, which this names on the page."""
    inputs = _inputs()
    if inputs.saved is None:
        result = session.result()
        show.basis(result)
        saved.outcome()
        return result
    fitted = inputs.saved.reference
    with st.container(horizontal=True, vertical_alignment="center"):
        show.caption(
            f"Saved analysis of {shortened(inputs.saved.data_name, 60)} · "
            f"{counted(fitted.model.n_rows, 'row')} · {len(fitted.model.features):,} features · "
            f"{counted(fitted.k, 'component')} · fixed as it was saved"
        )
        if st.button("Use the loaded data instead", type="tertiary"):
            inputs.saved = None
            st.rerun()
    return inputs.saved


def projection(analysis: Result | Saved) -> Projection | None:
    """The new rows in the analysis; without them, says what is needed."""
    if (file := _inputs().file) is None:
        _invitation(analysis)
        return None
    try:
        with st.spinner("Finding the limits for new rows…", show_time=True):
            fitted = analysis.reference if isinstance(analysis, Saved) else reference(analysis)
        table = _new_table(file, fitted)
        with st.spinner("Projecting the new rows…", show_time=True):
            return session.workspace().projection(table, fitted)
    except Refusal as refusal:
        show.problem(f"{_file_name()} could not be projected. {refusal}")
        return None


def _new_table(file: File, fitted: Reference) -> Table:
    inputs, reading = _inputs(), fitted.settings.reading
    reading = replace(reading, sheet=inputs.sheet or reading.sheet)
    with st.spinner("Reading the new rows…", show_time=True):
        table = session.workspace().new_table(file, fitted.model.features, reading)
    if len(table.sheets) > 1:
        shown = inputs.sheet or table.assumed.sheet
        store = partial(setattr, inputs, "sheet")
        st.selectbox("Sheet", table.sheets, width=320, **controls.bound("new-sheet", shown, store))
        if shown != table.assumed.sheet:
            raise Refusal("This sheet does not hold the analysis's features.")
    return table


def _invitation(analysis: Result | Saved) -> None:
    model = analysis.reference.model if isinstance(analysis, Saved) else analysis.fit.model
    show.lead(
        "Upload a second file, such as next month's batch, to see where its rows fall and whether "
        "any is unlike the rows analysed. The analysis itself does not change."
    )
    show.text(f"The file needs these columns: {listed(model.features, 15)}.")
    header = pd.DataFrame(columns=list(model.features))
    show.download("Empty file with these columns", "new-rows.csv", lambda: csv_bytes(header))


def summary(found: Projection) -> None:
    show.lead(f"{_file_name()}: {found.verdict}")
    show.notes([note for note in found.notes if note.warning], "new-warning")


def charts(found: Projection, analysis: Result | Saved) -> None:
    result = analysis if isinstance(analysis, Result) else None
    view = analysis.view if isinstance(analysis, Saved) else session.view(analysis)
    has_map = found.reference.k > 1
    places = st.columns(1 + has_map, gap="medium")
    if has_map:
        with places[0]:
            show.figure(projected_map(found, result, view), "projected")
    with places[-1]:
        show.figure(distance_map(found, result, view), "distances")


def rows(found: Projection) -> None:
    """The most unusual first, beside what is to blame for the chosen one."""
    limits, features = found.reference.limits, found.reference.model.features
    shown = np.argsort(-excess(found.t2, found.q, limits), kind="stable")[:MOST_LISTED]
    labels = found.labels(shown)
    left, right = st.columns([6, 5], gap="medium")
    with left:
        st.subheader("The new rows, most unusual first", anchor=False)
        frame = _listing(found, shown, labels)
        style = "%.2f" if (limits.q_99 or 1) > 0.1 else "%.4g"
        show.table(frame, style, HELPS)
        show.caption(
            f"The 99% limits for new rows are {limits.t2_99:,.4g} for T²"
            + (f" and {limits.q_99:,.4g} for Q." if limits.q_99 else "; there is none for Q.")
            + (f" The first {MOST_LISTED} are listed." if len(found.rows) > MOST_LISTED else "")
        )
    with right:
        st.subheader("What makes a row stand out", anchor=False)
        # Labels can repeat, and the list needs distinct texts.
        names = {
            place: f"{rank}. {shortened(label, 60)}"
            for rank, (place, label) in enumerate(zip(shown.tolist(), labels, strict=True), 1)
        }
        key = f"new-row-{hash((_inputs().file, _inputs().sheet, limits))}"
        chosen = controls.choose("Row", names, label_visibility="collapsed", **controls.local(key))
        distance = "Q" if found.led_by_q[chosen] else "T²"
        show.figure(blame_bars(features, found.blame(np.array([chosen])), distance), "blame")


def _listing(found: Projection, shown: Rows, labels: list[str]) -> pd.DataFrame:
    past = (found.past_t2 + 2 * found.past_q)[shown]
    causes = np.array(found.reference.model.features, dtype=object)[found.causes(shown)[0]]
    return pd.DataFrame(
        {
            "Row": labels,
            "T²": found.t2[shown],
            "Q": found.q[shown],
            "Past limit": np.array(["", "T²", "Q", "both"])[past],
            "Main cause": np.where(past > 0, causes, ""),
        }
    )


def download(found: Projection) -> None:
    cells = found.table.n_rows * (len(found.table.columns) + found.reference.k)
    with st.container(horizontal=True, vertical_alignment="center"):
        show.download(
            "Projected rows (CSV)",
            "projected.csv",
            lambda: csv_bytes(projection_frame(found)),
            cells,
        )
        show.caption("Every row and column of the file, with its scores, T², Q and main cause.")
    show.notes([note for note in found.notes if not note.warning], "new-note")
