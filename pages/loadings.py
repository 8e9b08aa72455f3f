import streamlit as st

from pca_workbench.analysis.loadings import described
from pca_workbench.exports.csv_file import csv_bytes
from pca_workbench.exports.tables import loadings_frame
from pca_workbench.figures.loadings import component_in_view
from pca_workbench.ui import controls, loadings, session, show

result = show.page("What do the components mean?")
view = session.view(result)
answer = st.container()
with st.spinner("Rotating the components…", show_time=True):
    loadings.settings_row(result, view)
with answer:
    show.lead(described(result, component_in_view(result, view.component)))
loadings.rotation_notes(result)

parts = loadings.parts(result)
tab, body = controls.tabs("loadings", list(parts))
with body:
    parts[tab](result, view)

with st.container(horizontal=True, vertical_alignment="center"):
    show.download("Loadings (CSV)", "loadings.csv", lambda: csv_bytes(loadings_frame(result)))
    st.caption("A loading ties a feature to a component. The file holds weights and correlations.")
