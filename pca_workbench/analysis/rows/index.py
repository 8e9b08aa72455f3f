"""One index from many indicators: each method is a weighted sum of the features."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from pca_engine import Vector
from pca_workbench.analysis.arrays import Rows
from pca_workbench.analysis.cache import once
from pca_workbench.analysis.fitting.fit import Fit
from pca_workbench.analysis.fitting.mixed import Prepared
from pca_workbench.analysis.fitting.model import Model
from pca_workbench.analysis.settings import Ranking as Method

METHOD_NAMES: Mapping[Method, str] = {
    "weights": "Weighted average",
    "textbook": "Textbook composite score",
    "pc1": "PC1 alone",
}
MOST_RUNGS = 10_000
TIE = 1e-10  # of the index's range; rounding must not part rows that are equal


@dataclass(frozen=True, eq=False)
class IndexScale:
    """All that it takes to give new rows an index, and a rank among the fitted rows."""

    coefficients: Vector  # (p,), of the model's scaled values
    rungs: Vector  # the fitted rows' index, ascending; of a large table, evenly spaced ranks
    n_rows: int

    def index(self, model: Model, values: Prepared) -> Vector:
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


def fitted_coefficients(fit: Fit, k: int, method: Method, signs: Vector) -> Vector:
    return coefficients(fit.model, np.sqrt(fit.column_variances), k, method, signs)


@once
def standings(fit: Fit, k: int, method: Method, lower_is_better: tuple[str, ...]) -> Standings:
    weights = fitted_coefficients(fit, k, method, directions(fit, lower_is_better))
    scale = IndexScale(weights, np.empty(0), fit.n_rows)
    index = scale.index(fit.model, fit.values)
    order = np.argsort(-index, kind="stable")
    ascending, ranks = index[order[::-1]], np.empty(fit.n_rows, dtype=np.intp)
    ranks[order[::-1]] = ranks_among(ascending, ascending)
    rungs = np.linspace(0, fit.n_rows - 1, min(fit.n_rows, MOST_RUNGS)).round().astype(np.intp)
    return Standings(replace(scale, rungs=ascending[rungs]), index, ranks, order)
