"""How the charts are set. Pages, links and the report share it."""

from collections import ChainMap
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

import numpy as np

from pca_workbench.analysis.components.associations import telling
from pca_workbench.analysis.components.loadings import Kind
from pca_workbench.analysis.data.timeline import time_columns, timeline
from pca_workbench.analysis.fitting.fit import Fit
from pca_workbench.analysis.result import Result
from pca_workbench.analysis.rows.derived import derived_columns
from pca_workbench.analysis.validation.knn import Scheme

NONE = ""  # no column
MOST_DEFAULT_GROUPS = 20
MOST_CHARTED_FEATURES = 100
MOST_NAMED_ROWS, FEW_DATES = 5_000, 30
TOO_FEW_TO_TELL = 30


@dataclass(frozen=True)
class View:
    """Components are counted from 0."""

    x: int = 0
    y: int = 1
    z: int = 2
    colour: str | None = None  # None picks the column that the findings name
    symbol: str = NONE
    size: str = NONE
    biplot: bool = False
    ellipses: Literal["none", "rows", "mean"] = "none"
    point_labels: bool | None = None  # None where the rows have names
    equal_axes: bool = True
    find: str = ""  # rows whose label holds this are ringed
    outside: bool = False  # rows outside the filter are drawn faintly
    target: str | None = None  # the group column to predict; None follows the colour
    scheme: Scheme = "holdout"
    neighbours: int = 5
    whiten: bool = False

    # Loadings
    component: int = 0  # the one that is ranked
    loading_kind: Kind | None = None  # None follows the chosen tool
    feature_search: str = ""
    most_features: int = 30
    hide_below: float = 0.0  # a correlation
    sort_features: bool = True
    intervals: bool = False

    ranked_row: int | None = None  # of the table; the one that the Ranking page explains
    log_distances: bool | None = None  # on the outlier map; None where the distances call for it

    def fitted_to(self, result: Result) -> Self:
        """With only the components and columns that this result has."""
        fit, last = result.fit, result.available - 1
        derived = derived_columns(result)
        columns = ChainMap[str, Any](fit.selection.roles, derived)  # type: ignore[arg-type]
        is_text = derived[self.size].is_categorical if self.size in derived else False
        is_text |= self.size in fit.table.text
        colour = (
            self.colour
            if self.colour == NONE or self.colour in columns
            else _telling_colour(result)
        )
        x, y, z = (max(0, min(component, last)) for component in (self.x, self.y, self.z))
        return replace(
            self,
            x=x,
            y=y,
            z=z,
            component=max(0, min(self.component, last)),
            most_features=max(2, min(self.most_features, MOST_CHARTED_FEATURES)),
            hide_below=max(0.0, min(self.hide_below, 0.9)),
            colour=colour,
            symbol=self.symbol if self.symbol in columns else NONE,
            size=self.size if self.size in columns and not is_text else NONE,
        )

    def names_rows(self, fit: Fit) -> bool:
        """A row's number, or a date among thousands, is not worth writing unasked."""
        if self.point_labels is not None:
            return self.point_labels
        text = fit.table.text.get(next(iter(fit.naming), NONE))
        return text is not None and fit.n_rows <= (FEW_DATES if text.is_date else MOST_NAMED_ROWS)


def _telling_colour(result: Result) -> str:
    """The column that the findings name. One that explains nothing would only distract."""
    fit = result.fit
    for track in telling(result):
        if track.kind == "number" or fit.group_count(track.column) <= MOST_DEFAULT_GROUPS:
            return track.column
    groups = [
        name
        for name in fit.columns("group")
        if fit.group_count(name) <= MOST_DEFAULT_GROUPS and np.ptp(fit.groups(name).codes)
    ]
    # Where a table has one grouping, that it does not show is itself the answer.
    if len(groups) == 1 or (groups and fit.n_rows < TOO_FEW_TO_TELL):
        return groups[0]
    when = timeline(fit.table) if len(time_columns(fit.table)) == 1 else None
    return when.column if when and np.ptp(np.nan_to_num(when.times[fit.rows])) else NONE
