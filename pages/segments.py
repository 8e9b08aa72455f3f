import streamlit as st

from pca_workbench.analysis.rows.segments import segments, why_no_segments
from pca_workbench.figures.segments import profile_heat_map, segment_map
from pca_workbench.ui import session, show
from pca_workbench.ui.pages import segments as parts

result = show.page("Which segments are there?")
if reason := why_no_segments(result):
    show.notice(reason)
else:
    if result.settings.segments is None:  # to open the page is to ask for them
        session.change(segments="auto")
    found = segments(result)
    with st.spinner("Looking for segments…", show_time=True):
        show.lead(found.verdict)
    show.notes(found.notes, "segments")
    picture, summary = st.columns([3, 2], gap="medium")
    with picture:
        show.figure(segment_map(found), "segment-map")
    with summary:
        parts.count_picker(found)
        parts.overview(found)
    st.subheader("Who is in each", anchor=False)
    parts.cards(found)
    st.subheader("Side by side", anchor=False)
    show.figure(profile_heat_map(found), "segment-profiles")
    parts.footer(found)
