import streamlit as st

from pca_workbench.figures.scores import score_map
from pca_workbench.figures.theme import set_caption
from pca_workbench.figures.variance import cumulative_variance
from pca_workbench.notes import counted
from pca_workbench.ui import session, show
from pca_workbench.ui.pages import overview

result = show.page("Overview")
view = session.view(result)
warnings = st.container()
words, picture = st.columns([11, 10], gap="medium")

# The map is sent first, so that nothing delays the first picture.
with picture:
    figure = score_map(result, view, height=460, named=overview.named_rows(result))
    set_caption(figure, "Each point is a row; points that lie close together have similar values.")
    show.figure(figure, "map")
with warnings:
    show.notes([note for note in result.notes if note.warning][: overview.MOST_WARNINGS], "warning")
with words:
    overview.headline_numbers(result)
    overview.findings_list(result)

words, picture = st.columns([11, 10], gap="medium")
with picture:
    st.subheader("How much the components keep", anchor=False)
    show.figure(cumulative_variance(result, height=320), "cumulative")
with words:
    st.subheader("Name the components", anchor=False)
    overview.name_boxes(result)

if result.notes:
    with st.expander(f"What was assumed, left out or filled: {counted(len(result.notes), 'note')}"):
        show.notes(result.notes)
show.credit()
