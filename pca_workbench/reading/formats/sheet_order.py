"""Which of a workbook's sheets likely holds the data, going by their names and sizes."""

import re
from collections.abc import Mapping
from typing import NamedTuple

_ASIDE = re.compile(
    r"(?i)(?<![a-z])(?:read ?me|notes?|info(?:rmation)?|about|contents?|cover|legend|key|dictionary"
    r"|code ?book|meta ?data|descriptions?|instructions?|summary|overview|dashboard|pivot|settings"
    r"|parameters|lookups?|loadings|eigen\w+|correlations?|inhalt|hinweise|sommaire|说明)(?![a-z])"
)
_DWARFED = 10  # times as many numbers
_FEW_CELLS = 200


class Size(NamedTuple):
    cells: int
    numbers: int


def in_order(sizes: Mapping[str, Size]) -> list[str]:
    """As in the workbook, but notes, summaries and scraps come after a larger table."""
    most = max((size.numbers for size in sizes.values()), default=0)

    def is_aside(name: str) -> bool:
        cells = sizes[name].cells  # its numbers may be stored as text
        is_scrap = cells < min(_FEW_CELLS, most / _DWARFED)
        return is_scrap or (cells < most and bool(_ASIDE.search(name)))

    return sorted(sizes, key=is_aside)


def rival(sizes: Mapping[str, Size], chosen: str) -> str | None:
    """A sheet with as good a claim: one far larger, or a fair table that comes earlier."""
    if chosen not in sizes:
        return None
    names, own = list(sizes), sizes[chosen]
    rivals = [
        name
        for name, size in sizes.items()
        if not _ASIDE.search(name)
        and (
            size.numbers > 3 * own.cells
            or (names.index(name) < names.index(chosen) and size.cells > own.cells / 2)
        )
    ]
    return rivals[0] if rivals else None
