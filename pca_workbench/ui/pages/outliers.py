"""Parts of the Outliers page."""

import time

import pandas as pd
import streamlit as st

from pca_workbench.analysis.arrays import Rows
from pca_workbench.analysis.result import Result
from pca_workbench.analysis.rows.inspection import Inspection
from pca_workbench.analysis.rows.unusual import unusual_table
from pca_workbench.exports.csv_file import CsvStyle, write_csv
from pca_workbench.figures.outliers import outlier_map
from pca_workbench.figures.over_time import control_chart
from pca_workbench.ui import controls, downloads, inspecting, session, show

LEAST_LISTED = 10
HEIGHT = 420
DOUBLE_CLICK_SECONDS = 1.0
BYTES_A_LISTED_ROW = 1_500
LIMITS = {"robust": "This table's own", "classical": "Classical"}
CSV_COLUMNS = {
    **{"row": "Row", "label": "Label", "T2": "T²", "Q": "Q", "times_limit": "Times the limit"},
    **{"past": "Past limit", "cause": "Main cause", "value": "Its value", "expected": "Expected"},
    "why": "Why",
}


def chart(result: Result, choice: inspecting.Choice) -> None:
    view, rows = session.view(result), choice.rows
    tab, body = "Map", st.container()
    if rows.timeline:
        tab, body = controls.tabs("outliers", ["Map", "Over time"])
    if tab == "Map":
        figure = outlier_map(result, view, HEIGHT, ringed=choice.position)
    else:
        figure = control_chart(rows, view, HEIGHT, ringed=choice.position)
    with body:
        inspecting.clickable(choice, figure, "distances" if tab == "Map" else "control-chart")
    is_log = figure.layout.yaxis.type == "log"
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        st.segmented_control(
            "Limits",
            list(LIMITS),
            format_func=LIMITS.__getitem__,
            required=True,
            help="Classical limits assume one normal population, and mark 1 row in 50 even there.",
            **controls.setting("limits"),
        )
        st.toggle(
            "Logarithmic axes",
            **controls.bound(
                "log-distances", is_log, lambda on: session.change_view(log_distances=on)
            ),
        )


def exclude_button(label: str, rows: Inspection, positions: Rows) -> None:
    """After a click the next row takes the button's place, so a second click must not count."""
    drawn_at = time.monotonic()

    def exclude() -> None:
        last = st.session_state.get("excluded-at", float("-inf"))
        if drawn_at > last and time.monotonic() - last > DOUBLE_CLICK_SECONDS:
            st.session_state["excluded-at"] = time.monotonic()
            session.change(exclude=rows.rows[positions].tolist())

    # The key changes with the rows, so a click that waited behind a refit finds no button.
    key = session.key(f"exclude-{len(rows)}-{rows.rows[positions[0]]}-{len(positions)}")
    too_few = len(rows) - len(positions) < 2
    on_click = session.held(key, exclude)
    st.button(label, key=key, icon=":material/block:", on_click=on_click, disabled=too_few)


def _frame(rows: Inspection) -> pd.DataFrame:
    table = unusual_table(rows)
    table["row"] = table["row"] + 1
    if any(isinstance(value, str) for value in table["value"]):
        table |= {key: [str(cell) for cell in table[key]] for key in ("value", "expected")}
    return pd.DataFrame({title: table[key] for key, title in CSV_COLUMNS.items()})


def ranked_table(rows: Inspection) -> None:
    past = rows.outliers.ranked
    st.subheader("The rows furthest out", anchor=False)
    count = min(max(len(past), LEAST_LISTED), inspecting.MOST_LISTED)
    inspecting.listing(rows, rows.outliers.worst(count))
    with st.container(horizontal=True):
        if len(past):
            downloads.button(
                "Unusual rows (CSV)",
                "unusual-rows.csv",
                lambda stream: write_csv(_frame(rows), stream, CsvStyle.like(rows.table)),
                BYTES_A_LISTED_ROW * len(past),
            )
        if len(past) > 1:
            exclude_button(f"Exclude all {len(past):,} and refit", rows, past)
    if len(past):
        show.caption("Unusual is not wrong: exclude a row only for a reason.")
