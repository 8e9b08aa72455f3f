import streamlit as st

from pca_workbench.figures.scores import scatter_matrix, score_cloud, score_map
from pca_workbench.ui import controls, session, show
from pca_workbench.ui.pages import export
from pca_workbench.ui.pages.scores import panels, selection

result = show.page("Which rows are alike?")
view = session.view(result)
answer = st.empty()
with answer:
    show.lead(panels.headline(result))
tab, body = controls.tabs("scores", ["Map", "3D", "All pairs", "What components track"])

with body:
    if tab == "Map":
        panels.map_controls(result, panels.MAP_AXES)
        figure = score_map(result, view, height=440).update_layout(dragmode="lasso")
        event = show.tall_figure(figure, "map", on_select="rerun")
        selected = selection.selected_rows(result, view, figure, event.selection)
        if len(selected):
            with answer:  # on a small screen the panel is out of sight
                show.lead(selection.pointer(selected))
        selection.panel(result, selected)
    elif tab == "What components track":
        panels.tracking_table(result)
    elif result.fit.rank < 3:
        show.notice(
            f"This view needs three components, and this data has {result.fit.rank}. "
            "It takes at least three features and four rows."
        )
    elif tab == "3D":
        panels.map_controls(result, panels.CLOUD_AXES)
        show.tall_figure(score_cloud(result, view, height=440), "cloud")
    else:
        panels.map_controls(result, {})
        show.figure(scatter_matrix(result, view), "pairs")

with st.container(horizontal=True, vertical_alignment="center"):
    export.download("Scores (CSV)", "scores.csv", result)
    st.caption("A score is a row's position along a component; 0 is the average row.")
