"""Select points on the map and ask why they stand apart."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from pca_workbench.analysis.arrays import Rows
from pca_workbench.analysis.result import Result
from pca_workbench.analysis.rows.contrast import contrast
from pca_workbench.analysis.rows.geometry import inside_polygon
from pca_workbench.exports.csv_file import csv_bytes
from pca_workbench.exports.tables import rows_frame
from pca_workbench.figures.scores import map_points
from pca_workbench.figures.view import View
from pca_workbench.notes import counted, listed, shortened
from pca_workbench.ui import session, show


def selected_rows(result: Result, view: View, figure: go.Figure, chosen: Mapping[str, Any]) -> Rows:
    """The positions inside the lassos and boxes, drawn or not; else those clicked or found."""
    outlines = [np.column_stack([lasso["x"], lasso["y"]]) for lasso in chosen["lasso"]]
    for box in chosen["box"]:
        outlines.append(np.column_stack([np.repeat(box["x"], 2), np.take(box["y"], [0, 1, 1, 0])]))
    if outlines:
        points = map_points(result, view)
        return np.unique(np.concatenate([inside_polygon(points, shape) for shape in outlines]))
    clicked = [
        rows[point["point_index"]]
        for point in chosen["points"]
        if (rows := figure.data[point["curve_number"]].customdata) is not None
    ]
    if not clicked and view.find:
        return result.fit.find(view.find)
    return np.unique(np.array(clicked, dtype=np.intp))


def pointer(positions: Rows) -> str:
    them = "it" if len(positions) == 1 else "them"
    return f"{counted(len(positions), 'row')} selected. See below the map what sets {them} apart."


def panel(result: Result, positions: Rows) -> None:
    fit = result.fit
    if len(positions):
        with st.container(border=True, key="selection"):
            _explain(result, positions)
            rows = fit.rows[positions]
            with st.container(horizontal=True):
                st.button(
                    f"Exclude {counted(len(rows), 'row')} and refit",
                    icon=":material/block:",
                    on_click=lambda: session.change(exclude=rows.tolist()),
                    disabled=len(rows) > fit.n_rows - 2,
                )
                show.download(
                    "Selected rows (CSV)",
                    "selected-rows.csv",
                    lambda: csv_bytes(rows_frame(fit.table, rows)),
                    cells=len(rows) * len(fit.table.columns),
                )
            show.rows(fit.table, rows)
    else:
        st.caption("Drag around points, or click one, to see what sets them apart.")
    if excluded := result.settings.excluded:
        label = f"Bring back the {counted(len(excluded), 'excluded row')}"
        st.button(label, on_click=lambda: session.change(excluded=()))


def _explain(result: Result, positions: Rows) -> None:
    who = f"{len(positions):,} rows"
    if len(positions) <= 3:
        who = listed(result.fit.labels(positions))
    differences = contrast(result.fit, positions)
    if not differences:
        show.lead("Every row is selected, so there is nothing to compare them with.")
        return
    traits = [
        f"{'higher' if difference.size > 0 else 'lower'} {shortened(difference.feature)}"
        for difference in differences[:3]
    ]
    show.lead(f"Selected: {who}. Compared with the rest: {listed(traits)}.")
    frame = pd.DataFrame(
        [(d.feature, d.size, d.selected_mean, d.other_mean) for d in differences],
        columns=["Variable", "Difference", "Mean of selected", "Mean of the rest"],
    )
    show.table(
        frame,
        {"Difference": "%+.2f", "Mean of selected": "%.5g", "Mean of the rest": "%.5g"},
        {"Difference": "The gap between the two means, in standard deviations of the variable."},
        most_rows=6,
    )
