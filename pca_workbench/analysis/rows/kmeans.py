"""k-means on many small samples at once, which is what choosing and testing a count needs."""

import numpy as np
from numpy.typing import NDArray

from pca_engine import Matrix, Vector
from pca_workbench.analysis.arrays import Rows, blocks

Stack = NDArray[np.float64]  # of matrices, along the first axis

MOST_STEPS = 100


def closeness(points: Stack, centres: Stack) -> Stack:
    """(..., k, n): largest for each point's nearest centre."""
    close = centres @ points.swapaxes(-1, -2)
    close -= np.square(centres).sum(axis=-1, keepdims=True) / 2
    return close


def nearest(points: Matrix, centres: Matrix) -> Rows:
    labels = np.empty(len(points), dtype=np.intp)
    for block in blocks(len(points), len(centres)):
        labels[block] = closeness(points[block], centres).argmax(axis=0)
    return labels


def seeded(points: Stack, count: int, rng: np.random.Generator) -> Stack:
    """(b, count, m) starting centres for (b, n, m) points, by greedy k-means++.

    The first of them are a start for any smaller count.
    """
    each, lengths = np.arange(len(points))[:, None], np.square(points).sum(axis=2)
    centres = [points[each, rng.integers(points.shape[1], size=each.shape)]]
    left = (lengths - 2 * closeness(points, centres[0])[:, 0]).clip(0)
    for _ in range(count - 1):
        running = left.cumsum(axis=1)
        draws = rng.random((len(points), 3, 1)) * running[:, None, -1:]
        tried = points[each, (running[:, None] < draws).sum(axis=2)]
        after = np.minimum(left[:, None], lengths[:, None] - 2 * closeness(points, tried)).clip(0)
        best = after.sum(axis=2).argmin(axis=1)[:, None]
        centres.append(tried[each, best])
        left = after[each, best][:, 0]
    return np.concatenate(centres, axis=1)


def settled(
    points: Stack, centres: Stack, steps: int = MOST_STEPS, tolerance: float = 0
) -> tuple[Stack, Vector]:
    """Lloyd's steps from (b, k, m) centres, and each run's sum of squared distances.

    `points` is (b, n, m), or (n, m) for all runs. A run ends once its centres move by no more
    than `tolerance` times the points' variance.
    """
    centres, running = centres.copy(), np.arange(len(centres))
    total = np.broadcast_to(np.einsum("...ij,...ij->...", points, points), len(centres))
    misfits, length = np.empty(len(centres)), points.shape[-2]
    for _ in range(steps):
        some, before = points if points.ndim == 2 else points[running], centres[running]
        sums, sizes = np.zeros_like(before), np.zeros((*before.shape[:2], 1))
        misfits[running] = total[running]
        for block in blocks(length, before.shape[0] * before.shape[1], least=512):
            close = closeness(some[..., block, :], before)
            best = close.max(axis=1, keepdims=True)
            members = np.equal(close, best, out=close, casting="unsafe")
            sums += members @ some[..., block, :]
            sizes += members.sum(axis=2, keepdims=True)
            misfits[running] -= 2 * best.sum(axis=(1, 2))
        centres[running] = np.where(sizes > 0, sums / sizes.clip(1), before)
        moved = np.square(centres[running] - before).sum(axis=(1, 2))
        running = running[moved > (tolerance + 1e-20) * total[running] / length]
        if not len(running):
            break
    return centres, misfits


def best_centres(points: Matrix, starts: Stack, tolerance: float = 0) -> Matrix:
    """The best of the runs from (b, k, m) starts."""
    centres, misfits = settled(points, starts, tolerance=tolerance)
    return centres[misfits.argmin()]


def starts_for(points: Matrix, count: int, runs: int, rng: np.random.Generator) -> Stack:
    return seeded(np.broadcast_to(points, (runs, *points.shape)), count, rng)
