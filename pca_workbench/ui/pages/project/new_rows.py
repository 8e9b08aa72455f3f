"""The parts of the Project page."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from pca_workbench.analysis.preparation.differencing import differencing
from pca_workbench.analysis.result import Result
from pca_workbench.analysis.rows.new_rows import Projection, Reference, reference
from pca_workbench.analysis.source import File
from pca_workbench.exports.csv_file import CsvStyle, csv_bytes, write_csv
from pca_workbench.exports.saved import Saved
from pca_workbench.exports.tables import projection_frame
from pca_workbench.figures.new_rows import HEIGHT, distance_map, projected_map
from pca_workbench.figures.over_time import control_chart
from pca_workbench.notes import Refusal, counted, listed, shortened
from pca_workbench.reading import Table
from pca_workbench.ui import controls, downloads, inspecting, session, show, uploads
from pca_workbench.ui.pages.project import saved

ATTACHMENT = "new-rows"
BYTES_A_CELL = 24


def _file_name() -> str:
    return shortened(file.name, 60) if (file := session.attachment(ATTACHMENT)) else ""


def boxes() -> None:
    """Take in new rows, or a saved analysis."""
    left, right = st.columns(2, gap="medium")
    with left:
        words = "A file with the same columns, in any order or letter case."
        if file := uploads.file_box("New rows", "new", help=words):
            session.attach(ATTACHMENT, file)
    with right:
        saved.box_for_new_rows("Saved analysis (optional)")


def basis() -> Result | Saved:
    """The analysis that new rows go through, which this names on the page."""
    if (analysis := saved.in_use()) is None:
        result = session.result()
        show.basis(result)
        return result
    fitted = analysis.reference
    with st.container(horizontal=True, vertical_alignment="center"):
        show.caption(
            f"Saved analysis of {shortened(analysis.data.name, 60)} · "
            f"{counted(fitted.model.n_rows, 'row')} · {len(fitted.model.variables):,} features · "
            f"{counted(fitted.k, 'component')} · fixed as it was saved"
        )
        st.button("Use the loaded data instead", type="tertiary", on_click=saved.put_away)
    return analysis


def projection(analysis: Result | Saved) -> Projection | None:
    """The new rows in the analysis; without them, says what is needed."""
    if (file := session.attachment(ATTACHMENT)) is None:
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
    key, reading = session.key(f"sheet-of-{file.path.name}"), fitted.settings.reading
    chosen = st.session_state.get(key)
    reading = replace(reading, sheet=chosen or reading.sheet)
    with st.spinner("Reading the new rows…", show_time=True):
        table = session.workspace().new_table(file, fitted.model.inputs, reading, fitted.learnt)
    if len(table.sheets) > 1:
        shown = chosen or table.assumed.sheet
        keep = controls.bound("new-sheet", shown, lambda name: st.session_state.update({key: name}))
        st.selectbox("Sheet", table.sheets, width=320, **keep)
        if shown != table.assumed.sheet:
            raise Refusal("This sheet does not hold the analysis's features.")
    return table


def _invitation(analysis: Result | Saved) -> None:
    model = analysis.reference.model if isinstance(analysis, Saved) else analysis.fit.model
    if isinstance(analysis, Saved):
        changes = analysis.reference.differencing
    else:
        changes = differencing(analysis.fit.table, analysis.fit.settings)
    columns = [*(changes.entity + changes.time if changes else ()), *model.inputs]
    show.lead(
        "Upload a second file, such as next month's batch, to see where its rows fall and whether "
        "any is unlike the rows analysed. The analysis itself does not change."
    )
    show.text(f"The file needs these columns: {listed(columns, 15)}.")
    if changes:
        show.text("The analysis is of changes, so begin one row before the first that you want.")
    header = pd.DataFrame(columns=columns)
    show.download("Empty file with these columns", "new-rows.csv", lambda: csv_bytes(header))


def summary(found: Projection) -> None:
    show.lead(f"{_file_name()}: {found.verdict}")
    show.notes([note for note in found.notes if note.warning], "new-warning")


def charts(found: Projection, analysis: Result | Saved) -> None:
    """Beside the explanation of the row that is picked on them."""
    result = analysis if isinstance(analysis, Result) else None
    view = analysis.view if isinstance(analysis, Saved) else session.view(analysis)
    rows, file = found.inspection, session.attachment(ATTACHMENT)
    choice = inspecting.Choice(rows, f"new-{file and file.path.name}-{rows.table.assumed.sheet}")
    labels = ["Map"] * (found.reference.k > 1) + ["Distances"] + ["Over time"] * bool(rows.timeline)
    picture, reasons = st.columns([3, 2], gap="medium")
    with picture:
        tab, body = controls.tabs("project", labels)
    with body:
        if tab == "Map":
            figure = projected_map(found, result, view, choice.position)
            inspecting.clickable(choice, figure, "projected", only="New rows")
        elif tab == "Distances":
            figure = distance_map(found, result, view, choice.position)
            inspecting.clickable(choice, figure, "distances", only="New rows")
        else:
            figure = control_chart(rows, view, HEIGHT, ringed=choice.position)
            inspecting.clickable(choice, figure, "control-chart")
    with reasons:
        inspecting.explanation(choice)


def rows(found: Projection) -> None:
    st.subheader("The new rows, most unusual first", anchor=False)
    shown = found.outliers.worst(inspecting.MOST_LISTED)
    gaps = {"Gaps": found.gaps} if found.gaps.any() else {}
    inspecting.listing(found.inspection, shown, **found.derived, **gaps)


def download(found: Projection) -> None:
    table = found.table
    with st.container(horizontal=True, vertical_alignment="center"):
        downloads.button(
            "Projected rows (CSV)",
            "projected.csv",
            lambda stream: write_csv(projection_frame(found), stream, CsvStyle.like(table)),
            BYTES_A_CELL * table.n_rows * (len(table.text) + found.reference.k + 10),
        )
        show.caption("Every row and column of the file, with its scores, T², Q and main cause.")
    show.notes([note for note in found.notes if not note.warning], "new-note")
