"""One index from many indicators, and the rows in its order."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from pca_engine import Matrix, Vector
from pca_workbench.analysis.arrays import Rows
from pca_workbench.analysis.cache import once
from pca_workbench.analysis.fitting.fit import Fit
from pca_workbench.analysis.fitting.model import Model
from pca_workbench.analysis.result import Result
from pca_workbench.analysis.settings import Ranking as Method
from pca_workbench.notes import Refusal, listed

METHOD_NAMES: Mapping[Method, str] = {
    "weights": "Weighted average",
    "textbook": "Textbook composite score",
    "pc1": "PC1 alone",
}
MOST_RUNGS = 2_000
TIE = 1e-10  # of the index's range; rounding must not part rows that are equal


@dataclass(frozen=True, eq=False)
class IndexScale:
    """All that it takes to give new rows an index, and a rank among the fitted rows."""

    coefficients: Vector  # (p,), of the model's scaled values
    rungs: Vector  # the fitted rows' index, ascending; of a large table, evenly spaced ranks
    n_rows: int

    def index(self, model: Model, values: Matrix) -> Vector:
        return replace(model, axes=self.coefficients[None]).scores(values)[:, 0]

    def rank(self, index: Vector) -> Rows:
        """One more than the number of fitted rows that are ahead."""
        if len(self.rungs) == self.n_rows:
            return ranks_among(index, self.rungs)
        ranks = np.linspace(self.n_rows, 1, len(self.rungs))
        return np.interp(index, self.rungs, ranks, left=self.n_rows + 1).round().astype(np.intp)


def ranks_among(index: Vector, ascending: Vector) -> Rows:
    """1 is the highest. Equal rows share the best of their ranks."""
    slack = TIE * (ascending[-1] - ascending[0])
    return len(ascending) + 1 - np.searchsorted(ascending, index + slack, side="right")


@dataclass(frozen=True, eq=False)
class Standings:
    scale: IndexScale
    index: Vector  # by position
    ranks: Rows
    order: Rows  # the positions, best first


@dataclass(frozen=True, eq=False)
class Ranking:
    result: Result
    method: Method

    @cached_property
    def standings(self) -> Standings:
        result = self.result
        return _standings(result.fit, result.k, self.method, result.settings.lower_is_better)

    @property
    def finding(self) -> str:
        return (
            f"The ranking starts with {listed(self.result.fit.labels(self.standings.order[:3]))}."
        )


def why_no_ranking(result: Result) -> str | None:
    fit = result.fit
    if categories := [name for name in fit.inputs if fit.is_categorical(name)]:
        return (
            f"An index adds up numbers that are better or worse, and {listed(categories, 3)} "
            "cannot be ordered so. Take the categories out of the features on the Data page."
        )
    return None


def ranking(result: Result) -> Ranking:
    """By the method in the settings, or else the default. Raises `Refusal` where none applies."""
    if reason := why_no_ranking(result):
        raise Refusal(reason)
    return Ranking(result, result.settings.rank or "weights")


def directions(fit: Fit, lower_is_better: tuple[str, ...]) -> Vector:
    lower = set(lower_is_better)
    return np.array([-1.0 if name in lower else 1.0 for name in fit.features])


def coefficients(model: Model, spreads: Vector, k: int, method: Method, signs: Vector) -> Vector:
    """What the model's scaled values, of these standard deviations, are multiplied by."""
    axes = model.axes[: 1 if method == "pc1" else k]
    variances, spreads = model.variances[: len(axes)], np.where(spreads > 0, spreads, np.inf)
    if method == "weights":
        communalities = variances @ np.square(axes) / np.square(spreads)
        return signs * communalities / communalities.sum() / spreads
    leanings = axes / spreads @ signs
    # A component that leans neither way has no better end. PC1 alone must have one.
    balanced = np.abs(leanings) < 1e-9 * (np.abs(axes) / spreads).sum(axis=1)
    if method == "pc1" or balanced.all():
        first = np.argmax(np.abs(axes[0]) > 1e-9)
        return axes[0] * np.sign(axes[0, first] * signs[first] if balanced[0] else leanings[0])
    return np.where(balanced, 0, np.sign(leanings)) * variances / variances.sum() @ axes


@once
def _standings(fit: Fit, k: int, method: Method, lower_is_better: tuple[str, ...]) -> Standings:
    signs, spreads = directions(fit, lower_is_better), np.sqrt(fit.column_variances)
    scale = IndexScale(coefficients(fit.model, spreads, k, method, signs), np.empty(0), fit.n_rows)
    index = scale.index(fit.model, fit.values)
    order = np.argsort(-index, kind="stable")
    ascending, ranks = index[order[::-1]], np.empty(fit.n_rows, dtype=np.intp)
    ranks[order[::-1]] = ranks_among(ascending, ascending)
    rungs = np.linspace(0, fit.n_rows - 1, min(fit.n_rows, MOST_RUNGS)).round().astype(np.intp)
    return Standings(replace(scale, rungs=ascending[rungs]), index, ranks, order)
