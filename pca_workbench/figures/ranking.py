"""The ranking with its intervals, the weights, and the parts of one row's index."""

from collections.abc import Callable
from typing import Any

import numpy as np
import plotly.graph_objects as go

from pca_engine import Vector
from pca_workbench.analysis.arrays import Rows
from pca_workbench.analysis.rows.ranking import Ranking
from pca_workbench.analysis.rows.traits import amount_text
from pca_workbench.figures import theme

TOP, BOTTOM = 15, 5
MOST_EVEN_RANKS = 60
MOST_INDICATORS = 25
LINE_PIXELS = 22


def ranking_chart(found: Ranking, chosen: int | None = None) -> go.Figure:
    """The best and the worst rows, and a `chosen` position, each with its rank's interval."""
    standings, fit = found.standings, found.result.fit
    places = np.arange(fit.n_rows)
    if fit.n_rows > TOP + BOTTOM + 2:
        extra = np.flatnonzero(standings.order == chosen)
        places = np.unique(np.concatenate([places[:TOP], extra, places[-BOTTOM:]]))
    shown = standings.order[places]
    # Half a line is left blank where rows are skipped.
    lines = np.arange(len(shown)) + 0.6 * np.cumsum(np.diff(places, prepend=-1) > 1)
    ranks, span = standings.ranks[shown], found.intervals(shown)
    names = [f"{rank:,}. {label}" for rank, label in zip(ranks, fit.labels(shown), strict=True)]
    colours = np.where(shown == chosen, theme.SECONDARY, theme.PRIMARY)
    hover = {
        "customdata": shown,
        "hovertext": [
            f"<b>{theme.plain(name)}</b><br>Index {index:.2f}<br>Rank from {best:,} to {worst:,}"
            for name, index, best, worst in zip(
                names, standings.index[shown], span.best, span.worst, strict=True
            )
        ],
        "hoverinfo": "text",
    }
    figure = theme.canvas("Index", height=90 + LINE_PIXELS * len(shown), showlegend=False)
    figure.add_bar(
        x=standings.index[shown], y=lines, orientation="h", width=0.7, marker_color=colours, **hover
    )
    _add_spans(figure, span.best, span.worst, lines, 1.5)
    _add_spans(figure, span.best_by_method, span.worst_by_method, lines, 6)
    dots = {"color": colours, "size": 9}
    figure.add_scatter(x=ranks, y=lines, xaxis="x2", mode="markers", marker=dots, **hover)
    figure.update_layout(
        xaxis={"domain": [0, 0.44], "zeroline": True, "fixedrange": True},
        xaxis2=theme.AXIS | _rank_axis(fit.n_rows) | {"domain": [0.52, 1], "fixedrange": True},
        yaxis=theme.named_ticks(names, 34)
        | {"tickvals": lines, "range": [lines[-1] + 0.7, -0.7], "fixedrange": True},
    )
    theme.set_title(figure, f"The {found.result.rows_noun}, ranked")
    theme.set_caption(figure, _span_caption(found))
    return figure


def _rank_axis(last: int) -> dict[str, Any]:
    """In a long ranking the first ranks get more room, or their intervals would not show."""
    axis = {"title": {"text": "Rank"}, "tickformat": ",d", "showgrid": True, "zeroline": False}
    if last <= MOST_EVEN_RANKS:
        ticks = np.unique(np.linspace(1, last, 3).round())
        return axis | {"range": [0.5 - last / 30, last + 0.5 + last / 30], "tickvals": ticks}
    digits = np.log10(last)
    ticks = 10 ** np.arange(0, digits, 1 + digits // 4)
    return axis | {"type": "log", "range": [-0.05 * digits, 1.05 * digits], "tickvals": ticks}


def _add_spans(figure: go.Figure, best: Rows, worst: Rows, lines: Vector, width: float) -> None:
    breaks = np.full(len(lines), np.nan)
    figure.add_scatter(
        x=np.column_stack([best, worst, breaks]).ravel(),
        y=np.repeat(lines, 3),
        xaxis="x2",
        mode="lines",
        line={"color": theme.MUTED, "width": width},
        hoverinfo="skip",
    )


def _span_caption(found: Ranking) -> str:
    if not found.variants.resamples:
        return (
            "0 is the average. A line spans the ranks under the three methods; the table is too "
            "wide to resample."
        )
    return (
        "0 is the average. A thick line spans 90% of the ranks when the weights are learnt from "
        "resampled rows; a thin one also lets the method vary."
    )


def weights_chart(found: Ranking) -> go.Figure:
    lower = set(found.lower_is_better)
    names = [name + " ↓" * (name in lower) for name in found.result.fit.features]
    figure = _bars(found.weights, names, lambda at: f"{found.weights[at]:.1%}", "Weight")
    figure.update_xaxes(tickformat=".0%")
    theme.set_title(figure, "The weight of each indicator")
    theme.set_caption(
        figure,
        "Each indicator is standardised first.",
        "↓ marks those where lower is better." if lower else "",
        "Orange ones count the wrong way." if found.wrong_way else "",
    )
    return figure


def parts_chart(found: Ranking, position: int) -> go.Figure:
    parts = found.parts(position)
    names = list(found.result.fit.features)
    figure = _bars(parts.parts, names, lambda at: _cell_text(parts.cells[at]), "Adds to the index")
    theme.set_title(figure, f"What lifts or lowers {found.result.fit.labels([position])[0]}")
    own = "value" if found.result.settings.change == "none" else "change"
    theme.set_caption(figure, f"Against an average row. Beside each bar is the row's own {own}.")
    return figure


def _cell_text(cell: float) -> str:
    """To about five digits."""
    return "estimated" if np.isnan(cell) else amount_text(cell, max(0.01, abs(cell) / 1_000))


def _bars(
    lengths: Vector, names: list[str], text_at: Callable[[int], str], title: str
) -> go.Figure:
    """The longest, sorted from the most positive."""
    shown = np.argsort(-np.abs(lengths), kind="stable")[:MOST_INDICATORS]
    shown = shown[np.argsort(-lengths[shown], kind="stable")]
    texts = [text_at(at) for at in shown]
    figure = theme.canvas(title, height=90 + LINE_PIXELS * len(shown))
    figure.add_bar(
        x=lengths[shown],
        y=np.arange(len(shown)),
        orientation="h",
        marker_color=np.where(lengths[shown] < 0, theme.ALERT, theme.PRIMARY),
        text=texts,
        textposition="outside",
        cliponaxis=False,
        hovertext=[theme.plain(names[at], 80) for at in shown],
        hovertemplate="%{hovertext}: %{text}<extra></extra>",
    )
    low, high = min(lengths.min(), 0), max(lengths.max(), 0)
    longest = max(map(len, texts))  # of the figures beside the bars
    room = np.clip(0.06 * longest, 0.28, 1.2) * (high - low)
    figure.update_xaxes(range=[low - room * (low < 0), high + room], zeroline=True, fixedrange=True)
    ticks = theme.named_ticks([names[at] for at in shown], 30)
    figure.update_yaxes(ticks, range=[len(shown) - 0.4, -0.6], fixedrange=True)
    if len(shown) < len(lengths):
        theme.set_caption(figure, f"The {len(shown)} largest of {len(lengths):,} are shown.")
    return figure
