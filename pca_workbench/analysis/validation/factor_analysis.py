"""Probabilistic PCA against factor analysis: one level of noise, or one for each feature?"""

import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from pca_engine import PCA, Matrix, Vector
from pca_workbench.analysis.arrays import Rows, is_constant, sample_rows
from pca_workbench.analysis.cache import once
from pca_workbench.analysis.fitting.fit import Fit
from pca_workbench.analysis.validation.splits import (
    FOLDS,
    SEED,
    prepared_split,
    rescaled_split,
    rows_for_refits,
    spaced_counts,
    working_bytes,
)
from pca_workbench.notes import Note, Refusal, counted, listed

LEAST_ROWS = 2 * FOLDS
MOST_ROWS = 5_000
MOST_FEATURES = 64
CURVE_STEPS = 12
MOST_ROUNDS = 100
SETTLED = 1e-4  # a round's gain in log-likelihood, per row
NEGLIGIBLE = 0.005  # likewise; many rows can prove a gain that nobody could see

_PROCESS_SETTINGS = threading.Lock()

Pair = tuple[Matrix, Matrix]  # training rows and test rows


@dataclass(frozen=True, eq=False)
class Curve:
    """One model, with each number of components."""

    counts: Rows
    likelihoods: Matrix  # (counts, rows): each row's log-likelihood while it was held out
    noise: Matrix  # (counts, features): variances, averaged over the folds

    @property
    def means(self) -> Vector:
        return self.likelihoods.mean(axis=1)

    @property
    def peak(self) -> int:
        """The place of the best count."""
        return int(self.means.argmax())

    @property
    def enough(self) -> int:
        """The place of the smallest count that is not clearly worse than the best."""
        best = self.likelihoods[self.peak]
        return next(
            i for i, rows in enumerate(self.likelihoods) if not _advantage(best, rows).clear
        )


@dataclass(frozen=True)
class Advantage:
    gain: float  # in log-likelihood, per row
    margin: float  # twice its standard error

    @property
    def clear(self) -> bool:
        return abs(self.gain) > max(self.margin, NEGLIGIBLE)


def _advantage(one: Vector, other: Vector) -> Advantage:
    gains = one - other
    return Advantage(float(gains.mean()), float(2 * gains.std(ddof=1) / np.sqrt(len(gains))))


@dataclass(frozen=True, eq=False)
class Contest:
    features: tuple[str, ...]
    pca: Curve
    factors: Curve
    notes: tuple[Note, ...]

    def advantage(self, place: int) -> Advantage:
        """Of the best factor analysis over the PCA at this place on its curve."""
        return _advantage(self.factors.likelihoods[self.factors.peak], self.pca.likelihoods[place])

    @property
    def verdict(self) -> str:
        overall, place = self.advantage(self.pca.peak), self.factors.enough
        if overall.clear and overall.gain > 0:
            return "Factor analysis describes unseen rows better, so the noise here is unequal."
        if overall.clear:
            return "PCA describes unseen rows better, so its simpler view of noise serves here."
        # With nearly every component, PCA can imitate any noise, so both end level.
        alike = _advantage(self.factors.likelihoods[place], self.pca.likelihoods[place])
        if place < self.pca.enough and alike.clear and alike.gain > 0:
            factors = counted(int(self.factors.counts[place]), "factor")
            return (
                f"Factor analysis needs only {factors} to describe unseen rows as well as PCA does "
                f"with {self.pca.counts[self.pca.enough]} components, so the noise here is unequal."
            )
        components = counted(int(self.pca.counts[self.pca.enough]), "component")
        return (
            f"With {components}, PCA describes unseen rows as well as the best factor analysis, so "
            "the simpler PCA will do."
        )


def memory(fit: Fit) -> int:
    return working_bytes(fit, rows_for_refits(fit, MOST_ROWS), copies=FOLDS + 7)


