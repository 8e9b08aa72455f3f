"""From a file's numbers to complete rows: logarithm, gap filling, then per-row normalisation."""

from dataclasses import dataclass, replace

import numpy as np

from pca_engine import Matrix, Vector
from pca_workbench.analysis.arrays import column_blocks, column_deviations, row_blocks
from pca_workbench.analysis.gaps import Filler, learn_filler
from pca_workbench.analysis.settings import Scale, Settings

IQR_OF_NORMAL = 1.349


@dataclass(frozen=True, eq=False)
class Recipe:
    """The steps learnt from the fitted rows, applied alike to them and to new rows."""

    log_offsets: Vector  # (p,): a column becomes log10(x + offset); NaN where it is not logged
    filler: Filler | None  # None where the fitted rows had no gap, and none was asked for
    snv: bool

    @property
    def logged(self) -> np.ndarray:
        return np.flatnonzero(~np.isnan(self.log_offsets))

    def apply(self, raw: Matrix) -> Matrix:
        """Prepared values; `raw` itself where no step changes it."""
        if not (len(self.logged) or self.snv or (self.filler and has_gaps(raw))):
            return raw
        values = self._completed(raw)
        if self.snv:
            for rows in row_blocks(values):
                mean, deviation = _row_moments(values[rows])
                values[rows] = (values[rows] - mean) / deviation
        return values

    def undo(self, prepared: Matrix, raw: Matrix) -> Matrix:
        """Back to the file's units. `raw` supplies each row's level, which SNV removed."""
        values = prepared.copy()
        if self.snv:
            mean, deviation = _row_moments(self._completed(raw))
            values = values * deviation + mean
        values[:, self.logged] = 10 ** values[:, self.logged] - self.log_offsets[self.logged]
        return values

    def _completed(self, raw: Matrix) -> Matrix:
        values = np.array(raw, dtype=float, order="F")
        for column in self.logged:
            shifted = values[:, column] + self.log_offsets[column]
            # A new row may hold a value that has no logarithm: it counts as a gap.
            values[:, column] = np.log10(np.where(shifted > 0, shifted, np.nan))
        if self.filler:
            self.filler.fill(values)
        return values


def has_gaps(values: Matrix) -> bool:
    return bool(np.isnan(values.min(initial=0)))


def log_offset(column: Vector) -> float:
    """0, or with zeros the smallest positive value (1 for counts); NaN with negative values."""
    low = np.fmin.reduce(column)
    if low == 0 and (column > 0).any():
        return float(column[column > 0].min())
    return 0.0 if low > 0 else np.nan


def learn_recipe(
    raw: Matrix, features: tuple[str, ...], settings: Settings, *, with_filler: bool
) -> Recipe:
    offsets, chosen = np.full(len(features), np.nan), set(settings.log_columns)
    for index, name in enumerate(features):
        if settings.log or name in chosen:
            offsets[index] = log_offset(raw[:, index])
    recipe = Recipe(offsets, None, snv=False)
    filler = learn_filler(recipe.apply(raw), settings.missing) if with_filler else None
    return replace(recipe, filler=filler, snv=settings.snv)


def divisors(values: Matrix, scale: Scale) -> Vector:
    """What robust or Pareto scaling divides each column by."""
    deviations = column_deviations(values)
    if scale == "pareto":
        spread = np.sqrt(deviations * np.sqrt(len(values) / (len(values) - 1)))
    else:
        quartiles = [np.percentile(values[:, b], [25, 75], axis=0) for b in column_blocks(values)]
        low, high = np.concatenate(quartiles, axis=1)
        # A column that is mostly one value has no range between its quartiles.
        spread = np.where(high > low, high - low, IQR_OF_NORMAL * deviations)
    return np.where(spread > 0, spread, 1.0)


def _row_moments(values: Matrix) -> tuple[Matrix, Matrix]:
    deviation = values.std(axis=1, ddof=1, keepdims=True)
    return values.mean(axis=1, keepdims=True), np.where(deviation > 0, deviation, 1.0)
