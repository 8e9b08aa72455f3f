"""Rows that stand out one after another in time. That is an episode, and not chance."""

from dataclasses import dataclass
from math import ceil, log

import numpy as np

from pca_workbench.analysis.arrays import Rows
from pca_workbench.analysis.cache import once
from pca_workbench.analysis.data.labels import row_labels, row_names
from pca_workbench.analysis.data.timeline import entity_column
from pca_workbench.analysis.rows.inspection import Inspection
from pca_workbench.notes import shortened

LEAST_LENGTH = 3
BY_CHANCE = 0.01  # of tables in random order would have a run
MOST_REPEATS = 0.05  # of the rows may share their time with the row before


@dataclass(frozen=True, eq=False)
class Run:
    positions: Rows  # in the order of time
    at_start: bool
    at_end: bool


@once
def time_order(rows: Inspection) -> Rows | None:
    """The dated positions by entity and time; None where many rows have the same of both."""
    if rows.timeline is None:
        return None
    times = rows.timeline.times[rows.rows]
    order = np.lexsort([times, rows.entities])
    order = order[~np.isnan(times[order])]
    repeats = (np.diff(times[order]) == 0) & (np.diff(rows.entities[order]) == 0)
    return None if repeats.sum() > MOST_REPEATS * len(order) else order


@once
def runs(rows: Inspection) -> list[Run]:
    """Stretches of borderline or unusual rows, the one that goes furthest out first."""
    found = rows.outliers
    marked = found.ranked if found.screen is None else np.flatnonzero(found.noticeable)
    if len(marked) < LEAST_LENGTH or (order := time_order(rows)) is None:
        return []
    out, entities = np.flatnonzero(np.isin(order, marked)), rows.entities[order]
    same = np.diff(entities) == 0
    # One row that dips under the line does not end a run, but it takes one more to make up for it.
    ended = (np.diff(out) > 2) | (np.diff(entities[out]) != 0)
    firsts = np.flatnonzero(np.append(True, ended)[: len(out)])
    counts = np.diff(firsts, append=len(out))
    starts, ends = out[firsts], out[firsts + counts - 1] + 1
    # A batch that has gone wrong is mostly past the limits, which must not excuse its run.
    rate = float(np.clip(len(out) / len(order), 0.01, 0.15))
    least = max(LEAST_LENGTH, ceil(log(BY_CHANCE / len(order)) / log(rate)))
    long = counts - (ends - starts > counts) >= least
    breaks = np.concatenate([[True], ~same, [True]])
    stretches = [
        Run(order[start:end], bool(breaks[start]), bool(breaks[end]))
        for start, end in zip(starts[long].tolist(), ends[long].tolist(), strict=True)
    ]
    return sorted(stretches, key=lambda run: -found.excess[run.positions].max())


def run_words(rows: Inspection, run: Run) -> str:
    """`the last 7 days, from 12/20/2000 to 12/29/2000`"""
    when, count = rows.timeline, len(run.positions)
    assert when
    ends, entity = rows.rows[run.positions[[0, -1]]], entity_column(rows.table)
    # Rows that go by their number must not be given away by their dates.
    first, last = row_names(rows.table, when.columns if rows.naming else (), ends)
    span = f"from {first} to {last}"
    if entity:
        who = row_labels(rows.table, entity, ends)[0] if rows.naming else ""
        return f"{shortened(who)} {span}, {count:,} times in a row".strip()
    step = float(np.median(np.diff(when.times[rows.rows[run.positions]])))
    steps = {1: "years"} if when.in_years else {1: "days", 7: "weeks", 30: "months", 91: "quarters"}
    noun = next((name for days, name in steps.items() if abs(step / days - 1) < 0.07), "rows")
    if run.at_start and run.at_end:
        return f"all {count:,} {noun}, {span}"
    if run.at_start or run.at_end:
        return f"the {'last' if run.at_end else 'first'} {count:,} {noun}, {span}"
    return f"{count:,} {noun} {span}"
