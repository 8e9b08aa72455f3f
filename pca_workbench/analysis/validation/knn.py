"""Do the components still tell the groups apart? Nearest neighbours, with and without PCA."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from pca_engine import Matrix, Vector, components_for_share
from pca_workbench.analysis.arrays import Rows
from pca_workbench.analysis.cache import once
from pca_workbench.analysis.fitting.fit import Fit
from pca_workbench.analysis.validation.classes import Classes, usable_classes
from pca_workbench.analysis.validation.splits import (
    FOLDS,
    SEED,
    prepared_split,
    rows_for_refits,
    spaced_counts,
    working_bytes,
)
from pca_workbench.cancelling import checkpoint
from pca_workbench.notes import Note, counted, shortened

Scheme = Literal["holdout", "folds"]
Hits = NDArray[np.bool_]

TEST_SHARE = 0.3
USUAL_SHARE = 0.95
MOST_ROWS = 6_000
MOST_NEIGHBOURS = 50
CURVE_STEPS = 16
CHANCE_LEVEL = 0.05


@dataclass(frozen=True)
class Experiment:
    column: str
    scheme: Scheme = "holdout"
    neighbours: int = 5
    whiten: bool = False


@dataclass(frozen=True, eq=False)
class Outcome:
    """One way of predicting, tried on every split."""

    hits: tuple[Hits, ...]  # by split, for each test row
    counts: tuple[int, ...] = ()  # components, by split; empty without PCA
    share: float | None = None  # of the training rows' variance

    @property
    def accuracies(self) -> Vector:
        return np.array([hits.mean() for hits in self.hits])

    @property
    def accuracy(self) -> float:
        return float(self.accuracies.mean())

    @property
    def spread(self) -> float:
        """The standard deviation between folds; 0 for a single split."""
        return float(self.accuracies.std(ddof=1)) if len(self.hits) > 1 else 0.0

    @property
    def mistakes(self) -> int:
        return sum(int((~hits).sum()) for hits in self.hits)


@dataclass(frozen=True, eq=False)
class Trial:
    """One split, reduced to its scores."""

    training: Matrix
    testing: Matrix
    known: Rows  # the training rows' groups
    truth: Rows  # the test rows' groups
    variances: Vector
    ratios: Vector
    neighbours: int
    unreduced: Hits


@dataclass(frozen=True, eq=False)
class Comparison:
    baseline: Outcome  # always the training rows' largest group
    unreduced: Outcome
    usual: Outcome  # with USUAL_SHARE of the variance
    curve: tuple[Outcome, ...]
    neighbours: int
    training_rows: int
    tested_rows: int
    notes: tuple[Note, ...]


@once
def compare(fit: Fit, experiment: Experiment) -> Comparison:
    classes, tried = trials(fit, experiment.column, experiment.scheme, experiment.neighbours)
    most = min(len(trial.ratios) for trial in tried)
    usual = [components_for_share(trial.ratios, USUAL_SHARE) for trial in tried]
    neighbours, notes = tried[0].neighbours, classes.notes
    if neighbours < experiment.neighbours:
        text = f"There are too few rows for {experiment.neighbours} neighbours; {neighbours} vote."
        notes += (Note("fewer-neighbours", text),)
    return Comparison(
        baseline=Outcome(tuple(t.truth == np.bincount(t.known).argmax() for t in tried)),
        unreduced=Outcome(tuple(trial.unreduced for trial in tried)),
        usual=_outcome(tried, usual, experiment.whiten),
        curve=tuple(
            _outcome(tried, [count] * len(tried), experiment.whiten)
            for count in spaced_counts(most, CURVE_STEPS).tolist()
        ),
        neighbours=neighbours,
        training_rows=len(tried[0].known),
        tested_rows=sum(len(trial.truth) for trial in tried),
        notes=notes,
    )


@once
def with_components(fit: Fit, experiment: Experiment, count: int) -> Outcome:
    """With this many components, or as many as the training rows have."""
    _, tried = trials(fit, experiment.column, experiment.scheme, experiment.neighbours)
    return _outcome(tried, [count] * len(tried), experiment.whiten)


def components_used(outcome: Outcome) -> str:
    low, high = min(outcome.counts), max(outcome.counts)
    return counted(low, "component") if low == high else f"{low:,} to {high:,} components"


def verdict(experiment: Experiment, comparison: Comparison, kept: Outcome) -> str:
    usual, unreduced = comparison.usual, comparison.unreduced
    share = min(USUAL_SHARE, usual.share or USUAL_SHARE)
    words = (
        f"Nearest neighbours get “{shortened(experiment.column)}” right for "
        f"{unreduced.accuracy:.2%} of test rows without PCA, and {usual.accuracy:.2%} with "
        f"{components_used(usual)} ({share:.0%} of the variance). "
    )
    if kept.counts != usual.counts:
        words += f"With the {kept.counts[0]:,} kept in this analysis it is {kept.accuracy:.2%}. "
    best = min(kept, usual, unreduced, key=lambda outcome: outcome.mistakes)
    if best.mistakes >= comparison.baseline.mistakes or not beyond_chance(
        best, comparison.baseline
    ):
        baseline = comparison.baseline.accuracy
        return words + f"None clearly beats always naming the largest group ({baseline:.2%})."
    if not beyond_chance(kept, unreduced):
        return words + (
            f"On {comparison.tested_rows:,} test rows, any effect of reducing to "
            f"{kept.counts[0]:,} is too small to tell from chance."
        )
    effect = "helps" if kept.mistakes < unreduced.mistakes else "costs accuracy"
    return words + f"Reducing to {kept.counts[0]:,} {effect}, by more than chance explains."


def memory(fit: Fit) -> int:
    """Bytes: each fold's scores are kept, beside the copies that one fold needs."""
    return working_bytes(fit, rows_for_refits(fit, MOST_ROWS), copies=FOLDS + 1, raw_copies=6)


