"""Titles and notes around a table."""

import re
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from pca_workbench.notes import counted, shortened
from pca_workbench.reading.cells.head_sample import Row, Sample

FOOTER_ROWS = 60
PROSE = re.compile(
    r"(?i)^(?:[^\w\s]|_|(?:notes?|sources?|end)\b|注|\w{0,2}来源)|: |:$|：|\S+ +\S+ +\S+ +\S"
)
_NOTE = re.compile(r"(?i)(?:notes?|sources?|quelle) ?:")


def footer_start(tail: Sample, measured: NDArray[np.bool_]) -> int:
    """The index of the first of the notes that end these rows, or their count if there are none."""
    start = len(tail.rows)
    if not measured.any():
        return start
    for row in range(len(tail.rows) - 1, 0, -1):
        texts = tail.texts(row)
        if not texts:
            continue
        has_number = (tail.number[row] & measured).any() and not _NOTE.match(texts[0])
        has_label = tail.word[row, tail.filled[row].argmax()]
        after_blank = tail.blank[row - 1]
        if has_number:
            # "Rows: 150" is a note, but a row of data with few values is not.
            detail = texts[0].endswith(":") or (after_blank and len(measured) > 4)
            if not (len(texts) == 2 and has_label and detail):
                break
        elif (tail.filled[row] & ~tail.word[row] & ~tail.number[row] & measured).sum() > 1:
            break
        in_number_column = (tail.word[row] & measured).any()
        prose = PROSE.search(texts[0]) and (has_label or len(texts) == 1)
        if after_blank or prose or (in_number_column and len(texts) == 1):
            start = row
    return start


def jottings_start(tail: Sample) -> int:
    """Where, below a blank row, a few cells were worked out under a table that is far fuller."""
    counts, blanks = tail.filled.sum(axis=1), np.flatnonzero(tail.blank)
    for row in blanks.tolist():
        above, below = counts[:row], counts[row:]
        if row >= 5 and above[-5:].all() and 0 < np.count_nonzero(below) <= row / 3:
            usual = np.percentile(above[above > 0], 10)
            if 2 * below.max() <= usual:
                return int(row + (below > 0).argmax())
    return len(tail.rows)


def quoted(row: Row) -> str:
    return "“" + shortened(", ".join(islice(filter(None, map(str.strip, row)), 20))) + "”"


def left_out(place: str, rows: list[Row]) -> str | None:
    """The sentence on these lines, unless all are blank."""
    if not (lines := [row for row in rows if any(map(str.strip, row))]):
        return None
    return f"Left out {counted(len(lines), 'line')} {place}, starting with {quoted(lines[0])}."
