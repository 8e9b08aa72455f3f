"""Pictures of the table itself."""

import numpy as np
import plotly.graph_objects as go

from pca_workbench.analysis.diagnostics.summaries import MOST_GAP_COLUMNS, correlations, gap_map
from pca_workbench.analysis.fitting.fit import Fit
from pca_workbench.figures import theme
from pca_workbench.reading import Table

MOST_ANNOTATED = 14


def gap_chart(table: Table) -> go.Figure:
    gaps = gap_map(table)
    figure = theme.canvas("Row of the table", height=110 + 18 * max(4, len(gaps.columns)))
    figure.add_heatmap(
        z=gaps.shares,
        x=np.append(gaps.band_starts, table.n_rows) + 0.5,
        ygap=2,
        zmin=0,
        colorscale=((0, theme.FAINT), (1, theme.ALERT)),
        colorbar={"title": {"text": "Empty"}, "tickformat": ".0%", "thickness": 12},
        hovertemplate="Around row %{x:,.0f}: %{z:.0%} empty<extra></extra>",
    )
    figure.update_yaxes(autorange="reversed", **theme.named_ticks(gaps.columns))
    if len(gaps.columns) == MOST_GAP_COLUMNS:
        theme.set_caption(figure, f"The {MOST_GAP_COLUMNS} columns with the most gaps are shown.")
    return figure


def correlation_chart(fit: Fit) -> go.Figure:
    found = correlations(fit)
    count, names = len(found.features), [theme.plain(name) for name in found.features]
    figure = theme.canvas(height=max(380, 240 + 18 * count))
    figure.add_heatmap(
        z=found.matrix,
        zmin=-1,
        zmax=1,
        xgap=1,
        ygap=1,
        colorscale=theme.DIVERGING,
        colorbar={"thickness": 12},
        texttemplate="%{z:.2f}" if count <= MOST_ANNOTATED else "",
        textfont={"size": 11},
        hovertext=[[f"{row}<br>{column}" for column in names] for row in names],
        hovertemplate="%{hovertext}<br>correlation %{z:.2f}<extra></extra>",
    )
    ticks = theme.named_ticks(found.features, 22) | {"ticklabeloverflow": "allow"}
    figure.update_xaxes(tickangle=-40, **ticks).update_yaxes(autorange="reversed", **ticks)
    width = len(fit.features)
    theme.set_caption(
        figure,
        "A correlation near 1 means that two features rise together; near −1, that one falls as "
        "the other rises. Related features are placed side by side.",
        f"{count} of the {width:,} are shown, evenly spread over the file."
        if count < width
        else "",
        f"Computed on a random {found.rows:,} rows." if found.rows < fit.n_rows else "",
    )
    return figure
