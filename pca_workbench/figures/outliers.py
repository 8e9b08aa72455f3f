"""Unusual rows, and the values behind them."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from pca_engine import Matrix, Vector
from pca_workbench.analysis.arrays import Rows
from pca_workbench.analysis.result import Result
from pca_workbench.analysis.rows.geometry import representative_rows
from pca_workbench.analysis.rows.inspection import Inspection, inspect
from pca_workbench.analysis.rows.outlier_causes import cause_of, departures, written
from pca_workbench.analysis.rows.outliers import Outliers
from pca_workbench.figures import theme
from pca_workbench.figures.names import PADDING, Sheet, add_names
from pca_workbench.figures.points import BUDGET_2D, MOST_VECTOR_POINTS, add_points
from pca_workbench.figures.view import View

T2_TITLE = "T²: distance along the components"
Q_TITLE = "Q: distance off them"
MOST_NAMED = 10
MOST_BOXED = 500
MOST_BARS = 7
LEAST_WIDTH = 330  # pixels of the plotting area
SQUEEZED = 8  # times a limit: past this, a linear axis would hide the ordinary rows
RING_SIZE = 19
RING = {"symbol": "circle-open", "size": RING_SIZE, "color": theme.ALERT, "line_width": 2.5}


def limit_names(found: Outliers) -> tuple[str, str]:
    return ("Borderline", "Unusual") if found.screen else ("95% limit", "99% limit")


def outlier_map(
    result: Result | None,
    view: View,
    height: int = 440,
    *,
    new: Inspection | None = None,
    ringed: int | None = None,
) -> go.Figure:
    """T² against Q. New rows are drawn over the fitted ones, against their own limits.

    `ringed` counts the new rows if there are any, and otherwise the fitted ones. A saved
    analysis has no result, only new rows.
    """
    fitted = inspect(result) if result else None
    front = fitted if new is None else new
    assert front is not None
    found, limits = front.outliers, front.outliers.limits
    has_q = limits.q_99 is not None
    titles = (T2_TITLE, Q_TITLE) if has_q else ("Row", T2_TITLE)
    figure = theme.canvas(*titles, height, legend=theme.LEGEND_ABOVE)
    names = ("T²", "Q") if has_q else ("Row", "T²")

    def placed(rows: Inspection) -> Matrix:
        t2, q = rows.outliers.t2, rows.outliers.q
        return np.column_stack([t2, q] if has_q else [rows.rows + 1, t2])

    everything = points = placed(front)
    if result and fitted is not None:
        behind = points if new is None else placed(fitted)
        add_points(figure, result.fit, behind, view, axis_names=names)
        everything = points if new is None else np.vstack([behind, points])
    if new is not None:
        add_new_rows(figure, points, new, names)

    lines = {"y": (limits.t2_95, limits.t2_99)}
    if limits.q_95 is not None and limits.q_99 is not None:
        lines = {"x": lines["y"], "y": (limits.q_95, limits.q_99)}
    logarithmic = is_logarithmic(view, found)
    for axis, levels in lines.items():
        add_limits(figure, axis, levels, everything[:, "xy".index(axis)], logarithmic, found)
    _box_the_screened(figure, points, found)
    worst = found.ranked[:MOST_NAMED].tolist()
    named = np.array(list(dict.fromkeys(worst if ringed is None else [ringed, *worst])), np.intp)
    _name_rows(figure, points, named, front.labels(named), height)
    add_ring(figure, points, ringed)
    theme.set_caption(
        figure,
        "Rows to the right are extreme in the usual pattern; rows at the top break the pattern."
        if has_q
        else "These components leave nothing over, so there is no Q; keep fewer to see it.",
        "The axes are logarithmic." if logarithmic else "",
    )
    return figure


def add_ring(figure: go.Figure, points: Matrix, position: int | None) -> None:
    if position is not None:
        x, y = points[[position]].T
        figure.add_scatter(x=x, y=y, name="chosen", showlegend=False, hoverinfo="skip", marker=RING)


def is_logarithmic(view: View, found: Outliers) -> bool:
    if view.log_distances is not None:
        return view.log_distances
    along, off, *_ = found.multiples(found.ranked)
    return bool(np.maximum(along, off).max(initial=0) > SQUEEZED)


def _box_the_screened(figure: go.Figure, points: Matrix, found: Outliers) -> None:
    """Mark the unusual rows that lie within both limits, and so would look ordinary here."""
    along, off, *_ = found.multiples(found.ranked)
    within = found.ranked[(along <= 1) & (off <= 1)][:MOST_BOXED]
    if len(within):
        marker = {"symbol": "square-open", "size": 13, "color": theme.ALERT}
        x, y = points[within].T
        figure.add_scatter(
            x=x,
            y=y,
            mode="markers",
            name="boxed",
            showlegend=False,
            hoverinfo="skip",
            marker=marker,
        )
        theme.set_caption(
            figure, "Boxed rows are unusual for one extreme value, or as a small group apart."
        )


def add_new_rows(figure: go.Figure, points: Matrix, new: Inspection, names: Sequence[str]) -> None:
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
            "customdata": drawn.astype(np.int32),
            "hovertemplate": f"<b>%{{text}}</b><br>{names[0]}: %{{x:.3~f}}"
            f"<br>{names[1]}: %{{y:.3~f}}<extra></extra>",
        }
    )
    if len(drawn) < len(points):
        theme.set_caption(figure, f"{len(drawn):,} of {len(points):,} new rows are drawn.")


def add_limits(
    figure: go.Figure,
    axis: str,
    levels: tuple[float, float],
    values: Vector,
    logarithmic: bool,
    found: Outliers,
) -> None:
    """Both limits across an axis such as `x` or `y2`, and a range that shows them and every row."""
    along, top = axis[0], max(float(values.max()), levels[1])
    across, layout = "y" if along == "x" else "x", figure.layout[f"{along}axis{axis[1:]}"]
    if logarithmic:
        low = max(min(float(values.min()), levels[0]), levels[0] / 1000)
        span = np.log10([low, top])
        layout.update(type="log", minorloglabels="complete", dtick=1 if np.ptp(span) > 2 else "D2")
    else:
        # In a wide table every row's Q is far from zero.
        span = np.array([values.min() if values.min() > top / 2 else 0, top])
    room = (np.ptp(span) or 1) * np.array([-0.04, 0.08])
    layout.update(range=span + room, showgrid=False)
    for name, level, dash in zip(limit_names(found), levels, ("dot", "dash"), strict=True):
        figure.add_shape(
            {f"{along}0": level, f"{along}1": level, f"{across}0": 0, f"{across}1": 1},
            **{f"{along}ref": axis, f"{across}ref": "paper"},
            type="line",
            name=name,
            showlegend=axis == "y",
            line={"color": theme.MUTED, "dash": dash, "width": 1.3},
        )


def _name_rows(
    figure: go.Figure, points: Matrix, rows: Rows, labels: Sequence[str], height: int
) -> None:
    if not len(rows):
        return
    places, corners = points[np.append(rows, representative_rows(points, 1000))], np.empty((2, 2))
    for index, axis in enumerate((figure.layout.xaxis, figure.layout.yaxis)):
        corners[:, index] = axis.range or (0, points[:, index].max())
        if axis.type == "log":
            places[:, index] = np.log10(places[:, index].clip(min=10 ** corners[0, index]))
    # A sheet adds its own margin, which these ranges already have.
    middle = corners.mean(axis=0)
    sheet = Sheet(middle + (corners - middle) / (1 + 2 * PADDING), (LEAST_WIDTH, height - 110))
    sheet.avoid(places)
    sheet.avoid_rings(places[:1], RING_SIZE)
    add_names(figure, sheet, places[: len(rows)], labels)


def cause_bars(rows: Inspection, position: int, height: int | None = None) -> go.Figure:
    """How far a row's most telling values lie from what was expected, with both written out."""
    cause, shown = cause_of(rows, position), departures(rows, position, MOST_BARS)
    basis = "what its other values suggest" if cause.breaks_pattern else "the typical value"
    figure = theme.canvas("Standard deviations away", "", height or 110 + 26 * len(shown))
    figure.update_yaxes(theme.named_ticks([each.column for each in shown], 20))
    figure.update_yaxes(range=[len(shown) - 0.5, -0.5])
    sizes = np.abs([each.deviations for each in shown])
    reach = max(5, 1.05 * sizes.max(initial=0))
    figure.update_xaxes(range=[0, reach], showgrid=True)
    texts = ["{} (expected {})".format(*written(each.value, each.expected, 4)) for each in shown]
    figure.add_bar(
        x=sizes,
        y=np.arange(len(shown)),
        orientation="h",
        width=0.78,
        marker={"color": np.where(sizes > 3, theme.ALERT, theme.MUTED)},
        text=[theme.plain(text) for text in texts],
        textposition=np.where(sizes > 0.55 * reach, "inside", "outside"),
        textangle=0,
        constraintext="none",
        cliponaxis=False,
        hovertext=[theme.plain(each.column, 120) for each in shown],
        hovertemplate="%{hovertext}: %{text}<extra></extra>",
    )
    theme.set_caption(figure, f"The row's own values, against {basis}.")
    return figure
