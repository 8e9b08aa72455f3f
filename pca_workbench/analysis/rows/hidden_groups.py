"""A few rows that lie apart together, and so bend the components until each looks ordinary."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil

import numpy as np

from pca_engine import Matrix, Vector
from pca_workbench.analysis.arrays import sample_rows
from pca_workbench.analysis.fitting.fit import Fit
from pca_workbench.analysis.rows.robust_limits import own_limits

LARGEST_GROUP = 0.065  # of the rows; more are a part of the table's pattern
LEAST_ROWS = 20
SEPARATION = 5  # standard deviations, between the group's middle and that of the rest
MOST_ROWS, MOST_CELLS = 4_000, 4_000_000
MOST_COMPONENTS, ROWS_A_COMPONENT = 30, 8
SEEDS, ROUNDS, MOST_GROUPS = 12, 4, 3


def hidden_groups(fit: Fit, k: int, measured: np.ndarray) -> Matrix:
    """(groups, p): a centred row belongs to a group where its product with the line passes 1.

    `measured` marks the features that are neither a category's value nor a yes-or-no column.
    A group that only those set apart is a known kind of row, and is not returned.
    """
    width = len(fit.features)
    if fit.n_rows < LEAST_ROWS or not measured.any():
        return np.empty((0, width))
    sample = sample_rows(fit.n_rows, min(MOST_ROWS, max(200, MOST_CELLS // width)))
    scaled = fit.model.scaled(fit.values[sample])
    count = min(fit.rank, MOST_COMPONENTS, len(sample) // ROWS_A_COMPONENT)
    whitening = fit.model.axes[:count] / np.sqrt(fit.model.variances[:count])[:, None]
    scores = scaled @ whitening.T
    lengths = np.einsum("ij,ij->i", scaled, scaled)
    explained = np.square(scores) @ fit.model.variances[:count]
    noisiest = own_limits((lengths - explained).clip(min=0), len(sample), width)[1]
    standard = np.where(measured, 1, -1) / np.sqrt(fit.column_variances).clip(min=1e-300)
    found = [
        group
        for group in _far_ends(scores, k)
        # In a wide table any one row has a direction to itself.
        if group.size * np.square(scaled[group.members].mean(axis=0)).sum() > noisiest
    ]
    if len(found) > MOST_GROUPS:  # that is how the table is made, unless one is far beyond the rest
        found = [
            g for g in found if np.median(lengths[g.members]) > 1.5 * np.quantile(lengths, 0.9)
        ]
    lines = []
    for group in found:
        shift = np.abs(scaled[group.members].mean(axis=0)) * standard
        if group.size <= ceil(LARGEST_GROUP * len(sample)) and shift.max() > -shift.min():
            lines.append(group.line @ whitening / fit.model.scale)
    return np.reshape(lines, (-1, width))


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
    sizes = np.arange(ceil(rows / (40 + 5 * k)), ceil(2 * LARGEST_GROUP * rows) + 1)
    furthest = np.argsort(-np.square(scores).sum(axis=1))[: sizes[-1]]
    seeds = scores[furthest[:: max(1, len(furthest) // SEEDS)]]
    taken = np.zeros(rows, dtype=bool)
    for seed in np.vstack([np.eye(count), -np.eye(count), seeds]):
        direction, members, separation = _settled(scores, seed, sizes)
        along, size = scores @ direction, members.sum()
        inside, outside, strays = np.sort(along[members]), np.sort(along[~members]), size // 10
        first, last, middle = inside[strays], outside[-1 - strays], outside.mean()
        # The fewer they are, the wider the space that chance or a long tail leaves before them.
        if (
            separation**2 > SEPARATION**2 + (SEPARATION**2 + 6 * count) / size
            and first - middle > (1 + 4 / size) * (last - middle)
            and not (members & taken).any()
        ):
            taken |= members
            yield _Group(members, 2 * direction / (first + last))


def _settled(scores: Matrix, seed: Vector, sizes: np.ndarray) -> tuple[Vector, np.ndarray, float]:
    """Turn a direction towards the rows at its far end: it, they, and how far apart they lie."""
    direction = seed
    for _ in range(ROUNDS):
        members, _ = _best_split(scores @ direction, sizes)
        direction = scores[members].mean(axis=0)
    return direction, *_best_split(scores @ direction, sizes)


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
