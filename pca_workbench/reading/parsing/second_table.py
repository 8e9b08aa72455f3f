"""The header once more: does the table go on, or is this another with the same columns?"""

import numpy as np
from numpy.typing import NDArray

from pca_workbench.notes import Note, counted
from pca_workbench.reading.guesses import SECOND_TABLE
from pca_workbench.reading.parsing.blocks import NO_ROWS
from pca_workbench.reading.parsing.parsed_rows import Body
from pca_workbench.reading.table import ReadOptions

_TITLE_ROWS = 4
_JUDGED = 200  # rows of each table, and columns


def second_table(
    body: Body, repeats: NDArray[np.intp], options: ReadOptions
) -> tuple[NDArray[np.intp], list[Note]]:
    """The rows to leave out, given those that repeat the header."""
    if not (len(repeats) and SECOND_TABLE.allowed(options)):
        return NO_ROWS, []
    header, end = int(repeats[0]), int(np.append(repeats, body.height)[1])
    near = body.blank[(body.blank < header) & (body.blank >= header - _TITLE_ROWS)]
    top = int(near.min(initial=header))
    above, below = _filled(body, 0, top), _filled(body, header + 1, end)
    if min(len(above), len(below)) < 3:
        return NO_ROWS, []
    is_twin = len(above) == len(below) < _JUDGED
    differs = _is_on_another_scale(above, below, least_ratio=1.5 if is_twin else 3)
    is_apart = top < header
    rows = counted(body.height - header - 1 - int(np.sum(body.blank > header)), "row")
    if SECOND_TABLE.answer(options) or (is_apart and differs):
        why = ", since their numbers are of another size" if differs else ""
        text = f"Left out {rows} under a repeat of the header as another table{why}."
        return np.arange(top, body.height), [SECOND_TABLE.taken(options, text, sure=False)]
    if not (is_apart or differs):
        return NO_ROWS, []
    sign = "but their numbers are of another size" if differs else "but stand apart from it"
    text = f"The {rows} under a repeat of the header were read as more of the table, {sign}."
    return NO_ROWS, [SECOND_TABLE.offered(options, text)]


def _filled(body: Body, start: int, stop: int) -> NDArray[np.float64]:
    values = body.numbers[start : min(stop, start + _JUDGED), :_JUDGED]
    return values[np.isfinite(values).any(axis=1)]


def _is_on_another_scale(
    above: NDArray[np.float64], below: NDArray[np.float64], least_ratio: float
) -> bool:
    """As logarithms, shares or rescaled copies are, in most columns."""
    both = np.isfinite(above).any(axis=0) & np.isfinite(below).any(axis=0)
    if not both.any():
        return False
    above, below = (np.abs(part[:, both]).clip(max=1e100) for part in (above, below))
    one, other = np.nanmedian(above, axis=0), np.nanmedian(below, axis=0)
    is_outside = (other < np.fmin.reduce(above)) | (other > np.fmax.reduce(above))
    is_far = np.maximum(one, other) > least_ratio * np.minimum(one, other)
    return bool(np.mean(is_outside & is_far) > 0.5)
