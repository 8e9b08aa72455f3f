import streamlit as st

from pca_workbench.ui import show
from pca_workbench.ui.pages import export

result = show.page("Take the result away")

left, right = st.columns(2, gap="large")
with left:
    export.report(result)
with right:
    export.tables(result)
    export.saved_analysis(result)
    export.script(result)
export.methods(result)
