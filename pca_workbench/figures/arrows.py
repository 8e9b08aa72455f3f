"""Variables as arrows from the origin."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from pca_engine import Matrix
from pca_workbench.figures import theme
from pca_workbench.figures.names import FONT_SIZE, LEADER, NAME_WIDTH, Sheet, lettering, text_size
from pca_workbench.notes import shortened_apart

HALF_VIEW = np.pi / 8  # of Plotly's 3D camera


def add_arrows(
    figure: go.Figure,
    tips: Matrix,
    names: Sequence[str],
    colour: str = theme.MUTED,
    trace: str = "variables",
) -> None:
    """Arrows to (m, 2) or (m, 3) tips, named on hover."""
    ends = np.full((3 * len(tips), tips.shape[1]), np.nan)
    ends[0::3], ends[1::3] = 0, tips
    lines = {
        **dict(zip("xyz", ends.T, strict=False)),
        "name": trace,
        "showlegend": False,
        "hovertext": [text for name in names for text in ("", theme.plain(name), "")],
        "hoverinfo": "text",
    }
    if tips.shape[1] == 3:
        figure.add_scatter3d(mode="lines", line={"color": colour, "width": 5}, **lines)
        return
    heads = {"symbol": "arrow", "angleref": "previous", "size": [0, 9, 0] * len(tips)}
    figure.add_scatter(
        mode="lines+markers",
        line={"color": colour, "width": 1.4},
        marker={**heads, "color": colour, "line": {"width": 0}},
        unselected={"marker": {"opacity": 1}},
        **lines,
    )


def add_names_in_space(
    figure: go.Figure, points: Matrix, tips: Matrix, names: Sequence[str]
) -> None:
    """Names set apart for the opening view, on leaders that follow when the scene is dragged."""
    scene, height = figure.layout.scene, figure.layout.height
    eye = np.array([scene.camera.eye[axis] for axis in "xyz"])
    across = np.cross([0, 0, 1], eye)
    screen = np.array([side / np.linalg.norm(side) for side in (across, np.cross(eye, across))])
    stretch = np.array([scene.aspectratio[a] / np.ptp(scene[f"{a}axis"].range) for a in "xyz"])
    places = np.vstack([tips, points]) * stretch
    depths = (eye - places) @ eye / np.linalg.norm(eye)
    seen, cloud = np.split(places @ screen.T / (depths[:, None] * np.tan(HALF_VIEW)), [len(tips)])
    sheet = Sheet(np.array([[-0.9, -0.9], [0.9, 0.9]]), (1.5 * height, height), equal_axes=True)
    sheet.avoid(cloud)
    texts = shortened_apart(names, NAME_WIDTH)
    sizes = np.array([text_size(text, FONT_SIZE + 2) for text in texts])
    # Unlike a trace's text, annotations are never hidden behind the points.
    scene.annotations = [
        dict(zip("xyz", tips[index], strict=True))
        | lettering(texts[index], side, FONT_SIZE + 1)
        | LEADER
        | {"ax": offset[0], "ay": -offset[1], "standoff": 0}
        for index, offset, side in sheet.place(seen, sizes, insist=True, outward=True, most=None)
    ]
