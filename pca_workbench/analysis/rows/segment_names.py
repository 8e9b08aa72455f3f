"""Users' names for segments. A name follows its rows when the segments change, or is set aside."""

from collections.abc import Sequence

import numpy as np

from pca_workbench.analysis.arrays import Rows, sample_rows
from pca_workbench.analysis.settings import Settings

REMEMBERED_ROWS = 60
LEAST_OVERLAP = 0.7  # rows in both the old and the new segment, of those in either

Members = tuple[int, tuple[int, ...]]


def members_of(rows: Rows) -> Members:
    """Enough of a segment's rows in the table to know it again."""
    return len(rows), tuple(rows[sample_rows(len(rows), REMEMBERED_ROWS)].tolist())


def placed_names(
    settings: Settings, rows: Rows, codes: Rows, sizes: Rows
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Each segment's given name or "", and the names that fit no segment.

    Names that came without members go by the segments' order.
    """
    placed, unplaced = [""] * len(sizes), []
    members = dict(enumerate(settings.segment_members))
    for place, name in enumerate(settings.segment_names):
        if not name:
            continue
        code = _successor(members[place], rows, codes, sizes) if place in members else place
        if code is not None and code < len(placed) and not placed[code]:
            placed[code] = name
        else:
            unplaced.append(name)
    return tuple(placed), tuple(unplaced)


def _successor(members: Members, rows: Rows, codes: Rows, sizes: Rows) -> int | None:
    """Only the rows still in use count, so a name survives a filter."""
    size, remembered = members
    positions = np.searchsorted(rows, remembered).clip(max=len(rows) - 1)
    positions = positions[rows[positions] == remembered]
    if not len(positions):
        return None
    shared = np.bincount(codes[positions], minlength=len(sizes)) * size / len(remembered)
    code = int(shared.argmax())
    either = shared.sum() + max(sizes[code] - shared[code], 0)
    return code if shared[code] >= LEAST_OVERLAP * either else None


def shown_names(given: Sequence[str]) -> tuple[str, ...]:
    """`Segment 2` where there is no name, and never the same name twice."""
    names: list[str] = []
    for code, name in enumerate(given):
        name = name or f"Segment {code + 1}"
        while name in names:
            name += f" ({code + 1})"
        names.append(name)
    return tuple(names)
