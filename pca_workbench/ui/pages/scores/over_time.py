"""The Scores page's tab on time."""

from pca_workbench.analysis.data.timeline import timeline_over
from pca_workbench.analysis.result import Result
from pca_workbench.analysis.rows.trends import trend_verdict
from pca_workbench.figures.over_time import scores_over_time
from pca_workbench.ui import session, show

TAB = "Over time"


def tabs(result: Result) -> list[str]:
    """The tab, where the rows have dates or years."""
    return [TAB] if timeline_over(result.fit.table, result.fit.rows) else []


def verdict(result: Result) -> str:
    view = session.view(result)
    return trend_verdict(result, [view.x, view.y])


def chart(result: Result) -> None:
    show.tall_figure(scores_over_time(result, session.view(result)), "over-time")
