"""Rows that sum up the others: totals, subtotals and means."""

from collections.abc import Mapping

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pca_workbench.notes import Note, listed
from pca_workbench.reading.guesses import NAMESAKE_ROW, TOTALS_ROW
from pca_workbench.reading.parsing.unnamed_summaries import unnamed_summaries
from pca_workbench.reading.table import ReadOptions, Strays, Table, Text

_SUM = (
    r"(?:grand |sub-? ?)?totals?|sum|totale|totaal|totaux|total général|total general|summe|gesamt"
    r"|insgesamt|gesamtergebnis|somme|suma|razem|итого|всего"
    r"|[合总小] ?计|全 ?国|合 ?計|総 ?計|합 ?계"
)
_MEAN = r"mean|averages?|avg|moyenne|mittelwert|durchschnitt|promedio|média|среднее|平均值?"
_OTHER = (
    r"median|min(?:imum)?|max(?:imum)?|s\.?d|st(?:an)?d(?:ard)?\.? ?(?:dev(?:iation)?)?|count|n"
)
_EDGE_ROWS = 8
_CHECKED_COLUMNS = 40
_MOST_CANDIDATES = 2000
_JUDGED_ROWS = 20_000
_ORDINARY = 0.6  # standard deviations; an average, even a weighted one, lies nearer the mean


def summary_rows(table: Table, options: ReadOptions) -> tuple[list[int], list[Note]]:
    if not TOTALS_ROW.allowed(options):
        return [], []
    named, notes = _named_summaries(table, options)
    if notes and not named:
        return [], notes  # the row that is in question stays until the user says otherwise
    others, other_notes = unnamed_summaries(table, named, options)
    return sorted([*named, *others]), [*notes, *other_notes]


def _named_summaries(table: Table, options: ReadOptions) -> tuple[list[int], list[Note]]:
    found = _summaries(table.numbers, table.text, table.strays)
    if not found:
        return [], []
    where = listed(
        [f"row {r + 1:,}" + (f" ({label})" if label else "") for r, label in found.items()]
    )
    (row, label), *more = found.items()
    distance = (
        _distance_from_summary(table.numbers[:, :_CHECKED_COLUMNS], row)
        if label and not more
        else 0
    )
    if distance > _ORDINARY and NAMESAKE_ROW.allowed(options):
        text = f"Kept {where}: it is named like a summary, but its numbers are those of any row."
        return [], [NAMESAKE_ROW.taken(options, text, sure=False)]
    text = f"Set aside as a summary of other rows: {where}."
    return list(found), [TOTALS_ROW.taken(options, text, sure=distance < _ORDINARY / 2)]


def _distance_from_summary(values: NDArray[np.float64], row: int) -> float:
    """In standard deviations from the other rows' mean; 0 for a row that is a sum, or sparse."""
    own, rest = values[row], np.delete(values[:_JUDGED_ROWS], [row][: row < _JUDGED_ROWS], axis=0)
    judged = ~np.isnan(own) & (np.fmax.reduce(rest) > np.fmin.reduce(rest))
    if judged.sum() < 2 or np.isnan(own).sum() > 2 * np.isnan(rest).sum(axis=1).mean() + 0.5:
        return 0.0
    own, rest = own[judged], rest[:, judged]
    with np.errstate(over="ignore", invalid="ignore"):
        is_sum = np.abs(own) >= 0.95 * np.fmax(
            np.abs(np.nansum(rest, axis=0)), 1.2 * np.fmax.reduce(np.abs(rest))
        )
        distances = (own - np.nanmean(rest, axis=0)) / np.nanstd(rest, axis=0)
        is_apart = is_sum.any() or not (np.abs(distances) < 4).all()
        return 0.0 if is_apart else float(np.sqrt(np.mean(distances**2)))


