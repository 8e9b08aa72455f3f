"""What is lost when rows are rebuilt from the kept components."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from pca_workbench.analysis.components.contributions import communalities
from pca_workbench.analysis.diagnostics.images import Grid
from pca_workbench.analysis.diagnostics.spectra import axis_places
from pca_workbench.analysis.result import Result
from pca_workbench.analysis.validation.reconstruction import Rebuilt, cell_errors, lost_shares
from pca_workbench.figures import theme
from pca_workbench.figures.images import gallery

MOST_BARS = 15
MOST_NAMED = 30


def error_curve(result: Result) -> go.Figure:
    lost, k = lost_shares(result.fit), result.k
    figure = theme.canvas("Components", "Error: variance lost", height=360, showlegend=False)
    figure.update_yaxes(tickformat=".0%", rangemode="tozero")
    theme.count_axis(figure, result.fit.rank)
    figure.add_scatter(
        x=np.arange(1, len(lost)),
        y=lost[1:],
        name="error",
        mode="lines+markers" if len(lost) <= 40 else "lines",
        line={"color": theme.PRIMARY},
        customdata=cell_errors(result.fit)[1:],
        hovertemplate="%{x} components lose %{y:.1%}<br>"
        "Typical error of a scaled cell: %{customdata:.3~g}<extra></extra>",
    )
    figure.add_scatter(
        x=[k],
        y=[lost[k]],
        name="chosen",
        mode="markers+text",
        text=[f"{k}: {lost[k]:.1%}"],
        textposition="top right" if k < 0.8 * result.fit.rank else "top left",
        cliponaxis=False,
        marker={"color": theme.SECONDARY, "size": 13},
        hoverinfo="skip",
    )
    return figure


def kept_bars(result: Result) -> go.Figure:
    """The features that are rebuilt worst, worst first."""
    kept = communalities(result)
    worst = np.argsort(kept, kind="stable")[:MOST_BARS]
    names = [result.fit.features[index] for index in worst]
    figure = theme.canvas("Share of the feature that is kept", "", height=360)
    figure.update_xaxes(tickformat=".0%", range=[0, 1.02], showgrid=True)
    figure.update_yaxes(theme.named_ticks(names), autorange="reversed")
    figure.add_bar(
        x=kept[worst],
        y=np.arange(len(worst)),
        orientation="h",
        marker={"color": theme.PRIMARY},
        hovertext=[theme.plain(name) for name in names],
        hovertemplate="%{hovertext}: %{x:.1%}<extra></extra>",
    )
    if len(kept) > MOST_BARS:
        theme.set_caption(figure, f"The {MOST_BARS} worst kept of {len(kept):,} features.")
    return figure


def row_profile(result: Result, row: Rebuilt) -> go.Figure:
    """One row and its reconstruction, feature by feature."""
    fit, axis = result.fit, axis_places(result.fit)
    few = axis is None and len(fit.features) <= MOST_NAMED
    one_unit = axis is not None or (fit.settings.scale == "center" and not fit.model.recipe.logged)
    y_title = "Value" if one_unit else "Scaled value"
    figure = theme.canvas("" if few else "Feature", y_title, height=400, legend=theme.LEGEND_ABOVE)
    if few:
        figure.update_xaxes(
            theme.named_ticks(fit.features, 18), tickangle=-45, ticklabeloverflow="allow"
        )
    places = np.arange(len(fit.features)) + (0 if few else 1) if axis is None else axis
    drawn = np.flatnonzero(~np.isnan(places))
    names = np.array([theme.plain(fit.features[index]) for index in drawn])
    for name, values, scaled, colour, symbol in (
        ("Original", row.original[0], row.scaled_original[0], theme.PRIMARY, "circle"),
        ("Rebuilt", row.rebuilt[0], row.scaled_rebuilt[0], theme.SECONDARY, "x-thin"),
    ):
        figure.add_scatter(
            x=places[drawn],
            y=(values if one_unit else np.where(np.isnan(values), np.nan, scaled))[drawn],
            name=name,
            mode="markers" if few else "lines",
            line={"color": colour, "width": 1.3},
            marker={"symbol": symbol, "size": 10, "line": {"color": colour, "width": 2}},
            hovertext=names,
            customdata=values[drawn],
            hovertemplate=f"%{{hovertext}}<br>{name}: %{{customdata:.5~g}}<extra></extra>",
        )
    if not one_unit:
        theme.set_caption(figure, "Scaled as in the PCA, so 0 is each feature's mean.")
    if len(drawn) < len(places):
        theme.set_caption(figure, "Features that are not on this axis are in the table only.")
    return figure


def rebuilt_pictures(grid: Grid, rows: Rebuilt, titles: Sequence[str]) -> go.Figure:
    """Each original above its reconstruction."""
    originals = grid.pictures(rows.original)
    return gallery(
        np.concatenate([originals, grid.pictures(rows.rebuilt)]),
        titles,
        columns=len(titles),
        line_titles=("Original", "Rebuilt"),
        limits=(float(np.nanmin(originals)), float(np.nanmax(originals))),
        line_height=95,
    )
