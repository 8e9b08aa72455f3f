"""What the validation experiments share: how many rows they can afford, and honest splits."""

from dataclasses import dataclass

import numpy as np

from pca_engine import Matrix, Vector
from pca_workbench.analysis.arrays import Rows, has_gaps
from pca_workbench.analysis.fitting.fit import Fit
from pca_workbench.analysis.fitting.model import Model, fit_model
from pca_workbench.notes import Refusal

SEED = 42
FOLDS = 5
LEAST_SAMPLE = 200


def affordable_rows(fit: Fit, *, cells: float, work: float) -> int:
    """The most rows with so many cells, whose decomposition takes so many multiplications."""
    width = len(fit.features)
    by_work = max(work / width**2, np.sqrt(work / width))
    return max(LEAST_SAMPLE, int(min(cells / width, by_work)))


def rows_for_refits(fit: Fit, most: int) -> int:
    """How many rows an experiment may use that prepares and decomposes them once for each fold."""
    # Estimating gaps from the other columns is itself a series of fits.
    slow = fit.selection.gaps and fit.settings.missing == "iterative"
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
    seen, unseen = fit.raw(training), fit.raw(testing)
    # A test row may hold a value that has no logarithm, which counts as a gap.
    may_lack = has_gaps(seen) or has_gaps(unseen) or fit.settings.log or fit.settings.log_columns
    try:
        model, values = fit_model(seen, fit.inputs, fit.settings, with_filler=bool(may_lack))
    except ValueError as error:
        raise Refusal(
            "Once some rows are set aside for testing, the others are all the same. "
            "This needs more rows that differ."
        ) from error
    return Split(model, model.scaled(values), model.scaled(model.recipe.apply(unseen)))
