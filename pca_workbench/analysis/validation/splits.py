"""What the validation experiments share: how many rows they can afford, and honest splits."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from pca_engine import Matrix, Vector
from pca_workbench.analysis.arrays import Rows
from pca_workbench.analysis.fitting.fit import Fit
from pca_workbench.analysis.fitting.model import Model
from pca_workbench.cancelling import checkpoint
from pca_workbench.notes import Refusal

SEED = 42
FOLDS = 5
LEAST_SAMPLE = 200
SQUARES = 8  # that LAPACK needs to solve one, with its results


def affordable_rows(fit: Fit, *, cells: float, work: float) -> int:
    """The most rows with so many cells, whose decomposition takes so many multiplications."""
    width = len(fit.features)
    by_work = max(work / width**2, np.sqrt(work / width))
    return max(LEAST_SAMPLE, int(min(cells / max(width, len(fit.inputs)), by_work)))


def working_bytes(fit: Fit, rows: int, copies: int, raw_copies: int = 0) -> int:
    """For an experiment that decomposes so many rows, and holds copies of them.

    `raw_copies` are of the inputs, which can be far more than the features.
    """
    rows, width = min(rows, fit.n_rows), len(fit.features)
    cells = rows * (copies * width + raw_copies * len(fit.inputs))
    return 8 * (cells + SQUARES * min(rows, width) ** 2)


def rows_for_refits(fit: Fit, most: int) -> int:
    """How many rows an experiment may use that prepares and decomposes them once for each fold."""
    # Estimating gaps from the other columns is itself a series of fits.
    slow = fit.selection.gaps and fit.settings.missing in ("em", "iterative")
    return min(most, affordable_rows(fit, cells=3e5 if slow else 4e6, work=2e9))


def spaced_counts(most: int, steps: int) -> Rows:
    """Up to `steps` numbers of components from 1 to `most`, closest together at the start."""
    if most <= steps:
        return np.arange(1, most + 1)
    spaced = np.round(np.geomspace(1, most, steps)).astype(np.intp)
    return np.maximum(spaced, np.arange(1, steps + 1))


def signs_to_match(scores: Matrix, reference: Matrix) -> Vector:
    """For each column of centred scores, the sign that makes it run with the reference's."""
    shared = min(scores.shape[1], reference.shape[1])
    signs = np.ones(scores.shape[1])
    signs[:shared] = np.where((scores[:, :shared] * reference[:, :shared]).sum(axis=0) < 0, -1, 1)
    return signs


@dataclass(frozen=True, eq=False)
class Split:
    """Rows filled, centred and scaled as the training rows alone dictate."""

    model: Model
    training: Matrix
    testing: Matrix


def prepared_split(fit: Fit, training: Rows, testing: Rows) -> Split:
    with _differing_rows():
        model, values = fit.relearnt(training)
    return Split(model, model.scaled(values[:]), model.scaled(model.recipe.apply(fit.raw(testing))))


def rescaled_split(fit: Fit, training: Rows, testing: Rows) -> Split:
    """With the features and the steps of the whole fit; only the scaling is learnt again."""
    with _differing_rows():
        model = fit.refitted(fit.values[training])
    return Split(model, model.scaled(fit.values[training]), model.scaled(fit.values[testing]))


@contextmanager
def _differing_rows() -> Iterator[None]:
    checkpoint()
    try:
        yield
    except ValueError as error:
        raise Refusal(
            "Once some rows are set aside for testing, the others are all the same. "
            "This needs more rows that differ."
        ) from error
