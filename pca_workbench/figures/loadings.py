"""How the features make up the components."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from pca_engine import Matrix
from pca_workbench.analysis.arrays import Rows
from pca_workbench.analysis.components import loadings as source
from pca_workbench.analysis.components.loadings import Loadings
from pca_workbench.analysis.components.stability import LEAST_ROWS, loading_intervals
from pca_workbench.analysis.diagnostics.images import pixel_grid
from pca_workbench.analysis.diagnostics.spectra import axis_places
from pca_workbench.analysis.result import Result
from pca_workbench.figures import theme
from pca_workbench.figures.images import gallery
from pca_workbench.figures.view import View

MOST_COLUMNS = 12
LEAST_CURVES = 3
MOST_PICTURES = 16
MOST_MARKED = 30  # points of a curve
NAME_WIDTH = 34


def drawn_features(figure: go.Figure, result: Result, view: View, table: Loadings) -> Rows:
    """Those to draw, in the file's order. The caption says what was left out."""
    width, found = (
        len(result.fit.features),
        source.matching(result.fit.features, view.feature_search),
    )
    strong = found[np.abs(table.correlations[found]).max(axis=1) >= view.hide_below]
    chosen = table.strongest(strong, view.most_features)
    if len(found) < width:
        theme.set_caption(figure, f"The search finds {len(found):,} of {width:,} features.")
    if view.hide_below:
        theme.set_caption(figure, f"Correlations weaker than {view.hide_below:g} are hidden.")
    if len(chosen) < len(strong):
        theme.set_caption(figure, f"The {len(chosen)} strongest of {len(strong):,} are shown.")
    return chosen


def _listing(names: list[str], least_height: int, line: int) -> dict[str, Any]:
    """The layout for one named line a feature, first on top."""
    ticks = theme.named_ticks(names, NAME_WIDTH) | {"range": [max(len(names), 1) - 0.5, -0.5]}
    return {"height": max(least_height, 90 + line * len(names)), "yaxis": ticks}


def _style(table: Loadings) -> str:
    if table.measure.is_share:
        return ".1%" if table.values.max() > 0.01 else ".3%"
    largest = np.abs(table.values).max()
    # Two or three digits of the largest, and as many decimals for all.
    return f".{max(0, 2 - int(np.floor(np.log10(5 * largest or 1))))}f"


def ranked_bars(result: Result, view: View) -> go.Figure:
    """The features that weigh most on one component."""
    component = view.component
    table = source.loadings(result, view.loading_kind, [component])
    figure = theme.canvas(showlegend=False, bargap=0.25)
    theme.set_caption(figure, table.measure.explanation)
    features = drawn_features(figure, result, view, table)
    if view.sort_features:
        features = features[np.argsort(-np.abs(table.values[features, 0]), kind="stable")]
    values, names = table.values[features, 0], [result.fit.features[i] for i in features]
    figure.update_layout(_listing(names, 200, 24 if len(names) <= 15 else 18))
    figure.update_xaxes(
        title_text=theme.plain(f"{table.measure.name}, {table.titles[0]}", 100),
        tickformat=".3~%" if table.measure.is_share else None,
        showgrid=True,
        zeroline=True,
    )
    errors = _error_bars(figure, result, view, component, features, values)
    figure.add_bar(
        x=values,
        y=np.arange(len(names)),
        orientation="h",
        name="loadings",
        marker={"color": [theme.ALERT if value < 0 else theme.PRIMARY for value in values]},
        error_x=errors,
        texttemplate=None if errors else f"%{{x:{_style(table)}}}",
        textposition="none" if errors else "auto",
        insidetextfont={"color": "white"},
        textfont={"size": 11},
        textangle=0,
        constraintext="none",
        hovertext=[theme.plain(name, 120) for name in names],
        hovertemplate=f"%{{hovertext}}: %{{x:{_style(table)}}}<extra></extra>",
    )
    return figure


def _error_bars(
    figure: go.Figure, result: Result, view: View, component: int, features: Rows, values: Matrix
) -> dict[str, Any] | None:
    if not view.intervals or not len(features):
        return None
    kind = source.chosen_kind(result, view.loading_kind)
    if result.rotation or kind not in ("weights", "correlations"):
        theme.set_caption(figure, "Intervals are drawn for unrotated weights and correlations.")
        return None
    ends = loading_intervals(result, component, features.tolist(), weights=kind == "weights")
    if ends is None:
        few = result.fit.n_rows < LEAST_ROWS
        need = f"need {LEAST_ROWS} rows" if few else "are found for the leading components only"
        theme.set_caption(figure, f"Intervals {need}.")
        return None
    theme.set_caption(
        figure, "Whiskers are 95% bootstrap intervals; one across 0 has no sure sign."
    )
    return {"array": ends[1] - values, "arrayminus": values - ends[0], "color": theme.MUTED}


def _colour_range(table: Loadings, values: Matrix) -> dict[str, Any]:
    reach = float(np.abs(values).max(initial=0)) or 1.0
    if table.measure.is_share:
        shades = ((0, theme.DIVERGING[1][1]), theme.DIVERGING[2])
        return {"colorscale": shades, "zmin": 0, "zmax": reach}
    return {"colorscale": theme.DIVERGING, "zmin": -reach, "zmax": reach}


