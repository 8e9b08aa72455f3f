import streamlit as st

from pca_workbench.analysis.findings import findings
from pca_workbench.figures.variance import cumulative_variance
from pca_workbench.ui import session, show
from pca_workbench.ui.pages import overview

result = show.page("Overview")
view = session.view(result)
top = st.container()
words, picture = st.columns([9, 11], gap="medium")

# The map is sent first, so that nothing delays the first picture.
with picture:
    show.tall_figure(overview.first_map(result, view), "map")
with top:
    overview.warnings(result)
    with st.spinner("Reading the result…"):
        headline, *found = findings(result)
    overview.headline(result, headline)
with words:
    overview.findings_list(result, [finding for finding in found if not finding.on_method], "table")
    overview.further_components(result, found)
    overview.offers(result)

st.subheader("How far to trust it", anchor=False)
words, picture = st.columns([9, 11], gap="medium")
with words:
    overview.headline_numbers(result)
    overview.findings_list(result, [finding for finding in found if finding.on_method], "method")
    overview.other_notes(result)
with picture:
    show.figure(cumulative_variance(result.unrotated, height=280), "cumulative")
show.credit()
