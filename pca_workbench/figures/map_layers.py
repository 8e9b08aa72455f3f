"""What a map can show besides its points: ellipses, arrows, names, paths and its axes' ends."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from pca_engine import Matrix
from pca_workbench.analysis.arrays import Rows
from pca_workbench.analysis.components.interpretation import brief_name, ends
from pca_workbench.analysis.components.outside import outside_scores
from pca_workbench.analysis.data.labels import categories, row_names
from pca_workbench.analysis.data.timeline import entity_column, timeline
from pca_workbench.analysis.result import Result
from pca_workbench.analysis.rows.geometry import ellipse
from pca_workbench.figures import theme
from pca_workbench.figures.arrows import add_arrows
from pca_workbench.figures.names import Sheet, add_names
from pca_workbench.figures.points import MOST_LEGEND_GROUPS, colour_groups, group_name
from pca_workbench.figures.view import View
from pca_workbench.notes import counted, listed, shortened

MOST_ARROWS, MOST_VALUES = 14, 14
MOST_OUTSIDE = 2_000
MOST_FOUND = 200
MOST_FOUND_NAMES = 12
MOST_PATHS = 6
ALL_NAMED = 64  # up to so many rows, every one is named
MOST_NAMES_TRIED = 250
END_WIDTH = 28
RING_SIZE = 16


def add_ellipses(figure: go.Figure, result: Result, view: View, points: Matrix) -> None:
    if (groups := colour_groups(result.fit, view)) is None:
        theme.set_caption(figure, "Ellipses need points coloured by a group column.")
        return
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


def add_variables(
    figure: go.Figure, result: Result, components: Sequence[int], reach: float
) -> tuple[Matrix, list[str]]:
    """Arrows for numbers, and marks for values. Returns their places and names."""
    arrows, values = (
        _add_arrows(figure, result, components, reach),
        _add_values(figure, result, components),
    )
    return np.vstack([arrows[0], values[0]]), arrows[1] + values[1]


def _add_values(
    figure: go.Figure, result: Result, components: Sequence[int]
) -> tuple[Matrix, list[str]]:
    """A category's value lies at the centre of the rows that have it."""
    fit, first = result.fit, len(result.fit.variables.numbers)
    if not fit.variables.categories:
        return np.empty((0, len(components))), []
    strengths = np.linalg.norm(result.weights(components)[first:], axis=1)
    order = first + np.argsort(-strengths.round(12), kind="stable")
    centres = fit.centres(result.scores(components))[order]
    # Values that the same rows have, such as "no internet" in several columns, share one mark.
    distinct = np.sort(np.unique(centres.round(9), axis=0, return_index=True)[1])[:MOST_VALUES]
    chosen, centres = order[distinct], centres[distinct]
    names = [brief_name(fit.variables, int(index), fit.features[index]) for index in chosen]
    figure.add_trace(
        {
            "type": "scatter3d" if len(components) == 3 else "scatter",
            **dict(zip("xyz", centres.T, strict=False)),
            "name": "values",
            "mode": "markers",
            "marker": {
                "symbol": "diamond",
                "size": 5 if len(components) == 3 else 11,
                "color": theme.PALETTE[-1],
                "line": {"color": "white", "width": 1.2},
            },
            "showlegend": False,
            "hovertext": [theme.plain(fit.features[index]) for index in chosen],
            "hoverinfo": "text",
        }
    )
    theme.set_caption(
        figure,
        "A diamond is the centre of the rows that have that value.",
        f"The {len(chosen)} most telling of {len(strengths):,} are drawn."
        if len(chosen) < len(strengths)
        else "",
    )
    return centres, names


def _add_arrows(
    figure: go.Figure, result: Result, components: Sequence[int], reach: float
) -> tuple[Matrix, list[str]]:
    weights = result.weights(components)[: len(result.fit.variables.numbers)]
    lengths = np.linalg.norm(weights, axis=1)
    if not lengths.any():
        return weights[:0], []
    longest = np.argsort(-lengths)[:MOST_ARROWS]
    stretch = float(f"{0.9 * reach / lengths.max():.2g}")
    names = [result.fit.features[index] for index in longest]
    add_arrows(figure, weights[longest] * stretch, names)
    theme.set_caption(
        figure,
        f"Arrows are weights × {stretch:g}: rows further along an arrow tend to have more of that "
        "variable.",
        f"The {MOST_ARROWS} longest of {len(weights):,} are drawn."
        if len(weights) > MOST_ARROWS
        else "",
    )
    return weights[longest] * stretch, names


def add_row_names(
    figure: go.Figure,
    sheet: Sheet,
    result: Result,
    view: View,
    points: Matrix,
    rows: Rows,
    most: int,
) -> None:
    """Of the positions in `rows`: all if they are few, else up to `most`, from the outside in."""
    fit, few = result.fit, len(rows) <= ALL_NAMED
    spreads = points[rows].std(axis=0).clip(1e-300)
    outermost = rows[np.argsort(-np.square(points[rows] / spreads).sum(axis=1), kind="stable")]
    # Names in the thick of the cloud have the fewest places to go, so they choose first.
    tried = outermost[::-1] if few else outermost[:MOST_NAMES_TRIED]
    groups = colour_groups(fit, view)
    traces = [theme.plain(group_name(groups, c)) for c in groups.codes[tried]] if groups else None
    names, limit = fit.labels(tried), None if few else most
    count = add_names(figure, sheet, points[tried], names, insist=few, most=limit, traces=traces)
    if count < len(rows) and (few or view.point_labels):
        theme.set_caption(figure, f"{counted(count, 'name')} fit; point at a row to read its own.")


