import streamlit as st

from pca_workbench.figures.scores import score_map
from pca_workbench.ui import controls, session, show

result = show.page("Which rows are alike?")
with st.container(horizontal=True, vertical_alignment="bottom"):
    controls.component("Across", result, "x")
    controls.component("Up", result, "y")
    controls.column("Colour by", result, "colour", result.fit.table.columns)
    st.toggle("Biplot", **controls.view(result, "biplot"))
show.figure(score_map(result, session.view(result)), "map")
