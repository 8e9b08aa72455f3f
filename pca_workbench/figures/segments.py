"""Segments on the map, and all their profiles in one picture."""

from dataclasses import replace

import numpy as np
import plotly.graph_objects as go

from pca_workbench.analysis.rows.derived import SEGMENT, derived_name, with_derived
from pca_workbench.analysis.rows.segments import Segments
from pca_workbench.figures import theme
from pca_workbench.figures.scores import score_map
from pca_workbench.figures.view import View

MOST_NAMED = 60
MOST_TRAITS = 25
LINE_PIXELS = 25
DEEPEST_SHADE = (
    2.0  # standard deviations; it stops short of the scale's end, to keep the text legible
)
INK = "#15181C"


def segment_map(found: Segments, height: int = 460) -> go.Figure:
    settings = found.result.settings
    asked = replace(settings, segments=settings.segments or "auto")
    result = with_derived(replace(found.result, settings=asked))
    names = None if result.fit.n_rows <= MOST_NAMED else False
    view = View(colour=derived_name(result, SEGMENT), point_labels=names)
    figure = score_map(result, view.fitted_to(result), height)
    figure.update_layout(legend=theme.LEGEND_ABOVE | {"x": 0, "title": {"text": ""}})
    theme.set_title(figure, f"The {result.rows_noun} in {found.count} segments")
    if found.width > 2:
        theme.set_caption(
            figure,
            f"The segments rest on {found.width} components and the map shows two, so they can "
            "overlap here and still differ.",
        )
    return figure


def profile_heat_map(found: Segments) -> go.Figure:
    """A line for each telling column, and a last column for all rows together."""
    grid = found.grid(MOST_TRAITS)
    firsts = [next(filter(None, line)) for line in grid]
    names = [*found.names, f"All {found.result.rows_noun}"]
    sizes = [[*(trait.size if trait else None for trait in line), 0] for line in grid]
    figures = [
        [*(first.text(trait.inside) if trait else "" for trait in line), first.text(first.overall)]
        for line, first in zip(grid, firsts, strict=True)
    ]
    hovers = [
        [f"<b>{theme.plain(name)}</b><br>{theme.plain(first.name, 80)}" for name in names]
        for first in firsts
    ]
    figure = theme.canvas(height=80 + LINE_PIXELS * len(grid))
    figure.add_heatmap(
        z=np.array(sizes, dtype=float).clip(-DEEPEST_SHADE, DEEPEST_SHADE),
        text=figures,
        texttemplate="%{text}",
        textfont={"color": INK},
        hovertext=hovers,
        hovertemplate="%{hovertext}: %{text}<extra></extra>",
        hoverongaps=False,
        zmin=-1.4 * DEEPEST_SHADE,
        zmax=1.4 * DEEPEST_SHADE,
        colorscale=theme.DIVERGING,
        showscale=False,
        xgap=2,
        ygap=2,
    )
    theme.set_title(figure, "The segments side by side")
    figure.update_xaxes(theme.named_ticks(names, 20), side="top", fixedrange=True)
    traits = theme.named_ticks([first.name for first in firsts], 40)
    figure.update_yaxes(traits, autorange="reversed", fixedrange=True)
    theme.set_caption(
        figure,
        "Averages in the file's units, and for a category the share with that value. Blue is "
        "above the other segments and orange below; the deeper, the further.",
        f"The {MOST_TRAITS} most telling are shown." if len(grid) == MOST_TRAITS else "",
    )
    return figure
