"""The parts of the Segments page."""

from html import escape

import streamlit as st

from pca_workbench.analysis.rows.segments import Segments
from pca_workbench.analysis.rows.traits import share_text
from pca_workbench.exports.decision_tables import profiles_frame, segment_blocks
from pca_workbench.figures import theme
from pca_workbench.ui import controls, session, show
from pca_workbench.ui.pages import export
from pca_workbench.ui.pages.decision_downloads import csv_download

LONGEST_NAME = 40
MOST_IN_OVERVIEW = 8


def count_picker(found: Segments) -> None:
    def store(count: int) -> None:
        session.change(segments="auto" if count == found.suggested else count)

    st.number_input(
        f"Number of segments (suggested: {found.suggested})",
        min_value=min(2, found.count),
        max_value=found.most,
        help="Rows are grouped by k-means, so that each is close to the centre of its segment. "
        "The suggestion is the number of natural groups or, where there are none, the clearest "
        "split into three to six.",
        width=260,
        **controls.bound("segment-count", found.count, store),
    )


def overview(found: Segments) -> None:
    for code in range(min(found.count, MOST_IN_OVERVIEW)):
        share = share_text(found.split.sizes[code] / found.result.fit.n_rows)
        _named_line(found, code, f"{share}: {found.profiles[code].brief}")
    if found.count > MOST_IN_OVERVIEW:
        show.text(f"{found.count - MOST_IN_OVERVIEW} more are described below.")
    show.caption(f"{found.evidence} {found.steadiness}")


def _named_line(found: Segments, code: int, words: str) -> None:
    st.html(
        f'<p class="pca-text"><span style="color:{theme.group_colour(code)}">⬤</span> '
        f"<b>{escape(found.names[code])}</b> · {escape(words)}</p>"
    )


def cards(found: Segments) -> None:
    across = 2 if found.count in (2, 4) else 3
    for start in range(0, found.count, across):
        codes = range(start, min(start + across, found.count))
        for code, column in zip(codes, st.columns(across), strict=False):
            with column, st.container(border=True, height="stretch", key=f"segment-{code + 1}"):
                _card(found, code)


def _card(found: Segments, code: int) -> None:
    fit, split = found.result.fit, found.split
    _named_line(found, code, found.size_text(code))
    show.text(found.profiles[code].sentence)
    show.caption(
        f"Most typical: {'; '.join(fit.labels(split.typical[code][:3]))}. "
        f"{share_text(split.kept[code])} stay in it when resampled."
    )
    st.space("stretch")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.text_input(
            f"Name of segment {code + 1}",
            placeholder="Give it a name",
            max_chars=LONGEST_NAME,
            label_visibility="collapsed",
            **controls.bound(
                f"segment-name-{code}",
                found.given_names[code],
                lambda name: _rename(found, code, name),
            ),
        )
        csv_download(
            "Rows", f"segment-{code + 1}.csv", found.result, lambda: segment_blocks(found, code)
        )


def _rename(found: Segments, code: int, name: str) -> None:
    # Two names can arrive in one run, so the second must build on the first.
    latest = Segments(session.result_for(session.settings()))
    if latest.count == found.count:
        session.change(**latest.naming(code, name))


def footer(found: Segments) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        export.download("All rows with their segment (CSV)", "scores.csv", session.result())
        csv_download(
            "Profiles (CSV)", "segment-profiles.csv", found.result, lambda: profiles_frame(found)
        )
        if st.button("Stop using segments", type="tertiary", icon=":material/close:"):
            session.change(segments=None)
            st.switch_page("pages/overview.py")
    show.caption("Segment is now a column on every map, in the exports and for new rows.")
