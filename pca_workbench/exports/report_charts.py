"""The report's charts. Each is drawn up once, whether a page or a slide or both show it."""

import json
from dataclasses import dataclass, field, replace
from typing import Any

import plotly.graph_objects as go

from pca_workbench.analysis.diagnostics.images import pixel_grid
from pca_workbench.analysis.diagnostics.spectra import is_spectrum
from pca_workbench.analysis.findings import Finding
from pca_workbench.analysis.result import Result
from pca_workbench.analysis.rows.derived import SEGMENT, derived_name
from pca_workbench.analysis.rows.inspection import inspect
from pca_workbench.analysis.rows.ranking import ranking
from pca_workbench.analysis.rows.segments import segments
from pca_workbench.figures import loadings
from pca_workbench.figures.correlation_circle import correlation_circle
from pca_workbench.figures.outliers import outlier_map
from pca_workbench.figures.over_time import control_chart
from pca_workbench.figures.points import MOST_LEGEND_GROUPS
from pca_workbench.figures.ranking import ranking_chart, weights_chart
from pca_workbench.figures.scores import score_map
from pca_workbench.figures.segments import profile_heat_map
from pca_workbench.figures.variance import cumulative_variance, scree
from pca_workbench.figures.view import View

MOST_NAMED = 12  # of the rows of a large table: paper has no hover
MOST_BARS = 12
MAP_SIZE: dict[str, Any] = {"height": 420, "width": 670}


@dataclass
class Charts:
    """Methods give a chart's name, and only those asked for enter the file."""

    result: Result
    view: View
    figures: dict[str, go.Figure] = field(default_factory=dict)
    _maps: dict[str | None, str] = field(default_factory=dict)

    def payload(self) -> dict[str, Any]:
        return {name: json.loads(_as_vectors(figure)) for name, figure in self.figures.items()}

    def map(self, colour: str | None = None) -> str:
        view = self.view if colour is None else replace(self.view, colour=colour)
        name = self._maps.setdefault(view.colour, f"map-{len(self._maps) + 1}".removesuffix("-1"))
        if name not in self.figures:
            self.figures[name] = score_map(self.result, view, named=MOST_NAMED, **MAP_SIZE)
        return name

    @property
    def shows_segments(self) -> bool:
        return self.view.colour == derived_name(self.result, SEGMENT)

    def segment_map(self) -> str:
        return self.map(derived_name(self.result, SEGMENT))

    def named(self, name: str) -> str | None:
        """None where the chart does not apply."""
        result, view = self.result, self.view
        draw = {
            "cumulative": lambda: cumulative_variance(result.unrotated, 290),
            "scree": lambda: scree(result.unrotated, 290),
            "outliers": lambda: outlier_map(result, view, 380),
            "control": self._control_chart,
            "loadings": self._loadings,
            "profiles": lambda: profile_heat_map(segments(result)),
            "ranking": lambda: ranking_chart(ranking(result)),
            "weights": lambda: weights_chart(ranking(result)),
        }[name]
        if name not in self.figures and (figure := draw()) is not None:
            self.figures[name] = figure
        return name if name in self.figures else None

    def _control_chart(self) -> go.Figure | None:
        rows = inspect(self.result)
        # Its axis would give each row's date, which is a label.
        return control_chart(rows, self.view) if rows.timeline and self.result.fit.naming else None

    def _loadings(self) -> go.Figure | None:
        result, view = self.result, self.view
        if result.settings.images and pixel_grid(result.fit):
            return loadings.eigen_images(result, view)
        if is_spectrum(result.fit):
            return loadings.curves(result, view, 360)
        return correlation_circle(result, view, 460) if result.available > 1 else None

    def _component(self, component: int) -> str:
        view = View(component=component, loading_kind="correlations", most_features=MOST_BARS)
        name = f"component-{component + 1}"
        if is_spectrum(self.result.fit):
            self.figures[name] = loadings.curves(self.result, replace(view, loading_kind=None))
        else:
            self.figures[name] = loadings.ranked_bars(self.result, view)
        return name

    def of(self, finding: Finding) -> str | None:
        """The chart that shows what the finding says."""
        fit, column = self.result.fit, finding.column
        if finding.component is not None:
            return self._component(finding.component)
        if finding.page == "segments":
            return self.segment_map()
        if finding.page == "scores":
            many = column and fit.is_categorical(column) and fit.group_count(column)
            return self.map(None if (many or 0) > MOST_LEGEND_GROUPS else column)
        if finding.page == "outliers":
            return self.named("control") or self.named("outliers")
        return self.named("ranking" if finding.page == "ranking" else "scree")


def _as_vectors(figure: go.Figure) -> str:
    """Vectors print sharply, and need no graphics card."""
    return figure.to_json().replace('"type":"scattergl"', '"type":"scatter"')
