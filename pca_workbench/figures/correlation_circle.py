"""The features as arrows in a circle, by their correlations with two components."""

import numpy as np
import plotly.graph_objects as go

from pca_engine import Matrix
from pca_workbench.analysis.arrays import Rows
from pca_workbench.analysis.components import loadings as source
from pca_workbench.analysis.result import Result
from pca_workbench.figures import theme
from pca_workbench.figures.arrows import add_arrows
from pca_workbench.figures.loadings import drawn_features
from pca_workbench.figures.names import PADDING, Sheet, add_names
from pca_workbench.figures.view import View

MOST_ARROWS = 30
MOST_SUPPLEMENTARY = 8
MOST_DOTS = 2_000


def correlation_circle(result: Result, view: View, height: int = 520) -> go.Figure:
    """Each feature's correlations with two components. It needs two."""
    plane = [view.x, view.y]
    table = source.loadings(result, "correlations", plane)
    figure = theme.canvas(table.titles[0], table.titles[1], height, showlegend=False)
    reach = max(1.0, float(np.abs(table.values).max())) * 1.06
    # A fixed range with equal scales would widen at each resize, and never narrow again.
    whole = {"include": [-reach, reach]}
    axis = {"autorangeoptions": whole, "tickvals": [-1, -0.5, 0, 0.5, 1], "showgrid": False}
    figure.update_xaxes(axis, zeroline=True).update_yaxes(axis, scaleanchor="x")
    figure.layout.margin.t = 10
    figure.add_shape(
        type="circle", x0=-1, y0=-1, x1=1, y1=1, line={"color": theme.MUTED, "width": 1}
    )
    theme.set_caption(
        figure,
        "The closer an arrow comes to the circle, the better these two components show that "
        "feature. Long arrows that point the same way are correlated; opposite ways, inversely.",
        "Promax's axes are correlated, so read angles loosely."
        if result.rotation and result.settings.rotation == "promax"
        else "",
    )
    features = drawn_features(figure, result, view, table)
    features = features[np.argsort(-np.linalg.norm(table.values[features], axis=1), kind="stable")]
    if len(features) > MOST_ARROWS:
        features = features[:MOST_ARROWS]
        theme.set_caption(figure, f"The {MOST_ARROWS} longest have arrows.")
    _add_dots(figure, result, table.values, features)
    extra = dict(list(source.supplementary(result, plane).items())[:MOST_SUPPLEMENTARY])
    if extra:
        theme.set_caption(figure, "Orange arrows are supplementary: drawn, but not fitted.")
    names = [result.fit.features[index] for index in features]
    add_arrows(figure, table.values[features], names, theme.PRIMARY)
    if extra:
        tips = np.array(list(extra.values()))
        add_arrows(figure, tips, list(extra), theme.SECONDARY, "supplementary")
    corners = reach / (1 + 2 * PADDING) * np.array([[-1, -1], [1, 1]])
    sheet = Sheet(corners, (1.4 * height, height - 65), equal_axes=True)
    tips = np.vstack([*extra.values(), table.values[features]])
    sheet.avoid(np.vstack([tips * along for along in np.linspace(0.1, 1, 16)]))
    add_names(figure, sheet, tips, [*extra, *names], outward=True)
    return figure


def _add_dots(figure: go.Figure, result: Result, points: Matrix, with_arrows: Rows) -> None:
    others = np.setdiff1d(np.arange(len(points)), with_arrows)
    if not len(others):
        return
    drawn = others[:: -(-len(others) // MOST_DOTS)]
    figure.add_scatter(
        x=points[drawn, 0].astype(np.float32),
        y=points[drawn, 1].astype(np.float32),
        name="other features",
        mode="markers",
        marker={"color": theme.MUTED, "size": 4, "opacity": 0.45},
        hovertext=[theme.plain(result.fit.features[index]) for index in drawn],
        hoverinfo="text",
    )
    sample = "" if len(drawn) == len(others) else f"{len(drawn):,} of "
    theme.set_caption(figure, f"Dots are {sample}the other features.")
