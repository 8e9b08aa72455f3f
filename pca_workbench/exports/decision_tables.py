"""Segments and the ranking as tables, for their pages, the report and the workbook."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from pca_workbench.analysis.rows.derived import SEGMENT
from pca_workbench.analysis.rows.rank_intervals import MOST_COMPARED
from pca_workbench.analysis.rows.ranking import Ranking
from pca_workbench.analysis.rows.segments import Segments
from pca_workbench.exports.tables import beside, block_rows, rows_frame

MOST_PROFILED = 200


def segments_frame(found: Segments) -> pd.DataFrame:
    """A row for each segment. Shares run from 0 to 1."""
    fit, split = found.result.fit, found.split
    return pd.DataFrame(
        {
            "Segment": found.names,
            "Rows": split.sizes,
            "Share": split.sizes / fit.n_rows,
            "Description": [profile.sentence for profile in found.profiles],
            "Most typical": ["; ".join(fit.labels(typical[:3])) for typical in split.typical],
            "Kept when resampled": split.kept,
        }
    )


def segment_blocks(found: Segments, code: int) -> Iterator[pd.DataFrame]:
    """One segment's rows as the file has them, with its name, a block at a time."""
    fit, size = found.result.fit, block_rows(found.result)
    rows = fit.rows[found.positions(code)]
    for block in np.split(rows, range(size, len(rows), size)):
        yield beside(rows_frame(fit.table, block), {SEGMENT: [found.names[code]] * len(block)})


def profiles_frame(found: Segments) -> pd.DataFrame:
    """Each segment's mean in the file's units, or its share of a category's value."""
    lines = []
    for line in found.grid(MOST_PROFILED):
        first = next(filter(None, line))
        means = [trait.inside if trait else np.nan for trait in line]
        lines.append([first.column, first.value or "", *means, first.overall])
    names = [f"Mean in {name}" for name in found.names]
    return pd.DataFrame(lines, columns=["Column", "Value", *names, "Mean of all"])


def ranking_frame(found: Ranking, most: int = MOST_COMPARED) -> pd.DataFrame:
    """The first rows of the ranking. Every row's index and rank are with its scores."""
    fit, standings = found.result.fit, found.standings
    shown = standings.order[:most]
    span, clear = found.intervals(shown), found.clear_of_next(len(shown))
    frame = pd.DataFrame(
        {
            "Rank": standings.ranks[shown],
            "Name": fit.labels(shown),
            "Index": standings.index[shown],
            "Best rank": span.best,
            "Worst rank": span.worst,
            "Clear of the next": [*np.where(clear, "yes", "no"), ""][: len(shown)],
        }
    )
    if fit.selection.gaps:
        frame["Estimated values"] = np.isnan(fit.raw(shown)).sum(axis=1)
    return frame


def weights_frame(found: Ranking) -> pd.DataFrame:
    """A negative weight counts the wrong way."""
    features, lower = found.result.fit.features, set(found.lower_is_better)
    better = ["lower" if name in lower else "higher" for name in features]
    frame = pd.DataFrame({"Indicator": features, "Better": better, "Weight": found.weights})
    return frame.sort_values("Weight", ascending=False, kind="stable", ignore_index=True)
