"""Variables as arrows from the origin, with names that do not overlap."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from pca_engine import Matrix, Vector
from pca_workbench.figures import theme
from pca_workbench.notes import breadth, shortened_apart

NAME_WIDTH = 26
# Of the chart's half-height, at the font size below.
LINE_HEIGHT = 0.075
LETTER_WIDTH = 0.032
HALF_VIEW = np.pi / 8  # of Plotly's 3D camera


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
        _add_names_in_space(figure, tips, names)
        return
    heads = {"symbol": "arrow", "angleref": "previous", "size": [0, 9, 0] * len(tips)}
    line = {"color": colour, "width": 1.4}
    marker = {**heads, "color": colour, "line": {"width": 0}}
    figure.add_scatter(mode="lines+markers", line=line, marker=marker, **lines)
    add_names(figure, tips, names, reach)


def add_names(
    figure: go.Figure, tips: Matrix, names: Sequence[str], reach: float, *, of_points: bool = False
) -> None:
    """Write each name beside its place, moved up or down with a leader where crowded.

    An arrow's name goes outward. A point's goes inward, or it would widen the axes.
    """
    names = shortened_apart(names, NAME_WIDTH)
    sides = np.where((tips[:, 0] >= 0) != of_points, 1, -1)
    if of_points:
        tips = tips + np.outer(sides, [0.04 * reach, 0])
    heights = _uncrowded_heights(tips / reach, names, sides) * reach
    moved = np.abs(heights - tips[:, 1]) > 0.4 * LINE_HEIGHT * reach
    starts = tips[:, 0] + sides * reach * np.where(moved, 0.04, 0.01)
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
        for name, x, y, side in zip(names, starts, heights, sides, strict=True)
    )


def _add_names_in_space(figure: go.Figure, tips: Matrix, names: Sequence[str]) -> None:
    """Names set apart for the opening view, on leaders that follow when the scene is turned."""
    scene = figure.layout.scene
    eye = np.array([scene.camera.eye[axis] for axis in "xyz"])
    across = np.cross([0, 0, 1], eye)
    screen = np.array([side / np.linalg.norm(side) for side in (across, np.cross(eye, across))])
    stretch = np.array([scene.aspectratio[a] / np.ptp(scene[f"{a}axis"].range) for a in "xyz"])
    depths = (eye - tips * stretch) @ eye / np.linalg.norm(eye)
    seen = tips * stretch @ screen.T / (depths[:, None] * np.tan(HALF_VIEW))
    names, sides = shortened_apart(names, NAME_WIDTH), np.where(seen[:, 0] >= 0, 1, -1)
    lifts = (_uncrowded_heights(seen, names, sides) - seen[:, 1]) * figure.layout.height / 2
    leader = {"showarrow": True, "arrowhead": 0, "arrowwidth": 0.7, "arrowcolor": theme.MUTED}
    # Unlike a trace's text, annotations are never hidden behind the points.
    scene.annotations = [
        dict(zip("xyz", tip, strict=True))
        | _name(name)
        | leader
        | {"ax": 12 * side, "ay": -lift, "xanchor": "left" if side > 0 else "right"}
        for tip, name, lift, side in zip(tips, names, lifts, sides, strict=True)
    ]


def _name(name: str) -> dict[str, object]:
    return {"text": theme.plain(name), "showarrow": False, "font": {"size": 12, "shadow": "auto"}}


def _uncrowded_heights(tips: Matrix, names: Sequence[str], sides: Vector) -> Vector:
    """Names that share a stretch of the x axis move apart, keeping their order and the frame."""
    order = np.argsort(tips[:, 1], kind="stable")
    x, y = tips[order].T
    widths = LETTER_WIDTH * (np.array([breadth(names[index]) for index in order]) + 2)
    left = np.where(sides[order] > 0, x, x - widths)
    clash = left[:, None] < left + widths
    clash &= clash.T

    def raised(heights: Vector, clash: np.ndarray) -> Vector:
        heights = heights.copy()
        for index, height in enumerate(heights):
            below = heights[:index][clash[index, :index]]
            heights[index] = (below + LINE_HEIGHT).max(initial=height)
        return heights

    def lowered(heights: Vector) -> Vector:
        return -raised(-heights[::-1], clash[::-1, ::-1])[::-1]

    # Both ways clear every clash, so their mean does too, and it moves each name least.
    spread = (raised(y, clash) + lowered(y)) / 2
    bottom, top = y.min(initial=LINE_HEIGHT - 1), y.max(initial=1 - LINE_HEIGHT)
    return raised(lowered(spread.clip(max=top)).clip(min=bottom), clash)[np.argsort(order)]
