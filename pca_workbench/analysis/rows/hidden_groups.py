"""A few rows that lie apart together, and so bend the components until each looks ordinary."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from math import ceil

import numpy as np

from pca_engine import PCA, Matrix, Vector
from pca_workbench.analysis.arrays import sample_rows
from pca_workbench.analysis.fitting.fit import Fit
from pca_workbench.analysis.rows.robust_limits import own_limits
from pca_workbench.analysis.rows.scales import Scales

LARGEST_GROUP = 0.065  # of the rows; more are a part of the table's pattern
LEAST_ROWS = 20
LEAST_SHIFT = 1.5  # in standard deviations of the columns
SEPARATION = 5  # standard deviations, between the group's middle and that of the rest
MOST_ROWS, MOST_CELLS = 4_000, 2_000_000
MOST_COMPONENTS, ROWS_A_COMPONENT = 30, 8
SEEDS, MOST_GROUPS = 12, 3


def hidden_groups(fit: Fit, k: int, rated: Scales) -> Matrix:
    """(groups, p): a centred row belongs to a group where its product with the line passes 1.

    Rows that share one rare answer or category are no such group.
    """
    width, measured = len(fit.features), rated.answers != 2
    if fit.n_rows < LEAST_ROWS or not measured.any():
        return np.empty((0, width))
    sample = sample_rows(fit.n_rows, min(MOST_ROWS, max(100, MOST_CELLS // width)))
    scaled = fit.model.scaled(fit.values[sample])
    if not measured.all():
        scaled = scaled[:, measured]
    axes, variances = _leading(fit, scaled)
    whitening = axes / np.sqrt(variances)[:, None]
    scores, lengths = scaled @ whitening.T, np.einsum("ij,ij->i", scaled, scaled)
    left_over = (lengths - np.square(scores) @ variances).clip(min=0)
    # In a wide table any one row has a direction to itself, as long as its noise.
    noisiest = own_limits(left_over, len(sample), scaled.shape[1])[1]
    found = [
        group
        for group in (_far_ends(scores, k) if axes.size else ())
        if group.size * np.square(scaled[group.members].mean(axis=0)).sum() > noisiest
    ]
    if len(found) > MOST_GROUPS:
        # That is how the table is made, unless one lies far beyond the others.
        far = 1.5 * np.quantile(lengths, 0.9)
        found = [group for group in found if np.median(lengths[group.members]) > far]
    small = [
        group
        for group in found
        if group.size <= ceil(LARGEST_GROUP * len(sample))
        and _is_sizeable(scaled, group.members, group.line @ whitening)
        and not _is_one_answer(scaled, group.members, (rated.reach / fit.model.scale)[measured])
    ]
    lines = np.zeros((len(small), width))
    for line, group in zip(lines, small, strict=True):
        line[measured] = group.line @ whitening
    return lines / fit.model.scale


def _is_sizeable(scaled: Matrix, members: np.ndarray, line: Vector) -> bool:
    """Among columns that move in step, rows can be clearly apart by an amount that is trifling."""
    shift = scaled[members].mean(axis=0)
    if shift @ line > LEAST_SHIFT * np.linalg.norm(line * scaled.std(axis=0)):
        return True
    along = scaled @ shift
    return bool(along[members].mean() > SEPARATION * along[~members].std())


def _is_one_answer(scaled: Matrix, members: np.ndarray, reach: Vector) -> bool:
    """Whether a single rating sets them apart as well as all their values do."""
    deviations = scaled[~members].std(axis=0).clip(min=1e-12)
    shifts = np.square((scaled[members].mean(axis=0) - scaled[~members].mean(axis=0)) / deviations)
    top = shifts.argmax()
    return bool(abs(scaled[members, top].mean()) < reach[top] and shifts[top] > shifts.sum() / 2)


def _leading(fit: Fit, scaled: Matrix) -> tuple[Matrix, Vector]:
    """The axes and variances of these columns, as many as the rows can bear."""
    count = min(MOST_COMPONENTS, len(scaled) // ROWS_A_COMPONENT, scaled.shape[1])
    if scaled.shape[1] == len(fit.features):
        return fit.model.axes[:count], fit.model.variances[:count]
    if not np.ptp(scaled, axis=0).any():
        return np.empty((0, scaled.shape[1])), np.empty(0)
    pca = PCA(count).fit(scaled)
    return pca.components_[: pca.rank_], pca.explained_variance_[: pca.rank_]


@dataclass(frozen=True, eq=False)
class _Group:
    members: np.ndarray
    line: Vector  # the members' scores times this pass 1

    @property
    def size(self) -> int:
        return int(self.members.sum())


def _far_ends(scores: Matrix, k: int) -> Iterator[_Group]:
    """Sets of rows that a clear space parts from the rest, along some direction of these scores."""
    rows, count = scores.shape
    # Fewer rows than this cannot hide from T².
    least = max(ceil(rows / (40 + 5 * k)), 1 if 4 * k > rows else 2)
    sizes = np.arange(least, ceil(2 * LARGEST_GROUP * rows) + 1)
    furthest = np.argsort(-np.square(scores).sum(axis=1))[: sizes[-1]]
    seeds = scores[furthest[:: max(1, len(furthest) // SEEDS)]]
    # A group of mixed rows is found whole only if the search begins at about its size.
    widest = sizes[sizes <= ceil(LARGEST_GROUP * rows)][-1:]
    starts = product(np.vstack([np.eye(count), -np.eye(count), seeds]), (sizes, widest))
    found = filter(None, (_settled(scores, seed, first, sizes) for seed, first in starts))
    taken = np.zeros(rows, dtype=bool)
    for group in sorted(found, key=lambda group: (group.size > widest[0], -group.size)):
        if not (group.members & taken).any():
            taken |= group.members
            yield group


def _settled(scores: Matrix, seed: Vector, first: np.ndarray, sizes: np.ndarray) -> _Group | None:
    """Turn a direction towards the rows at its far end, and see whether they lie apart."""
    direction = seed
    for allowed in (first, first, sizes):
        direction = scores[_best_split(scores @ direction, allowed)[0]].mean(axis=0)
    along = scores @ direction
    members, separation = _best_split(along, sizes)
    # The fewer they are, the wider the space that chance or a long tail leaves before them.
    size = int(members.sum())
    if separation**2 < SEPARATION**2 + (SEPARATION**2 + 6 * len(direction)) / size:
        return None
    inside, outside, strays = np.sort(along[members]), np.sort(along[~members]), size // 10
    nearest, last, middle = inside[strays], outside[-1 - strays], outside.mean()
    if nearest - middle < (1 + 4 / size) * (last - middle):
        return None
    return _Group(members, 2 * direction / (nearest + last))


def _best_split(along: Vector, sizes: np.ndarray) -> tuple[np.ndarray, float]:
    top = np.argpartition(-along, sizes[-1])[: sizes[-1]]
    top = top[np.argsort(-along[top])]
    sums, squares = np.cumsum(along[top])[sizes - 1], np.cumsum(along[top] ** 2)[sizes - 1]
    others = len(along) - sizes
    inside, outside = sums / sizes, (along.sum() - sums) / others
    variances = np.maximum(
        squares / sizes - inside**2, (along @ along - squares) / others - outside**2
    )
    separations = (inside - outside) / np.sqrt(variances.clip(min=1e-12))
    members = np.zeros(len(along), dtype=bool)
    members[top[: sizes[separations.argmax()]]] = True
    return members, float(separations.max())
