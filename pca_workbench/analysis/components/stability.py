"""Would other rows give the same components? A bootstrap, and a verdict on each."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from pca_engine import Vector
from pca_workbench.analysis.components.bootstrap import Resamples, resampled_loadings, resamples
from pca_workbench.analysis.fitting.fit import Fit
from pca_workbench.analysis.gaps import signal_to_noise
from pca_workbench.analysis.preparation.filling import Filling
from pca_workbench.analysis.result import Result
from pca_workbench.analysis.retention.parallel_analysis import count_above_noise
from pca_workbench.notes import listed

LEAST_ROWS = 10
REACH = 1.959964  # standard errors, for 95%
# Two components of equal variance stay this close to their axes in 95% of resamples about one
# time in twenty. It is a turn of 26.6°.
STEADY_SLOPE = 0.5
_TINY = 1e-15


@dataclass(frozen=True)
class Verdict:
    kind: Literal["stable", "tied", "noise"]
    neighbours: tuple[int, ...]  # the components that it cannot be told from
    above_noise: bool

    @property
    def text(self) -> str:
        if self.kind == "tied":
            return "Tied with " + " and ".join(f"PC{other + 1}" for other in self.neighbours)
        if self.kind == "noise":
            return "No different from noise"
        return "Stable" if self.above_noise else "Stable, but small"


@dataclass(frozen=True, eq=False)
class Stability:
    """For the leading components."""

    low: Vector  # the 95% interval on the share of the variance
    high: Vector
    verdicts: tuple[Verdict, ...]
    resamples: int
    sampled_rows: int

    def summary(self, result: Result) -> str:
        """Which of the components above noise can be relied on."""
        name = result.unrotated.name
        stable = [
            name(component)
            for component, verdict in enumerate(self.verdicts)
            if verdict.kind == "stable" and verdict.above_noise
        ]
        if not stable:
            return "No single component would come out the same from other rows of this kind."
        return f"{listed(stable, 10)} would come out much the same from other rows of this kind."


def stability(fit: Fit) -> Stability | None:
    """None where there are too few rows to resample."""
    from scipy.special import expit, logit

    if fit.n_rows < LEAST_ROWS:
        return None
    drawn = resamples(fit)
    count = drawn.ratios.shape[1]
    estimate, again = (logit(r.clip(_TINY, 1 - _TINY)) for r in (fit.ratios[:count], drawn.ratios))
    # Resampling exaggerates the leading shares once more, as sampling did: take that off.
    # The resamples were widened for filled gaps, which sampling was not.
    centre = estimate - (again.mean(axis=0) - estimate) * fit.known_share**4
    reach = REACH * again.std(axis=0, ddof=1)
    # Near the noise it takes off far too much, so the upper end goes without.
    most = np.maximum(centre, logit(_undiluted(fit, count).clip(_TINY, 1 - _TINY)))
    low, high = np.minimum(centre - reach, estimate), most + reach
    verdicts = _verdicts(drawn, count_above_noise(fit))
    return Stability(expit(low), expit(high), verdicts, *drawn.weights.shape)


def _undiluted(fit: Fit, count: int) -> Vector:
    """The leading shares, were their gaps as the measured cells are.

    A fill is wary of chance: it plays a weak factor down, or leaves it out. That dilutes its share.
    """
    shares, filling = fit.ratios[:count], fit.model.recipe.step(Filling)
    if not (filling and fit.uncertainty):
        return shares
    width = fit.variables.dimensions
    factors = min(len(filling.filler.loadings), fit.rank, width - 1)
    noise = max((1 - fit.ratios[:factors].sum()) / (width - factors), _TINY)
    signal = signal_to_noise(shares / noise, width / (fit.n_rows - 1))
    in_the_fill = noise * (1 + signal * (np.arange(count) < factors))
    return shares + (shares - in_the_fill).clip(min=0) * (fit.known_share**-2 - 1)


def _verdicts(drawn: Resamples, above_noise: int) -> tuple[Verdict, ...]:
    tied_with_next = np.quantile(np.abs(np.tan(drawn.turns)), 0.95, axis=0) > STEADY_SLOPE
    verdicts = []
    for component in range(drawn.ratios.shape[1]):
        pairs = {component - 1: component - 1, component + 1: component}
        neighbours = tuple(
            other
            for other, pair in pairs.items()
            if 0 <= pair < len(tied_with_next) and tied_with_next[pair]
        )
        if component < above_noise:
            verdicts.append(Verdict("tied" if neighbours else "stable", neighbours, True))
        else:
            distinct = above_noise > 0 and not neighbours
            verdicts.append(Verdict("stable" if distinct else "noise", neighbours, False))
    return tuple(verdicts)


def loading_intervals(
    result: Result, component: int, features: Sequence[int], *, weights: bool = False
) -> tuple[Vector, Vector] | None:
    """95% intervals on some features' correlations, or eigenvector weights, with a component.

    None with too few rows, or for a component past those that were resampled.
    """
    fit = result.fit
    if fit.n_rows < LEAST_ROWS or component >= resamples(fit).ratios.shape[1]:
        return None
    again = resampled_loadings(fit, component, list(features), weights) * result.signs[component]
    estimate = (result.weights if weights else result.correlations)([component])[list(features), 0]
    if weights:
        # Noise shrinks the weights of a unit axis, and a resample's a second time.
        again += estimate - again.mean(axis=0)
    low, high = np.quantile(again, [0.025, 0.975], axis=0)
    return np.minimum(low, estimate), np.maximum(high, estimate)
