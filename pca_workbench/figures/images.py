"""Small square pictures, side by side."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from pca_workbench.figures import theme

INK = ((0, "#F7F7F7"), (1, "#111111"))
GAP = 0.08  # between pictures, as a share of their side
TITLE_GAP = 0.3


def gallery(
    pictures: np.ndarray,
    titles: Sequence[str],
    *,
    columns: int = 8,
    line_titles: Sequence[str] = (),
    signed: bool = False,
    limits: tuple[float, float] | None = None,
    line_height: int = 130,
) -> go.Figure:
    """(m, side, side) pictures in lines of `columns`, each a heatmap, all on one colour scale.

    `titles` head the first pictures, and `line_titles` stand left of the lines; both may be users'
    text. Higher values are darker or, if `signed`, blue above zero and orange below.
    """
    count, side = pictures.shape[:2]
    columns = min(columns, count)
    lines = -(-count // columns)
    across, down = side * (1 + GAP), side * (1 + (TITLE_GAP if len(titles) > columns else GAP))
    reach = float(np.nanmax(np.abs(pictures)))
    low, high = limits or (
        (-reach, reach) if signed else (np.nanmin(pictures), np.nanmax(pictures))
    )
    figure = theme.canvas(height=lines * line_height + 40)
    figure.layout.coloraxis = {
        "colorscale": theme.DIVERGING if signed else INK,
        "cmin": low,
        "cmax": high,
        "showscale": False,
    }
    corners = [(index % columns * across, index // columns * down) for index in range(count)]
    figure.add_traces(
        [
            {
                "type": "heatmap",
                "z": picture.astype(np.float32),
                "x0": left + 0.5,
                "y0": top + 0.5,
                "coloraxis": "coloraxis",
                "hovertemplate": "%{z:.3~g}<extra></extra>",
            }
            for picture, (left, top) in zip(pictures, corners, strict=True)
        ]
    )
    figure.layout.annotations = [
        {
            "text": theme.plain(title, 16),
            "x": left + side / 2,
            "y": top,
            "yanchor": "bottom",
            "showarrow": False,
        }
        for title, (left, top) in zip(titles, corners, strict=False)
    ]
    bare = {"showgrid": False, "zeroline": False, "constrain": "domain", "fixedrange": True}
    figure.update_xaxes(bare, showticklabels=False, range=[0, (columns - 1) * across + side])
    figure.update_yaxes(
        bare,
        range=[(lines - 1) * down + side, 0],
        scaleanchor="x",
        tickvals=[line * down + side / 2 for line in range(len(line_titles))],
        ticktext=[theme.plain(title) for title in line_titles],
        showticklabels=bool(line_titles),
    )
    return figure