@once
def contest(fit: Fit) -> Contest:
    """Both models meet the same rows, features and folds."""
    if fit.variables.categories:
        raise Refusal(
            "Both models describe noise in measured numbers, which a category does not have. Give "
            "the categories the role “group” on the Data page to compare them on the numbers alone."
        )
    if fit.n_rows < LEAST_ROWS or min(len(fit.features), fit.rank + 1) < 3:
        raise Refusal(
            f"Comparing these models needs at least {LEAST_ROWS} rows, 3 features and 2 "
            f"components; this analysis has {fit.n_rows:,}, {len(fit.features):,} and {fit.rank:,}."
        )
    positions = sample_rows(fit.n_rows, rows_for_refits(fit, MOST_ROWS))
    columns = sample_rows(len(fit.features), MOST_FEATURES)
    pairs = _folds(fit, positions, columns)
    flat = np.any([is_constant(seen.min(axis=0), seen.max(axis=0)) for seen, _ in pairs], axis=0)
    pairs = [(seen[:, ~flat], unseen[:, ~flat]) for seen, unseen in pairs]
    rank = min(PCA().fit(seen).rank_ for seen, _ in pairs) if (~flat).sum() >= 3 else 0
    if rank < 2:
        raise Refusal("Too few features still vary once some rows are held out; this needs three.")

    counts = spaced_counts(rank - 1, CURVE_STEPS)
    names = np.array(fit.features, dtype=object)[columns]
    dependent = rank < min((~flat).sum(), min(len(seen) for seen, _ in pairs) - 1)
    return Contest(
        tuple(names[~flat]),
        _curve(counts, [_pca_fold(*pair, counts) for pair in pairs]),
        _curve(counts, [_factor_fold(*pair, counts) for pair in pairs]),
        _notes(fit, len(positions), names[flat].tolist(), dependent),
    )


def _folds(fit: Fit, positions: Rows, columns: Rows) -> list[Pair]:
    from sklearn.model_selection import KFold

    folds = KFold(FOLDS, shuffle=True, random_state=SEED).split(positions)
    # Choosing the most variable anew would give each fold other features.
    split_of = rescaled_split if len(fit.features) < len(fit.inputs) else prepared_split
    splits = (split_of(fit, positions[seen], positions[unseen]) for seen, unseen in folds)
    return [(split.training[:, columns], split.testing[:, columns]) for split in splits]


def _curve(counts: Rows, folds: list[Pair]) -> Curve:
    likelihoods, noise = zip(*folds, strict=True)
    return Curve(counts, np.hstack(likelihoods), np.mean(noise, axis=0))


def _pca_fold(training: Matrix, testing: Matrix, counts: Rows) -> Pair:
    models = [PCA(count).fit(training) for count in counts.tolist()]
    return (
        np.array([model.score_samples(testing) for model in models]),
        np.array([np.full(training.shape[1], model.noise_variance_) for model in models]),
    )


def _factor_fold(training: Matrix, testing: Matrix, counts: Rows) -> Pair:
    from sklearn.decomposition import FactorAnalysis

    # The model ignores units, but scikit-learn's starting point and floor on the noise do not.
    mean, units = training.mean(axis=0), training.std(axis=0)
    rows, unseen = _same_covariance((training - mean) / units), (testing - mean) / units
    options = {"tol": SETTLED * len(rows), "max_iter": MOST_ROUNDS, "svd_method": "lapack"}
    with _many_small_fits():
        models = [FactorAnalysis(count, **options).fit(rows) for count in counts.tolist()]
        likelihoods = np.array([model.score_samples(unseen) for model in models])
    noise = np.array([model.noise_variance_ for model in models])
    return likelihoods - np.log(units).sum(), noise * units**2


def _same_covariance(centred: Matrix) -> Matrix:
    """At most p + 1 rows with the same mean and covariance, which is all that the fit reads."""
    from scipy.linalg import helmert

    root = np.linalg.qr(centred, mode="r")
    return helmert(len(root) + 1).T @ root * np.sqrt((len(root) + 1) / len(centred))


@contextmanager
def _many_small_fits() -> Iterator[None]:
    from sklearn.exceptions import ConvergenceWarning
    from threadpoolctl import threadpool_limits

    # On matrices this small, threads only wait for each other. And where a feature's noise heads
    # for zero it never quite arrives, though the likelihood has all but stopped moving.
    with (
        _PROCESS_SETTINGS,
        threadpool_limits(1),
        warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
    ):
        yield


def _notes(fit: Fit, rows: int, flat: list[str], dependent: bool) -> tuple[Note, ...]:
    notes = []
    if dependent:
        text = (
            "Some features follow exactly from others. Factor analysis gives those no noise at "
            "all, which inflates its likelihood; leave one of each such set out for a fair contest."
        )
        notes.append(Note("dependent-features", text, warning=True))
    if rows < fit.n_rows:
        text = f"This uses a random sample of {rows:,} of the {fit.n_rows:,} rows."
        notes.append(Note("sampled-rows", text))
    if len(fit.features) > MOST_FEATURES:
        text = f"This uses a random {MOST_FEATURES} of the {len(fit.features):,} features."
        notes.append(Note("sampled-features", text))
    if len(fit.features) < len(fit.inputs):
        text = "The most variable features were chosen once, from all rows, for both models."
        notes.append(Note("features-chosen-once", text))
    if flat:
        text = f"Left out here, for varying in too few rows: {listed(flat)}."
        notes.append(Note("nearly-constant", text))
    return tuple(notes)
