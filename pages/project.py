import streamlit as st

from pca_workbench.ui.pages.project import new_rows

st.title("Do new rows fit in?", anchor=False)
heading = st.container()
new_rows.boxes()
with heading:
    analysis = new_rows.basis()

if found := new_rows.projection(analysis):
    new_rows.summary(found)
    new_rows.charts(found, analysis)
    new_rows.rows(found)
    new_rows.download(found)
