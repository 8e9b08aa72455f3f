"""A few rows that lie apart together, and so bend the components until each looks ordinary."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil

import numpy as np

from pca_engine import PCA, Matrix, Vector
from pca_workbench.analysis.arrays import Rows, sample_rows
from pca_workbench.analysis.fitting.fit import Fit
from pca_workbench.analysis.rows.evening import landmarks, learn_evening
from pca_workbench.analysis.rows.robust_limits import own_limits
from pca_workbench.analysis.rows.scales import Scales

LARGEST_GROUP = 0.065  # of the rows; more are a part of the table's pattern
LEAST_ROWS = 20
LEAST_SHIFT = 1.5  # in standard deviations of the columns
SEPARATION = 5  # standard deviations, between the group's middle and that of the rest
EVEN_SEPARATION = 3  # the same, once skewed columns are evened
WIDEST_SPACE = 4  # before one row, in lengths of the others' reach; a group needs less
LEAST_COSINE = 0.25  # between a member and the others
MOST_ROWS, MOST_CELLS = 4_000, 2_000_000
MOST_COMPONENTS, ROWS_A_COMPONENT = 30, 8
SEEDS, MOST_GROUPS = 12, 3


@dataclass(frozen=True, eq=False)
class _Group:
    members: np.ndarray
    line: Vector  # the members' scores times this pass 1

    @property
    def size(self) -> int:
        return int(self.members.sum())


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
    noisy, noisiest = own_limits(left_over, len(sample), scaled.shape[1])
    ends = _far_ends(scores, k, scaled.shape[1]) if axes.size else []
    deviations = scaled.std(axis=0) if ends else np.empty(0)
    sizeable = {
        group
        for group in ends
        if _is_sizeable(scaled, deviations, group.members, group.line @ whitening)
    }
    found = [
        group
        for group in _without_overlap(ends, sizeable, len(sample))
        if group.size * np.square(scaled[group.members].mean(axis=0)).sum()
        > (noisy if group.size > 1 else noisiest)
    ]
    if len(found) > MOST_GROUPS:
        # That is how the table is made, unless one lies far beyond the others.
        far = 1.5 * np.quantile(lengths, 0.9)
        found = [group for group in found if np.median(lengths[group.members]) > far]
    small = [
        group
        for group in found
        if group.size <= _largest(len(sample))
        and group in sizeable
        and not _is_one_answer(scaled, group.members, (rated.reach / fit.model.scale)[measured])
    ]
    small = list(_beyond_a_long_tail(scaled, small, len(axes))) if small else []
    lines = np.zeros((len(small), width))
    for line, group in zip(lines, small, strict=True):
        line[measured] = group.line @ whitening
    return lines / fit.model.scale


def _largest(rows: int) -> int:
    """Rounded down where it can be: by chance, few rows often hold too few of a real cluster."""
    return max(int(LARGEST_GROUP * rows), ceil(rows / 20), 2)


def _is_sizeable(scaled: Matrix, deviations: Vector, members: np.ndarray, line: Vector) -> bool:
    """Among columns that move in step, rows can be clearly apart by an amount that is trifling."""
    shift = scaled[members].mean(axis=0)
    if shift @ line > LEAST_SHIFT * np.linalg.norm(line * deviations):
        return True
    along = scaled @ (shift / np.abs(shift).max())
    return bool(along[members].mean() > SEPARATION * along[~members].std())


def _is_one_answer(scaled: Matrix, members: np.ndarray, reach: Vector) -> bool:
    """Whether a single rating sets them apart as well as all their values do."""
    deviations = scaled[~members].std(axis=0).clip(min=1e-12)
    shifts = np.square((scaled[members].mean(axis=0) - scaled[~members].mean(axis=0)) / deviations)
    top = shifts.argmax()
    return bool(abs(scaled[members, top].mean()) < reach[top] and shifts[top] > shifts.sum() / 2)


def _beyond_a_long_tail(scaled: Matrix, groups: list[_Group], count: int) -> Iterator[_Group]:
    """The top few of a skewed column lie apart by nature, but not once its scale is even."""
    rest = ~np.any([group.members for group in groups], axis=0)
    even = learn_evening(landmarks(scaled[rest])).apply(scaled)
    even *= scaled.std(axis=0) / even.std(axis=0).clip(min=1e-300)
    scores = PCA(count).fit_transform(even)
    scores = (scores - scores[rest].mean(axis=0)) / scores.std()
    covariance = np.cov(scores[rest].T) + 1e-9 * np.eye(count)
    for group in groups:
        middle = scores[group.members].mean(axis=0)
        # Every direction adds the members' own noise, and one more way to pick a tail.
        by_chance = count * (1 / group.size + 0.2)
        least = EVEN_SEPARATION if group.size > 1 else SEPARATION
        if middle @ np.linalg.solve(covariance, middle) > least**2 + by_chance:
            yield group


def _leading(fit: Fit, scaled: Matrix) -> tuple[Matrix, Vector]:
    """The axes and variances of these columns, as many as the rows can bear."""
    count = min(MOST_COMPONENTS, len(scaled) // ROWS_A_COMPONENT, scaled.shape[1])
    if scaled.shape[1] == len(fit.features):
        return fit.model.axes[:count], fit.model.variances[:count]
    if not np.ptp(scaled, axis=0).any():
        return np.empty((0, scaled.shape[1])), np.empty(0)
    pca = PCA(count).fit(scaled)
    return pca.components_[: pca.rank_], pca.explained_variance_[: pca.rank_]


def _far_ends(scores: Matrix, k: int, width: int) -> list[_Group]:
    """Sets of rows that a clear space parts from the rest, along some direction of these scores."""
    rows, count = scores.shape
    # Fewer rows than this cannot hide from T².
    least = max(ceil(rows / (40 + 5 * k)), 1 if 4 * k > rows else 2)
    sizes = np.arange(least, ceil(2 * LARGEST_GROUP * rows) + 1)
    furthest = np.argsort(-np.square(scores).sum(axis=1))[: sizes[-1]]
    seeds = scores[furthest[:: max(1, len(furthest) // SEEDS)]]
    # A group of mixed rows is found whole only if the search begins at about its size.
    widest = sizes[sizes <= _largest(rows)][-1:]
    starts = np.vstack([np.eye(count), -np.eye(count), seeds])
    # The more columns, the wider the space that chance leaves before a few rows.
    space = min(width / 8, WIDEST_SPACE)
    found: dict[bytes, _Group] = {}
    for first in (sizes, widest):
        for group in _settled(scores, starts, first, sizes, space):
            found.setdefault(group.members.tobytes(), group)
    return list(found.values())


def _without_overlap(groups: list[_Group], sizeable: set[_Group], rows: int) -> Iterator[_Group]:
    """Where sets share rows, the largest that can be a group is kept."""
    taken = np.zeros(rows, dtype=bool)
    for group in sorted(
        groups, key=lambda g: (g not in sizeable, g.size > _largest(rows), -g.size)
    ):
        if not (group.members & taken).any():
            taken |= group.members
            yield group


def _settled(
    scores: Matrix, starts: Matrix, first: Rows, sizes: Rows, space: float
) -> Iterator[_Group]:
    """Turn each direction towards the rows at its far end, and see whether they lie apart."""
    directions = starts
    for allowed in (first, first, sizes):
        directions = _best_splits(directions @ scores.T, allowed)[0] @ scores
    alongs = directions @ scores.T
    splits = zip(directions, alongs, *_best_splits(alongs, sizes), strict=True)
    for direction, along, members, separation in splits:
        # The fewer they are, the wider the space that chance leaves before them.
        size = int(members.sum())
        if size * (separation**2 - SEPARATION**2) <= SEPARATION**2 + 6 * len(direction):
            continue
        inside, outside, strays = np.sort(along[members]), np.sort(along[~members]), size // 10
        nearest, last, middle = inside[strays], outside[-1 - strays], outside.mean()
        needed = (space / size if size > 1 else WIDEST_SPACE) * (last - middle)
        if nearest - last >= needed and _point_one_way(scores[members], strays):
            yield _Group(members, 2 * direction / (nearest + last))


def _point_one_way(members: Matrix, strays: int) -> bool:
    """Rows that are far out in unrelated ways lie together along the sum of their directions."""
    others = members.sum(axis=0) - members
    lengths = np.linalg.norm(members, axis=1) * np.linalg.norm(others, axis=1)
    return int(np.sum((members * others).sum(axis=1) < LEAST_COSINE * lengths)) <= strays


def _best_splits(alongs: Matrix, sizes: Rows) -> tuple[np.ndarray, Vector]:
    """For each line of values: which make the top that is best parted from the rest, and by how
    many standard deviations."""
    top = np.sort(alongs)[:, : -sizes[-1] - 2 : -1]
    sums, squares = (np.cumsum(each, axis=1)[:, sizes - 1] for each in (top, top**2))
    others = alongs.shape[1] - sizes
    inside, outside = sums / sizes, (alongs.sum(axis=1, keepdims=True) - sums) / others
    squares_outside = np.einsum("ij,ij->i", alongs, alongs)[:, None] - squares
    variances = np.maximum(squares / sizes - inside**2, squares_outside / others - outside**2)
    separations = (inside - outside) / np.sqrt(variances.clip(min=1e-12))
    best = separations.argmax(axis=1)
    return alongs > top[np.arange(len(top)), sizes[best], None], separations.max(axis=1)
