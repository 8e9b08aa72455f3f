"""How much each feature gives to a component, and how much of it the components keep."""

from collections.abc import Sequence

import numpy as np

from pca_engine import Matrix, Vector
from pca_workbench.analysis.components.associations import tracking
from pca_workbench.analysis.result import Result


def contributions(result: Result, components: Sequence[int]) -> Matrix:
    """Each feature's share of each component, (p, len(components)); a column sums to 1."""
    return result.weights(components) ** 2


def cos2(result: Result, components: Sequence[int]) -> Matrix:
    """Each component's share of each feature's variance, (p, len(components))."""
    return result.correlations(components) ** 2


def communalities(result: Result) -> Vector:
    """The share of each feature's variance that the kept components hold."""
    return np.minimum(cos2(result.unrotated, result.kept).sum(axis=1), 1)


def supplementary_correlations(result: Result, components: Sequence[int]) -> dict[str, Vector]:
    """For each supplementary number column, its correlations with the components as shown."""
    chosen = list(components)
    return {
        track.column: track.strength[chosen]
        for track in tracking(result, max(chosen) + 1)
        if track.kind == "number"
    }
