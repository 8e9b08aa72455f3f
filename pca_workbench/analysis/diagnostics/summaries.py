"""The table before any PCA: column summaries, where the gaps are, and correlations."""

import warnings
from dataclasses import dataclass

import numpy as np

from pca_engine import Matrix, Vector
from pca_workbench.analysis.arrays import Rows, column_blocks, sample_rows
from pca_workbench.analysis.cache import once
from pca_workbench.analysis.data.profile import data_rows, table_profile
from pca_workbench.analysis.fitting.fit import Fit
from pca_workbench.notes import shortened
from pca_workbench.reading import Table

MOST_GAP_COLUMNS = 30
GAP_BANDS = 200
MOST_CORRELATED = 40
CORRELATION_ROWS = 100_000


@dataclass(frozen=True, eq=False)
class GapMap:
    columns: tuple[str, ...]  # those with the most gaps
    band_starts: Rows  # each band of rows begins at this row
    shares: Matrix  # (columns, bands) of cells that are empty


@dataclass(frozen=True, eq=False)
class Correlations:
    features: tuple[str, ...]
    matrix: Matrix
    rows: int
    variables: Rows  # each feature's

    @property
    def closest(self) -> str | None:
        """The values of one category exclude each other, which is no finding."""
        apart = self.variables[:, None] < self.variables
        between = np.where(apart, np.nan_to_num(self.matrix), 0)
        first, second = np.unravel_index(np.abs(between).argmax(), between.shape)
        if not apart[first, second]:
            return None
        return (
            f"The closest pair here is {shortened(self.features[first])} and "
            f"{shortened(self.features[second])}, with a correlation of "
            f"{between[first, second]:.3f}."
        )


@once
def column_summaries(table: Table) -> dict[str, Vector | Rows]:
    """A statistic's name -> its value for each number column, in the file's units."""
    rows = data_rows(table) if table.set_aside else slice(None)
    ranges, parts = table_profile(table), []
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # empty columns
        for columns in column_blocks(table.numbers):
            block = table.numbers[rows, columns]
            mean, median, deviation = (
                (np.nanmean, np.nanmedian, np.nanstd)
                if ranges.gaps[columns].any()
                else (np.mean, np.median, np.std)
            )
            parts.append([mean(block, 0), deviation(block, 0, ddof=1), median(block, 0)])
    means, deviations, medians = np.concatenate(parts, axis=1)
    return {
        "Gaps": ranges.gaps,
        "Mean": means,
        "Standard deviation": deviations,
        "Lowest": ranges.low,
        "Median": medians,
        "Highest": ranges.high,
    }


@once
def gap_map(table: Table) -> GapMap:
    gaps = table_profile(table).gaps
    worst = np.argsort(-gaps, kind="stable")[: min(MOST_GAP_COLUMNS, np.count_nonzero(gaps))]
    edges = np.linspace(0, table.n_rows, min(GAP_BANDS, table.n_rows) + 1).astype(np.intp)
    counts = [np.add.reduceat(np.isnan(table.numbers[:, c]), edges[:-1], dtype=int) for c in worst]
    shares = np.reshape(counts, (len(worst), len(edges) - 1)) / np.diff(edges)
    return GapMap(tuple(table.number_columns[c] for c in worst), edges[:-1], shares)


@once
def correlations(fit: Fit) -> Correlations:
    """Of the prepared features, or of an even spread of them, with related ones side by side."""
    width = len(fit.features)
    chosen = np.linspace(0, width - 1, min(width, MOST_CORRELATED)).round().astype(np.intp)
    if fit.rank > 1:
        chosen = chosen[
            np.argsort(
                np.arctan2(fit.model.axes[1, chosen], fit.model.axes[0, chosen]), kind="stable"
            )
        ]
    rows = sample_rows(fit.n_rows, CORRELATION_ROWS)
    with np.errstate(invalid="ignore"):
        matrix = np.asarray(np.corrcoef(fit.values[np.ix_(rows, chosen)].T))
    names = tuple(fit.features[index] for index in chosen)
    return Correlations(names, matrix, len(rows), fit.variables.of_feature[chosen])