def add_outside(figure: go.Figure, result: Result, components: Sequence[int]) -> Matrix:
    """The rows outside the filter, which do not shape the map. Returns their places."""
    rows, points = outside_scores(result, components, MOST_OUTSIDE)
    if len(rows):
        names = row_names(result.fit.table, result.fit.naming, rows)
        figure.add_scatter(
            x=theme.compact(points[:, 0]),
            y=theme.compact(points[:, 1]),
            name="outside the filter",
            mode="markers",
            marker={"color": theme.MUTED, "size": 5, "opacity": 0.25},
            showlegend=False,
            text=[theme.plain(name) for name in names],
            hovertemplate="%{text}<br>outside the filter<extra></extra>",
        )
        theme.set_caption(figure, "Faint points are outside the filter, and do not shape the map.")
    return points


def add_rings(figure: go.Figure, result: Result, points: Matrix, found: Rows) -> None:
    shown = found[:MOST_FOUND]
    is_3d = points.shape[1] == 3
    figure.add_trace(
        {
            "type": "scatter3d" if is_3d else "scatter",
            **dict(zip("xyz", points[shown].T, strict=False)),
            "name": "found",
            "showlegend": False,
            "mode": "markers+text" if is_3d and len(shown) <= MOST_FOUND_NAMES else "markers",
            "marker": {
                "symbol": "circle-open",
                "size": 9 if is_3d else RING_SIZE if len(shown) < 5 else 11,
                "color": theme.ALERT,
                "line": {"width": 3 if len(shown) < 5 else 2},
            },
            "text": [theme.plain(label) for label in result.fit.labels(shown)],
            "hoverinfo": "text" if is_3d else "skip",
        }
    )
    if not len(found):
        theme.set_caption(figure, "No row has the name that was looked for.")
    elif len(found) > MOST_FOUND:
        theme.set_caption(figure, f"Of {len(found):,} rows found, {MOST_FOUND} are ringed.")
    elif len(found) > 1:
        theme.set_caption(figure, f"{len(found)} rows are ringed.")


def add_paths(figure: go.Figure, result: Result, points: Matrix, found: Rows) -> Rows:
    """In a panel, join each found entity's rows in order of time. Returns those worth naming."""
    fit = result.fit
    few = found if len(found) <= MOST_FOUND_NAMES else found[:0]
    column, when = entity_column(fit.table), timeline(fit.table)
    if column is None or when is None:
        return few
    entities, times = categories(fit.table, column).codes[fit.rows], when.times[fit.rows]
    dated = found[~np.isnan(times[found])]
    if len(present := np.unique(entities[dated])) > MOST_PATHS:
        return few
    paths = [dated[entities[dated] == entity] for entity in present]
    paths = [path[np.argsort(times[path], kind="stable")] for path in paths if len(path) > 1]
    for path in paths:
        figure.add_scatter(
            x=points[path, 0],
            y=points[path, 1],
            name="path",
            mode="lines+markers",
            line={"color": theme.ALERT, "width": 2},
            marker={
                "symbol": "arrow",
                "angleref": "previous",
                "size": [0] * (len(path) - 1) + [15],
            },
            showlegend=False,
            hoverinfo="skip",
        )
    if not paths:
        return few
    theme.set_caption(figure, "The line follows the rows through time.")
    return np.array([end for path in paths for end in (path[-1], path[0])])


def add_ends(figure: go.Figure, result: Result, view: View) -> None:
    """Say, at each end of each axis, what the rows there are like."""
    # A title stands outside its ends, for a phone or a slide has no room between them.
    figure.update_layout(
        margin={"l": 82, "b": 74}, xaxis_title_standoff=38, yaxis_title_standoff=50
    )
    for axis, component in (("x", view.x), ("y", view.y))[: result.available]:
        for place, traits in enumerate(ends(result, component)):
            if not traits:
                continue
            lines = [theme.plain(shortened(trait, END_WIDTH)) for trait in traits]
            lines[0] = f"{lines[0]} →" if place else f"← {lines[0]}"
            note: dict[str, Any] = {
                "name": f"end:{axis}",
                "text": "<br>".join(lines),
                "align": ("left", "right")[place],
                "font": {"size": 11, "shadow": "0 0 transparent"},
                "showarrow": False,
                "xref": "paper",
                "yref": "paper",
            }
            if axis == "x":
                note |= {"x": place, "y": 0, "xanchor": note["align"], "yanchor": "top"}
                note |= {"xshift": 0, "yshift": -20}
            else:
                note |= {"x": 0, "y": place, "xanchor": "right", "textangle": -90}
                note |= {"yanchor": ("bottom", "top")[place], "xshift": -30, "yshift": 0}
            figure.layout.annotations += (note,)
