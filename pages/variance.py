import streamlit as st

from pca_workbench.analysis.findings import how_many
from pca_workbench.figures.variance import cumulative_variance, scree
from pca_workbench.ui import controls, show
from pca_workbench.ui.pages import variance

result = show.page("How many components?")
show.lead(how_many(result))

left, right = st.columns(2, gap="medium")
with left:
    variance.threshold_slider(result)
    show.figure(cumulative_variance(result, height=290), "cumulative")
    show.caption("Variance is how much the rows differ. Each component adds a share of it.")
with right:
    controls.component_count(result, "count-on-page", width=200)
    show.figure(scree(result, height=290), "scree")

parts = {
    "Eigenvalues": variance.eigenvalue_table,
    "Compare the rules": variance.rules,
    "How stable is each?": variance.stability_table,
    "Does PCA suit this data?": variance.suitability,
}
tab, body = controls.tabs("variance", list(parts))
with body:
    parts[tab](result)
