"""How the variance is spread over the components."""

import numpy as np
import plotly.graph_objects as go

from pca_workbench.analysis.result import Result
from pca_workbench.analysis.settings import DEFAULT_SHARE
from pca_workbench.figures import theme


def cumulative_variance(result: Result, height: int = 420) -> go.Figure:
    shares = np.cumsum(result.fit.ratios)
    choice = result.settings.components
    threshold = choice if isinstance(choice, float) else DEFAULT_SHARE
    figure = theme.canvas("Components", "Variance kept", height, showlegend=False)
    figure.update_yaxes(tickformat=".0%", range=[0, 1.04])
    figure.add_scatter(
        x=np.arange(1, len(shares) + 1),
        y=shares,
        name="cumulative",
        mode="lines+markers" if len(shares) <= 40 else "lines",
        line={"color": theme.PRIMARY},
        hovertemplate="%{x} components keep %{y:.1%}<extra></extra>",
    )
    figure.add_scatter(
        x=[result.k],
        y=[result.kept_share],
        name="chosen",
        mode="markers+text",
        text=[f"{result.k}: {result.kept_share:.1%}"],
        textposition="bottom right",
        marker={"color": theme.SECONDARY, "size": 13},
        hoverinfo="skip",
    )
    figure.add_hline(threshold, line={"color": theme.MUTED, "dash": "dash", "width": 1})
    return figure
