"""Bringing every row to one overall level, whatever its depth or dilution."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from pca_engine import Matrix, Vector
from pca_workbench.analysis.arrays import has_gaps, sample_rows
from pca_workbench.analysis.preparation.step import Names, Step, cached_rows
from pca_workbench.analysis.settings import Normalisation, Settings
from pca_workbench.notes import Note, Refusal, counted

LEARNING_ROWS = 10_000
ROUNDS = 10
WELL_COUNTED = 20  # reads
LEAST_COUNTED = 50  # features
MOST_SWELLING = 1.5
_LABELS = {
    "total": "rows scaled to one total",
    "median": "rows scaled to one median",
    "quotient": "rows normalised (PQN)",
}
_WAYS = {
    "total": "scaled so that its total equalled the median total of the observations",
    "median": "scaled so that the median of its positive values equalled the median of those "
    "medians",
    "quotient": "divided by the median ratio of its positive values to the median observation "
    "(probabilistic quotient normalisation)",
}


@dataclass(frozen=True, eq=False)
class Normalising(Step):
    method: Normalisation
    typical: Vector  # (p,): the row with which each is compared
    blank_rows: int = 0  # among those fitted

    @property
    def removes(self) -> int:
        return 1

    def apply(self, values: Matrix) -> Matrix:
        for rows in cached_rows(values):
            values[rows] /= self.levels(values[rows])
        return values

    def undo(self, after: Matrix, before: Matrix) -> Matrix:
        return after * self.levels(before)

    def levels(self, values: Matrix) -> Matrix:
        """(n, 1): how many times the typical row each one is; 1 where that cannot be told."""
        with np.errstate(divide="ignore", invalid="ignore"):
            if self.method != "total":
                levels = positive_medians(values / np.where(self.typical > 0, self.typical, np.nan))
            elif has_gaps(values):
                # A gap must not make its row look shallow.
                levels = np.nansum(values, axis=1) / (~np.isnan(values) @ self.typical)
            else:
                levels = values.sum(axis=1) / self.typical.sum()
        return np.where((levels > 0) & np.isfinite(levels), levels, 1.0)[:, None]

    def label(self) -> str:
        return _LABELS[self.method]

    def sentence(self, names: Names) -> str:
        used = np.count_nonzero(self.typical > 0)
        some = self.method == "quotient" and used < len(names)
        among = f", taken over the {used:,} best-measured variables" if some else ""
        return f"Each observation was {_WAYS[self.method]}{among}."

    def notes(self, names: Names) -> Iterator[Note]:
        if self.blank_rows:
            text = (
                f"Not normalised, having no value above zero: {counted(self.blank_rows, 'row')}. "
                "An empty sample is best left out, on the Outliers page."
            )
            yield Note("blank-rows", text, warning=True)


def positive_medians(values: Matrix) -> Vector:
    """Of each row's values above zero; NaN where it has none."""
    positive = values > 0
    ordered = np.ascontiguousarray(np.where(positive, values, np.inf))
    ordered.sort(axis=1)
    counts, rows = np.count_nonzero(positive, axis=1), np.arange(len(values))
    middle = (ordered[rows, (counts - 1) // 2] + ordered[rows, counts // 2]) / 2
    return np.where(counts > 0, middle, np.nan)


def _typical_row(sample: Matrix, method: Normalisation) -> Vector:
    if method == "quotient":
        columns = sample.T
        return np.concatenate([positive_medians(columns[part]) for part in cached_rows(columns)])
    if method == "median":
        medians = np.concatenate([positive_medians(sample[rows]) for rows in cached_rows(sample)])
        return np.full(sample.shape[1], np.nanmedian(medians))
    means, totals = _means_and_totals(sample)
    if not min(total := np.median(totals), means.sum()) > 0:
        raise Refusal("Most rows add up to zero or less, so they cannot be scaled to one total.")
    return means * total / means.sum()


def _means_and_totals(sample: Matrix) -> tuple[Vector, Vector]:
    """Of the columns and of the rows. A gap counts as its column's usual share of its row."""
    if not has_gaps(sample):
        return sample.mean(axis=0), sample.sum(axis=1)
    known, levels = (~np.isnan(sample)).astype(float), np.ones(len(sample))
    by_column, by_row = np.nansum(sample, axis=0), np.nansum(sample, axis=1)
    with np.errstate(divide="ignore", invalid="ignore"):
        for _ in range(ROUNDS):
            means = np.nan_to_num(by_column / (levels @ known), posinf=0, neginf=0)
            levels = np.nan_to_num(by_row / (known @ means), posinf=0, neginf=0)
    return means, levels * means.sum()


def learn_normalising(values: Matrix, names: Names, settings: Settings) -> Normalising | None:
    if settings.normalise == "none":
        return None
    blank = int(np.count_nonzero(~(np.fmax.reduce(values, axis=1) > 0)))
    if 2 * blank > len(values):
        raise Refusal("Normalising is for amounts, and most rows here have no value above zero.")
    whole = len(values) <= LEARNING_ROWS
    sample = values if whole else values[sample_rows(len(values), LEARNING_ROWS)]
    typical = _typical_row(sample, settings.normalise)
    if settings.normalise == "quotient" and settings.log and settings.log_kind == "counts":
        typical = _well_counted(typical)
    return Normalising(settings.normalise, typical, blank)


def _well_counted(typical: Vector) -> Vector:
    """Without the low counts, whose ratios are 1 whatever the depth."""
    least = min(WELL_COUNTED, np.sort(np.nan_to_num(typical))[-LEAST_COUNTED:][0])
    return np.where(typical >= least, typical, 0)


def totals_mislead(counts: Matrix) -> bool:
    """Whether a few features, such as ribosomal RNA, swell some rows' totals and not others'."""
    common = counts[:, (counts.min(axis=0) > 0) & (np.median(counts, axis=0) >= WELL_COUNTED)]
    if common.shape[1] < LEAST_COUNTED:
        return False
    swelling = counts.sum(axis=1) / np.median(common / np.median(common, axis=0), axis=1)
    return bool(swelling.max() > MOST_SWELLING * swelling.min())
