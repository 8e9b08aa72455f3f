"""Take out the rows that only showed themselves once the body was read."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pca_workbench.notes import Note, counted
from pca_workbench.reading.cells.head_sample import Row, Sample
from pca_workbench.reading.cells.notations import allowed_notations, is_notated
from pca_workbench.reading.guesses import LINES_BELOW, REPEATED_HEADER, takes_newer
from pca_workbench.reading.layout.footnotes import (
    FOOTER_ROWS,
    footer_start,
    jottings_start,
    left_out,
)
from pca_workbench.reading.parsing.blocks import NO_ROWS
from pca_workbench.reading.parsing.parsed_rows import Body
from pca_workbench.reading.parsing.second_table import second_table
from pca_workbench.reading.table import ReadOptions

_SHOWN_COLUMNS = 200


def trimmed(body: Body, names: Row, options: ReadOptions) -> tuple[Body, list[Note]]:
    """The body without blank rows, notes below the table, and repeats of the header."""
    footer, notes = _footer(body, min(len(names), _SHOWN_COLUMNS), options)
    repeats = _repeated_headers(body, names) if REPEATED_HEADER.allowed(options) else NO_ROWS
    other, other_notes = second_table(body, repeats, options)
    if len(other):
        footer, notes, repeats = other, [], NO_ROWS
    if len(repeats):
        text = f"Left out {counted(len(repeats), 'repeat')} of the header among the rows."
        notes.append(REPEATED_HEADER.taken(options, text))
    return body.without_rows(np.concatenate([body.blank, footer, repeats])), notes + other_notes


def _footer(body: Body, columns: int, options: ReadOptions) -> tuple[NDArray[np.intp], list[Note]]:
    if not LINES_BELOW.allowed(options):
        return NO_ROWS, []
    is_blank = np.zeros(body.height, dtype=bool)
    is_blank[body.blank] = True
    filled = np.flatnonzero(~is_blank)[-FOOTER_ROWS:]
    # One blank row stands for a run of them.
    rows = np.union1d(filled, filled[1:] - 1)
    cells = body.rows(rows, columns)
    for row, written in zip(rows, cells, strict=True):
        if not is_blank[row] and not any(written):
            written[:] = ["NA"] * columns
    measured = np.isin(np.arange(columns), body.number_columns)
    start = footer_start(Sample.of(cells), measured)
    if takes_newer(options):
        start = min(start, jottings_start(Sample.of(cells)))
    notations = allowed_notations(options)
    notated = [is_notated(row, notations).sum() > 1 for row in cells[start:]]
    start += max((index for index, is_data in enumerate(notated, 1) if is_data), default=0)
    text = left_out("below the table", cells[start:])
    return rows[start:], [LINES_BELOW.taken(options, text)] if text else []


def _repeated_headers(body: Body, names: Row) -> NDArray[np.intp]:
    """Files joined end to end repeat their header."""
    header = pl.Series([name.strip() for name in names], dtype=pl.String)
    strays = body.strays
    repeating = strays.filter(strays["word"] == header[strays["column"]])["row"].to_numpy()
    rows, counts = np.unique(repeating, return_counts=True)
    named = int((header[body.number_columns] != "").sum())
    return rows[2 * counts > named]
