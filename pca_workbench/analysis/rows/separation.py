"""Whether segments are natural groups: do the rows thin out between them?

Compactness cannot tell, since slices of a skewed cloud are compact too. A valley can: one cloud
has none, whatever its shape. The reference is the cloud that comes closest, an evenly filled one.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from pca_engine import Matrix, Vector
from pca_workbench.analysis.arrays import Rows, sample_rows
from pca_workbench.analysis.fitting.fit import Fit
from pca_workbench.analysis.rows import kmeans
from pca_workbench.analysis.rows.kmeans import Stack

REFERENCE_CLOUDS = 30
REFERENCE_ROWS = 200  # the chance depth of a valley hardly grows past this
BEYOND_CHANCE = 2.3  # standard deviations of the reference clouds' valleys
CLEAR_DEPTH = 1.5  # over four standard errors, which needs no reference
HIGHEST_FLOOR = 0.8  # of a valley, as a share of the lower of its two peaks
LEAST_ROWS, LEAST_SHARE = 3, 0.02  # a smaller segment is a few stray rows, not a group
MOST_STRAYED = 0.08  # of all rows; leaving out more would make valleys of its own
FEW_ROWS = 7  # to a segment; chance leaves gaps between so few, so only a clear valley counts
MOST_STEPPED_FEATURES = 300  # the steps of more than this blur one another

# Along the line from one centre (0) to another (1), rows are counted in smooth windows.
_BINS = 20  # from one centre to the other
_PLACES = (np.arange(2 * _BINS) + 0.5) / _BINS - 0.5
_WINDOWS = (1 - np.square((_PLACES[:, None] - [0, 1, 0.4, 0.5, 0.6]) / 0.35)).clip(0)


@dataclass(frozen=True, eq=False)
class Separation:
    natural: bool  # a valley beyond chance lies between every two segments, strays aside
    strays: NDArray[np.bool_]  # by segment
    apart: NDArray[np.bool_]  # by segment: a clear valley parts it from every other
    depth: float  # of the shallowest valley
    floor: float  # the highest, as a share of its valley's lower peak

    @property
    def groups(self) -> int:
        return int(np.count_nonzero(~self.strays))

    def of(self, segments: Rows) -> Self:
        """With the segments in another order."""
        return replace(self, strays=self.strays[segments], apart=self.apart[segments])


def separation(points: Matrix, centres: Matrix) -> Separation:
    """Of the segments around these centres, in a sample of rows."""
    (depths,), (floors,), (strays,) = _valleys(points[None], centres[None])
    depths[floors > HIGHEST_FLOOR] = 0
    least = depths.min()
    needed = CLEAR_DEPTH if len(points) < FEW_ROWS * len(centres) else 0
    strayed = np.count_nonzero(strays[kmeans.nearest(points, centres)])
    possible = needed < least < np.inf and strayed <= max(1, MOST_STRAYED * len(points))
    natural = possible and (least > 2 * CLEAR_DEPTH or least > _chance_depth(points, len(centres)))
    nearest = depths.min(axis=1)
    apart = (nearest > CLEAR_DEPTH) & (nearest < np.inf)
    return Separation(bool(natural), strays, apart, float(least), float(floors.max()))


def _chance_depth(points: Matrix, count: int) -> float:
    """What the shallowest valley seldom exceeds in a cloud of the same spread with no groups."""
    rng = np.random.default_rng(count)
    shape = (REFERENCE_CLOUDS, min(len(points), REFERENCE_ROWS), points.shape[1])
    clouds = rng.uniform(-1, 1, shape) * points.std(axis=0)
    twice = np.repeat(clouds, 2, axis=0)
    centres, misfits = kmeans.settled(twice, kmeans.seeded(twice, count, rng))
    best = 2 * np.arange(len(clouds)) + misfits.reshape(-1, 2).argmin(axis=1)
    depths = _valleys(clouds, centres[best])[0].min(axis=(1, 2))
    depths = depths[np.isfinite(depths)]
    return float(depths.mean() + BEYOND_CHANCE * depths.std()) if len(depths) > 5 else np.inf


def _valleys(clouds: Stack, centres: Stack) -> tuple[Stack, Stack, NDArray[np.bool_]]:
    """For each cloud: (k, k) depths and floors of the valleys, and which segments are strays.

    A depth is a difference of square roots of counts, so its chance spread ignores their size.
    """
    (batch, length, _), count = clouds.shape, centres.shape[1]
    close = kmeans.closeness(clouds, centres)
    labels = close.argmax(axis=1)
    each, others = np.arange(batch)[:, None, None], np.arange(count)[:, None]
    squares = np.square(centres[:, :, None] - centres[:, None]).sum(axis=3).clip(1e-300)
    lead = close.max(axis=1, keepdims=True) - close
    places = 0.5 - lead / squares[each, labels[:, None], others]
    bins = ((places + 0.5) * _BINS).clip(0, _BINS - 1).astype(np.intp)
    cells = ((each * count + labels[:, None]) * count + others) * _BINS + bins
    own = np.bincount(cells.ravel(), minlength=batch * count**2 * _BINS)
    own = own.reshape(batch, count, count, _BINS)
    counts = np.concatenate([own, own.swapaxes(1, 2)[..., ::-1]], axis=3) @ _WINDOWS
    peaks, valleys = counts[..., :2].min(axis=3), counts[..., 2:].min(axis=3)
    strays = own[:, :, 0].sum(axis=2) < max(LEAST_ROWS, LEAST_SHARE * length)
    unjudged = strays[:, :, None] | strays[:, None] | np.eye(count, dtype=bool)
    depths = np.where(unjudged, np.inf, np.sqrt(peaks) - np.sqrt(valleys))
    return depths, np.where(unjudged, 0, valleys / peaks.clip(1e-9)), strays


def blurred(fit: Fit, points: Matrix) -> Matrix:
    """The scores of some rows, each feature that moves in steps having been blurred by half a step.

    Ratings and categories put rows in clumps. One column's clumps are no groups, and this erases
    them; those on which several columns agree remain.
    """
    if len(fit.features) > MOST_STEPPED_FEATURES:
        return points
    values = fit.model.scaled(fit.values[sample_rows(fit.n_rows, 1_000)])
    steps = np.array([_step(column) for column in values.T])
    noise = np.random.default_rng(0).normal(size=(len(points), len(steps))) * steps / 2
    return points + noise @ fit.model.axes[: points.shape[1]].T


def _step(cells: Vector) -> float:
    """The usual gap between a column's values, where most of them repeat; else 0."""
    levels, counts = np.unique(cells, return_counts=True)
    common = counts >= 3
    if np.count_nonzero(common) < 2 or counts[common].sum() < 0.6 * len(cells):
        return 0.0
    return float(np.median(np.diff(levels[common])))
