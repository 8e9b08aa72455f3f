import streamlit as st

from pca_workbench.analysis.rows.ranking import ranking, why_no_ranking
from pca_workbench.figures.ranking import parts_chart, ranking_chart, weights_chart
from pca_workbench.ui import show
from pca_workbench.ui.pages import ranking as parts

result = show.page("Which rows come out on top?")
if reason := why_no_ranking(result):
    show.notice(reason)
    st.page_link("pages/data.py", label="Change the columns or the preparation")
elif result.settings.rank is None:
    parts.ask_directions(result)
else:
    found = ranking(result)
    with st.spinner("Ranking, and testing how sure the ranks are…", show_time=True):
        show.lead(found.finding)
        show.text(found.certainty)
    parts.options(found)
    show.notes(found.notes, "ranking")
    position = parts.chosen_position(found)
    picture, account = st.columns([3, 2], gap="medium")
    with picture:
        parts.clickable(ranking_chart(found, position))
    with account:
        parts.row_picker(found, position)
        show.text(found.account(position))
        show.figure(parts_chart(found, position), "index-parts")
    listing, weights = st.columns([3, 2], gap="medium")
    with listing:
        st.subheader("The whole ranking", anchor=False)
        parts.table(found)
    with weights:
        st.subheader("The weights", anchor=False)
        show.figure(weights_chart(found), "index-weights")
    parts.footer(found)
