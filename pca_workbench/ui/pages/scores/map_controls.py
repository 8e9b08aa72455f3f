"""The controls above a map."""

from collections.abc import Mapping

import streamlit as st

from pca_workbench.analysis.result import Result
from pca_workbench.analysis.rows.derived import derived_columns
from pca_workbench.ui import controls, session

MAP_AXES = {"x": "Across", "y": "Up"}
TIME_AXES = {"x": "Top", "y": "Bottom"}
CLOUD_AXES = {"x": "Across", "y": "Depth", "z": "Up"}
ELLIPSES = {"none": "None", "rows": "95% of each group's rows", "mean": "95% for each group's mean"}


def row(result: Result, axes: Mapping[str, str], *, is_map: bool = True) -> None:
    fit = result.fit
    others = [name for name, given in fit.selection.roles.items() if given.role != "feature"]
    others = [*derived_columns(result), *others]
    with st.container(horizontal=True, vertical_alignment="bottom", key="map-controls"):
        for axis, label in axes.items():
            controls.component(label, result, axis)
        width = "stretch" if axes else 260
        controls.column("Colour by", result, "colour", [*others, *fit.inputs], width=width)
        if axes:
            st.text_input("Find a row", placeholder="its name", **controls.view(result, "find"))
        if not is_map:
            return
        st.toggle(
            "Biplot",
            help="Adds an arrow for each variable, pointing to where its high values lie, and a "
            "mark at the centre of each value of a category.",
            **controls.view(result, "biplot"),
        )
        with st.popover("Style"):
            _style_controls(result, axes, [*others, *fit.inputs])


def _style_controls(result: Result, axes: Mapping[str, str], columns: list[str]) -> None:
    fit, view = result.fit, session.view(result)
    groups = [name for name in columns if fit.is_categorical(name)]
    controls.column("Shape by", result, "symbol", groups)
    controls.column("Size by", result, "size", [n for n in columns if not fit.is_categorical(n)])
    if len(axes) == 2:
        controls.choose("Group ellipses", ELLIPSES, **controls.view(result, "ellipses"))
        st.toggle(
            "Write the rows' names",
            **controls.bound(
                "view-point_labels",
                view.names_rows(fit),
                lambda on: session.change_view(point_labels=on),
            ),
        )
    if len(axes) == 2 and result.settings.where:
        st.toggle("Show the rows outside the filter", **controls.view(result, "outside"))
    st.toggle(
        "Equal axis scales",
        help="Keeps distances true. Off, the points are stretched to fill the chart.",
        **controls.view(result, "equal_axes"),
    )
    with st.container(horizontal=True):
        for component in dict.fromkeys(getattr(view, axis) for axis in axes):
            st.button(
                f"Flip {result.code(component)}",
                on_click=session.change,
                kwargs=result.flipping(component),
                help="A component's direction is arbitrary: flipping it changes no conclusion.",
            )
