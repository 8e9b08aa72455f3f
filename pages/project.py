import streamlit as st

from pca_workbench.ui import project

st.title("Do new rows fit in?", anchor=False)
heading = st.container()
project.boxes()
with heading:
    analysis = project.basis()

if found := project.projection(analysis):
    project.summary(found)
    project.charts(found, analysis)
    project.rows(found)
    project.download(found)