def _summaries(
    numbers: NDArray[np.float64], text: Mapping[str, Text], strays: Mapping[str, Strays]
) -> dict[int, str]:
    """Row -> its label, or "" if only its numbers give it away."""
    height = len(numbers)
    if height < 3:
        return {}
    values = numbers[:, :_CHECKED_COLUMNS]
    edge = np.union1d([0], np.arange(max(height - _EDGE_ROWS, 1), height))
    found = _labelled_at_edge(_lone_labels(text, strays, edge), height)
    found |= _subtotals(values, text, found)
    if not found and height > 4 and values.shape[1] > 1:
        if _is_sum(values[-1], values[:-1], 0.9):
            found[height - 1] = ""
        elif _is_sum(values[0], values[1:], 0.9):  # yearbooks put the whole country first
            found[0] = ""
    return dict(sorted(found.items()))


def _matches(labels: list[str], words: str) -> list[bool]:
    return pl.Series(labels, dtype=pl.String).str.contains(rf"(?i)^\W*(?:{words})\W*$").to_list()


def _lone_labels(
    text: Mapping[str, Text], strays: Mapping[str, Strays], rows: NDArray[np.intp]
) -> list[tuple[int, str]]:
    """The rows' labels that sound like a summary and occur once, so are not a group's name."""
    words = f"{_SUM}|{_MEAN}|{_OTHER}"
    labels: list[tuple[int, str, Text | None]] = [
        (row, cell, column)
        for column in list(text.values())[:_CHECKED_COLUMNS]
        for row, cell in zip(rows.tolist(), column.cells(rows), strict=True)
        if cell
    ]
    for first in list(strays.values())[:1]:
        cells = zip(rows.tolist(), first.cells(rows), strict=True)
        labels += [(row, cell, None) for row, cell in cells if cell]
    matching = _matches([label for _, label, _ in labels], words)
    return [
        (row, label)
        for (row, label, column), matches in zip(labels, matching, strict=True)
        if matches and (column is None or np.count_nonzero(column.codes == column.codes[row]) == 1)
    ]


def _labelled_at_edge(labels: list[tuple[int, str]], height: int) -> dict[int, str]:
    """Summaries in the first row or closing the table. Max and Min are names too, when alone."""
    by_row = dict(labels)
    sure = dict(zip(by_row, _matches(list(by_row.values()), f"{_SUM}|{_MEAN}"), strict=True))
    first = height
    while first - 1 in by_row and first > 2:
        first -= 1
    closing = range(first, height)
    rows = list(closing) if len(closing) > 2 or any(sure[row] for row in closing) else []
    return {row: by_row[row] for row in [*rows, *([0] if sure.get(0) else [])]}


def _subtotals(
    values: NDArray[np.float64], text: Mapping[str, Text], known: Mapping[int, str]
) -> dict[int, str]:
    """Rows such as "North total" whose numbers are the sum of the rows above."""
    candidates: dict[int, str] = {}
    for column in list(text.values())[:3]:
        levels = pl.Series(column.levels[:50_000].tolist(), dtype=pl.String)
        codes = levels.str.contains(rf"(?i)^(?:{_SUM})\b|\b(?:{_SUM})$").arg_true().to_numpy()
        if len(codes):
            rows = np.flatnonzero(np.isin(column.codes, codes))[:_MOST_CANDIDATES]
            candidates |= dict(zip(rows.tolist(), column.cells(rows), strict=True))
    found: dict[int, str] = {}
    start = int(0 in known)
    for row in sorted(candidates):
        closes = row == len(values) - 1 and row - start < 2
        parts = values[list(found)] if closes else values[start:row]
        if len(parts) and _is_sum(values[row], parts, 0.5):
            found[row] = candidates[row]
        start = row + 1
    return found


def _is_sum(row: NDArray[np.float64], parts: NDArray[np.float64], share: float) -> bool:
    """Whether the row is the parts' sum, to rounding, in over that share of its columns."""
    telling = np.flatnonzero(~np.isnan(row) & (row != 0))
    allowed = (1 - share) * len(telling)
    # A zero proves nothing where it matches, but counts against the row where it does not.
    for column in (*telling, *np.flatnonzero(row == 0)):
        with np.errstate(over="ignore", invalid="ignore"):
            total = np.nansum(parts[:, column])
            allowed -= not np.isclose(total, row[column], rtol=1e-3, atol=1e-9 * (row[column] == 0))
        if allowed < 0:
            return False
    return len(telling) > (share > 0.5)
