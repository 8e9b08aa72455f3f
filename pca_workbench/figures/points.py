"""Rows as points: colour, symbol, size and hover, within a drawing budget."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from pca_engine import Matrix
from pca_workbench.analysis.arrays import Rows
from pca_workbench.analysis.data.dates import Dates, date_text, dates, holds_dates
from pca_workbench.analysis.data.labels import MISSING_GROUP
from pca_workbench.analysis.fitting.fit import Fit
from pca_workbench.analysis.rows.geometry import representative_rows
from pca_workbench.figures import theme
from pca_workbench.figures.view import View
from pca_workbench.notes import shortened
from pca_workbench.reading import Text

BUDGET_2D = 8_000
BUDGET_3D = 4_000
MOST_VECTOR_POINTS = 2_500  # past this, WebGL draws faster
MOST_LEGEND_GROUPS = 24
ONE_LINE_LEGEND = 72  # letters; a longer legend stands beside the chart
DENSITY_CELLS = 120
FEW_DATES = 6


def group_name(groups: Text, code: int) -> str:
    return MISSING_GROUP if code < 0 else groups.levels[code]


def colour_groups(fit: Fit, view: View) -> Text | None:
    """None where the points have one colour, or shades of a number or a date."""
    if not view.colour or not fit.is_categorical(view.colour) or _dates(fit, view.colour):
        return None
    return fit.groups(view.colour)


def _dates(fit: Fit, column: str) -> Dates | None:
    """A few dates are told apart best as groups; more, as a gradient."""
    if column not in fit.selection.roles or not holds_dates(fit.table, column):
        return None
    few = fit.is_categorical(column) and fit.group_count(column) <= FEW_DATES
    return None if few else dates(fit.table, column)


def legend_codes(fit: Fit, view: View) -> np.ndarray:
    """For each row, the `meta` of the trace that holds it, or would if it were drawn."""
    if groups := colour_groups(fit, view):
        return groups.codes
    if not view.colour:
        return np.zeros(fit.n_rows, dtype=np.intp)
    when = _dates(fit, view.colour)
    return -np.isnan(when.days[fit.rows] if when else fit.numbers(view.colour)).astype(np.intp)


def drawn_positions(figure: go.Figure) -> Rows:
    return np.concatenate([t.customdata for t in figure.data if t.customdata is not None])


def add_density(figure: go.Figure, points: Matrix) -> None:
    """Shade where the rows lie, so that those left out of a sample still show."""
    low, spans = points.min(axis=0), np.ptp(points, axis=0)
    step = np.where(spans > 0, spans, 1) / (DENSITY_CELLS - 1e-6)
    column, row = ((points - low) / step).astype(np.intp).T
    counts = np.bincount(row * DENSITY_CELLS + column, minlength=DENSITY_CELLS**2)
    figure.add_heatmap(
        z=np.log1p(counts).reshape(DENSITY_CELLS, DENSITY_CELLS).astype(np.float32),
        x0=low[0] + step[0] / 2,
        y0=low[1] + step[1] / 2,
        dx=step[0],
        dy=step[1],
        name="density",
        colorscale=[(0, "rgba(138,144,153,0)"), (1, "rgba(138,144,153,0.9)")],
        zsmooth="fast",
        showscale=False,
        hoverinfo="skip",
    )


def add_points(
    figure: go.Figure,
    fit: Fit,
    points: Matrix,
    view: View,
    *,
    positions: Rows | None = None,
    axis_names: Sequence[str] = (),
    budget: int | None = None,
    shade_all: bool = False,
    vector: bool = False,
) -> Rows:
    """Draw (n, 2) or (n, 3) points, one for each row used or for each of `positions`.

    Returns the positions drawn, which are also each trace's `customdata`. With `vector`, they
    are never drawn by WebGL.
    """
    everyone = np.arange(fit.n_rows) if positions is None else positions
    is_3d = points.shape[1] == 3
    groups = colour_groups(fit, view)
    chosen = representative_rows(
        points,
        budget or (BUDGET_3D if is_3d else BUDGET_2D),
        groups.codes[everyone] if groups else None,
    )
    drawn, shown = everyone[chosen], theme.compact(points[chosen])
    if len(drawn) < len(points):
        theme.set_caption(
            figure,
            f"{len(drawn):,} of {len(points):,} rows are drawn: a random sample, plus the "
            "extremes and small groups. The analysis uses every row.",
        )
        if shade_all:
            add_density(figure, points)
            theme.set_caption(figure, "The grey shading shows them all.")

    vector = vector or len(drawn) <= MOST_VECTOR_POINTS
    kind = "scatter3d" if is_3d else "scatter" if vector else "scattergl"
    labels = np.array([theme.plain(label) for label in fit.labels(drawn)])
    coordinates = "".join(
        f"<br>{theme.plain(name)}: %{{{axis}:.3~f}}"
        for axis, name in zip("xyz", axis_names, strict=False)
    )
    sizes, symbols = _sizes(figure, fit, view, drawn, is_3d), _symbols(fit, view, drawn)
    for members, name, code, colouring, detail in _colourings(figure, fit, view, groups, drawn):
        marker = {"opacity": 0.85 if len(drawn) < 1000 else 0.6, **colouring}
        marker["size"] = sizes[members] if isinstance(sizes, np.ndarray) else sizes
        if symbols is not None:
            marker["symbol"] = symbols[members]
        # Plotly fills a template only from lists, so a line that all share is written into it.
        line = detail and f"<br>{detail}" if isinstance(detail, str) else "<br>%{hovertext}"
        figure.add_trace(
            {
                "type": kind,
                **dict(zip("xyz", shown[members].T, strict=False)),
                "mode": "markers",
                "name": theme.plain(name, 28),
                "legendgroup": theme.plain(name),
                "showlegend": bool(name),
                "marker": marker,
                "text": labels[members],
                "meta": code,
                "customdata": drawn[members].astype(np.int32),
                "hovertext": None if isinstance(detail, str) else detail,
                "hovertemplate": f"<b>%{{text}}</b>{line}{coordinates}<extra></extra>",
            }
        )
    if symbols is not None:
        _add_symbol_legend(figure, fit, view, kind)
    return drawn


def _colourings(
    figure: go.Figure, fit: Fit, view: View, groups: Text | None, drawn: Rows
) -> Iterator[tuple[Any, str, int | None, dict[str, Any], Any]]:
    """For each trace: its members, legend name, group code, marker colour and hover line."""
    if not view.colour:
        yield slice(None), "", None, {"color": theme.PRIMARY}, ""
        return
    column = theme.plain(view.colour, 24)
    if groups is None:
        when = _dates(fit, view.colour)
        values = when.days[fit.rows[drawn]] if when else fit.numbers(view.colour)[drawn]
        known, words = ~np.isnan(values), date_text if when else "{:.6g}".format
        bar = {"title": {"text": column, "side": "right"}, "thickness": 12, "len": 0.7}
        if when and known.any():
            ticks = np.unique(np.linspace(values[known].min(), values[known].max(), 4).round())
            bar |= {"tickvals": ticks, "ticktext": [date_text(tick) for tick in ticks]}
        # A legend at the side would lie under the colour bar.
        figure.layout.legend.update(theme.LEGEND_ABOVE, x=0)
        shades = {"color": values[known], "colorscale": theme.SEQUENTIAL, "colorbar": bar}
        yield known, "", 0, shades, np.array([f"{column}: {words(v)}" for v in values[known]])
        if not known.all():
            yield ~known, MISSING_GROUP, -1, {"color": theme.MUTED}, f"{column}: {MISSING_GROUP}"
        return
    codes = groups.codes[drawn]
    present = sorted(np.unique(codes).tolist(), key=lambda code: (code < 0, code))
    lines = {code: f"{column}: {theme.plain(group_name(groups, code))}" for code in present}
    if len(present) > MOST_LEGEND_GROUPS:
        colours = (*theme.PALETTE, theme.MUTED)
        shades = {
            "color": np.where(codes < 0, len(theme.PALETTE), codes % len(theme.PALETTE)),
            "colorscale": [(i / (len(colours) - 1), shade) for i, shade in enumerate(colours)],
            "cmin": 0,
            "cmax": len(colours) - 1,
        }
        theme.set_caption(
            figure,
            f"{shortened(view.colour)} has {len(groups.levels):,} groups, so colours repeat; "
            "point at a row to read its group.",
        )
        yield slice(None), "", None, shades, np.array([lines[code] for code in codes.tolist()])
        return
    figure.layout.legend.title.text = column
    letters = len(column) + sum(len(group_name(groups, code)) + 8 for code in present)
    if letters <= ONE_LINE_LEGEND and not view.symbol:
        figure.layout.legend.update(theme.LEGEND_ABOVE, x=0)
    for code in present:
        # Once colours repeat, shapes tell the groups apart.
        shape = theme.SYMBOLS[max(code, 0) // len(theme.PALETTE) % len(theme.SYMBOLS)]
        marker = {"color": theme.group_colour(code), "symbol": shape}
        yield codes == code, group_name(groups, code), code, marker, lines[code]


def _sizes(figure: go.Figure, fit: Fit, view: View, drawn: Rows, is_3d: bool) -> Any:
    usual = (9 if len(drawn) < 400 else 6 if len(drawn) < 3000 else 4) * (0.4 if is_3d else 1)
    if not view.size:
        return usual
    values = fit.numbers(view.size)[drawn]
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    theme.set_caption(
        figure, f"Point size shows {shortened(view.size)}, from {low:.4g} to {high:.4g}."
    )
    return 4 + 2 * usual * np.sqrt(np.nan_to_num((values - low) / ((high - low) or 1)))


def _symbols(fit: Fit, view: View, drawn: Rows) -> np.ndarray | None:
    if not view.symbol:
        return None
    return np.array(theme.SYMBOLS)[fit.groups(view.symbol).codes[drawn] % len(theme.SYMBOLS)]


def _add_symbol_legend(figure: go.Figure, fit: Fit, view: View, kind: str) -> None:
    groups = fit.groups(view.symbol)
    if len(groups.levels) >= len(theme.SYMBOLS):
        theme.set_caption(
            figure, f"{shortened(view.symbol)} has more groups than there are shapes."
        )
    if view.symbol == view.colour or len(groups.levels) >= len(theme.SYMBOLS):
        return
    for code in np.unique(groups.codes).tolist():
        figure.add_trace(
            {
                "type": kind,
                **{axis: [None] for axis in ("xyz" if kind == "scatter3d" else "xy")},
                "mode": "markers",
                "name": theme.plain(group_name(groups, code), 28),
                "legendgroup": "shapes",
                "legendgrouptitle": {"text": theme.plain(view.symbol, 24)},
                "marker": {"color": theme.MUTED, "symbol": theme.SYMBOLS[code]},
            }
        )
