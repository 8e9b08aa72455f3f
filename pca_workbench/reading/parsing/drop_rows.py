"""Take out the rows that only showed themselves once the body was read."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pca_workbench.notes import Note, counted
from pca_workbench.reading.cells.head_sample import Row, Sample
from pca_workbench.reading.layout.footnotes import FOOTER_ROWS, footer_start, lines_note
from pca_workbench.reading.parsing.parsed_rows import Body

_SHOWN_COLUMNS = 200


def trimmed(body: Body, names: Row) -> tuple[Body, list[Note]]:
    """The body without blank rows, notes below the table, and repeats of the header."""
    footer, notes = _footer(body, min(len(names), _SHOWN_COLUMNS))
    repeats = _repeated_headers(body, names)
    if len(repeats):
        text = f"Left out {counted(len(repeats), 'repeat')} of the header among the rows."
        notes.append(Note("repeated-header", text))
    return body.without_rows(np.concatenate([body.blank, footer, repeats])), notes


def _footer(body: Body, columns: int) -> tuple[NDArray[np.intp], list[Note]]:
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
    return rows[start:], lines_note("below the table", cells[start:])


def _repeated_headers(body: Body, names: Row) -> NDArray[np.intp]:
    """Files joined end to end repeat their header."""
    header = pl.Series([name.strip() for name in names], dtype=pl.String)
    strays = body.strays
    repeating = strays.filter(strays["word"] == header[strays["column"]])["row"].to_numpy()
    rows, counts = np.unique(repeating, return_counts=True)
    named = int((header[body.number_columns] != "").sum())
    return rows[2 * counts > named]
