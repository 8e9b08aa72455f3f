"""Making the axes of one fit point as those of another do."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pca_engine import Matrix, Vector
from pca_workbench.analysis.fitting.fit import Fit
from pca_workbench.analysis.result import Result
from pca_workbench.analysis.settings import Settings

ALIGNED_COMPONENTS = 20


def pointing_like(result: Result, earlier: Result) -> Settings:
    """The result's settings, changed so that a refit's axes point as they did before."""
    axes = earlier.unrotated.weights(range(min(ALIGNED_COMPONENTS, earlier.fit.rank))).T
    return pointing_along(result, agreement(result.fit, earlier.fit.features, axes))


def pointing_along(result: Result, cosines: Vector) -> Settings:
    """The settings under which the axes with this `agreement` point the same way."""
    unaligned = Result(result.fit, replace(result.settings, aligned=()))
    against = cosines * unaligned.signs[: len(cosines)] < 0
    return replace(result.settings, aligned=tuple(np.flatnonzero(against).tolist()))


def agreement(fit: Fit, features: Sequence[str], axes: Matrix) -> Vector:
    """The cosine between each of another fit's (k, p) axes and this fit's of the same number."""
    count = min(len(axes), fit.rank)
    _, now, before = np.intersect1d(fit.features, features, return_indices=True)
    return (fit.model.axes[:count, now] * axes[:count, before]).sum(axis=1)
