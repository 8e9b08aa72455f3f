"""New rows, drawn over those of the analysis."""

from dataclasses import replace

import plotly.graph_objects as go

from pca_workbench.analysis.result import Result
from pca_workbench.analysis.rows.geometry import outline
from pca_workbench.analysis.rows.new_rows import Projection, Reference
from pca_workbench.figures import theme
from pca_workbench.figures.outliers import add_new_rows, add_ring, outlier_map
from pca_workbench.figures.scores import score_map
from pca_workbench.figures.view import NONE, View

HEIGHT = 400


def distance_map(
    projection: Projection, result: Result | None, view: View, ringed: int | None = None
) -> go.Figure:
    """T² against Q. `result` is None for a saved analysis, which holds no rows."""
    plain = replace(view, colour=NONE, symbol=NONE, size=NONE)
    return outlier_map(result, plain, HEIGHT, new=projection.inspection, ringed=ringed)


def projected_map(
    projection: Projection, result: Result | None, view: View, ringed: int | None = None
) -> go.Figure:
    """On the view's two components if both are kept, else on the first two. Needs two."""
    fitted = projection.reference
    x, y = (view.x, view.y) if max(view.x, view.y) < fitted.k and view.x != view.y else (0, 1)
    if result:
        plain = replace(view, x=x, y=y, biplot=False, find="", point_labels=False)
        figure = score_map(result, plain, HEIGHT)
    else:
        figure = _outline(fitted, x, y)
    names = [theme.plain(fitted.name(component)) for component in (x, y)]
    points = projection.shown_scores([x, y])
    add_new_rows(figure, points, projection.inspection, names)
    add_ring(figure, points, ringed)
    return figure.update_layout(legend=theme.LEGEND_ABOVE | {"title": {"text": ""}})


def _outline(fitted: Reference, x: int, y: int) -> go.Figure:
    figure = theme.canvas(fitted.axis_title(x), fitted.axis_title(y), HEIGHT)
    figure.update_yaxes(scaleanchor="x")
    variances = fitted.model.variances[: fitted.k] * fitted.score_factors**2
    turn = fitted.to_shown[:, [x, y]]
    across, up = outline(turn.T * variances @ turn).T
    figure.add_scatter(
        x=across,
        y=up,
        name="Fitted rows",
        fill="toself",
        line={"color": theme.PRIMARY},
        hoverinfo="skip",
    )
    theme.set_caption(
        figure,
        "A saved analysis holds no rows. The ellipse would hold 95% of them, were they normal.",
    )
    return figure
