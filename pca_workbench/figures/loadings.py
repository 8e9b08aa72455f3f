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
from pca_workbench.figures.arrows import add_arrows
from pca_workbench.figures.images import gallery
from pca_workbench.figures.names import PADDING, Sheet, add_names
from pca_workbench.figures.view import View

MOST_COLUMNS = 12
LEAST_CURVES = 3
MOST_PICTURES = 16
MOST_ARROWS = 30
MOST_SUPPLEMENTARY = 8
MOST_DOTS = 2_000
NAME_WIDTH = 34


def _features(figure: go.Figure, result: Result, view: View, table: Loadings) -> Rows:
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
    features = _features(figure, result, view, table)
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
    features = _features(figure, result, view, table)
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


def correlation_circle(result: Result, view: View, height: int = 520) -> go.Figure:
    """Each feature's correlations with two components. It needs two."""
    plane = [view.x, view.y]
    table = source.loadings(result, "correlations", plane)
    figure = theme.canvas(table.titles[0], table.titles[1], height, showlegend=False)
    reach = max(1.0, float(np.abs(table.values).max())) * 1.06
    # A fixed range with equal scales would widen at each resize, and never narrow again.
    whole = {"include": [-reach, reach]}
    axis = {"autorangeoptions": whole, "tickvals": [-1, -0.5, 0, 0.5, 1], "showgrid": False}
    figure.update_xaxes(axis, zeroline=True).update_yaxes(axis, scaleanchor="x")
    figure.layout.margin.t = 10
    figure.add_shape(
        type="circle", x0=-1, y0=-1, x1=1, y1=1, line={"color": theme.MUTED, "width": 1}
    )
    theme.set_caption(
        figure,
        "The closer an arrow comes to the circle, the better these two components show that "
        "feature. Long arrows that point the same way are correlated; opposite ways, inversely.",
        "Promax's axes are correlated, so read angles loosely."
        if result.rotation and result.settings.rotation == "promax"
        else "",
    )
    features = _features(figure, result, view, table)
    features = features[np.argsort(-np.linalg.norm(table.values[features], axis=1), kind="stable")]
    if len(features) > MOST_ARROWS:
        features = features[:MOST_ARROWS]
        theme.set_caption(figure, f"The {MOST_ARROWS} longest have arrows.")
    _add_dots(figure, result, table.values, features)
    extra = dict(list(source.supplementary(result, plane).items())[:MOST_SUPPLEMENTARY])
    if extra:
        theme.set_caption(figure, "Orange arrows are supplementary: drawn, but not fitted.")
    names = [result.fit.features[index] for index in features]
    add_arrows(figure, table.values[features], names, theme.PRIMARY)
    if extra:
        tips = np.array(list(extra.values()))
        add_arrows(figure, tips, list(extra), theme.SECONDARY, "supplementary")
    corners = reach / (1 + 2 * PADDING) * np.array([[-1, -1], [1, 1]])
    sheet = Sheet(corners, (1.4 * height, height - 65), equal_axes=True)
    tips = np.vstack([*extra.values(), table.values[features]])
    sheet.avoid(np.vstack([tips * along for along in np.linspace(0.1, 1, 16)]))
    add_names(figure, sheet, tips, [*extra, *names], outward=True)
    return figure


def _add_dots(figure: go.Figure, result: Result, points: Matrix, with_arrows: Rows) -> None:
    others = np.setdiff1d(np.arange(len(points)), with_arrows)
    if not len(others):
        return
    drawn = others[:: -(-len(others) // MOST_DOTS)]
    figure.add_scatter(
        x=points[drawn, 0].astype(np.float32),
        y=points[drawn, 1].astype(np.float32),
        name="other features",
        mode="markers",
        marker={"color": theme.MUTED, "size": 4, "opacity": 0.45},
        hovertext=[theme.plain(result.fit.features[index]) for index in drawn],
        hoverinfo="text",
    )
    sample = "" if len(drawn) == len(others) else f"{len(drawn):,} of "
    theme.set_caption(figure, f"Dots are {sample}the other features.")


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
            mode="lines" if len(places) > MOST_ARROWS else "lines+markers",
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
