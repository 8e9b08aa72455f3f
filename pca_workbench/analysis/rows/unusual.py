"""What to say of unusual rows: in a sentence, of one row, and as a table."""

from typing import Any

import numpy as np

from pca_workbench.analysis.arrays import Rows
from pca_workbench.analysis.result import Result
from pca_workbench.analysis.rows.inspection import Inspection, inspect
from pca_workbench.analysis.rows.outlier_causes import cause_of, cause_words, causes
from pca_workbench.analysis.rows.runs import run_words, runs
from pca_workbench.notes import counted, shortened

FEW_ROWS = 10


def unusual_rows(result: Result) -> str:
    """Which rows stand out, and why; or just that none does."""
    rows, noun = inspect(result), result.rows_noun
    if not (len(rows.outliers.ranked) or runs(rows)):
        if label := _dominant(result):
            return f"No row passes the limits, but {label} makes up most of a component by itself."
        if len(rows) < FEW_ROWS:
            return f"With only {len(rows)} {noun}, none can be told to stand out."
        if result.k == len(rows) - 1:
            return (
                "With as many components as the rows allow, every row is equally far from the "
                "centre. Keep fewer to tell them apart."
            )
        return "No row stands out." if noun == "rows" else f"None of the {noun} stands out."
    return findings_on(rows, f"the {len(rows):,} {noun}")


def _dominant(result: Result) -> str | None:
    """The row that a warning offers to leave out. With few rows to a component, T² misses it."""
    for note in result.notes:
        if note.code == "dominant-row" and note.fix:
            rows = np.asarray(note.fix.changes["exclude"])
            return shortened(result.fit.labels(result.fit.rows.searchsorted(rows))[0])
    return None


def findings_on(rows: Inspection, whole: str) -> str:
    """For rows of which some stand out. `whole` names them all: `the 251 rows`."""
    found, episodes = rows.outliers, runs(rows)
    count = len(found.ranked)
    if not count:
        return run_sentence(rows, lead=True)
    worst = int(found.ranked[0])
    label, why = shortened(rows.label(worst)), cause_words(rows, cause_of(rows, worst))
    if count == 1:
        sentence = f"{label} stands out among {whole}: {why}."
    else:
        together, aside = int(np.count_nonzero(found.distances.group > 1)), ""
        if found.screen and together > len(found.screen.groups):
            how = "as a group apart" if len(found.screen.groups) == 1 else "in small groups apart"
            aside = f", {how}" if together == count else f", {together:,} of them {how}"
        elif found.screen is None and not episodes:
            luck = f"about {found.expected:,.0f}" if found.expected >= 0.5 else "fewer than one"
            aside = f" past a 99% limit, where chance would give {luck}"
        sentence = f"{count:,} of {whole} stand out{aside}. The furthest is {label}: {why}."
    return f"{sentence} {run_sentence(rows)}".strip()


def run_sentence(rows: Inspection, *, lead: bool = False) -> str:
    """On the run that goes furthest out; "" without one. As the `lead`, it gives a cause too."""
    if not (episodes := runs(rows)):
        return ""
    first = episodes[0]
    sentence = f"A run stands out: {run_words(rows, first)}."
    if len(episodes) > 1:
        sentence = f"{len(episodes):,} runs stand out, above all {run_words(rows, first)}."
    if not lead:
        return sentence
    peak = int(first.positions[rows.outliers.excess[first.positions].argmax()])
    why = cause_words(rows, cause_of(rows, peak))
    return f"{sentence} It peaks at {shortened(rows.label(peak))}: {why}."


def row_verdict(rows: Inspection, position: int) -> str:
    found, label = rows.outliers, shortened(rows.label(position))
    if not found.noticeable[position]:
        verdict = f"{label} is ordinary."
    else:
        degree = "unusual" if found.excess[position] > 1 else "borderline"
        if found.distances.group[position] > 1 and np.count_nonzero(found.distances.group) > 1:
            degree += ", like a few others"
        verdict = f"{label} is {degree}: {cause_words(rows, cause_of(rows, position))}."
    if gaps := int(np.isnan(rows.raw(np.array([position]))).sum()):
        verdict += f" It has {counted(gaps, 'gap')}, and could only be judged on the rest."
    return verdict


def limits_in_words(rows: Inspection) -> str:
    limits, screen = rows.outliers.limits, rows.outliers.screen
    past = f"its T² passes {limits.t2_99:,.4g}"
    past += "" if limits.q_99 is None else f" or its Q passes {limits.q_99:,.4g}"
    start = f"With {counted(len(rows.model.axes), 'component')}, a row is unusual if {past}"
    if screen is None:
        return f"{start}. These are the classical 99% limits, which assume normal data."
    single = ""
    if screen.weights.any():
        single = (
            f"; if one value lies over {np.sqrt(screen.value_limit):,.1f} standard deviations from "
            "its column's mean"
        )
        if screen.suspect_from < screen.value_limit and screen.suspicion_limit < np.inf:
            far = np.sqrt(screen.suspect_from)
            single += f", or over {far:.1f} in a row whose values do not fit together"
        single += "; or if it is in a small group far from the rest"
    return f"{start}{single}. These limits come from the rows analysed."


def unusual_table(rows: Inspection, positions: Rows | None = None) -> dict[str, Any]:
    """Columns for a frame: the unusual rows, worst first, or else the given positions.

    `row` counts the table's rows from 0. `cause` is the column to look at, with the row's own
    `value` there and the `expected` one. Rows that are ordinary have none of these.
    """
    found = rows.outliers
    positions = found.ranked if positions is None else positions
    marked = found.noticeable[positions]
    explained = list(causes(rows, positions[marked]))

    def spread(cells: list[Any], blank: Any) -> list[Any]:
        remaining = iter(cells)
        return [next(remaining) if is_marked else blank for is_marked in marked.tolist()]

    return {
        "row": rows.rows[positions],
        "label": rows.labels(positions),
        "T2": found.t2[positions],
        "Q": found.q[positions],
        "times_limit": found.excess[positions],
        "past": past_limits(rows, positions),
        "cause": spread([cause.first.column for cause in explained], ""),
        "value": spread([cause.first.value for cause in explained], np.nan),
        "expected": spread([cause.first.expected for cause in explained], np.nan),
        "share": spread([cause.share for cause in explained], np.nan),
        "why": spread([cause_words(rows, cause) for cause in explained], ""),
    }


def past_limits(rows: Inspection, positions: Rows) -> np.ndarray:
    """Which limit each row passes: `no`, `T2`, `Q`, `T2 and Q`, or else one of the screen's."""
    along, off, value, group = (each > 1 for each in rows.outliers.multiples(positions))
    words = np.array(["no", "T2", "Q", "T2 and Q", "one value", "a group apart"], dtype=object)
    return words[np.select([along | off, group, value], [along + 2 * off, 5, 4])]
