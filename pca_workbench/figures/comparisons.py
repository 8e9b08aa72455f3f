"""Two maps of the same rows, side by side under one legend."""

from dataclasses import dataclass, replace

import numpy as np
import plotly.graph_objects as go

from pca_engine import Matrix
from pca_workbench.analysis.arrays import Rows
from pca_workbench.analysis.fitting.fit import Fit
from pca_workbench.analysis.result import Result
from pca_workbench.analysis.validation.lda import Discriminant
from pca_workbench.analysis.validation.scaling import Scalings
from pca_workbench.analysis.validation.splits import signs_to_match
from pca_workbench.figures import theme
from pca_workbench.figures.points import MOST_VECTOR_POINTS, add_points
from pca_workbench.figures.view import NONE, View

DOMAINS = ((0, 0.45), (0.55, 1))


@dataclass(frozen=True, eq=False)
class Panel:
    title: str
    points: Matrix  # (rows, 2), or (rows, 1) for a single axis
    axis_titles: list[str]


def pca_beside_lda(result: Result, view: View, column: str, lda: Discriminant) -> go.Figure:
    positions, components = lda.classes.positions, range(min(2, result.fit.rank))
    scores = result.scores(components)[positions]
    panels = (
        Panel("PCA: most variation", scores, [result.axis_title(c) for c in components]),
        Panel(
            "LDA: best separation",
            lda.scores * signs_to_match(lda.scores, scores),
            [f"LD{n} ({ratio:.1%} of the separation)" for n, ratio in enumerate(lda.ratios, 1)],
        ),
    )
    return _side_by_side(result.fit, replace(view, colour=column), positions, panels)


def standardised_beside_unscaled(fit: Fit, view: View, both: Scalings) -> go.Figure:
    panels = tuple(
        Panel(title, plane.scores, [f"PC{n} ({r:.1%})" for n, r in enumerate(plane.ratios, 1)])
        for title, plane in (("Standardised", both.standardised), ("Unscaled", both.unscaled))
    )
    return _side_by_side(fit, view, both.positions, panels)


def _side_by_side(fit: Fit, view: View, positions: Rows, panels: tuple[Panel, ...]) -> go.Figure:
    figure = theme.canvas(height=370)
    view = replace(view, symbol=NONE, size=NONE, point_labels=False)
    for number, (panel, domain) in enumerate(zip(panels, DOMAINS, strict=True), 1):
        single = panel.points.shape[1] == 1
        points = _scattered(panel.points) if single else panel.points
        names = [title.split(" (")[0] for title in panel.axis_titles]
        part = theme.canvas()
        add_points(
            part,
            fit,
            points,
            view,
            positions=positions,
            axis_names=names,
            budget=MOST_VECTOR_POINTS,
        )
        part.update_traces(xaxis=f"x{number}", yaxis=f"y{number}")
        if number > 1:
            part.update_traces(showlegend=False, marker_showscale=False)
        else:
            figure.layout.legend.title = part.layout.legend.title
            theme.set_caption(figure, "Each axis has its own scale.", theme.caption(part))
        figure.add_traces(part.data)
        across, up = ({"text": theme.plain(t)} for t in [*panel.axis_titles, ""][:2])
        shown = {"showgrid": True, "zeroline": True}
        figure.layout[f"xaxis{number}"] = (
            theme.AXIS | shown | {"title": across, "domain": domain, "anchor": f"y{number}"}
        )
        figure.layout[f"yaxis{number}"] = (
            theme.AXIS | shown | {"title": up, "anchor": f"x{number}", "visible": not single}
        )
        figure.add_annotation(
            text=f"<b>{panel.title}</b>",
            x=sum(domain) / 2,
            y=1,
            xref="paper",
            yref="paper",
            xanchor="center",
            yanchor="bottom",
            showarrow=False,
            font={"size": 14},
        )
    if any(panel.points.shape[1] == 1 for panel in panels):
        theme.set_caption(
            figure, "With a single axis, height is random and only keeps the points apart."
        )
    return figure


def _scattered(line: Matrix) -> Matrix:
    # A lane for each group would make overlapping groups look separate.
    return np.column_stack([line, np.random.default_rng(0).random(len(line))])
