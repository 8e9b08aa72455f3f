"""Maps of the rows."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from pca_engine import Matrix
from pca_workbench.analysis.arrays import Rows
from pca_workbench.analysis.result import Result
from pca_workbench.analysis.rows.geometry import ellipse, representative_rows
from pca_workbench.figures import theme
from pca_workbench.figures.arrows import add_arrows, add_names
from pca_workbench.figures.points import MOST_LEGEND_GROUPS, add_points, group_name
from pca_workbench.figures.view import View
from pca_workbench.notes import counted, listed

MOST_ARROWS = 14
MOST_FOUND = 200
MOST_NAMED = 12
MATRIX_BUDGET = 2_000
MATRIX_COMPONENTS = 4


def map_points(result: Result, view: View) -> Matrix:
    """(n, 2): where the 2D map puts each row. With one component, along a line."""
    points = result.scores([view.x, view.y])
    if result.fit.rank == 1:
        points[:, 1] = 0
    return points


def score_map(result: Result, view: View, height: int = 520, *, named: int = 0) -> go.Figure:
    """The rows on two components, the `named` furthest out with their labels.

    `view` has been fitted to the result.
    """
    components, points = [view.x, view.y], map_points(result, view)
    y_title = result.axis_title(view.y) if result.fit.rank > 1 else ""
    figure = theme.canvas(result.axis_title(view.x), y_title, height)
    figure.update_xaxes(showgrid=True, zeroline=True)
    if view.equal_axes:
        figure.update_yaxes(scaleanchor="x", scaleratio=1)
    add_points(figure, result.fit, points, view, axis_names=[result.name(c) for c in components])
    reach = float(max(np.ptp(points[:, 1]), np.ptp(points[:, 0]) / 1.8)) * 0.55
    if view.ellipses != "none":
        _add_ellipses(figure, result, view, points)
    if view.biplot and result.fit.rank > 1:
        _add_variables(figure, result, components, reach)
    if view.find:
        _ring(figure, result, points, result.fit.find(view.find), reach)
    elif named and result.fit.label_column and not (view.biplot or view.point_labels):
        far = np.argsort(-np.square(points / points.std(axis=0).clip(1e-300)).sum(axis=1))[:named]
        add_names(figure, points[far], result.fit.labels(far), reach, of_points=True)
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
    figure.update_scenes(
        aspectmode="manual",
        aspectratio=dict(zip("xyz", 1.2 * sides / sides.max(), strict=True)),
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
    add_points(figure, result.fit, points, view, axis_names=[result.name(c) for c in components])
    if view.biplot:
        _add_variables(figure, result, components, float(extents.min()))
    if view.find:
        _ring(figure, result, points, result.fit.find(view.find), 0)
    return figure


def scatter_matrix(result: Result, view: View) -> go.Figure:
    """Every pair of the leading components; needs two or more."""
    count = min(MATRIX_COMPONENTS, result.fit.rank)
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


def _add_ellipses(figure: go.Figure, result: Result, view: View, points: Matrix) -> None:
    fit = result.fit
    if not (view.colour and fit.is_categorical(view.colour)):
        theme.set_caption(figure, "Ellipses need points coloured by a group column.")
        return
    groups = fit.groups(view.colour)
    present = np.flatnonzero(np.bincount(groups.codes + 1)) - 1
    if len(present) > MOST_LEGEND_GROUPS:
        theme.set_caption(figure, f"Ellipses are drawn for up to {MOST_LEGEND_GROUPS} groups.")
        return
    too_small = []
    for code in present.tolist():
        name, colour = group_name(groups, code), theme.group_colour(code)
        centre, outline = ellipse(points[groups.codes == code], of_mean=view.ellipses == "mean")
        shared = {"legendgroup": theme.plain(name), "showlegend": False}
        if outline is None:
            too_small.append(name)
            continue
        x, y = outline.T
        line = {"color": colour, "width": 1.6}
        figure.add_scatter(x=x, y=y, name="ellipse", line=line, hoverinfo="skip", **shared)
        figure.add_scatter(
            x=centre[:1],
            y=centre[1:],
            name="centroid",
            mode="markers",
            marker={"symbol": "x", "size": 13, "color": colour, "line": {"width": 1}},
            hovertemplate=f"Centre of {theme.plain(name)}<extra></extra>",
            **shared,
        )
    theme.set_caption(
        figure,
        "Each ellipse holds about 95% of its group's rows; × marks the group's centre."
        if view.ellipses == "rows"
        else "Each ellipse is a 95% confidence region for its group's mean, marked ×.",
        f"Too few rows for an ellipse: {listed(too_small)}." if too_small else "",
    )


def _add_variables(
    figure: go.Figure, result: Result, components: Sequence[int], reach: float
) -> None:
    weights = result.weights(components)
    lengths = np.linalg.norm(weights, axis=1)
    longest = np.argsort(-lengths)[:MOST_ARROWS]
    stretch = float(f"{0.9 * reach / lengths.max():.2g}")
    names = [result.fit.features[index] for index in longest]
    add_arrows(figure, weights[longest] * stretch, names, reach)
    theme.set_caption(
        figure,
        f"Arrows are eigenvector weights × {stretch:g}: rows further along an arrow tend to have "
        "more of that variable.",
        f"The {MOST_ARROWS} longest of {len(weights):,} are drawn."
        if len(weights) > MOST_ARROWS
        else "",
    )


def _ring(figure: go.Figure, result: Result, points: Matrix, found: Rows, reach: float) -> None:
    shown = found[:MOST_FOUND]
    labels, is_3d = result.fit.labels(shown), points.shape[1] == 3
    figure.add_trace(
        {
            "type": "scatter3d" if is_3d else "scatter",
            **dict(zip("xyz", points[shown].T, strict=False)),
            "name": "found",
            "showlegend": False,
            "mode": "markers+text" if is_3d and len(shown) <= MOST_NAMED else "markers",
            "marker": {
                "symbol": "circle-open",
                "size": 9 if is_3d else 18,
                "color": theme.ALERT,
                "line": {"width": 3},
            },
            "text": [theme.plain(label) for label in labels],
            "hoverinfo": "text",
        }
    )
    if not is_3d and 0 < len(shown) <= MOST_NAMED:
        add_names(figure, points[shown], labels, 1.5 * reach, of_points=True)
        for name in figure.layout.annotations[-len(shown) :]:
            name.update(bgcolor=theme.ALERT, font={"color": "white", "shadow": None})
    theme.set_caption(
        figure,
        f"The search finds {counted(len(found), 'row')}"
        + (f"; the first {MOST_FOUND} are ringed." if len(found) > MOST_FOUND else "."),
    )
