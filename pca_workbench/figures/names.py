"""Writing names on a chart so that none covers another. Every chart's names are placed here."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from pca_engine import Matrix, Vector
from pca_workbench.figures import theme
from pca_workbench.notes import breadth, shortened_apart

NAME_WIDTH = 26
FONT_SIZE = 11
PADDING = 0.09  # of the points' range, which Plotly leaves free around them and their names
# Pixels from a point to its name. Past the first, a line leads there.
REACHES = np.array([5, 13, 23, 35, 50, 68, 90, 120, 160])
_ANGLES = np.pi / 8 * np.array([0, 8, 4, 12, 2, 6, 10, 14, 1, 7, 9, 15, 3, 5, 11, 13])
_DIRECTIONS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]).round(9)
_SIDES = np.where(np.abs(_DIRECTIONS) < 0.3, 0, np.sign(_DIRECTIONS))
_ALONG = np.linspace(0.25, 0.9, 6)  # where a leader is checked against names
_CELL = 3  # pixels; points are counted on a grid this fine
_COVERING_COST = 22  # a name moves this many pixels further to leave one point in sight
_BESIDE = 9  # pixels
_NARROW, _WIDE = frozenset(" .,:;'!|()ijltfrI-/"), frozenset("mwMW%…@")


def text_size(text: str, font_size: float = FONT_SIZE) -> tuple[float, float]:
    """Width and height in pixels, a little generous for the usual sans-serif fonts."""
    ems = sum(
        0.33 if c in _NARROW else 0.9 if c in _WIDE else 0.68 if c.isupper() else 0.56 * breadth(c)
        for c in text
    )
    return font_size * ems + 3, font_size + 3.0


class Sheet:
    """A plotting area, in pixels, that remembers its points and the names written so far.

    `size` is the least that the area will get: on a larger one the names only move apart.
    """

    def __init__(
        self, extent: Matrix, size: tuple[float, float], *, equal_axes: bool = False
    ) -> None:
        """`extent` holds every (x, y) that the chart must show, or just its corners."""
        low, high = extent.min(axis=0), extent.max(axis=0)
        spans = (high - low) * (1 + 2 * PADDING)
        self.size = np.array(size, dtype=float)
        self.scale = self.size / np.where(spans > 0, spans, spans.max() or 1)
        if equal_axes:
            self.scale = np.full(2, self.scale.min())
        self.origin = (low + high) / 2 - self.size / 2 / self.scale
        self._points = np.zeros((self.size // _CELL + 2).astype(int))
        self._boxes = np.empty((0, 4))

    def pixels(self, places: Matrix) -> Matrix:
        return (places - self.origin) * self.scale

    def avoid(self, points: Matrix) -> None:
        """Keep names off these points where there is room."""
        self._mark(self.pixels(points))

    def avoid_rings(self, centres: Matrix, diameter: float) -> None:
        around = diameter / 2 * _DIRECTIONS
        self._mark((self.pixels(centres)[:, None] + around).reshape(-1, 2))

    def _mark(self, pixels: Matrix) -> None:
        np.add.at(self._points, tuple(self._cells(pixels).T + 1), 1)

    def _cells(self, pixels: Matrix) -> np.ndarray:
        return (pixels // _CELL).clip(0, np.array(self._points.shape) - 2).astype(int)

    def _count(self, sums: Matrix, low: Matrix, high: Matrix) -> Vector:
        """The points in each box, from their running sums."""
        (x0, y0), (x1, y1) = self._cells(low).T, self._cells(high).T + 1
        return sums[x1, y1] - sums[x0, y1] - sums[x1, y0] + sums[x0, y0]

    def place(
        self, anchors: Matrix, sizes: Matrix, *, insist: bool, outward: bool, most: int | None
    ) -> list[tuple[int, Vector, Vector]]:
        """For each name that fits: its index, its offset in pixels, and the side it is on.

        Without `insist`, a name must lie right beside its point and cover no other.
        """
        reaches = REACHES if insist else REACHES[:1]
        offsets = (reaches[:, None, None] * _DIRECTIONS).reshape(-1, 2)
        sides = np.tile(_SIDES, (len(reaches), 1))
        effort = np.repeat(reaches, len(_ANGLES)) + np.tile(0.2 * np.arange(16), len(reaches))
        sums, placed = self._points.cumsum(axis=0).cumsum(axis=1), []
        for index, (anchor, size) in enumerate(zip(self.pixels(anchors), sizes, strict=True)):
            low = anchor + offsets + (sides - 1) * size / 2
            high = low + size
            free = (low >= 0).all(axis=1) & (high <= self.size).all(axis=1)
            # A name moves with its point or its leader's end, so the way there is claimed too.
            held = np.vstack([np.tile(anchor, (len(_ANGLES), 1)), anchor + offsets[len(_ANGLES) :]])
            start, end, taken = np.minimum(low, held), np.maximum(high, held), self._boxes[:, None]
            free &= ~((start < taken[..., 2:]) & (end > taken[..., :2])).all(axis=2).any(axis=0)
            covered = self._count(sums, low, high)
            # With no line to its own point, a name is read as that of any point right beside it.
            beside = self._count(sums, low - _BESIDE, high + _BESIDE)[: len(_ANGLES)] - 1
            if not insist:
                free &= (covered == 0) & (beside <= 2)
            if not free.any():
                continue
            cost = effort + _COVERING_COST * covered.clip(max=3)
            cost[: len(_ANGLES)] += _COVERING_COST * beside.clip(0, 2)
            if insist:
                leaders = anchor + offsets * _ALONG[:, None, None]
                struck = (leaders > taken[:, None, :, :2]) & (leaders < taken[:, None, :, 2:])
                cost += 2 * _COVERING_COST * struck.all(axis=3).any(axis=(0, 1))
            if outward:
                away = anchor - self.pixels(np.zeros(2))
                cost -= 12 * np.tile(_DIRECTIONS @ away, len(reaches)) / (np.hypot(*away) or 1)
            best = int(np.where(free, cost, np.inf).argmin())
            self._boxes = np.vstack([self._boxes, [*start[best], *end[best]]])
            if np.hypot(*offsets[best]) > REACHES[1]:
                self._mark(anchor + offsets[best] * _ALONG[:, None])
                sums = self._points.cumsum(axis=0).cumsum(axis=1)
            placed.append((index, offsets[best], sides[best]))
            if len(placed) == most:
                break
        return placed


def add_names(
    figure: go.Figure,
    sheet: Sheet,
    anchors: Matrix,
    names: Sequence[str],
    *,
    insist: bool = True,
    outward: bool = False,
    most: int | None = None,
    traces: Sequence[str] | None = None,
    **style: Any,
) -> int:
    """Write the names that fit, earlier ones first, and count them.

    A name is hidden with the legend group that `traces` gives for it.
    """
    texts, font_size = shortened_apart(names, NAME_WIDTH), FONT_SIZE + outward
    sizes = np.array([text_size(text, font_size) for text in texts]).reshape(-1, 2)
    notes = []
    for index, offset, side in sheet.place(
        anchors, sizes, insist=insist, outward=outward, most=most
    ):
        x, y = anchors[index].tolist()
        note = {"x": x, "y": y, "name": f"name:{traces[index] if traces else ''}"}
        if np.hypot(*offset) > REACHES[0] + 1:
            # In the data's units, so that on a larger chart the names move apart as the points do.
            ax, ay = (anchors[index] + offset / sheet.scale).tolist()
            note |= LEADER | {"ax": ax, "ay": ay, "axref": "x", "ayref": "y"}
        else:
            note |= {"showarrow": False, "xshift": offset[0], "yshift": offset[1]}
        notes.append(note | lettering(texts[index], side, font_size) | style)
    figure.layout.annotations += tuple(notes)
    return len(notes)


LEADER: dict[str, Any] = {
    "showarrow": True,
    "arrowhead": 0,
    "arrowwidth": 0.7,
    "arrowcolor": theme.MUTED,
    "standoff": 3,
}


def lettering(text: str, side: Vector, font_size: float) -> dict[str, Any]:
    return {
        "text": theme.plain(text),
        "xanchor": ("right", "center", "left")[int(side[0]) + 1],
        "yanchor": ("top", "middle", "bottom")[int(side[1]) + 1],
        "borderpad": 0,
        "borderwidth": 0,
        "font": {"size": font_size, "shadow": "auto"},
    }
