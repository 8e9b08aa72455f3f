"""Scores against time, and T² and Q as control charts."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from pca_engine import Vector
from pca_workbench.analysis.arrays import Rows, sample_rows
from pca_workbench.analysis.data.dates import SECONDS_A_DAY, dates
from pca_workbench.analysis.data.timeline import time_columns
from pca_workbench.analysis.result import Result
from pca_workbench.analysis.rows.inspection import Inspection, inspect
from pca_workbench.analysis.rows.runs import runs, time_order
from pca_workbench.analysis.rows.trends import time_means
from pca_workbench.figures import theme
from pca_workbench.figures.outliers import RING, add_limits, is_logarithmic
from pca_workbench.figures.points import MOST_LEGEND_GROUPS, colour_groups, group_name
from pca_workbench.figures.view import View
from pca_workbench.reading import Text

MOST_POINTS = 2_500  # in one panel
MOST_SHADED_RUNS = 20
GAP = 0.07  # between panels, of the chart's height


def _panels(rows: Inspection, titles: Sequence[str], height: int) -> go.Figure:
    """One above another, on one axis of time."""
    assert rows.timeline
    figure = theme.canvas("", "", height, legend=theme.LEGEND_ABOVE | {"x": 0})
    step = (1 + GAP) / len(titles)
    for index, title in enumerate(titles):
        domain = [max(0, 1 - step * (index + 1) + GAP), 1 - step * index]
        layout = theme.AXIS | {"domain": domain, "title": {"text": theme.plain(title, 28)}}
        figure.layout[f"yaxis{index + 1}"] = layout
    figure.update_xaxes(anchor=_axis(len(titles) - 1), zeroline=False)
    if (read := dates(rows.table, rows.timeline.column)) and read.order_assumed:
        first, other = ("day", "month") if read.day_first else ("month", "day")
        theme.set_caption(
            figure, f"The dates could be read two ways; here the {first} comes before the {other}."
        )
    if not rows.timeline.in_years:
        return figure.update_xaxes(type="date")
    years = np.unique(rows.timeline.times[rows.rows])
    if len(known := years[~np.isnan(years)]) > 1:  # a tick at the very edge would lose its label
        figure.update_xaxes(range=known[[0, -1]] + 0.025 * np.ptp(known) * np.array([-1, 1]))
    return figure.update_xaxes(tickformat="d", tickvals=years if len(years) <= 12 else None)


def _axis(panel: int) -> str:
    return f"y{panel + 1}" if panel else "y"


def _across(rows: Inspection, times: Vector) -> Vector:
    """A date axis counts milliseconds."""
    assert rows.timeline
    return times if rows.timeline.in_years else times * SECONDS_A_DAY * 1000


def _times(rows: Inspection) -> Vector:
    assert rows.timeline
    return rows.timeline.times[rows.rows]


def _thinned(order: Rows, values: Vector) -> Rows:
    """Of positions in the order of time, the lowest and highest of each short stretch."""
    if len(order) <= MOST_POINTS:
        return order
    width = -(-2 * len(order) // MOST_POINTS)
    stretches = np.pad(values[order], (0, -len(order) % width), "edge").reshape(-1, width)
    ends = np.column_stack([stretches.argmin(axis=1), stretches.argmax(axis=1)])
    return order[np.unique(ends + width * np.arange(len(ends))[:, None])]


def _is_series(rows: Inspection) -> bool:
    """One row at each time."""
    return time_order(rows) is not None and not rows.entities.any()


def _dated(rows: Inspection) -> Rows:
    times = _times(rows)
    return np.argsort(times, kind="stable")[: np.count_nonzero(~np.isnan(times))]


def _trace(
    rows: Inspection, positions: Rows, values: Vector, panel: int, name: str, **style: Any
) -> go.Scatter:
    """Any line is broken between one entity and the next."""
    breaks = np.flatnonzero(np.diff(rows.entities[positions])) + 1
    breaks = breaks if "lines" in style["mode"] else breaks[:0]
    labels = np.array([theme.plain(label) for label in rows.labels(positions)], dtype=object)
    return go.Scatter(
        x=np.insert(_across(rows, _times(rows)[positions]), breaks, np.nan),
        y=np.insert(values[positions], breaks, np.nan),
        text=np.insert(labels, breaks, ""),
        customdata=np.insert(positions, breaks, 0).astype(np.int32),
        yaxis=_axis(panel),
        name=theme.plain(name, 28),
        legendgroup=theme.plain(name),
        showlegend=bool(name) and not panel,
        hovertemplate="<b>%{text}</b><br>%{x}: %{y:.3~f}<extra></extra>",
        **style,
    )


def control_chart(
    rows: Inspection, view: View, height: int = 440, *, ringed: int | None = None
) -> go.Figure:
    """For rows with a timeline, fitted or new."""
    found, limits, dated = rows.outliers, rows.outliers.limits, _dated(rows)
    panels = [("T²", found.t2, (limits.t2_95, limits.t2_99))]
    if limits.q_95 is not None and limits.q_99 is not None:
        panels.append(("Q", found.q, (limits.q_95, limits.q_99)))
    figure = _panels(rows, [title for title, *_ in panels], height)
    is_series = _is_series(rows)
    unusual, logarithmic = found.ranked[:MOST_POINTS], is_logarithmic(view, found)
    for panel, (_, values, levels) in enumerate(panels):
        drawn = _thinned(dated, values)
        style = {"color": theme.PRIMARY, "size": 5 if len(drawn) < 600 else 3}
        mode = "lines+markers" if is_series else "markers"
        figure.add_trace(
            _trace(rows, drawn, values, panel, "", mode=mode, marker=style, line_width=1)
        )
        marker = {"color": theme.ALERT, "size": 8 if len(unusual) < 200 else 4}
        figure.add_trace(_trace(rows, unusual, values, panel, "", mode="markers", marker=marker))
        if ringed is not None:
            own = np.array([ringed])
            figure.add_trace(_trace(rows, own, values, panel, "", mode="markers", marker=RING))
        add_limits(figure, _axis(panel), levels, values, logarithmic, found)
    if is_series:
        _shade_runs(figure, rows)
    theme.set_caption(
        figure,
        "T² is high for a row that is extreme in the usual pattern"
        + ("; Q, for one that breaks the pattern." if len(panels) > 1 else "."),
        "Unusual rows are orange." if len(unusual) else "",
        _on_thinning(len(dated)),
        _on_the_undated(len(rows) - len(dated)),
    )
    return figure


def _shade_runs(figure: go.Figure, rows: Inspection) -> None:
    for index, run in enumerate(runs(rows)[:MOST_SHADED_RUNS]):
        start, end = _across(rows, _times(rows)[run.positions[[0, -1]]])
        margin = (end - start) / len(run.positions) / 2
        figure.add_shape(
            type="rect",
            **{"x0": start - margin, "x1": end + margin, "y0": 0, "y1": 1, "yref": "paper"},
            fillcolor=theme.SECONDARY,
            opacity=0.25,
            line_width=0,
            layer="below",
            name="Run",
            showlegend=not index,
        )


def _on_thinning(count: int) -> str:
    if count <= MOST_POINTS:
        return ""
    return f"Of the {count:,} rows, the lowest and highest of each short stretch are drawn."


def _on_the_undated(count: int) -> str:
    return f"Not drawn, having no date: {count:,}." if count else ""


def scores_over_time(result: Result, view: View, height: int = 440) -> go.Figure:
    """The view's two components, for a result whose rows have a timeline."""
    rows, components = inspect(result), list(dict.fromkeys([view.x, view.y]))
    figure = _panels(rows, [result.axis_title(component) for component in components], height)
    order, dated, groups = time_order(rows), _dated(rows), _legible_groups(result, view)
    is_series = _is_series(rows)
    for panel, scores in enumerate(result.scores(components).T):
        if is_series:
            _add_series(figure, rows, groups, scores, panel)
        else:
            _add_many(figure, rows, groups, scores, panel, dated if order is None else order)
        _add_found(figure, rows, view, scores, panel)
    if is_series:
        theme.set_caption(figure, _on_thinning(len(dated)))
    else:
        sampled = (
            "A sample is drawn; the averages are of every row." if len(dated) > MOST_POINTS else ""
        )
        theme.set_caption(figure, "Thick lines are averages.", sampled)
    theme.set_caption(figure, _on_the_undated(len(rows) - len(dated)))
    return figure


