import numpy as np
import streamlit as st

from pca_workbench.analysis.rows.inspection import inspect
from pca_workbench.analysis.rows.unusual import unusual_rows
from pca_workbench.ui import inspecting, show
from pca_workbench.ui.pages import outliers

result = show.page("Which rows are unusual?")
with st.spinner("Measuring every row…", show_time=True):
    show.lead(unusual_rows(result))

choice = inspecting.Choice(inspect(result), "explained")
picture, reasons = st.columns([3, 2], gap="medium")
with picture:
    outliers.chart(result, choice)
with reasons:
    inspecting.explanation(choice)
    outliers.exclude_button("Exclude this row and refit", choice.rows, np.array([choice.position]))
outliers.ranked_table(choice.rows)
