"""Rows as points: colour, symbol, size and hover, within a drawing budget."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from pca_engine import Matrix
from pca_workbench.analysis.arrays import Rows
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
ONE_LINE_LEGEND = 62  # letters; a longer legend stands beside the chart
MOST_LABELLED = 200


def group_name(groups: Text, code: int) -> str:
    return MISSING_GROUP if code < 0 else groups.levels[code]


def add_points(
    figure: go.Figure,
    fit: Fit,
    points: Matrix,
    view: View,
    *,
    positions: Rows | None = None,
    axis_names: Sequence[str] = (),
    budget: int | None = None,
) -> Rows:
    """Draw (n, 2) or (n, 3) points, one for each row used or for each of `positions`.

    Returns the positions drawn, which are also each trace's `customdata`.
    """
    everyone = np.arange(fit.n_rows) if positions is None else positions
    is_3d = points.shape[1] == 3
    groups = fit.groups(view.colour) if view.colour and fit.is_categorical(view.colour) else None
    chosen = representative_rows(
        points,
        budget or (BUDGET_3D if is_3d else BUDGET_2D),
        groups.codes[everyone] if groups else None,
    )
    drawn, shown = everyone[chosen], points[chosen].astype(np.float32)
    if len(drawn) < len(points):
        theme.set_caption(
            figure,
            f"{len(drawn):,} of {len(points):,} rows are drawn: a random sample, plus the "
            "extremes and small groups. The analysis uses every row.",
        )

    vector = len(drawn) <= MOST_VECTOR_POINTS or view.picture == "svg"
    kind = "scatter3d" if is_3d else "scatter" if vector else "scattergl"
    labels = np.array([theme.plain(label) for label in fit.labels(drawn)])
    coordinates = "".join(
        f"<br>{theme.plain(name)}: %{{{axis}:.3~f}}"
        for axis, name in zip("xyz", axis_names, strict=False)
    )
    sizes, symbols = _sizes(figure, fit, view, drawn, is_3d), _symbols(fit, view, drawn)
    labelled = view.point_labels and len(drawn) <= MOST_LABELLED
    for members, name, colouring, detail in _colourings(figure, fit, view, groups, drawn):
        marker = {"opacity": 0.85 if len(drawn) < 1000 else 0.6, **colouring}
        marker["size"] = sizes[members] if isinstance(sizes, np.ndarray) else sizes
        if symbols is not None:
            marker["symbol"] = symbols[members]
        figure.add_trace(
            {
                "type": kind,
                **dict(zip("xyz", shown[members].T, strict=False)),
                "mode": "markers+text" if labelled else "markers",
                "name": theme.plain(name, 28),
                "legendgroup": theme.plain(name),
                "showlegend": bool(name),
                "marker": marker,
                "text": labels[members],
                "textposition": "top center",
                "textfont": {"size": 10},
                "customdata": drawn[members].astype(np.int32),
                "hovertext": detail,
                "hovertemplate": f"<b>%{{text}}</b>{coordinates}"
                + ("<extra></extra>" if detail is None else "<br>%{hovertext}<extra></extra>"),
            }
        )
    if view.point_labels and not labelled:
        theme.set_caption(figure, f"Labels are written for up to {MOST_LABELLED} points.")
    if symbols is not None:
        _add_symbol_legend(figure, fit, view, kind)
    return drawn


def _colourings(
    figure: go.Figure, fit: Fit, view: View, groups: Text | None, drawn: Rows
) -> Iterator[tuple[Any, str, dict[str, Any], Any]]:
    """For each trace: its members, legend name, marker colour and hover line."""
    if not view.colour:
        yield slice(None), "", {"color": theme.PRIMARY}, None
        return
    column = theme.plain(view.colour, 24)
    if groups is None:
        values = fit.table.number(view.colour)[fit.rows[drawn]]
        known = ~np.isnan(values)
        bar = {"title": {"text": column, "side": "right"}, "thickness": 12, "len": 0.7}
        shades = {"color": values[known], "colorscale": theme.SEQUENTIAL, "colorbar": bar}
        yield known, "", shades, np.array([f"{column}: {value:.6g}" for value in values[known]])
        if not known.all():
            yield ~known, MISSING_GROUP, {"color": theme.MUTED}, f"{column}: {MISSING_GROUP}"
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
        yield slice(None), "", shades, np.array([lines[code] for code in codes.tolist()])
        return
    figure.layout.legend.title.text = column
    letters = len(column) + sum(len(group_name(groups, code)) + 8 for code in present)
    if letters <= ONE_LINE_LEGEND and not view.symbol:
        figure.layout.legend.update(theme.LEGEND_ABOVE, x=0)
    for code in present:
        # Once colours repeat, shapes tell the groups apart.
        shape = theme.SYMBOLS[max(code, 0) // len(theme.PALETTE) % len(theme.SYMBOLS)]
        marker = {"color": theme.group_colour(code), "symbol": shape}
        yield codes == code, group_name(groups, code), marker, lines[code]


def _sizes(figure: go.Figure, fit: Fit, view: View, drawn: Rows, is_3d: bool) -> Any:
    usual = (9 if len(drawn) < 400 else 6 if len(drawn) < 3000 else 4) * (0.4 if is_3d else 1)
    if not view.size:
        return usual
    values = fit.table.number(view.size)[fit.rows[drawn]]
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
