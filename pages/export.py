import streamlit as st

from pca_workbench.ui import show
from pca_workbench.ui.pages import export
from pca_workbench.ui.pages.project import saved

result = show.page("Take the result away")
with st.container():
    saved.outcome()

left, right = st.columns(2, gap="large")
with left:
    export.report(result)
    export.methods(result)
with right:
    export.tables(result)
    export.saved_analysis(result)
    export.script(result)
