import streamlit as st

from pca_workbench.notes import Refusal
from pca_workbench.ui import controls, session, show
from pca_workbench.ui.pages import compare
from pca_workbench.ui.pages.data import filtering, preparation, reading_options, roles, summaries

st.title("Data", anchor=False)
# This page is where a refusal gets mended, so it works without a result, and without a table.
table, result = None, None
with st.container():
    try:
        table = session.table()
        result = session.result()
        show.basis(result)
    except Refusal as refusal:
        show.refusal(refusal)

labels = ["Table", "Columns", "Filter rows", "Preparation", "Compare"]
labels += ["Gaps", "Correlations", "Summaries", "Other data"]
tab, body = controls.tabs("data", labels)
with body:
    if tab == "Other data":
        reading_options.other_data()
    elif tab == "Table":
        reading_options.preview(table)
        if table:
            show.notes(result.notes if result else table.notes)
    elif table is None:
        show.notice("The file has to be read first: see the Table tab.")
    elif tab == "Columns":
        roles.editor(table, result)
    elif tab == "Filter rows":
        filtering.editor(table)
    elif tab == "Preparation":
        preparation.choices(table, result)
    elif tab == "Gaps":
        summaries.gaps(table, result)
    elif tab == "Summaries":
        summaries.summaries(table)
    elif result is None:
        show.notice("This appears once the table can be analysed.")
    elif tab == "Compare":
        compare.draw(result)
    else:
        summaries.correlation_map(result)
