import streamlit as st

from pca_workbench.analysis.components.interpretation import described
from pca_workbench.ui import controls, session, show
from pca_workbench.ui.pages import export, loadings

result = show.page("What do the components mean?")
view = session.view(result)
answer = st.container()
with st.spinner("Rotating the components…", show_time=True):
    loadings.settings_row(result, view)
with answer:
    show.lead(described(result, view.component))
loadings.rotation_notes(result)

parts = loadings.parts(result)
tab, body = controls.tabs("loadings", list(parts))
with body:
    parts[tab](result, view)

with st.container(horizontal=True, vertical_alignment="center"):
    export.download("Loadings (CSV)", "loadings.csv", result)
    st.caption("A loading ties a feature to a component. The file holds weights and correlations.")
