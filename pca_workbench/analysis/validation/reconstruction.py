"""Rows rebuilt from the kept components, and what that loses and saves."""

from dataclasses import dataclass, replace

import numpy as np

from pca_engine import Matrix, Vector
from pca_workbench.analysis.arrays import Rows, sample_rows
from pca_workbench.analysis.cache import once
from pca_workbench.analysis.fitting.fit import Fit
from pca_workbench.analysis.preparation.logarithm import Logarithm
from pca_workbench.analysis.validation.splits import affordable_rows, working_bytes
from pca_workbench.notes import counted


@dataclass(frozen=True, eq=False)
class Rebuilt:
    """The first two have a column for each input, or under `rebuild_features` for each feature."""

    original: Matrix  # in the file's units, gaps and all
    rebuilt: Matrix
    scaled_original: Matrix  # as the PCA sees them
    scaled_rebuilt: Matrix


@dataclass(frozen=True)
class Storage:
    """Counts of numbers."""

    original: int
    reduced: int

    @property
    def saved(self) -> float:
        return 1 - self.reduced / self.original


def lost_shares(fit: Fit) -> Vector:
    """The squared error as a share of the total variance, with 0, 1, 2… components."""
    return np.maximum(1 - np.append(0, np.cumsum(fit.ratios)), 0)


def cell_errors(fit: Fit) -> Vector:
    """A scaled cell's root mean square error, with 0, 1, 2… components."""
    squares = lost_shares(fit) * fit.model.total_variance * (fit.n_rows - 1)
    return np.sqrt(squares / fit.values.size)


def rebuild(fit: Fit, k: int, positions: Rows) -> Rebuilt:
    model, raw, values = fit.model.keep(k), fit.raw(positions), fit.values[positions]
    kept = model.rebuilt(values)
    return Rebuilt(raw, model.recipe.undo(kept, raw), model.scaled(values), model.scaled(kept))


def rebuild_features(fit: Fit, k: int, positions: Rows) -> Rebuilt:
    """Only what was analysed. A category's value is 1 or 0, and is rebuilt as a share."""
    rows, count = rebuild(fit, k, positions), len(fit.variables.numbers)
    if fit.features == fit.inputs:
        return rows
    places = {name: index for index, name in enumerate(fit.inputs)}
    numbers = [places[name] for name in fit.variables.numbers]
    mean, scale = fit.model.mean[count:], fit.model.scale[count:]
    values = fit.values[positions][:, count:]
    values[(values > 0) & (values < 1)] = np.nan  # a gap was given the average
    return replace(
        rows,
        original=np.hstack([rows.original[:, numbers], values]),
        rebuilt=np.hstack(
            [rows.rebuilt[:, numbers], rows.scaled_rebuilt[:, count:] * scale + mean]
        ),
    )


def memory(fit: Fit) -> int:
    return working_bytes(fit, _most_rows(fit), copies=6, raw_copies=4 + len(fit.model.recipe.steps))


def _most_rows(fit: Fit) -> int:
    return affordable_rows(fit, cells=2e6, work=4e9)


@once
def feature_errors(fit: Fit, k: int) -> tuple[Vector, int]:
    """Each feature's root mean square error in the file's units, and the rows measured.

    Gaps do not count, since the truth about them is unknown.
    """
    positions = sample_rows(fit.n_rows, _most_rows(fit))
    rows = rebuild_features(fit, k, positions)
    known = np.count_nonzero(~np.isnan(rows.original), axis=0)
    squares = np.nansum((rows.original - rows.rebuilt) ** 2, axis=0)
    return np.sqrt(squares / np.where(known > 0, known, np.nan)), len(positions)


def storage(fit: Fit, k: int) -> Storage:
    """The table, against its scores and all else that rebuilding it takes."""
    rows, width = fit.values.shape
    per_feature = k + 1 + (fit.settings.scale != "center")  # weights, mean, divisor
    per_row = k + sum(step.removes for step in fit.model.recipe.steps)
    logarithm = fit.model.recipe.step(Logarithm)
    offsets = int(np.count_nonzero(logarithm.offsets > 0)) if logarithm else 0
    return Storage(rows * len(fit.variables), rows * per_row + width * per_feature + offsets)


def verdict(fit: Fit, k: int) -> str:
    size = storage(fit, k)
    numbers = f"{size.reduced:,} numbers in place of {size.original:,}"
    return (
        f"Rebuilt from {counted(k, 'component')}, the analysed table loses "
        f"{lost_shares(fit)[k]:.1%} of its variance. "
        + (
            f"It takes {size.saved:.1%} less storage: {numbers}, counting the axes and means."
            if size.saved > 0
            else f"That saves no storage: with the axes and means it takes {numbers}."
        )
    )


def example_rows(fit: Fit, column: str, most: int) -> Rows:
    """A few rows to look at: the first of each group in `column`, if any, then a random few."""
    chosen = sample_rows(fit.n_rows, most).tolist()
    if column:
        chosen = np.unique(fit.groups(column).codes, return_index=True)[1][:most].tolist() + chosen
    return np.array(list(dict.fromkeys(chosen))[:most], dtype=np.intp)
