import streamlit as st

from pca_workbench.analysis.findings import association_verdict, map_verdict
from pca_workbench.figures.scores import MATRIX_COMPONENTS, scatter_matrix, score_cloud
from pca_workbench.ui import controls, session, show
from pca_workbench.ui.pages import export
from pca_workbench.ui.pages.scores import map_controls, over_time, selection, tables

result = show.page("Which rows are alike?")
view = session.view(result)
answer = st.container()
tab, body = controls.tabs(
    "scores", ["Map", *over_time.tabs(result), "3D", "All pairs", "Rows", "What components track"]
)
shown = {"3D": [view.x, view.y, view.z], "All pairs": range(MATRIX_COMPONENTS)}

with answer:
    if tab == "What components track":
        show.lead(association_verdict(result) or "No column is left to compare them with.")
    elif tab == over_time.TAB:
        show.lead(over_time.verdict(result))
    elif tab == "Rows":
        show.lead("A score is a row's position along a component; 0 is the average row.")
    else:
        show.lead(map_verdict(result, shown.get(tab, [view.x, view.y])))

with body:
    if tab == "Map":
        map_controls.row(result, map_controls.MAP_AXES)
        picture, words = st.columns([2, 1], gap="medium")
        with picture:
            selection.selectable_map(result, view)
        with words:
            selection.panel(result, view)
    elif tab == over_time.TAB:
        map_controls.row(result, map_controls.TIME_AXES, is_map=False)
        over_time.chart(result)
    elif tab == "Rows":
        tables.rows_table(result, selection.selected(result, view))
    elif tab == "What components track":
        tables.tracking_table(result)
    elif result.available < 3:
        show.notice(
            f"This view needs three components, and this data has {result.available}. "
            "It takes at least three features and four rows."
        )
    elif tab == "3D":
        map_controls.row(result, map_controls.CLOUD_AXES)
        show.tall_figure(score_cloud(result, view, height=440), "cloud")
    else:
        map_controls.row(result, {}, is_map=False)
        show.figure(scatter_matrix(result, view), "pairs")

export.download("Scores (CSV)", "scores.csv", result)
