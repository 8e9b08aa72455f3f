"""What kind of table this looks like, from a sample of its features."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from pca_engine import Matrix, Vector
from pca_workbench.analysis.arrays import Rows, sample_rows
from pca_workbench.analysis.cache import once
from pca_workbench.analysis.data.profile import data_rows
from pca_workbench.analysis.data.timeline import time_columns
from pca_workbench.analysis.preparation.normalising import totals_mislead
from pca_workbench.analysis.roles.assign import suggested_roles
from pca_workbench.reading import Table

Kind = Literal["none", "counts", "intensities", "composition", "spectra", "series"]

SAMPLE_CELLS = 500_000
LEAST_SAMPLE, MOST_SAMPLE = 12, 500  # rows
WIDE, VERY_WIDE = 50, 200  # features
SPAN = 20  # how many times the commonest features outweigh the rarest
SMOOTH = 0.9  # the correlation of neighbours
WHOLES = (1, 100, 1000, 1e6)


@dataclass(frozen=True)
class Likeness:
    kind: Kind = "none"
    evidence: str = ""
    beyond_doubt: bool = False
    totals_mislead: bool = False  # as a measure of depth


@once
def likeness(table: Table) -> Likeness:
    """Spectra are told by their names and their fit, in `diagnostics`."""
    names = [name for name, given in suggested_roles(table).items() if given.role == "feature"]
    columns = np.array([table.number_index[name] for name in names if name not in table.text])
    rows, width = data_rows(table), len(columns)
    if width < 2 or len(rows) < 3:
        return Likeness()
    most = int(np.clip(SAMPLE_CELLS // width, LEAST_SAMPLE, MOST_SAMPLE))
    sample = table.numbers.T[np.ix_(columns, rows[sample_rows(len(rows), most)])].T
    with np.errstate(all="ignore"):
        if time_columns(table) and _drifts(table, rows, columns):
            return Likeness("series", "each row is close to the one before it in time")
        return _kind_of_amounts(sample, len(rows), table.learnt.transposed)


def _kind_of_amounts(sample: Matrix, n_rows: int, was_turned: bool) -> Likeness:
    width, known = sample.shape[1], np.nan_to_num(sample)
    if known.min() < 0 or not known.any():
        return Likeness()
    means, whole = known.mean(axis=0), _whole(known)
    if width >= WIDE and _spans_far(means) and not _is_a_curve(means):
        if _are_counts(known):
            evidence = f"{width:,} features hold whole numbers, from a few to very many"
            # Gene tables come with their features in rows, and few others do.
            sure = width >= n_rows and (was_turned or width >= VERY_WIDE)
            return Likeness("counts", evidence, sure, totals_mislead(known))
        if whole == WHOLES[-1]:
            return Likeness("counts", "each row adds up to a million")
        if not whole and 2 * width >= n_rows:
            return Likeness("intensities", f"{width:,} amounts span several orders of magnitude")
    if whole and width >= 3:
        return Likeness("composition", f"each row adds up to about {whole:,.0f}")
    return Likeness()


def _whole(amounts: Matrix) -> float | None:
    """What nearly every row adds up to, if the parts make up for one another."""
    totals = amounts.sum(axis=1)
    low, high = np.percentile(totals, [10, 90])
    if high - low < np.sqrt(amounts.var(axis=0).sum()):
        return next((whole for whole in WHOLES if 0.95 * whole < low <= high < 1.05 * whole), None)
    return None


def _spans_far(means: Vector) -> bool:
    rare, common = np.percentile(means[means > 0], [5, 99])
    return bool(common > SPAN * rare)


def _is_a_curve(means: Vector) -> bool:
    """Channels and pixels resemble their neighbours; genes do only when sorted by abundance."""
    levels = np.log(means[means > 0])
    is_sorted = np.corrcoef(levels, np.arange(len(levels)))[0, 1] < -0.8
    return bool(np.corrcoef(levels[1:], levels[:-1])[0, 1] > 0.8 and not is_sorted)


def _are_counts(amounts: Matrix) -> bool:
    if (amounts % 1).any() or amounts.max() <= 255:
        return False
    # An instrument's intensities may be whole numbers too, but they are never small.
    if np.percentile(amounts[amounts > 0], 2) > 100:
        return False
    # Counts scatter at least as much as chance makes them; years, codes and ratings do not.
    means = amounts.mean(axis=0)
    return bool(np.mean(amounts.var(axis=0, ddof=1)[means > 0] > 0.3 * means[means > 0]) > 0.8)


def _drifts(table: Table, rows: Rows, columns: Rows) -> bool:
    if len(rows) < 30:
        return False
    run = table.numbers[np.ix_(rows[:2000], columns[sample_rows(len(columns), WIDE)])]
    run = np.nan_to_num(run - np.nansum(run, axis=0) / np.count_nonzero(~np.isnan(run), axis=0))
    echoes = (run[1:] * run[:-1]).sum(axis=0) / np.square(run).sum(axis=0)
    return bool(np.mean(echoes > SMOOTH) > 0.5)