def _legible_groups(result: Result, view: View) -> Text | None:
    groups = colour_groups(result.fit, view)
    is_time = view.colour in time_columns(result.fit.table)
    return None if not groups or is_time or len(groups.levels) > MOST_LEGEND_GROUPS else groups


def _add_series(
    figure: go.Figure, rows: Inspection, groups: Text | None, scores: Vector, panel: int
) -> None:
    drawn = _thinned(_dated(rows), scores)
    line = {"color": theme.MUTED, "width": 1} if groups else {"color": theme.PRIMARY, "width": 1.6}
    figure.add_trace(_trace(rows, drawn, scores, panel, "", mode="lines", line=line))
    if groups is None:
        return
    for code in np.unique(groups.codes[drawn]).tolist():
        members, name = drawn[groups.codes[drawn] == code], group_name(groups, code)
        marker = {"color": theme.group_colour(code), "size": 6}
        figure.add_trace(_trace(rows, members, scores, panel, name, mode="markers", marker=marker))


def _add_many(
    figure: go.Figure,
    rows: Inspection,
    groups: Text | None,
    scores: Vector,
    panel: int,
    order: Rows,
) -> None:
    """Several rows at each time: faint paths or points, under each group's average."""
    is_panel = time_order(rows) is not None
    if is_panel:
        entities = np.unique(rows.entities)
        kept = entities[
            sample_rows(len(entities), max(1, MOST_POINTS * len(entities) // len(order)))
        ]
        drawn = order[np.isin(rows.entities[order], kept)][: 4 * MOST_POINTS]
    else:
        drawn = order[sample_rows(len(order), MOST_POINTS)]
    codes = groups.codes if groups else np.zeros(len(rows), dtype=np.intp)
    averages = []
    for code in np.unique(codes[drawn]).tolist():
        colour, name = theme.group_colour(code), group_name(groups, code) if groups else "Average"
        style = {"mode": "lines" if is_panel else "markers", "marker": {"color": colour, "size": 5}}
        faint = _trace(rows, drawn[codes[drawn] == code], scores, panel, name, **style)
        figure.add_trace(faint.update(opacity=0.25, line_width=1, showlegend=False))
        times, means = time_means(_times(rows)[codes == code], scores[codes == code])
        averages.append(
            go.Scatter(
                x=_across(rows, times),
                y=means,
                yaxis=_axis(panel),
                mode="lines",
                line={"color": colour, "width": 3},
                name=faint.name,
                legendgroup=faint.legendgroup,
                showlegend=not panel,
                hovertemplate=f"<b>{faint.name}</b><br>%{{x}}: %{{y:.3~f}}<extra></extra>",
            )
        )
    figure.add_traces(averages)


def _add_found(figure: go.Figure, rows: Inspection, view: View, scores: Vector, panel: int) -> None:
    found = rows.find(view.find)[:MOST_POINTS]
    if not len(found):
        return
    found = found[np.lexsort([_times(rows)[found], rows.entities[found]])]
    mode = "lines+markers" if rows.entities.any() else "markers"
    marker = {"color": theme.ALERT, "size": 8, "symbol": "diamond"}
    figure.add_trace(_trace(rows, found, scores, panel, view.find, mode=mode, marker=marker))
