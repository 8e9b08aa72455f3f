"""The charts of a result, by name."""

from collections.abc import Callable, Mapping
from dataclasses import replace

import plotly.graph_objects as go

from pca_workbench.analysis.data.timeline import timeline
from pca_workbench.analysis.result import Result
from pca_workbench.analysis.rows.inspection import inspect
from pca_workbench.analysis.rows.ranking import ranking
from pca_workbench.analysis.rows.segments import segments
from pca_workbench.figures import loadings, scores, variance
from pca_workbench.figures.correlation_circle import correlation_circle
from pca_workbench.figures.outliers import outlier_map
from pca_workbench.figures.over_time import control_chart, scores_over_time
from pca_workbench.figures.ranking import ranking_chart
from pca_workbench.figures.segments import profile_heat_map, segment_map
from pca_workbench.figures.view import View
from pca_workbench.notes import Refusal, counted, listed

Draw = Callable[[Result, View], go.Figure]


def _with_time(result: Result) -> Result:
    if timeline(result.fit.table) is None:
        raise Refusal("This figure needs a column of dates or years, and the table has none.")
    return result


# Each with the components that it needs.
CHARTS: Mapping[str, tuple[Draw, int]] = {
    "scores": (scores.score_map, 1),
    "biplot": (lambda result, view: scores.score_map(result, replace(view, biplot=True)), 2),
    "3d": (scores.score_cloud, 3),
    "pairs": (scores.scatter_matrix, 2),
    "variance": (lambda result, _: variance.cumulative_variance(result.unrotated), 1),
    "scree": (lambda result, _: variance.scree(result.unrotated), 1),
    "loadings": (loadings.heat_map, 1),
    "bars": (loadings.ranked_bars, 1),
    "circle": (correlation_circle, 2),
    "curves": (loadings.curves, 1),
    "outliers": (outlier_map, 1),
    "time": (lambda result, view: scores_over_time(_with_time(result), view), 1),
    "control": (lambda result, view: control_chart(inspect(_with_time(result)), view), 1),
    "segments": (lambda result, _: segment_map(segments(result)), 1),
    "profiles": (lambda result, _: profile_heat_map(segments(result)), 1),
    "ranking": (lambda result, _: ranking_chart(ranking(result)), 1),
}


def chart(name: str, result: Result, view: View) -> go.Figure:
    if name not in CHARTS:
        raise Refusal(f"There is no figure “{name}”; choose from {listed(list(CHARTS), 20)}.")
    draw, least = CHARTS[name]
    if result.available < least:
        raise Refusal(
            f"This figure needs {least} components, and the table has "
            f"{counted(result.available, 'component')}."
        )
    return draw(result, view.fitted_to(result))
