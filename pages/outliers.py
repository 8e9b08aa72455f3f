import streamlit as st

from pca_workbench.analysis.findings import unusual_rows
from pca_workbench.ui import session, show
from pca_workbench.ui.pages import outliers

result = show.page("Which rows are unusual?")
with st.spinner("Measuring every row…", show_time=True):
    show.lead(unusual_rows(result))

position = outliers.chosen_position(result)
picture, reasons = st.columns([3, 2], gap="medium")
with picture:
    outliers.distance_map(result, session.view(result), position)
with reasons:
    outliers.row_picker(result, position)
    outliers.explanation(result, position)
outliers.ranked_table(result)
