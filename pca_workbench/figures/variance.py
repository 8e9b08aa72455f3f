"""How the variance is spread over the components."""

import numpy as np
import plotly.graph_objects as go

from pca_workbench.analysis.result import Result
from pca_workbench.analysis.retention import parallel_analysis
from pca_workbench.analysis.retention.rules import reached_share
from pca_workbench.figures import theme

MOST_MARKERS = 40
LEAST_BARS, MOST_BARS = 20, 60
_DISCARDED = "rgba(138,144,153,0.55)"


def _by_component(x_title: str, y_title: str, count: int, height: int) -> go.Figure:
    figure = theme.canvas(x_title, y_title, height, showlegend=False)
    theme.count_axis(figure, count)
    return figure


def cumulative_variance(result: Result, height: int = 420) -> go.Figure:
    shares = np.cumsum(result.fit.ratios)
    figure = _by_component("Number of components", "Variance kept", len(shares), height)
    figure.update_yaxes(tickformat=".0%", range=[0, 1.05])
    figure.add_scatter(
        x=np.arange(1, len(shares) + 1),
        y=shares,
        name="cumulative",
        mode="lines+markers" if len(shares) <= MOST_MARKERS else "lines",
        line={"color": theme.PRIMARY},
        hovertemplate="The first %{x}: %{y:.1%}<extra></extra>",
    )
    on_the_right = result.k > 0.7 * len(shares) and len(shares) > 1
    figure.add_scatter(
        x=[result.k],
        y=[result.kept_share],
        name="chosen",
        mode="markers",
        marker={"color": theme.SECONDARY, "size": 13},
        hoverinfo="skip",
    )
    if target := reached_share(result.fit, result.settings.components):
        figure.layout.shapes = [
            {
                "type": "line",
                "xref": "paper",
                **{"x0": 0, "x1": 1, "y0": target, "y1": target},
                "line": {"color": theme.MUTED, "dash": "dash", "width": 1},
                "layer": "below",
                "label": {
                    "text": f"{100 * target:.3g}% threshold",
                    "textposition": "start" if on_the_right else "end",
                    "yanchor": "top",
                    "font": {"size": 11, "color": theme.MUTED},
                },
            }
        ]
    figure.add_annotation(
        x=result.k,
        y=result.kept_share,
        text=f"<b>{result.k:,} kept: {result.kept_share:.1%}</b>",
        xanchor="right" if result.k > 0.9 * len(shares) and on_the_right else "center",
        ax=0 if on_the_right else 50,
        ay=50 if result.kept_share > 0.25 else -40,
        arrowcolor=theme.SECONDARY,
        arrowwidth=1,
        standoff=7,
    )
    return figure


def scree(result: Result, height: int = 420) -> go.Figure:
    """Each component's share, against what noise would give."""
    fit, above_noise = result.fit, result.n_above_noise
    marked = result.k if above_noise is None else above_noise
    count = min(fit.rank, max(LEAST_BARS, min(marked + 5, MOST_BARS)))
    places = np.arange(1, count + 1)
    figure = _by_component("Component", "Share of variance", count, height)
    figure.update_yaxes(tickformat=".2~%", rangemode="tozero")
    figure.add_bar(
        x=places,
        y=fit.ratios[:count],
        name="scree",
        showlegend=False,
        marker={"color": [theme.PRIMARY if place <= marked else _DISCARDED for place in places]},
        hovertext=[
            f"<b>{theme.plain(result.name(c))}</b><br>Eigenvalue {value:.4g}"
            for c, value in enumerate(result.eigenvalues[:count])
        ],
        hovertemplate="%{hovertext}<br>%{y:.2%} of the variance<extra></extra>",
    )
    if above_noise is None:
        theme.set_caption(figure, "Blue bars are kept.")
    else:
        figure.add_scatter(
            x=places,
            y=parallel_analysis.noise(fit).ratios[:count],
            name="Random noise",
            mode="lines" if count > 1 else "markers",
            line={"color": theme.ALERT, "dash": "dot", "width": 2},
            hovertemplate="Noise stays under %{y:.2%}, 19 times in 20<extra></extra>",
        )
        figure.update_layout(showlegend=True, legend=theme.LEGEND_ABOVE | {"x": 0})
        theme.set_caption(figure, "Blue bars beat the dotted noise line (parallel analysis).")
    if count < fit.possible:
        theme.set_caption(figure, f"The first {count} of {fit.possible:,} are drawn.")
    return figure
