"""Two maps of the same rows, side by side under one legend."""

from dataclasses import dataclass, replace

import numpy as np
import plotly.graph_objects as go

from pca_engine import Matrix
from pca_workbench.analysis.arrays import Rows
from pca_workbench.analysis.fitting.fit import Fit
from pca_workbench.analysis.result import Result
from pca_workbench.analysis.validation.before_after import BeforeAfter, leading
from pca_workbench.analysis.validation.lda import Discriminant
from pca_workbench.analysis.validation.splits import signs_to_match
from pca_workbench.figures import theme
from pca_workbench.figures.points import MOST_VECTOR_POINTS, add_points
from pca_workbench.figures.view import NONE, View
from pca_workbench.notes import breadth

DOMAINS = ((0, 0.42), (0.58, 1))
MOST_DETAIL = 24  # letters under a title, which must fit on a phone


@dataclass(frozen=True, eq=False)
class Panel:
    title: str
    fit: Fit
    positions: Rows | None  # None for every row
    points: Matrix  # (rows, 2), or (rows, 1) for a single axis
    axis_titles: list[str]
    detail: str = ""  # under the title; may hold users' text


def pca_beside_lda(result: Result, view: View, column: str, lda: Discriminant) -> go.Figure:
    result = result.unrotated
    fit, positions, components = result.fit, lda.classes.positions, leading(result)
    scores = result.scores(components)[positions]
    panels = (
        Panel(
            "PCA: most variation",
            fit,
            positions,
            scores,
            [result.axis_title(c) for c in components],
        ),
        Panel(
            "LDA: best separation",
            fit,
            positions,
            lda.scores * signs_to_match(lda.scores, scores),
            [f"LD{n} ({ratio:.1%} of the separation)" for n, ratio in enumerate(lda.ratios, 1)],
        ),
    )
    return _side_by_side(replace(view, colour=column), panels)


def before_beside_after(both: BeforeAfter, view: View) -> go.Figure:
    brief = max(map(breadth, both.titles)) <= MOST_DETAIL
    details = both.titles if brief else ("", "")
    sides = zip(("Before", "After"), details, (both.before, both.after), strict=True)
    panels = tuple(
        Panel(
            when,
            result.fit,
            None,
            result.scores(leading(result)),
            [result.axis_title(component) for component in leading(result)],
            detail,
        )
        for when, detail, result in sides
    )
    figure = _side_by_side(view, panels, shared_axes=both.same_units)
    theme.set_caption(figure, "Both point the same way.")
    for when, words in zip(("Before", "After"), both.titles, strict=True):
        theme.set_caption(figure, f"{when}: {words}." if words and not brief else "")
    return figure


def _side_by_side(view: View, panels: tuple[Panel, ...], shared_axes: bool = False) -> go.Figure:
    figure = theme.canvas(height=430, margin={"t": 50})
    detailed = any(panel.detail for panel in panels)
    view = replace(view, symbol=NONE, size=NONE, point_labels=False)
    for number, (panel, domain) in enumerate(zip(panels, DOMAINS, strict=True), 1):
        single = panel.points.shape[1] == 1
        points = _scattered(panel.points) if single else panel.points
        names = [title.split(" (")[0] for title in panel.axis_titles]
        part = theme.canvas()
        add_points(
            part,
            panel.fit,
            points,
            view,
            positions=panel.positions,
            axis_names=names,
            budget=MOST_VECTOR_POINTS,
        )
        part.update_traces(xaxis=f"x{number}", yaxis=f"y{number}")
        # A filter may leave a group on one side only.
        listed = {trace.legendgroup for trace in figure.data if trace.showlegend}
        for trace in part.data:
            trace.showlegend = bool(trace.showlegend) and trace.legendgroup not in listed
        if number > 1:
            part.update_traces(marker_showscale=False)
        else:
            figure.layout.legend.title = part.layout.legend.title
            if part.layout.legend.orientation == "h":
                figure.layout.legend.update(orientation="h", x=0, y=-0.18, yanchor="top")
            scales = "Both maps have one scale." if shared_axes else "Each axis has its own scale."
            theme.set_caption(figure, scales, theme.caption(part))
        figure.add_traces(part.data)
        across, up = (
            {"text": theme.plain(t), "standoff": 10} for t in [*panel.axis_titles, ""][:2]
        )
        shown = {"showgrid": True, "zeroline": True}
        figure.layout[f"xaxis{number}"] = (
            theme.AXIS | shown | {"title": across, "domain": domain, "anchor": f"y{number}"}
        )
        figure.layout[f"yaxis{number}"] = (
            theme.AXIS | shown | {"title": up, "anchor": f"x{number}", "visible": not single}
        )
        figure.add_annotation(
            text=f"<b>{panel.title}</b>"
            + (f"<br>{theme.plain(panel.detail)}\u00a0" if detailed else ""),
            x=sum(domain) / 2,
            y=1,
            xref="paper",
            yref="paper",
            xanchor="center",
            yanchor="bottom",
            showarrow=False,
            font={"size": 13},
        )
    if shared_axes:
        figure.update_layout(xaxis2_matches="x", yaxis2_matches="y")
    _share_colour_range(figure)
    if any(panel.points.shape[1] == 1 for panel in panels):
        theme.set_caption(
            figure, "With a single axis, height is random and only keeps the points apart."
        )
    return figure


def _share_colour_range(figure: go.Figure) -> None:
    """One colour bar serves both maps, so a shade must mean the same on each."""
    markers = [trace.marker for trace in figure.data if "marker" in trace]
    shaded = [marker for marker in markers if marker.colorscale and marker.cmin is None]
    if len(values := np.concatenate([[], *(marker.color for marker in shaded)])):
        for marker in shaded:
            marker.update(cmin=values.min(), cmax=values.max())


def _scattered(line: Matrix) -> Matrix:
    # A lane for each group would make overlapping groups look separate.
    return np.column_stack([line, np.random.default_rng(0).random(len(line))])
