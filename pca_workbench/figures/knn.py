"""Accuracy against the number of components."""

import numpy as np
import plotly.graph_objects as go

from pca_workbench.analysis.validation.knn import USUAL_SHARE, Comparison, Outcome
from pca_workbench.figures import theme

BAND = "rgba(31,127,196,0.16)"


def accuracy_curve(comparison: Comparison, kept: Outcome) -> go.Figure:
    """`kept` is the outcome with the components that the analysis keeps."""
    tried = (*comparison.curve, comparison.usual, kept)
    by_count = {o.counts[0]: o for o in tried if len(set(o.counts)) == 1}
    counts = sorted(by_count)
    means = np.array([by_count[count].accuracy for count in counts])
    spreads = np.array([by_count[count].spread for count in counts])

    figure = theme.canvas(
        "Components", "Test rows put in the right group", 350, legend=theme.LEGEND_ABOVE
    )
    figure.update_yaxes(tickformat=".0%", zeroline=False)
    theme.count_axis(figure, counts[-1])
    if spreads.any():
        figure.add_scatter(
            x=counts + counts[::-1],
            y=np.concatenate([means + spreads, (means - spreads)[::-1]]).clip(0, 1),
            name="± 1 SD of the folds",
            mode="none",
            fill="toself",
            fillcolor=BAND,
            hoverinfo="skip",
        )
    figure.add_scatter(
        x=counts,
        y=means,
        name="With PCA",
        mode="lines+markers",
        line={"color": theme.PRIMARY},
        hovertemplate="%{x} components: %{y:.2%}<extra></extra>",
    )
    for name, outcome, dash in (
        ("Without PCA", comparison.unreduced, "dash"),
        ("Always the largest group", comparison.baseline, "dot"),
    ):
        figure.add_scatter(
            x=[0.5, counts[-1] + 0.5],
            y=[outcome.accuracy] * 2,
            name=name,
            mode="lines",
            line={"color": theme.MUTED, "dash": dash, "width": 1.8},
            hovertemplate=f"{name}: %{{y:.2%}}<extra></extra>",
        )
    for name, outcome, marker in (
        ("This analysis", kept, {"color": theme.SECONDARY, "size": 12}),
        (
            f"{USUAL_SHARE:.0%} of the variance",
            comparison.usual,
            {"color": theme.PALETTE[2], "size": 16, "symbol": "diamond-open", "line": {"width": 2}},
        ),
    ):
        figure.add_scatter(
            x=[np.mean(outcome.counts)],
            y=[outcome.accuracy],
            name=name,
            mode="markers",
            marker=marker,
            hovertemplate=f"{name}: %{{y:.2%}}<extra></extra>",
        )
    return figure
