"""What was estimated, changed or left unused in a file of new rows."""

from collections.abc import Iterator, Mapping

import numpy as np

from pca_workbench.analysis.arrays import Rows
from pca_workbench.analysis.data.labels import row_names
from pca_workbench.analysis.fitting.selection import EMPTY, TOO_LARGE
from pca_workbench.analysis.rows.inspection import Inspection
from pca_workbench.notes import Note, counted, listed


def notes_on_the_huge(rows: Inspection, positions: Rows) -> Iterator[Note]:
    if len(positions):
        names = listed(rows.labels(positions[:3]) + [""] * (len(positions) - 3), 3)
        text = (
            f"A number too large to compute with was taken as {TOO_LARGE:.0e} in {names}. The "
            "scores and distances there say only that the row is far out."
        )
        yield Note("too-large", text, warning=True)


def notes_on_gaps(
    rows: Inspection, columns: tuple[str, ...], gaps: Rows, unloggable: Rows
) -> Iterator[Note]:
    if empty := [name for name in columns if name in rows.table.empty_columns]:
        text = f"Empty in every row, and so filled from the fitted model: {listed(empty)}."
        yield Note("empty-columns", text, warning=True)
    if unloggable.any():
        names = listed([columns[index] for index in np.flatnonzero(unloggable)])
        text = (
            f"Treated as gaps: {counted(int(unloggable.sum()), 'value')} too low to have a "
            f"logarithm, in {names}."
        )
        yield Note("no-logarithm", text, warning=True)
    if len(gappy := np.flatnonzero(gaps)):
        first = gappy[:3]
        places = [
            f"{label} ({listed([columns[index] for index in np.flatnonzero(missing)], 2)})"
            if missing.any()
            else label
            for label, missing in zip(rows.labels(first), np.isnan(rows.raw(first)), strict=True)
        ]
        text = (
            f"Estimated {counted(int(gaps.sum()), 'gap')} from the fitted model, in "
            f"{'; '.join(places)}{f'; and {len(gappy) - 3:,} more' if len(gappy) > 3 else ''}. "
            "A row with an estimate can look more ordinary than it is."
        )
        yield Note("filled-gaps", text, warning=True)


def notes_on_the_unused(
    rows: Inspection, columns: tuple[str, ...], left_out: Mapping[str, Rows]
) -> Iterator[Note]:
    if (empty := left_out.get(EMPTY)) is not None:
        names = listed(row_names(rows.table, rows.naming, empty[:3]))
        text = f"Not projected: {counted(len(empty), 'row')} with no measurement"
        yield Note("empty-rows", f"{text} ({'such as ' if len(empty) > 3 else ''}{names}).")
    used = set(columns)
    if unused := [name for name in rows.table.empty_columns if name not in used]:
        yield Note("empty-columns", f"Left out, having no values: {listed(unused)}.")
    if extra := [name for name in rows.table.columns if name not in used]:
        yield Note("extra-columns", f"Carried along, but not used: {listed(extra, 8)}.")
