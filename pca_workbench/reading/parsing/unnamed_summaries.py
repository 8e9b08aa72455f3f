"""Rows that are worked out from the others under any name, or that stand for a whole."""

from collections.abc import Collection, Iterator, Mapping

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pca_workbench.notes import Note, counted, listed
from pca_workbench.reading.guesses import AGGREGATE_ROWS, WORKED_ROWS
from pca_workbench.reading.table import ReadOptions, Table, Text

Values = NDArray[np.float64]

_MOST_ROWS = 5_000  # longer tables are not laid out by hand
_COLUMNS = 12
_CLOSING_ROWS = 10
_LEVELS = 3  # towns in districts in regions in a country
_SURE_DIGITS = 5  # of agreement, summed over the columns
_SUM_TOLERANCE = 1e-3
_AGGREGATE = (
    r"(?i)^(?:world|global|worldwide|overall|all|national|nationwide|monde|welt|ensemble"
    r"|all (?:india|countries|states|regions|districts|areas|teams|samples|sites|others?)"
    r"|(?:(?-i:EU|EA)|euro area|eurozone|european union|oecd)"
    r"(?:[ _-]*\(?(?:[12]\d\b|[12]\d_|total|average|members).*)?"
    r"|(?:high|low|(?:lower |upper )?middle)[ -]income(?: countries)?"
    r"|(?:league|national|state|world|regional|overall|weighted) (?:average|avg|mean|total))$"
)


def unnamed_summaries(
    table: Table, known: Collection[int], options: ReadOptions
) -> tuple[list[int], list[Note]]:
    """Beside the `known` ones, which their labels gave away."""
    if table.n_rows > _MOST_ROWS:
        return [], []
    rows = np.setdiff1d(np.arange(table.n_rows), list(known))
    worked: list[int] = []
    notes = []
    if WORKED_ROWS.allowed(options) and (worked := _worked_out(table.numbers[:, :_COLUMNS], rows)):
        where = listed([f"{row + 1:,}" for row in worked])
        text = (
            f"Set aside {counted(len(worked), 'row')} of sums, means or the like of other rows: "
            f"no. {where}."
        )
        notes.append(WORKED_ROWS.taken(options, text))
    wholes = _aggregates(table.text, np.setdiff1d(rows, worked))
    if not (wholes and AGGREGATE_ROWS.allowed(options)):
        return worked, notes
    which = (
        f"{counted(len(wholes), 'row')} named after a whole that the others may be part of: "
        f"{listed(list(dict.fromkeys(wholes.values())))}."
    )
    if AGGREGATE_ROWS.answer(options):
        return [*worked, *wholes], [*notes, AGGREGATE_ROWS.taken(options, f"Set aside {which}")]
    return worked, [*notes, AGGREGATE_ROWS.offered(options, f"Kept {which}")]


def _aggregates(text: Mapping[str, Text], rows: NDArray[np.intp]) -> dict[int, str]:
    for column in list(text.values())[:3]:
        if len(column.levels) >= 8:
            levels = pl.Series(column.levels.tolist(), dtype=pl.String)
            codes = levels.str.contains(_AGGREGATE).arg_true().to_numpy()
            named = rows[np.isin(column.codes[rows], codes)]
            # A category that is called "All" or "Global" has more than a place's share of rows.
            if 0 < len(named) <= min(len(rows) / 4, 2 * len(codes) * len(rows) / len(levels)):
                return dict(zip(named.tolist(), column.cells(named), strict=True))
    return {}


@np.errstate(all="ignore")
def _worked_out(numbers: Values, rows: NDArray[np.intp]) -> list[int]:
    left = rows = rows[~np.isnan(numbers[rows]).all(axis=1)]
    if len(rows) < 6:
        return []
    left = left[: _closing_start(numbers[left])]
    if _holds_statistic(numbers[left[:1]], numbers[left[1:]]):
        left = left[1:]
    for _ in range(_LEVELS):
        if not (sums := sorted(set(_sums_of_runs(numbers[left])))):
            break
        left = np.delete(left, sums)
    return np.setdiff1d(rows, left).tolist() if len(left) >= 4 else []


