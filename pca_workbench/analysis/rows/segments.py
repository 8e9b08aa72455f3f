"""Rows sorted into segments by k-means, on the components above noise."""

from dataclasses import dataclass, replace

import numpy as np

from pca_engine import Matrix
from pca_workbench.analysis.arrays import Rows, sample_rows
from pca_workbench.analysis.cache import once
from pca_workbench.analysis.fitting.fit import Fit
from pca_workbench.analysis.fitting.model import Model
from pca_workbench.analysis.result import Result
from pca_workbench.analysis.rows import kmeans
from pca_workbench.analysis.rows.profiles import Profile, profile
from pca_workbench.notes import Refusal
from pca_workbench.reading import Text


@dataclass(frozen=True, eq=False)
class Centres:
    """All that it takes to put new rows in segments."""

    axes: Matrix  # (m, p)
    centres: Matrix  # (segments, m)
    names: tuple[str, ...]

    def assign(self, model: Model, values: Matrix) -> Rows:
        return kmeans.nearest(replace(model, axes=self.axes).scores(values), self.centres)


@dataclass(frozen=True, eq=False)
class Segments:
    result: Result
    centres: Centres
    codes: Rows  # by position; segments count from 0, the largest first
    natural: bool

    @property
    def count(self) -> int:
        return len(self.names)

    @property
    def names(self) -> tuple[str, ...]:
        return self.centres.names

    @property
    def groups(self) -> Text:
        return Text(self.codes.astype(np.int32), np.array(self.names, dtype=object))

    @property
    def profiles(self) -> tuple[Profile, ...]:
        members = (np.flatnonzero(self.codes == code) for code in range(self.count))
        return tuple(profile(self.result.fit, positions) for positions in members)

    @property
    def finding(self) -> str:
        return f"The rows are sorted into {self.count} segments."


def why_no_segments(result: Result) -> str | None:
    return "Segments need at least 6 rows." if result.fit.n_rows < 6 else None


def segments(result: Result) -> Segments:
    if reason := why_no_segments(result):
        raise Refusal(reason)
    asked, width = result.settings.segments, len(result.unrotated.interpreted)
    centres, codes = _split(result.fit, width, asked if isinstance(asked, int) else 3)
    names = tuple(f"Segment {code + 1}" for code in range(len(centres)))
    return Segments(result, Centres(result.fit.model.axes[:width], centres, names), codes, False)


@once
def _split(fit: Fit, width: int, count: int) -> tuple[Matrix, Rows]:
    points = fit.scores(range(width))
    some = points[sample_rows(len(points), 5000)]
    centres = kmeans.best_centres(
        some, kmeans.starts_for(some, count, 10, np.random.default_rng(0))
    )
    return centres, kmeans.nearest(points, centres)
