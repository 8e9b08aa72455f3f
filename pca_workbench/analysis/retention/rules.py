"""How many components to keep."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from pca_engine import Vector, components_for_share, minka_dimension
from pca_workbench.analysis.cache import once
from pca_workbench.analysis.fitting.fit import Fit
from pca_workbench.analysis.fitting.holdout import LEAST_ROWS, Fold, folds
from pca_workbench.analysis.retention.parallel_analysis import count_above_noise
from pca_workbench.analysis.settings import Components, Rule, Share

_TIE = 1 + 1e-9


@dataclass(frozen=True)
class Method:
    name: str
    idea: str  # what it keeps, and which way it leans
    count: Callable[[Fit], int]


@dataclass(frozen=True)
class Advice:
    count: int  # 0 where no component passes the rule
    caveat: str | None


def _kaiser(fit: Fit) -> int:
    return int(np.count_nonzero(fit.ratios > _TIE / fit.variables.dimensions))


def _broken_stick(fit: Fit) -> int:
    pieces = min(fit.n_rows - 1, fit.variables.dimensions)
    lengths = np.cumsum(1 / np.arange(pieces, 0, -1))[::-1] / pieces
    return int(np.cumprod(fit.ratios > lengths[: fit.rank] * _TIE).sum())


@once
def _minka(fit: Fit) -> int:
    variances, width = fit.model.variances, fit.variables.dimensions
    if not fit.complete:
        variances = np.append(variances, _likely_tail(fit))
    # A wide table is read by its columns, which share its eigenvalues. The zero
    # eigenvalues of repeated or derived columns say nothing about where the noise begins.
    return min(minka_dimension(variances, max(fit.n_rows, width)), fit.rank)


def _likely_tail(fit: Fit) -> Vector:
    """The eigenvalues that were not computed: a straight slope with the right sum."""
    known = fit.model.variances
    count = max(1, fit.possible - fit.rank)
    mean = (fit.model.total_variance - known.sum()) / count
    return mean + min(known[-1] - mean, mean) * np.linspace(1, -1, count + 2)[1:-1]


@once
def held_out_likelihood(fit: Fit) -> Vector:
    """A held-out row's mean log-likelihood under probabilistic PCA, for 0, 1, 2… components."""
    # Directions in which no row can vary would reward the largest model without bound.
    confined = fit.complete and fit.rank < fit.n_rows - 1
    dimensions = fit.rank if confined else fit.variables.dimensions
    most = min(len(fold.variances) for fold in folds(fit)) - 1
    total = sum(_log_likelihood(fold, most, dimensions) for fold in folds(fit))
    return np.asarray(total) / sum(len(fold.positions) for fold in folds(fit))


def _log_likelihood(fold: Fold, most: int, dimensions: int) -> Vector:
    def running(values: Vector) -> Vector:
        return np.append(0, np.cumsum(values[:most]))

    rows, squares = len(fold.positions), fold.squares.sum(axis=0)
    spare = dimensions - np.arange(most + 1)
    left = np.maximum(fold.total_variance - running(fold.variances), fold.variances[: most + 1])
    noise = left / spare
    residual = np.maximum(fold.lengths.sum() - running(squares), squares[: most + 1])
    misfit = running(squares / fold.variances) + residual / noise
    volume = running(np.log(fold.variances)) + spare * np.log(noise)
    return -(misfit + rows * (volume + dimensions * np.log(2 * np.pi))) / 2


def _cross_validated(fit: Fit) -> int:
    return int(held_out_likelihood(fit).argmax()) if folds(fit) else 1


METHODS: Mapping[Rule, Method] = {
    "parallel": Method(
        "Parallel analysis",
        "Keeps what is larger than random data would give. The safest choice for interpreting.",
        count_above_noise,
    ),
    "kaiser": Method(
        "Kaiser",
        "Keeps what carries more than an average feature. Generous with many features.",
        _kaiser,
    ),
    "broken-stick": Method(
        "Broken stick",
        "Keeps what beats a random split of the variance. Usually the strictest.",
        _broken_stick,
    ),
    "mle": Method(
        "Minka's MLE",
        "Keeps components until the rest look like equal noise. Counts faint patterns too.",
        _minka,
    ),
    "cv": Method(
        "Cross-validation",
        "Keeps what helps to describe rows that were held out. Suits prediction and compression.",
        _cross_validated,
    ),
}


def advice(fit: Fit, rule: Rule) -> Advice:
    count = METHODS[rule].count(fit)
    return Advice(count, _caveat(fit, rule, count))


def _caveat(fit: Fit, rule: Rule, count: int) -> str | None:
    if count == 0:
        return "No component passes; adopting it keeps one."
    if not fit.complete and count >= fit.rank - 1:
        return f"It may be more: only {fit.rank} were computed."
    if rule == "kaiser" and fit.variables.dimensions >= fit.n_rows:
        return "With more features than rows, noise passes too."
    if rule == "kaiser" and fit.variables.categories:
        return "A category counts as one feature for each of its values but one."
    if rule == "cv" and fit.n_rows < LEAST_ROWS:
        return f"It needs {LEAST_ROWS} rows; adopting it keeps one."
    if rule == "cv" and (held := sum(len(fold.positions) for fold in folds(fit))) < fit.n_rows:
        return f"Judged on a sample of {held:,} rows."
    return None


def count_components(fit: Fit, choice: Components) -> int:
    """The number that a count, a share of the variance or a rule gives: from 1 to the rank."""
    if isinstance(choice, str):
        count = METHODS[choice].count(fit)
    elif isinstance(choice, Share):
        count = components_for_share(fit.ratios, choice.fraction)
    else:
        count = choice
    return max(1, min(int(count), fit.rank))


def reached_share(fit: Fit, choice: Components) -> float | None:
    """The share that was asked for, if one was and the components computed can hold it."""
    if isinstance(choice, Share) and (fit.complete or fit.ratios.sum() >= choice.fraction):
        return choice.fraction
    return None


def share_advice(fit: Fit, share: Share) -> Advice:
    short = f"It takes more: only {fit.rank} were computed."
    return Advice(count_components(fit, share), None if reached_share(fit, share) else short)