def _closing_start(values: Values) -> int:
    """Where the last rows turn to describing those above, with a mean or a deviation among them."""
    for start in range(max(5, len(values) - _CLOSING_ROWS), len(values)):
        data, first = values[:start], values[start]
        # In a long table a few rows hardly move the mean, so the first must be no ordinary row.
        if _holds_statistic(values[start:], data) and (
            _holds_statistic(first[None], data) or _is_order_statistic(first, data)
        ):
            return start
    return len(values)


def _rounding(values: Values) -> Values:
    """Half of each number's last decimal place, and a little more."""
    scaled = values[..., None] * 10.0 ** np.arange(7)
    decimals = np.count_nonzero(np.abs(scaled - np.round(scaled)) > 1e-6, axis=-1)
    return 0.51 * 10.0**-decimals


def _holds_statistic(rows: Values, data: Values) -> bool:
    """Whether one of the rows is the mean or the deviation, to more digits than chance gives."""
    count = np.count_nonzero(~np.isnan(data), axis=0)
    mean = np.nansum(data, axis=0) / count
    squares = np.nansum(np.square(data - mean), axis=0)
    spread, rounding = np.sqrt(squares / (count - 1)), _rounding(rows)
    digits = np.nan_to_num(np.log10(spread / rounding)).clip(0, 3)
    for statistic in (mean, spread, np.sqrt(squares / count)):
        fits = np.abs(rows - statistic) <= rounding
        is_close = fits.sum(axis=1) >= 0.75 * np.isfinite(rows).sum(axis=1)
        if (is_close & ((digits * fits * (rows != 0)).sum(axis=1) > _SURE_DIGITS)).any():
            return True
    return False


def _is_order_statistic(row: Values, data: Values) -> bool:
    """The count, the least, the median or the greatest."""
    ordered, count = np.sort(data, axis=0), np.count_nonzero(~np.isnan(data), axis=0)
    columns = np.arange(data.shape[1])
    median = (ordered[(count - 1) // 2, columns] + ordered[count // 2 - (count == 0), columns]) / 2
    statistics = np.array([count, ordered[0], median, ordered[count - 1, columns]])
    fits = np.abs(row - statistics) <= _rounding(row)
    return bool(fits.sum(axis=1).max() >= 0.75 * np.isfinite(row).sum())


def _variety(column: Values) -> float:
    """How many digits an agreement is worth, where the same few numbers keep coming up."""
    sizes = np.unique(column, return_counts=True)[1]
    return float(-np.log10(max(float(sizes @ (sizes - 1)) / len(column) ** 2, _SUM_TOLERANCE)))


def _sums_of_runs(values: Values) -> Iterator[int]:
    """Rows that add up those just below or above them, as a region's does its towns'."""
    values = np.nan_to_num(values)
    amounts = np.flatnonzero((values >= 0).all(axis=0) & (values.max(axis=0) < 1e100))
    if len(amounts) < 2:
        return
    variety = np.array([_variety(values[:, column]) for column in amounts])
    for places in (np.arange(len(values)), np.arange(len(values))[::-1]):
        own = values[np.ix_(places, amounts)]
        running = own.cumsum(axis=0)
        # Rates and years add up to nothing, so the run is sought by the most uneven amounts.
        for column in np.argsort(np.nan_to_num(-own.std(axis=0) / own.mean(axis=0)))[:3].tolist():
            target = running[:, column] + own[:, column] * (1 - _SUM_TOLERANCE)
            ends = np.searchsorted(running[:, column], target).clip(max=len(own) - 1)
            starts = np.flatnonzero(ends > np.arange(len(own)) + 1)
            sums, rows = running[ends[starts]] - running[starts], own[starts]
            fits = np.abs(sums - rows) <= _SUM_TOLERANCE * rows
            # A small count agrees to fewer digits, and so does a copy with zeros beside it.
            digits = np.log10(np.where(rows % 1 == 0, rows, np.inf).clip(1, 1 / _SUM_TOLERANCE))
            digits = np.minimum(digits, variety)
            digits *= (own[starts + 1] < 0.99 * sums) & (own[ends[starts]] < 0.99 * sums)
            is_sure = (digits * fits).sum(axis=1) > _SURE_DIGITS + np.log10(len(own))
            yield from places[starts[is_sure & (fits.mean(axis=1) > 0.5)]].tolist()
