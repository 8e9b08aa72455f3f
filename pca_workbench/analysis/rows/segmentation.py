"""k-means on a fit's leading components: the count to suggest, the split, and its steadiness."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from pca_engine import Matrix, Vector
from pca_workbench.analysis.arrays import Rows, sample_rows
from pca_workbench.analysis.cache import once
from pca_workbench.analysis.fitting.fit import Fit
from pca_workbench.analysis.rows import kmeans
from pca_workbench.analysis.rows.separation import LEAST_ROWS, Separation, blurred, separation
from pca_workbench.cancelling import checkpoint

MOST_SUGGESTED = 10
USUAL_SLICES = range(3, 7)  # fewer say little, and more are hard to act on
LONE_DEPTH = 1.2  # what a single valley seldom reaches by chance
SEARCHED_ROWS = 3_000  # counts and starts are tried on a sample of this size
REFINED_ROWS = 60_000
STEP_BUDGET = 5_000_000  # rows times steps, of the last steps on all rows
STARTS = 12
RESAMPLES = 20
TYPICAL_ROWS = 5


@dataclass(frozen=True, eq=False)
class Trial:
    """One count, on the searched sample."""

    centres: Matrix
    separation: Separation
    silhouette: float  # from distances to the centres, not to every row


@dataclass(frozen=True, eq=False)
class Split:
    """Segments count from 0, the largest first."""

    centres: Matrix  # (count, m)
    codes: Rows  # by position
    sizes: Rows
    typical: tuple[Rows, ...]  # by segment, the positions nearest its centre
    separation: Separation
    kept: Vector  # by segment, the share of its rows that stay in it when rows are resampled

    @property
    def kept_overall(self) -> float:
        return float(self.kept @ self.sizes / self.sizes.sum())


@dataclass(frozen=True, eq=False)
class Search:
    """A sample of the scores, and the counts tried on it so far."""

    points: Matrix
    blurred: Matrix
    trials: dict[int, Trial]

    def trial(self, count: int) -> Trial:
        if count not in self.trials:
            checkpoint()
            starts = kmeans.starts_for(self.points, count, STARTS, np.random.default_rng(count))
            centres = kmeans.best_centres(self.points, starts, tolerance=1e-5)
            apart = separation(self.blurred, centres)
            # Real groups supply all the valleys but one when one of them is cut in two.
            if apart.natural and apart.depth < LONE_DEPTH:
                fewer = (self.trial(smaller).separation for smaller in range(2, count))
                apart = replace(apart, natural=not any(found.natural for found in fewer))
            self.trials[count] = Trial(centres, apart, _silhouette(self.points, centres))
        return self.trials[count]

    @cached_property
    def distinct(self) -> int:
        """How many different rows there are, and so the most segments."""
        return len(np.unique((self.points / np.ptp(self.points)).round(7) + 0.0, axis=0))

    @cached_property
    def suggested(self) -> int:
        """The count with the most natural groups; with none, the clearest of the usual counts."""
        most = min(MOST_SUGGESTED, self.distinct, max(2, len(self.points) // LEAST_ROWS))
        trials = {count: self.trial(count) for count in range(2, most + 1)}
        if natural := [count for count in trials if trials[count].separation.natural]:
            return max(natural, key=lambda count: trials[count].separation.groups)
        groups = {count: trial.separation.groups for count, trial in trials.items()}
        if whole := [count for count in USUAL_SLICES if groups.get(count) == count]:
            return max(whole, key=lambda count: trials[count].silhouette)
        # Far rows take segments of their own, so it takes more to slice the others.
        return max(trials, key=lambda count: min(groups[count], USUAL_SLICES[0]))


@once
def search(fit: Fit, width: int) -> Search:
    scores = fit.scores(range(width))
    points = scores[sample_rows(fit.n_rows, SEARCHED_ROWS)]
    if np.ptp(points[:, 0]) < 1e-6 * np.ptp(scores[:, 0]):  # it missed the few rows that differ
        points[0] = scores[np.abs(scores[:, 0]).argmax()]
    return Search(points, blurred(fit, points), {})


def _silhouette(points: Matrix, centres: Matrix) -> float:
    squares = np.square(points).sum(axis=1) - 2 * kmeans.closeness(points, centres)
    own, other = np.sqrt(np.sort(squares, axis=0)[:2].clip(1e-300))
    return float(np.mean(1 - own / other))


@once
def split(fit: Fit, width: int, count: int) -> Split:
    """Every row in the segment of its nearest centre. A centre that no row chooses is dropped."""
    searched, points = search(fit, width), fit.scores(range(width))
    trial = searched.trial(count)
    centres = _refined(points, trial.centres)
    codes = kmeans.nearest(points, centres)
    sizes = np.bincount(codes, minlength=count)
    order = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    renumbered = np.zeros(count, dtype=np.intp)
    renumbered[order] = np.arange(len(order))
    centres, codes = centres[order], renumbered[codes]
    return Split(
        centres,
        codes,
        sizes[order],
        _typical(points, centres, codes),
        trial.separation.of(order),
        _kept(searched.points, centres),
    )


def _refined(points: Matrix, centres: Matrix) -> Matrix:
    """From the sample's centres to those of all rows, by way of a larger sample."""
    stack = centres[None]
    if len(points) > 2 * REFINED_ROWS:
        stack, _ = kmeans.settled(points[sample_rows(len(points), REFINED_ROWS)], stack, 60, 1e-6)
    steps = int(np.clip(STEP_BUDGET // len(points), 3, 300))
    return kmeans.settled(points, stack, steps)[0][0]


def _typical(points: Matrix, centres: Matrix, codes: Rows) -> tuple[Rows, ...]:
    away = np.zeros(len(points))
    for scores, places in zip(points.T, centres.T, strict=True):
        away += np.square(scores - places[codes])
    typical = []
    for code in range(len(centres)):
        members = np.flatnonzero(codes == code)
        if len(members) > TYPICAL_ROWS:
            members = members[np.argpartition(away[members], TYPICAL_ROWS)[:TYPICAL_ROWS]]
        typical.append(members[np.lexsort((members, away[members]))])
    return tuple(typical)


def _kept(points: Matrix, centres: Matrix) -> Vector:
    """The segments are found afresh in each resample, and matched with these by shared rows."""
    rng, count, tries = np.random.default_rng(0), len(centres), 3
    codes = kmeans.nearest(points, centres)
    drawn = np.repeat(points[rng.integers(len(points), size=(RESAMPLES, len(points)))], tries, 0)
    starts = kmeans.seeded(drawn, count, rng)
    starts[::tries] = centres  # so that a poor search is not taken for a change
    found, misfits = kmeans.settled(drawn, starts, 40, 1e-4)
    kept = np.zeros(count)
    for again in found[tries * np.arange(RESAMPLES) + misfits.reshape(-1, tries).argmin(axis=1)]:
        pairs = codes * count + kmeans.nearest(points, again)
        shared = np.bincount(pairs, minlength=count**2).reshape(count, count)
        while shared.any():
            code, match = np.unravel_index(shared.argmax(), shared.shape)
            kept[code] += shared[code, match]
            shared[code] = shared[:, match] = 0
    return kept / RESAMPLES / np.bincount(codes, minlength=count).clip(1)
