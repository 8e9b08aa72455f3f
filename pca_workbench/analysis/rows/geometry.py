"""Shapes on a map of scores: which rows to draw, which lie in a lasso, and group ellipses."""

import numpy as np
from numpy.typing import NDArray

from pca_engine import Matrix, Vector
from pca_workbench.analysis.arrays import Rows, sample_rows

LEAST_PER_GROUP = 25
ELLIPSE_LEVEL = 0.95
# With two dimensions, the chi-square and F quantiles have closed forms.
_NORMAL_RADIUS_SQUARED = -2 * np.log(1 - ELLIPSE_LEVEL)


def representative_rows(points: Matrix, budget: int, codes: NDArray | None = None) -> Rows:
    """About `budget` rows: a random sample, plus the extremes, lone points and small groups."""
    count, dimensions = points.shape
    if count <= budget:
        return np.arange(count)
    chosen = np.zeros(count, dtype=bool)
    chosen[sample_rows(count, budget * 7 // 10)] = True

    # One row for each occupied cell of a grid keeps the cloud's outline and every outlier's place.
    side = max(2, int((budget / 3) ** (1 / dimensions)))
    cells = np.zeros(count, dtype=np.intp)
    for values in points.T:
        lowest, highest = values.argmin(), values.argmax()
        chosen[[lowest, highest]] = True
        span = (values[highest] - values[lowest]) or 1.0
        cells = cells * side + ((values - values[lowest]) * ((side - 0.5) / span)).astype(np.intp)
    occupant = np.full(side**dimensions, -1)
    occupant[cells] = np.arange(count)
    occupant[cells[chosen]] = -1
    chosen[occupant[occupant >= 0]] = True

    if codes is not None:
        sizes = np.bincount(codes + 1)
        quota = min(LEAST_PER_GROUP, budget // 4 // len(sizes))
        wanting = np.bincount(codes[chosen] + 1, minlength=len(sizes)) < np.minimum(quota, sizes)
        members = np.flatnonzero(wanting[codes + 1])
        members = members[np.argsort(codes[members], kind="stable")]
        place = np.arange(len(members)) - np.searchsorted(codes[members], codes[members])
        chosen[members[place < quota]] = True
    return np.flatnonzero(chosen)


def inside_polygon(points: Matrix, corners: Matrix) -> Rows:
    """The rows of (n, 2) points inside the polygon, by the even-odd rule."""
    near = np.flatnonzero(((points >= corners.min(0)) & (points <= corners.max(0))).all(axis=1))
    # Sorted by height, each edge meets only a slice of the points.
    near = near[np.argsort(points[near, 1])]
    x, y = points[near, 0], points[near, 1]
    inside = np.zeros(len(near), dtype=bool)
    for (x0, y0), (x1, y1) in zip(corners, np.roll(corners, 1, axis=0), strict=True):
        if y0 != y1:
            level = slice(*np.searchsorted(y, sorted((y0, y1))))
            inside[level] ^= x[level] < x0 + (y[level] - y0) * (x1 - x0) / (y1 - y0)
    return np.sort(near[inside])


def ellipse(points: Matrix, *, of_mean: bool) -> tuple[Vector, Matrix | None]:
    """The centroid of (n, 2) points, and the outline that holds 95% of a normal population with
    their covariance or else Hotelling's 95% region for their mean. None under three rows."""
    count, centre = len(points), points.mean(axis=0)
    if count < 3:
        return centre, None
    radius_squared = _NORMAL_RADIUS_SQUARED
    if of_mean:
        radius_squared = (count - 1) / count * ((1 - ELLIPSE_LEVEL) ** (-2 / (count - 2)) - 1)
    return centre, centre + outline(np.cov(points.T), radius_squared)


def outline(covariance: Matrix, radius_squared: float = _NORMAL_RADIUS_SQUARED) -> Matrix:
    """An ellipse around the origin; by default, it holds 95% of a normal population."""
    variances, directions = np.linalg.eigh(covariance)
    angles = np.linspace(0, 2 * np.pi, 73)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    return circle * np.sqrt(radius_squared * variances.clip(0)) @ directions.T
