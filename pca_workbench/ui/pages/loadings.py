"""Parts of the Loadings page."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from pca_workbench.analysis.components import loadings as source
from pca_workbench.analysis.components.contributions import communalities
from pca_workbench.analysis.diagnostics.images import pixel_grid
from pca_workbench.analysis.diagnostics.ordered import is_ordered
from pca_workbench.analysis.diagnostics.spectra import is_spectrum
from pca_workbench.analysis.result import Result
from pca_workbench.figures import loadings as figures
from pca_workbench.figures.correlation_circle import correlation_circle
from pca_workbench.figures.view import MOST_CHARTED_FEATURES, View
from pca_workbench.ui import controls, session, show

MOST_TABLE_CELLS = 250_000
MOST_TABLE_COLUMNS = 50
Part = Callable[[Result, View], None]


def _view(field: str, value: Any) -> dict[str, Any]:
    """Like `controls.view`, for a field whose value in effect is not the one stored."""
    return controls.bound(f"view-{field}", value, lambda new: session.change_view(**{field: new}))


def settings_row(result: Result, view: View) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom", key="loadings-controls"):
        controls.component("Component", result, "component")
        kinds = source.offered_kinds(result)
        if result.rotation:
            st.number_input(
                "Components to rotate",
                2,
                result.k,
                help="At first, those that are larger than noise.",
                **controls.bound(
                    "rotated-count",
                    result.rotation.count,
                    lambda count: session.change(rotated_count=count),
                ),
            )
        else:
            controls.choose(
                "Measure",
                {kind: source.KINDS[kind].name for kind in kinds},
                help="\n\n".join(source.KINDS[kind].explanation for kind in kinds),
                **_view("loading_kind", source.chosen_kind(result, view.loading_kind)),
            )
        controls.choose(
            "Rotation",
            {"none": "None", "varimax": "Varimax", "promax": "Promax"},
            help="Rotates the leading components so that each leans on fewer features, which is "
            "often easier to name. Varimax keeps them uncorrelated; promax lets them correlate.",
            **controls.setting("rotation"),
        )
        filtered = view.feature_search or view.hide_below
        with st.popover(
            "Filter (on)" if filtered else "Filter", icon=":material/filter_list:", key="filter"
        ):
            _filters(result)


def _filters(result: Result) -> None:
    st.text_input(
        "Find features",
        placeholder="Part of a name, or several with commas",
        **controls.view(result, "feature_search"),
    )
    st.number_input(
        "Most features on a chart",
        2,
        MOST_CHARTED_FEATURES,
        step=5,
        **controls.view(result, "most_features"),
    )
    st.slider(
        "Hide correlations weaker than",
        0.0,
        0.9,
        step=0.05,
        help="0.3 or 0.4 is usual in survey work.",
        **controls.view(result, "hide_below"),
    )
    st.toggle("Sort features by strength", **controls.view(result, "sort_features"))


def rotation_notes(result: Result) -> None:
    if rotation := result.rotation:
        show.caption(
            f"RC1 to RC{rotation.count} hold the same {rotation.ratios.sum():.1%} of the variance "
            f"as the first {rotation.count} principal components, shared out anew. The maps, "
            "findings and exports show them too."
        )
        show.notes([note for note in result.notes if note.code.startswith("rotation-")])
    elif result.settings.rotation != "none":
        show.notice("Nothing is rotated: that needs at least two components kept.")


def parts(result: Result) -> dict[str, Part]:
    """The tabs that apply, the most telling first."""
    special: dict[str, Part] = {}
    if result.settings.images and pixel_grid(result.fit):
        special["Pictures"] = _chart(figures.eigen_images, "pictures")
    elif result.fit.variables.categories:
        special["Variables"] = _chart(figures.variable_shares, "shares")
    elif is_spectrum(result.fit) or is_ordered(result.fit):
        special["Curves"] = _chart(figures.curves, "curves")
    usual: dict[str, Part] = {
        "Ranked": _ranked,
        "Heat map": _chart(figures.heat_map, "heat"),
        "Correlation circle": _circle,
        "Table": _table,
    }
    return (
        special | usual | ({"Rotated components": _rotated_components} if result.rotation else {})
    )


def _chart(draw: Callable[[Result, View], go.Figure], name: str) -> Part:
    return lambda result, view: show.figure(draw(result, view), name)


def _ranked(result: Result, view: View) -> None:
    with st.spinner("Resampling the rows…", show_time=True):
        figure = figures.ranked_bars(result, view)
    show.figure(figure, "bars")
    st.toggle(
        "95% intervals",
        help="How much each bar could change with other rows of the same kind (a bootstrap).",
        **controls.view(result, "intervals"),
    )


def _plane(result: Result, view: View) -> None:
    controls.component("Across", result, "x")
    controls.component("Up", result, "y")


def _circle(result: Result, view: View) -> None:
    if result.available < 2:
        show.notice("The circle needs two components, and this data has only one.")
        return
    picture, choices = st.columns([4, 1])
    with choices:
        _plane(result, view)
    with picture:
        show.tall_figure(correlation_circle(result, view, height=440), "circle")


def _table(result: Result, view: View) -> None:
    names = result.fit.features
    features = source.matching(names, view.feature_search)
    most = min(MOST_TABLE_COLUMNS, max(2, MOST_TABLE_CELLS // max(len(features), 1)))
    components = source.leading(result, most)
    table = source.loadings(result, view.loading_kind, components)
    features = table.grouped(features) if view.sort_features else features
    values = table.shown(view.hide_below)[features] * (100 if table.measure.is_share else 1)
    frame = pd.DataFrame(values, columns=table.names)
    frame.insert(0, "Feature", [names[index] for index in features])
    frame["Communality"] = 100 * communalities(result)[features]
    small = np.abs(table.values).max() < 0.05
    style = ("%.4f%%" if small else "%.2f%%") if table.measure.is_share else "%.4f"
    show.table(
        frame,
        dict.fromkeys(table.names, style) | {"Communality": "%.1f%%"},
        {"Communality": "The share of the feature's variance that the kept components hold."},
        most_rows=16,
    )
    show.caption(
        f"{table.measure.explanation} Communality is the share of a feature's variance that the "
        "kept components hold. Click a heading to sort."
        + (f" These are the first {most} components." if most < result.k else "")
        + (f" The search finds {len(features):,} features." if len(features) < len(names) else "")
    )
    if extra := source.supplementary(result, components):
        show.text("Supplementary columns, which took no part in the fit, and their correlations:")
        frame = pd.DataFrame(list(extra.values()), columns=table.names)
        frame.insert(0, "Column", list(extra))
        show.table(frame)


def _rotated_components(result: Result, view: View) -> None:
    assert result.rotation
    shown, ratios = range(result.rotation.count), result.rotation.ratios
    frame = pd.DataFrame(
        {
            "Component": [result.name(component) for component in shown],
            "Variance": ratios * result.eigenvalues[0] / result.fit.ratios[0],
            "Share of variance": 100 * ratios,
        }
    )
    if result.rotation.method == "promax":
        frame[[f"r with {result.code(c)}" for c in shown]] = source.component_correlations(result)
    formats = dict.fromkeys(frame.columns[1:], "%.3f") | {"Share of variance": "%.2f%%"}
    show.table(frame, formats, {"Variance": "The sum of the component's squared loadings."})
