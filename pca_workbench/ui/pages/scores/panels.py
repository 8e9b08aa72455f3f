"""Parts of the Scores page."""

from collections.abc import Mapping
from functools import partial

import pandas as pd
import streamlit as st

from pca_workbench.analysis.components.associations import Track, tracking
from pca_workbench.analysis.result import Result
from pca_workbench.notes import listed, shortened
from pca_workbench.ui import controls, session, show

MAP_AXES = {"x": "Across", "y": "Up"}
CLOUD_AXES = {"x": "Across", "y": "Depth", "z": "Up"}
ELLIPSES = {"none": "None", "rows": "95% of each group's rows", "mean": "95% for each group's mean"}
MOST_TRACKED = 8


def headline(result: Result) -> str:
    view = session.view(result)
    shown = sorted({view.x, view.y})
    names = listed([result.name(component) for component in shown])
    return (
        f"Rows that lie close together are alike. The map of {names} "
        f"shows {result.fit.ratios[shown].sum():.0%} of all that sets rows apart."
    )


def map_controls(result: Result, axes: Mapping[str, str]) -> None:
    fit = result.fit
    others = [name for name, given in fit.selection.roles.items() if given.role != "feature"]
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        for axis, label in axes.items():
            controls.component(label, result, axis)
        width = "stretch" if axes else 260
        controls.column("Colour by", result, "colour", [*others, *fit.features], width=width)
        if not axes:
            return
        st.text_input("Find a row", placeholder="its label", **controls.view(result, "find"))
        st.toggle(
            "Biplot",
            help="Adds an arrow for each variable, pointing to where its high values lie.",
            **controls.view(result, "biplot"),
        )
        with st.popover("Style"):
            _style_controls(result, axes, others)


def _style_controls(result: Result, axes: Mapping[str, str], others: list[str]) -> None:
    fit, view = result.fit, session.view(result)
    if len(axes) == 2:
        controls.choose("Group ellipses", ELLIPSES, **controls.view(result, "ellipses"))
    controls.column("Shape by", result, "symbol", fit.columns("group"))
    numbers = [name for name in others if name not in fit.table.text]
    controls.column("Size by", result, "size", [*numbers, *fit.features])
    st.toggle("Write each row's label", **controls.view(result, "point_labels"))
    st.toggle(
        "Equal axis scales",
        help="Keeps distances true. Off, the points are stretched to fill the chart.",
        **controls.view(result, "equal_axes"),
    )
    with st.container(horizontal=True):
        for component in dict.fromkeys(getattr(view, axis) for axis in axes):
            st.button(
                f"Flip PC{component + 1}",
                on_click=partial(_flip, component),
                help="A component's direction is arbitrary: flipping it changes no conclusion.",
            )


def _flip(component: int) -> None:
    session.change(flipped=tuple(sorted(set(session.settings().flipped) ^ {component})))


def tracking_table(result: Result) -> None:
    count = min(max(result.k, 2), result.fit.rank, MOST_TRACKED)
    tracks = tracking(result, count)
    if not tracks:
        show.notice(
            "There is no group or supplementary column to compare the components with. "
            "Give a column one of those roles on the Data page."
        )
        return
    show.text(_strongest(result, tracks))
    names = [result.name(component) for component in range(count)]
    rows = [
        [
            track.column,
            "eta²" if track.kind == "group" else "correlation",
            *track.strength,
            ", ".join(f"PC{c + 1}" for c in range(count) if track.beyond_chance[c]) or "none",
        ]
        for track in tracks
    ]
    show.table(pd.DataFrame(rows, columns=["Column", "Measure", *names, "Beyond chance"]), "%.2f")
    st.caption(
        "eta² is the share of a component's variance that lies between the groups: 0 when they "
        "overlap fully, 1 when they are fully apart. A correlation runs from −1 to 1. These "
        "columns took no part in finding the components."
    )


def _strongest(result: Result, tracks: tuple[Track, ...]) -> str:
    track = max(tracks, key=lambda track: (track.adjusted * track.beyond_chance).max())
    if not track.beyond_chance.any():
        return "No leading component tracks any of these columns more than chance would."
    component = int((track.adjusted * track.beyond_chance).argmax())
    return (
        f"{result.name(component)} tracks {shortened(track.column)} most closely: that column "
        f"accounts for {track.shares[component]:.0%} of the component's variance."
    )
