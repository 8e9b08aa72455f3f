"""Rows held against an analysis's limits. Fitted and new rows are judged and explained alike."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pca_engine import Matrix, Vector
from pca_workbench.analysis.arrays import Rows
from pca_workbench.analysis.cache import once
from pca_workbench.analysis.data.labels import categories, find_rows, row_names
from pca_workbench.analysis.data.timeline import Timeline, entity_column, timeline_over
from pca_workbench.analysis.diagnostics.spectra import axis_places
from pca_workbench.analysis.fitting.model import Model
from pca_workbench.analysis.result import Result
from pca_workbench.analysis.rows.expectation import Expectation
from pca_workbench.analysis.rows.outliers import Outliers, expectation, outliers
from pca_workbench.analysis.settings import Settings
from pca_workbench.reading import Table


@dataclass(frozen=True, eq=False)
class Inspection:
    """A *position* counts these rows, from 0; `rows[position]` is that row in the table."""

    model: Model
    settings: Settings
    outliers: Outliers
    table: Table
    rows: Rows
    naming: tuple[str, ...]
    raw: Callable[[Rows], Matrix]  # the inputs at some positions
    # These two take work, and are needed only once a row is explained.
    expectation: Callable[[], Expectation]
    axis_places: Callable[[], Vector | None]  # of a spectrum's features

    def __len__(self) -> int:
        return len(self.rows)

    def labels(self, positions: Rows) -> list[str]:
        return row_names(self.table, self.naming, self.rows[positions])

    def label(self, position: int) -> str:
        return self.labels(np.array([position]))[0]

    def find(self, text: str) -> Rows:
        return find_rows(self.table, self.naming, self.rows, text)

    @cached_property
    def timeline(self) -> Timeline | None:
        """None unless these rows are of more than one time."""
        return timeline_over(self.table, self.rows)

    @cached_property
    def entities(self) -> Rows:
        """In a panel, each row's entity as a code; else all zero."""
        if column := entity_column(self.table):
            return categories(self.table, column).codes[self.rows].astype(np.intp)
        return np.zeros(len(self), dtype=np.intp)


@once
def inspect(result: Result) -> Inspection:
    """The fitted rows. A rotation changes neither T² nor Q."""
    fit, k, kind = result.fit, result.k, result.settings.limits
    return Inspection(
        fit.model.keep(k),
        result.settings,
        outliers(fit, k, kind),
        fit.table,
        fit.rows,
        fit.naming,
        fit.raw,
        lambda: expectation(fit, k, kind),
        lambda: axis_places(fit),
    )