def beyond_chance(one: Outcome, other: Outcome) -> bool:
    """McNemar's exact test, on the rows that only one of the two gets right."""
    from scipy.special import bdtr

    first, second = np.concatenate(one.hits), np.concatenate(other.hits)
    wins, losses = int((first & ~second).sum()), int((second & ~first).sum())
    return bool(2 * bdtr(min(wins, losses), wins + losses, 0.5) < CHANCE_LEVEL)


@once
def trials(
    fit: Fit, column: str, scheme: Scheme, neighbours: int
) -> tuple[Classes, tuple[Trial, ...]]:
    classes = usable_classes(fit, column, rows_for_refits(fit, MOST_ROWS))
    splits = _splits(classes, scheme)
    # Were most of the training rows to vote, the largest group would always win.
    neighbours = min(neighbours, max(1, min(len(training) for training, _ in splits) // 2))
    return classes, tuple(_trial(fit, classes, *split, neighbours) for split in splits)


def _splits(classes: Classes, scheme: Scheme) -> list[tuple[Rows, Rows]]:
    from sklearn.model_selection import StratifiedKFold, train_test_split

    places = np.arange(len(classes.codes))
    if scheme == "holdout":
        return [tuple(train_test_split(places, test_size=TEST_SHARE, random_state=SEED))]
    folds = StratifiedKFold(min(FOLDS, int(classes.sizes.min())), shuffle=True, random_state=SEED)
    return list(folds.split(places, classes.codes))


def _trial(fit: Fit, classes: Classes, training: Rows, testing: Rows, neighbours: int) -> Trial:
    split = prepared_split(fit, classes.positions[training], classes.positions[testing])
    model, known, truth = split.model, classes.codes[training], classes.codes[testing]
    return Trial(
        split.training @ model.axes.T,
        split.testing @ model.axes.T,
        known,
        truth,
        model.variances,
        model.variances / model.total_variance,
        neighbours,
        unreduced=_vote(split.training, known, split.testing, neighbours) == truth,
    )


def _outcome(tried: Sequence[Trial], counts: Sequence[int], whiten: bool) -> Outcome:
    checkpoint()
    hits, used, shares = [], [], []
    for trial, count in zip(tried, counts, strict=True):
        units = np.sqrt(trial.variances[:count]) if whiten else 1.0
        training, testing = trial.training[:, :count] / units, trial.testing[:, :count] / units
        hits.append(_vote(training, trial.known, testing, trial.neighbours) == trial.truth)
        used.append(training.shape[1])
        shares.append(trial.ratios[:count].sum())
    return Outcome(tuple(hits), tuple(used), float(np.mean(shares)))


def _vote(training: Matrix, known: Rows, testing: Matrix, neighbours: int) -> Rows:
    from sklearn.neighbors import KNeighborsClassifier

    return KNeighborsClassifier(neighbours, algorithm="brute").fit(training, known).predict(testing)
