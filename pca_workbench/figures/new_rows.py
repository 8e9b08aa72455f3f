"""New rows, drawn over those of the analysis."""

from dataclasses import replace

import numpy as np
import plotly.graph_objects as go

from pca_workbench.analysis.result import Result
from pca_workbench.analysis.rows.geometry import outline
from pca_workbench.analysis.rows.new_rows import Projection, Reference
from pca_workbench.figures import theme
from pca_workbench.figures.outliers import NewRows, add_new_rows, outlier_map
from pca_workbench.figures.scores import score_map
from pca_workbench.figures.view import NONE, View

HEIGHT = 400


def _new_rows(projection: Projection) -> NewRows:
    return NewRows(projection.t2, projection.q, projection.reference.limits, projection.labels)


def distance_map(projection: Projection, result: Result | None, view: View) -> go.Figure:
    """T² against Q. `result` is None for a saved analysis, which holds no rows."""
    plain = replace(view, colour=NONE, symbol=NONE, size=NONE, point_labels=False)
    return outlier_map(result, plain, HEIGHT, new=_new_rows(projection))


def projected_map(projection: Projection, result: Result | None, view: View) -> go.Figure:
    """On the view's two components if both are kept, else on the first two. Needs two."""
    fitted = projection.reference
    x, y = (view.x, view.y) if max(view.x, view.y) < fitted.k and view.x != view.y else (0, 1)
    if result:
        plain = replace(view, x=x, y=y, biplot=False, find="", point_labels=False)
        figure = score_map(result, plain, HEIGHT)
    else:
        figure = _outline(fitted, x, y)
    names = [theme.plain(fitted.name(component)) for component in (x, y)]
    add_new_rows(figure, projection.scores[:, [x, y]], _new_rows(projection), names)
    return figure.update_layout(legend=theme.LEGEND_ABOVE | {"title": {"text": ""}})


def _outline(fitted: Reference, x: int, y: int) -> go.Figure:
    figure = theme.canvas(fitted.axis_title(x), fitted.axis_title(y), HEIGHT)
    figure.update_yaxes(scaleanchor="x")
    variances = fitted.model.variances[[x, y]] * fitted.score_factors[[x, y]] ** 2
    across, up = outline(np.diag(variances)).T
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
