"""Maps of the rows."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from pca_engine import Matrix
from pca_workbench.analysis.arrays import Rows
from pca_workbench.analysis.result import Result
from pca_workbench.analysis.rows.geometry import inside_polygon, representative_rows
from pca_workbench.figures import map_layers as layers
from pca_workbench.figures import theme
from pca_workbench.figures.arrows import add_names_in_space
from pca_workbench.figures.names import Sheet, add_names
from pca_workbench.figures.points import (
    BUDGET_2D,
    MOST_VECTOR_POINTS,
    add_points,
    colour_groups,
    legend_codes,
)
from pca_workbench.figures.view import View

MOST_NAMES = 60
# Pixels that a map's frame takes from its plotting area.
MARGINS, LEGEND_WIDTH, LEGEND_HEIGHT, BAR_WIDTH = (100, 112), 120, 24, 70
LONGEST_SIDE, LONGEST_DIAGONAL = 1.2, 1.7  # of the 3D box, so that its titles stay in view
MATRIX_BUDGET = 2_000
MATRIX_COMPONENTS = 4


def map_points(result: Result, view: View) -> Matrix:
    """(n, 2): where the 2D map puts each row. With one component, along a line."""
    points = result.scores([view.x, view.y])
    if result.available == 1:
        points[:, 1] = 0
    return points


def picked_rows(result: Result, view: View, outline: Matrix, hidden: Sequence[int]) -> Rows:
    """The positions inside a lasso, drawn or not, but for those in groups that the legend hides."""
    if len(outline) < 3:
        return np.empty(0, dtype=np.intp)
    inside = inside_polygon(map_points(result, view), outline)
    return inside[~np.isin(legend_codes(result.fit, view)[inside], hidden)] if hidden else inside


def score_map(
    result: Result,
    view: View,
    height: int = 520,
    *,
    width: int = 600,
    named: int = MOST_NAMES,
    quick: bool = False,
) -> go.Figure:
    """The rows on two components. `view` has been fitted to the result.

    Names are placed for a chart of at least this size; of many rows, up to `named` get one.
    A `quick` map does not wait for WebGL to start, and where it must sample takes fewer rows.
    """
    fit, components, points = result.fit, [view.x, view.y], map_points(result, view)
    y_title = result.axis_title(view.y) if result.available > 1 else ""
    figure = theme.canvas(result.axis_title(view.x), y_title, height)
    figure.update_xaxes(showgrid=True, zeroline=True)
    if view.equal_axes:
        figure.update_yaxes(scaleanchor="x", scaleratio=1)
    names = [result.name(component) for component in components]
    faint = view.outside and fit.settings.where and result.available > 1
    outside = layers.add_outside(figure, result, components) if faint else points[:0]
    # WebGL would paint over these marks.
    marked = view.biplot or bool(view.find) or view.ellipses != "none"
    few = marked or (quick and fit.n_rows > BUDGET_2D)
    drawn = add_points(
        figure,
        fit,
        points,
        view,
        axis_names=names,
        budget=MOST_VECTOR_POINTS if few else BUDGET_2D,
        shade_all=True,
        vector=marked or quick,
    )
    layers.add_ends(figure, result, view)
    if view.ellipses != "none":
        layers.add_ellipses(figure, result, view, points)
    tips, variables = np.empty((0, 2)), list[str]()
    if view.biplot and result.available > 1:
        spans = np.ptp(points[drawn], axis=0)
        tips, variables = layers.add_variables(
            figure, result, components, 0.55 * float(max(spans[1], spans[0] / 1.8))
        )
    beside = LEGEND_WIDTH if view.colour and figure.layout.legend.orientation != "h" else 0
    bar = BAR_WIDTH if view.colour and colour_groups(fit, view) is None else 0
    above = LEGEND_HEIGHT if view.colour and not (beside or bar) else 0
    size = (width - MARGINS[0] - beside - bar, height - MARGINS[1] - above)
    sheet = Sheet(np.vstack([points[drawn], tips, outside]), size, equal_axes=view.equal_axes)
    sheet.avoid(points[drawn])
    if view.find:
        found = fit.find(view.find)
        layers.add_rings(figure, result, points, found)
        called = layers.add_paths(figure, result, points, found)
        sheet.avoid_rings(points[called], layers.RING_SIZE)
        style: dict[str, Any] = {"bgcolor": theme.ALERT, "font": {"color": "white", "size": 11}}
        add_names(figure, sheet, points[called], fit.labels(called), **style)
        named = 0 if len(found) and len(drawn) > layers.ALL_NAMED else named
        drawn = np.setdiff1d(drawn, called)
    add_names(figure, sheet, tips, variables, outward=True)
    if named and len(drawn) and view.names_rows(fit):
        layers.add_row_names(figure, sheet, result, view, points, drawn, named)
    return figure


def score_cloud(result: Result, view: View, height: int = 560) -> go.Figure:
    """The rows on three components."""
    components = [view.x, view.y, view.z]
    points = result.scores(components)
    figure = theme.canvas(height=height, margin={"l": 0, "r": 0, "t": 0, "b": 0})
    # The ranges are fixed, so that arrows cannot stretch one axis against the others.
    extents = np.abs(points).max(axis=0) * 1.05
    extents = np.maximum(extents, (0.6 if view.biplot else 0.15) * view.equal_axes * extents.max())
    sides = extents if view.equal_axes else np.ones(3)
    box = sides * min(LONGEST_SIDE / sides.max(), LONGEST_DIAGONAL / np.linalg.norm(sides))
    figure.layout.meta = {"box": box.tolist()}  # the browser shrinks it to fit a narrow chart
    figure.update_scenes(
        uirevision="kept",  # the angle that the viewer has turned it to
        aspectmode="manual",
        aspectratio=dict(zip("xyz", box, strict=True)),
        camera={"eye": {"x": 0.5, "y": -1.6, "z": 1.4}, "center": {"z": -0.15}},
        **{
            f"{axis}axis": {
                "title": {"text": theme.plain(result.axis_title(component))},
                "showbackground": False,
                "gridcolor": theme.MUTED,
                "range": [-extent, extent],
                "nticks": 5,
            }
            for axis, component, extent in zip("xyz", components, extents, strict=True)
        },
    )
    names = [result.name(component) for component in components]
    drawn = add_points(figure, result.fit, points, view, axis_names=names)
    if view.biplot:
        variables = layers.add_variables(figure, result, components, float(extents.min()))
        add_names_in_space(figure, points[drawn], *variables)
    if view.find:
        layers.add_rings(figure, result, points, result.fit.find(view.find))
    return figure


def scatter_matrix(result: Result, view: View) -> go.Figure:
    """Every pair of the leading components; needs two or more."""
    count = min(MATRIX_COMPONENTS, result.available)
    scores = result.scores(range(count))
    drawn = representative_rows(scores, MATRIX_BUDGET)
    figure = theme.canvas(height=600)
    figure.layout.grid = {"rows": count - 1, "columns": count - 1, "xgap": 0.06, "ygap": 0.06}
    # One panel is drawn the usual way; the others are its traces at other coordinates.
    panel = theme.canvas()
    add_points(panel, result.fit, scores[drawn, :2], view, positions=drawn)
    panels = [(row, column) for row in range(1, count) for column in range(row)]
    for row, column in panels:
        for trace in panel.data:
            copy = trace.to_plotly_json() | {"xaxis": f"x{column + 1}", "yaxis": f"y{row}"}
            if trace.customdata is not None:
                copy |= {"x": scores[trace.customdata, column], "y": scores[trace.customdata, row]}
                copy["marker"] |= {} if view.size else {"size": 5}
            if (row, column) != panels[0]:
                copy |= {"showlegend": False, "marker": copy["marker"] | {"showscale": False}}
            figure.add_trace(copy)
    for place in range(1, count):
        for axis, component in ((f"xaxis{place}", place - 1), (f"yaxis{place}", place)):
            title = theme.plain(result.axis_title(component), 26)
            figure.layout[axis] = theme.AXIS | {"title": {"text": title}, "showgrid": True}
    figure.layout.legend = panel.layout.legend
    theme.set_caption(figure, "Each panel has its own scales.", theme.caption(panel))
    if len(drawn) < len(scores):
        theme.set_caption(figure, f"{len(drawn):,} of {len(scores):,} rows are drawn.")
    return figure
