"""How the charts are set. Pages, links and the report share it."""

from dataclasses import dataclass, replace
from typing import Literal, Self

from pca_workbench.analysis.components.loadings import Kind
from pca_workbench.analysis.result import Result
from pca_workbench.analysis.validation.knn import Scheme

NONE = ""  # no column
MOST_DEFAULT_GROUPS = 20
MOST_CHARTED_FEATURES = 100


@dataclass(frozen=True)
class View:
    """Components are counted from 0."""

    x: int = 0
    y: int = 1
    z: int = 2
    colour: str | None = None  # None picks the first group column
    symbol: str = NONE
    size: str = NONE
    biplot: bool = False
    ellipses: Literal["none", "rows", "mean"] = "none"
    point_labels: bool = False
    equal_axes: bool = True
    find: str = ""  # rows whose label holds this are ringed
    picture: Literal["png", "svg"] = "png"
    target: str | None = None  # the group column to predict; None follows the colour
    scheme: Scheme = "holdout"
    neighbours: int = 5
    whiten: bool = False

    # Loadings
    component: int = 0  # the one that is ranked
    loading_kind: Kind | None = None  # None follows the chosen tool
    feature_search: str = ""
    most_features: int = 20
    hide_below: float = 0.0  # a correlation
    sort_features: bool = True
    intervals: bool = False

    log_distances: bool | None = None  # on the outlier map; None where the distances call for it

    def fitted_to(self, result: Result) -> Self:
        """With only the components and columns that this result has."""
        fit, last = result.fit, result.fit.rank - 1
        columns = fit.selection.roles
        colour = self.colour
        if colour != NONE and colour not in columns:
            groups = fit.columns("group")
            legible = (g for g in groups if fit.group_count(g) <= MOST_DEFAULT_GROUPS)
            numbers = (name for name in fit.columns("supplementary") if name not in fit.table.text)
            colour = next(legible, next(iter(numbers), NONE))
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
            size=self.size if self.size in fit.table.number_index else NONE,
        )
