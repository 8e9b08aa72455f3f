"""A line through two features, and what it keeps at each angle."""

import numpy as np
import plotly.graph_objects as go

from pca_workbench.analysis.fitting.fit import Fit
from pca_workbench.analysis.teaching.pc1_demo import Cloud, direction
from pca_workbench.figures import theme


def line_and_shadows(fit: Fit, cloud: Cloud, angle: float) -> go.Figure:
    points, shadows = cloud.points, cloud.shadows(angle)
    # The frame stays still while the line turns.
    reach = 1.05 * float(np.linalg.norm(points, axis=1).max())
    figure = theme.canvas(*cloud.names, height=360, showlegend=False)
    figure.update_xaxes(range=[-reach, reach], showgrid=True, zeroline=True)
    figure.update_yaxes(range=[-reach, reach], scaleanchor="x")
    drops = np.stack([points, shadows, np.full_like(points, np.nan)], axis=1).reshape(-1, 2)
    for name, (x, y), line in (
        ("errors", drops.T, {"color": "rgba(213,94,0,0.45)", "width": 1}),
        ("line", np.outer(direction(angle), [-reach, reach]), {"color": theme.PRIMARY, "width": 2}),
    ):
        figure.add_scatter(x=x, y=y, name=name, mode="lines", line=line, hoverinfo="skip")
    figure.add_scatter(
        x=points[:, 0],
        y=points[:, 1],
        name="rows",
        mode="markers",
        marker={"color": theme.MUTED, "size": 5},
        hovertext=[theme.plain(label) for label in fit.labels(cloud.positions)],
        hoverinfo="text",
    )
    figure.add_scatter(
        x=shadows[:, 0],
        y=shadows[:, 1],
        name="shadows",
        mode="markers",
        marker={"color": theme.PRIMARY, "size": 6, "opacity": 0.7},
        hoverinfo="skip",
    )
    theme.set_caption(figure, "Grey rows cast blue shadows on the line; the orange part is lost.")
    if len(points) < fit.n_rows:
        theme.set_caption(figure, f"{len(points):,} rows are drawn; the curves use every row.")
    return figure


def variance_by_angle(cloud: Cloud, angle: float) -> go.Figure:
    angles = np.arange(181.0)
    figure = theme.canvas("Angle of the line", "Variance", height=360, legend=theme.LEGEND_ABOVE)
    figure.update_xaxes(ticksuffix="°", dtick=45, range=[-4, 184])
    figure.update_yaxes(range=[-0.03 * cloud.total, 1.12 * cloud.total])
    for name, measure, colour in (
        ("Kept along the line", cloud.variance, theme.PRIMARY),
        ("Lost as error", cloud.error, theme.ALERT),
    ):
        figure.add_scatter(
            x=angles,
            y=measure(angles),
            name=name,
            mode="lines",
            line={"color": colour},
            hovertemplate="%{x}: %{y:.4~g}<extra></extra>",
        )
        figure.add_scatter(
            x=[angle],
            y=[measure(angle)],
            name="now",
            showlegend=False,
            mode="markers",
            marker={"color": colour, "size": 13},
            hoverinfo="skip",
        )
    figure.add_vline(
        cloud.best_angle,
        line={"color": theme.MUTED, "dash": "dash", "width": 1},
        annotation={"text": "PC1"},
    )
    theme.set_caption(figure, "The two always add up to the same total.")
    return figure
