"""Probabilistic PCA against factor analysis."""

import numpy as np
import plotly.graph_objects as go

from pca_workbench.analysis.validation.factor_analysis import Contest
from pca_workbench.figures import theme
from pca_workbench.notes import counted

MOST_BARS = 16


def likelihood_curves(contest: Contest) -> go.Figure:
    figure = theme.canvas(
        "Components or factors",
        "Log-likelihood of a held-out row",
        height=380,
        legend=theme.LEGEND_ABOVE,
    )
    figure.update_yaxes(zeroline=False)
    theme.count_axis(figure, int(contest.pca.counts[-1]))
    for name, curve, colour, symbol in (
        ("Probabilistic PCA", contest.pca, theme.PRIMARY, "circle"),
        ("Factor analysis", contest.factors, theme.SECONDARY, "diamond"),
    ):
        sizes = np.where(np.arange(len(curve.counts)) == curve.peak, 14, 6)
        figure.add_scatter(
            x=curve.counts,
            y=curve.means,
            name=name,
            mode="lines+markers",
            line={"color": colour},
            marker={"size": sizes, "symbol": symbol, "opacity": 1, "line": {"width": 0}},
            hovertemplate=f"{name} with %{{x}}: %{{y:.3f}}<extra></extra>",
        )
    theme.set_caption(figure, "Higher is better; the large marker is each model's best.")
    _frame_the_peaks(figure, contest)
    return figure


def _frame_the_peaks(figure: go.Figure, contest: Contest) -> None:
    """An overfitted model can fall so far that all the rest would look level."""
    curves = (contest.pca, contest.factors)
    high = max(curve.means.max() for curve in curves)
    low = min(curve.means[: curve.peak + 1].min() for curve in curves)
    span = max(high - low, 1.0)
    if min(curve.means.min() for curve in curves) < low - 2 * span:
        figure.update_yaxes(range=[low - 2 * span, high + span / 4])
        theme.set_caption(figure, "Far lower values run off the chart.")


def noise_bars(contest: Contest) -> go.Figure:
    """The noise that each model assumes, with the fewest factors that do well."""
    place = contest.factors.enough
    noise = contest.factors.noise[place]
    ranks = np.linspace(0, len(noise) - 1, min(len(noise), MOST_BARS)).round().astype(int)
    shown = np.argsort(noise)[ranks]
    names = [contest.features[index] for index in shown]
    figure = theme.canvas("Noise variance", "", height=380, legend=theme.LEGEND_ABOVE)
    figure.update_yaxes(theme.named_ticks(names, 22), range=[-0.6, len(shown) - 0.4])
    figure.add_bar(
        x=noise[shown],
        y=np.arange(len(shown)),
        name="Factor analysis",
        orientation="h",
        marker={"color": theme.SECONDARY},
        hovertext=[theme.plain(name) for name in names],
        hovertemplate="%{hovertext}: %{x:.3~g}<extra></extra>",
    )
    figure.add_scatter(
        x=[contest.pca.noise[place, 0]] * 2,
        y=[-0.6, len(shown) - 0.4],
        name="PCA",
        mode="lines",
        line={"color": theme.PRIMARY, "width": 2.5},
        hovertemplate="Every feature: %{x:.3~g}<extra></extra>",
    )
    count = counted(int(contest.factors.counts[place]), "component")
    theme.set_caption(figure, f"Noise is what a model leaves unexplained, here with {count}.")
    if len(shown) < len(noise):
        theme.set_caption(figure, f"{len(shown)} of {len(noise)} are shown, from most to least.")
    return figure
