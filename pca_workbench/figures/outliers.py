"""Unusual rows, and the features behind them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import plotly.graph_objects as go

from pca_engine import Matrix, Vector
from pca_workbench.analysis.arrays import Rows
from pca_workbench.analysis.result import Result
from pca_workbench.analysis.rows.control_limits import ControlLimits
from pca_workbench.analysis.rows.geometry import representative_rows
from pca_workbench.analysis.rows.outliers import Blame, outliers, past_limits
from pca_workbench.figures import theme
from pca_workbench.figures.points import BUDGET_2D, MOST_VECTOR_POINTS, add_points
from pca_workbench.figures.view import View

T2_TITLE = "T²: distance along the components"
Q_TITLE = "Q: distance off them"
MOST_NAMED = 5
MOST_BLAMED = 8
SQUEEZED = 10  # times a limit: past this, a linear axis would hide the ordinary rows


@dataclass(frozen=True, eq=False)
class NewRows:
    t2: Vector
    q: Vector
    limits: ControlLimits
    labels: Callable[[Rows], Sequence[str]]


def outlier_map(
    result: Result | None,
    view: View,
    height: int = 440,
    *,
    new: NewRows | None = None,
    ringed: int | None = None,
) -> go.Figure:
    """T² against Q. New rows are drawn over the fitted ones, against their own limits.

    `ringed` counts the new rows if there are any, and otherwise the fitted ones. A saved
    analysis has no result, only new rows.
    """
    front = new
    if result:
        fit, fitted = result.fit, outliers(result.fit, result.k)
        front = new or NewRows(fitted.t2, fitted.q, fitted.limits, fit.labels)
    assert front
    limits = front.limits
    has_q = limits.q_99 is not None
    titles = (T2_TITLE, Q_TITLE) if has_q else ("Row", T2_TITLE)
    figure = theme.canvas(*titles, height, legend=theme.LEGEND_ABOVE)
    names = ("T²", "Q") if has_q else ("Row", "T²")

    def placed(t2: Vector, q: Vector, rows: Rows) -> Matrix:
        return np.column_stack([t2, q] if has_q else [rows + 1, t2])

    points = np.empty((0, 2))
    if result:
        points = placed(fitted.t2, fitted.q, fit.rows)
        add_points(figure, fit, points, view, axis_names=names)
    everything = points
    if new:
        points = placed(new.t2, new.q, np.arange(len(new.t2)))
        add_new_rows(figure, points, new, names)
        everything = np.vstack([everything, points])

    t2_limits = (limits.t2_95, limits.t2_99)
    lines = {"y": t2_limits}
    if limits.q_95 is not None and limits.q_99 is not None:
        lines = {"x": t2_limits, "y": (limits.q_95, limits.q_99)}
    logarithmic = _is_logarithmic(view, front)
    for axis, levels in lines.items():
        _add_limits(figure, axis, levels, everything[:, "xy".index(axis)], logarithmic)
    worst = past_limits(front.t2, front.q, limits)[:MOST_NAMED]
    named = worst if ringed is None else np.append(ringed, worst)
    _name_rows(figure, points, named, front.labels(named))
    if ringed is not None:
        figure.add_scatter(
            x=points[[ringed], 0],
            y=points[[ringed], 1],
            name="chosen",
            showlegend=False,
            hoverinfo="skip",
            marker={"symbol": "circle-open", "size": 19, "color": theme.ALERT, "line_width": 2.5},
        )
    theme.set_caption(
        figure,
        "Rows to the right are extreme in the usual pattern; rows at the top break the pattern."
        if has_q
        else "These components leave nothing over, so there is no Q; keep fewer to see it.",
        "The axes are logarithmic." if logarithmic else "",
    )
    return figure


def _is_logarithmic(view: View, rows: NewRows) -> bool:
    if view.log_distances is not None:
        return view.log_distances
    pairs = ((rows.t2, rows.limits.t2_99), (rows.q, rows.limits.q_99))
    return any(limit and values.max(initial=0) > SQUEEZED * limit for values, limit in pairs)


def add_new_rows(figure: go.Figure, points: Matrix, new: NewRows, names: Sequence[str]) -> None:
    """Over whatever the figure holds, which fades."""
    drawn = representative_rows(points, BUDGET_2D)
    # WebGL is drawn above vectors, so new rows need it whenever the fitted ones have it.
    webgl = len(drawn) > MOST_VECTOR_POINTS or any(t.type == "scattergl" for t in figure.data)
    figure.update_traces(opacity=0.35)
    figure.add_trace(
        {
            "type": "scattergl" if webgl else "scatter",
            "x": points[drawn, 0],
            "y": points[drawn, 1],
            "name": "New rows",
            "showlegend": True,
            "mode": "markers",
            "marker": {
                "symbol": "diamond",
                "size": 10 if len(drawn) < 400 else 6,
                "color": theme.ALERT,
            },
            "text": [theme.plain(label) for label in new.labels(drawn)],
            "hovertemplate": f"<b>%{{text}}</b><br>{names[0]}: %{{x:.3~f}}"
            f"<br>{names[1]}: %{{y:.3~f}}<extra></extra>",
        }
    )
    if len(drawn) < len(points):
        theme.set_caption(figure, f"{len(drawn):,} of {len(points):,} new rows are drawn.")


def _add_limits(
    figure: go.Figure, axis: str, levels: tuple[float, float], values: Vector, logarithmic: bool
) -> None:
    """The 95% and 99% lines across one axis, and a range that shows them and every row."""
    across, top = "y" if axis == "x" else "x", max(float(values.max()), levels[1])
    if logarithmic:
        low = max(min(float(values.min()), levels[0]), levels[0] / 1000)
        span = np.log10([low, top])
        figure.layout[f"{axis}axis"].update(
            type="log", minorloglabels="complete", dtick=1 if np.ptp(span) > 2 else "D2"
        )
    else:
        # In a wide table every row's Q is far from zero.
        span = np.array([values.min() if values.min() > top / 2 else 0, top])
    room = (np.ptp(span) or 1) * np.array([-0.04, 0.08])
    figure.layout[f"{axis}axis"].update(range=span + room, showgrid=False)
    for name, level, dash in zip(("95%", "99%"), levels, ("dot", "dash"), strict=True):
        figure.add_shape(
            {f"{axis}0": level, f"{axis}1": level, f"{across}0": 0, f"{across}1": 1},
            **{f"{across}ref": "paper"},
            type="line",
            name=f"{name} limit",
            showlegend=axis == "y",
            line={"color": theme.MUTED, "dash": dash, "width": 1.3},
        )


def _name_rows(figure: go.Figure, points: Matrix, rows: Rows, labels: Sequence[str]) -> None:
    """Write the worst rows' labels, skipping any that would cover another."""
    taken: list[Vector] = []
    for row, label in zip(rows, labels, strict=True):
        place, fractions = points[row].copy(), np.empty(2)
        for index, axis in enumerate((figure.layout.xaxis, figure.layout.yaxis)):
            low, high = axis.range or (0, points[:, index].max())
            if axis.type == "log":
                place[index] = np.log10(max(place[index], 10**low))
            fractions[index] = (place[index] - low) / (high - low)
        if any((np.abs(fractions - other) < (0.3, 0.05)).all() for other in taken):
            continue
        taken.append(fractions)
        leftward = fractions[0] > 0.6
        figure.add_annotation(
            x=place[0],
            y=place[1],
            text=theme.plain(label, 20),
            showarrow=False,
            xanchor="right" if leftward else "left",
            xshift=-12 if leftward else 12,
            font={"size": 11, "shadow": "auto"},
        )


