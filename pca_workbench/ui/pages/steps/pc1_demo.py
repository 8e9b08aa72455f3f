"""Hands on: turn a line through two features until it is their first component."""

import streamlit as st

from pca_workbench.analysis.result import Result
from pca_workbench.analysis.teaching.pc1_demo import Cloud, cloud, telling_pair
from pca_workbench.figures.pc1_demo import line_and_shadows, variance_by_angle
from pca_workbench.notes import shortened
from pca_workbench.ui import controls, session, show

FIRST_ANGLE = 10
NEAR_DEGREES = 0.5


def draw(result: Result) -> None:
    answer = st.container()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        across, up = (
            _choose_feature(result, label, default)
            for label, default in zip(("Across", "Up"), telling_pair(result), strict=True)
        )
        pair = cloud(result, across, up)
        angle = st.slider(
            "Turn the line", 0, 180, FIRST_ANGLE, format="%d°", **controls.local("angle")
        )
        best = {session.key("angle"): round(pair.best_angle)}
        st.button("Turn to PC1", on_click=st.session_state.update, args=(best,))
    with answer:
        show.lead(_answer(pair, angle))
    if across == up:
        show.notice("A feature against itself is already a line; choose two different ones.")
    left, right = st.columns(2, gap="medium")
    with left:
        show.figure(line_and_shadows(result.fit, pair, angle), "line")
    with right:
        show.figure(variance_by_angle(pair, angle), "angles")
    standardised = result.fit.settings.scale == "standard" and not result.fit.variables.categories
    show.caption(
        "This is the PC1 of these two features alone, scaled as in the analysis; the full PCA "
        "makes the same search among all the features at once."
        + (" Two standardised features always put it at 45° or 135°." if standardised else "")
    )


def _choose_feature(result: Result, label: str, default: int) -> int:
    features = result.fit.features
    names = list(dict.fromkeys([*features[: controls.MOST_LISTED_COLUMNS], features[default]]))
    name = st.selectbox(
        label,
        names,
        index=names.index(features[default]),
        format_func=lambda name: shortened(name, 200),
        accept_new_options=len(names) < len(features),
        width=210,
        **controls.local(f"turning-{label}"),
    )
    if name in features:
        return features.index(name)
    st.toast("No feature has that name.")
    return default


def _answer(pair: Cloud, angle: int) -> str:
    kept, most = (float(pair.variance(at)) / pair.total for at in (angle, pair.best_angle))
    words = f"At {angle}°, the line keeps {kept:.1%} of the variance and loses {1 - kept:.1%}. "
    if abs((angle - pair.best_angle + 90) % 180 - 90) <= NEAR_DEGREES:
        return words + "This is PC1: no line keeps more, and none lies closer to the rows."
    return words + f"Turn it to find PC1, which keeps {most:.1%}."