def heat_map(result: Result, view: View) -> go.Figure:
    """Features against the kept components."""
    table = source.loadings(result, view.loading_kind, source.leading(result, MOST_COLUMNS))
    figure = theme.canvas()
    theme.set_caption(figure, table.measure.explanation)
    features = drawn_features(figure, result, view, table)
    features = table.grouped(features) if view.sort_features else features
    names, shown = (
        [result.fit.features[i] for i in features],
        table.shown(view.hide_below)[features],
    )
    figure.update_layout(_listing(names, 200, 24 if len(names) <= 15 else 20))
    heads = theme.named_ticks(table.names, max(5, 80 // len(table.names)))
    figure.update_xaxes(heads, side="top", tickangle=0)
    style = _style(table)
    figure.add_heatmap(
        z=shown,
        **_colour_range(table, table.values[features]),
        name="loadings",
        xgap=2,
        ygap=2,
        colorbar={
            "title": {"text": table.measure.name, "side": "right"},
            "thickness": 12,
            "tickformat": ".3~%" if table.measure.is_share else None,
        },
        text=[["" if np.isnan(v) else format(v, "z" + style) for v in r] for r in shown],
        texttemplate="%{text}",
        textfont={"size": 12 if len(table.names) <= 8 else 10},
        hovertext=[[f"{theme.plain(n)}<br>{theme.plain(t)}" for t in table.titles] for n in names],
        hovertemplate="%{hovertext}: %{text}<extra></extra>",
        hoverongaps=False,
    )
    if len(table.names) < (result.rotation.count if result.rotation else result.k):
        theme.set_caption(figure, f"These are the first {len(table.names)} components.")
    return figure


def variable_shares(result: Result, view: View) -> go.Figure:
    """Each variable's share of one component, a category's values taken together."""
    variables, title = result.fit.variables, result.axis_title(view.component)
    shares = variables.summed(result.weights([view.component])[:, 0] ** 2)
    order = np.argsort(-shares.round(12), kind="stable")[: view.most_features]
    names = [variables.names[index] for index in order]
    figure = theme.canvas(f"Share of {title}", showlegend=False, bargap=0.25)
    figure.update_layout(_listing(names, 200, 24 if len(names) <= 15 else 18))
    figure.update_xaxes(tickformat=".0%", showgrid=True, range=[0, 1.12 * shares.max()])
    figure.add_bar(
        x=shares[order],
        y=np.arange(len(names)),
        orientation="h",
        name="shares",
        marker={"color": theme.PRIMARY},
        texttemplate="%{x:.1%}",
        textposition="outside",
        cliponaxis=False,
        constraintext="none",
        hovertext=[theme.plain(name, 120) for name in names],
        hovertemplate="%{hovertext}: %{x:.1%}<extra></extra>",
    )
    theme.set_caption(
        figure,
        "The shares sum to 100%. The Ranked tab shows which of a category's values lie high and "
        "which low.",
        f"The {len(names)} largest of {len(shares):,} are shown."
        if len(names) < len(shares)
        else "",
    )
    return figure


def curves(result: Result, view: View, height: int = 420) -> go.Figure:
    """Loadings along a spectrum, or along features that stand in a natural order."""
    chosen, places = view.component, axis_places(result.fit)
    components = sorted({*range(min(LEAST_CURVES, result.available)), chosen})
    table = source.loadings(result, view.loading_kind, components)
    figure = theme.canvas("", table.measure.name, height)
    figure.update_layout(hovermode="x unified", legend=theme.LEGEND_ABOVE)
    if places is None:
        places = np.arange(float(len(table.values)))
        figure.update_xaxes(theme.named_ticks(result.fit.features, 16))
    else:
        figure.update_xaxes(tickformat="~f", title_text="Feature, by the number in its name")
    on_axis = ~np.isnan(places)
    figure.update_yaxes(zeroline=True, tickformat=".3~%" if table.measure.is_share else None)
    for component, title, values in zip(components, table.titles, table.values.T, strict=True):
        figure.add_scatter(
            x=places[on_axis],
            y=theme.compact(values[on_axis]),
            name=theme.plain(title),
            mode="lines" if len(places) > MOST_MARKED else "lines+markers",
            line={
                "color": theme.group_colour(component),
                "width": 2.6 if component == chosen else 1.2,
            },
            hovertemplate=f"%{{y:{_style(table)}}}",
        )
    theme.set_caption(
        figure, table.measure.explanation, "Peaks and dips show where a component acts."
    )
    if not on_axis.all():
        theme.set_caption(figure, f"Features that are not on this axis: {(~on_axis).sum():,}.")
    return figure


def eigen_images(result: Result, view: View) -> go.Figure:
    """Each component as a picture; needs `analysis.images.pixel_grid`."""
    grid = pixel_grid(result.fit)
    assert grid is not None
    table = source.loadings(result, view.loading_kind, source.leading(result, MOST_PICTURES))
    signed = not table.measure.is_share
    figure = gallery(grid.patterns(table.values.T), table.names, signed=signed, line_height=150)
    theme.set_caption(
        figure,
        "Blue pixels raise a row's score on the component, and orange ones lower it."
        if signed
        else f"Darker is larger. {table.measure.explanation}",
    )
    return figure