def blame_bars(
    features: Sequence[str], blamed: Blame, distance: str, height: int | None = None
) -> go.Figure:
    """The features that make up most of the first blamed row's `T²` or `Q`."""
    parts, sides = blamed.of(distance)
    top = np.argsort(-parts, kind="stable")[:MOST_BLAMED]
    top = top[parts[top] > 0]
    shares, high = parts[top] / (parts.sum() or 1), sides[top] > 0
    names = [features[index] for index in top]
    figure = theme.canvas(f"Share of the row's {distance}", "", height or 130 + 26 * len(top))
    figure.update_layout(barmode="overlay", legend=theme.LEGEND_ABOVE)
    figure.update_yaxes(theme.named_ticks(names, 22), autorange="reversed")
    figure.update_xaxes(tickformat=".2~%", showgrid=True)
    for members, word, colour in ((high, "High", theme.PRIMARY), (~high, "Low", theme.ALERT)):
        figure.add_bar(
            x=shares[members],
            y=np.flatnonzero(members),
            orientation="h",
            width=0.75,
            name=word,
            showlegend=True,
            marker={"color": colour},
            hovertext=[theme.plain(names[place], 120) for place in np.flatnonzero(members)],
            hovertemplate="%{hovertext}: %{x:.1%}<extra></extra>",
        )
    if shares.sum() > 1.02:
        theme.set_caption(figure, "Other features pull the row back, so these pass 100%.")
    return figure
