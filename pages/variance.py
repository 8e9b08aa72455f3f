import streamlit as st

from pca_workbench.analysis.findings import how_many
from pca_workbench.ui import controls, show
from pca_workbench.ui.pages import variance

found = show.page("How many components?").unrotated
answer = st.empty()
left, right = st.columns(2, gap="medium")
with left:
    variance.to_interpret(found)
with right:
    result = variance.counted(found)
    variance.to_keep(result)
with answer:
    show.lead(how_many(result))

parts = {
    "Eigenvalues": variance.eigenvalue_table,
    "Compare the rules": variance.rules,
    "How stable is each?": variance.stability_table,
    "Does PCA suit this data?": variance.suitability,
}
tab, body = controls.tabs("variance", list(parts))
with body:
    if not found.fit.pending:
        parts[tab](result)
    elif parts[tab] is variance.rules and not result.fit.pending:
        variance.rules(result, axes_to_come=True)
    else:
        show.notice("This will appear once the remaining components are in.")
