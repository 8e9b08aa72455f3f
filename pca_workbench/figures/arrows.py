"""Variables as arrows from the origin, with names that do not overlap."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from pca_engine import Matrix
from pca_workbench.figures import theme

NAME_WIDTH = 22
# Of the chart's half-height, at the font size below.
LINE_HEIGHT = 0.075
LETTER_WIDTH = 0.032


def add_arrows(
    figure: go.Figure, tips: Matrix, names: Sequence[str], reach: float, colour: str = theme.MUTED
) -> None:
    """Arrows to (m, 2) or (m, 3) tips. `reach` is half the chart's height in data units."""
    ends = np.full((3 * len(tips), tips.shape[1]), np.nan)
    ends[0::3], ends[1::3] = 0, tips
    full_names = [text for name in names for text in ("", theme.plain(name), "")]
    lines = {
        **dict(zip("xyz", ends.T, strict=False)),
        "name": "variables",
        "showlegend": False,
        "hovertext": full_names,
        "hoverinfo": "text",
    }
    if tips.shape[1] == 3:
        figure.add_scatter3d(mode="lines", line={"color": colour, "width": 5}, **lines)
        # Unlike a trace's text, annotations are never hidden behind the points.
        figure.layout.scene.annotations = [
            dict(zip("xyz", tip, strict=True)) | _name(name)
            for tip, name in zip(tips, names, strict=True)
        ]
        return
    heads = {"symbol": "arrow", "angleref": "previous", "size": [0, 9, 0] * len(tips)}
    line = {"color": colour, "width": 1.4}
    figure.add_scatter(mode="lines+markers", line=line, marker=heads | {"color": colour}, **lines)
    add_names(figure, tips, names, reach)


def add_names(figure: go.Figure, tips: Matrix, names: Sequence[str], reach: float) -> None:
    """Write each name outward of its point, moved up or down with a leader where crowded."""
    heights = _uncrowded_heights(tips / reach, names) * reach
    moved = np.abs(heights - tips[:, 1]) > 0.4 * LINE_HEIGHT * reach
    outward = np.where(tips[:, 0] >= 0, 1, -1)
    starts = tips[:, 0] + outward * reach * np.where(moved, 0.04, 0.01)
    gap = np.full(moved.sum(), np.nan)
    figure.add_scatter(
        x=np.column_stack([tips[moved, 0], starts[moved], gap]).ravel(),
        y=np.column_stack([tips[moved, 1], heights[moved], gap]).ravel(),
        mode="lines",
        line={"color": theme.MUTED, "width": 0.6, "dash": "dot"},
        showlegend=False,
        hoverinfo="skip",
    )
    figure.layout.annotations += tuple(
        {"x": x, "y": y, "xanchor": "left" if side > 0 else "right"} | _name(name)
        for name, x, y, side in zip(names, starts, heights, outward, strict=True)
    )


def _name(name: str) -> dict[str, object]:
    text = theme.plain(name, NAME_WIDTH)
    return {"text": text, "showarrow": False, "font": {"size": 12, "shadow": "auto"}}


def _uncrowded_heights(tips: Matrix, names: Sequence[str]) -> np.ndarray:
    """Each name takes the free height nearest its own."""
    placed: list[tuple[float, float, float]] = []
    for (x, y), name in zip(tips, names, strict=True):
        width = LETTER_WIDTH * sum(1 if letter < "⺀" else 2 for letter in name[:NAME_WIDTH])
        left, right = (x, x + width) if x >= 0 else (x - width, x)
        taken = [height for start, end, height in placed if start < right and left < end]
        options = [y, *(height + step * LINE_HEIGHT for height in taken for step in (1, -1))]
        free = [o for o in options if all(abs(o - t) > 0.99 * LINE_HEIGHT for t in taken)]
        placed.append((left, right, min(free, key=lambda option: abs(option - y))))
    return np.array([height for _, _, height in placed])
