"""One look for every chart, legible on light and dark pages."""

import html
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import NDArray

from pca_engine import Matrix
from pca_workbench.notes import shortened, shortened_apart

# Okabe and Ito's colour-blind-safe set, less black and yellow, then four of like lightness.
PALETTE = (
    *("#1F7FC4", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00"),
    *("#8068D8", "#A8A324", "#9A6A4A", "#C2305C"),
)
SYMBOLS = (
    "circle",
    "diamond",
    "square",
    "cross",
    "x",
    "circle-open",
    "diamond-open",
    "square-open",
)
PRIMARY, SECONDARY, ALERT = PALETTE[0], PALETTE[1], PALETTE[5]
MUTED = "#8A9099"
FAINT = "rgba(138,144,153,0.2)"
SEQUENTIAL = ((0, "#5B4BA8"), (0.35, "#2F86B5"), (0.7, "#35B779"), (1, "#E8C31E"))
# Opaque, so that Plotly can pick a legible colour for each cell's number on a dark page too.
DIVERGING = ((0, ALERT), (0.5, "#F1F2F4"), (1, PRIMARY))

AXIS = {"gridcolor": FAINT, "zerolinecolor": "rgba(138,144,153,0.55)", "automargin": True}
LEGEND_ABOVE: dict[str, Any] = {"orientation": "h", "yanchor": "bottom", "y": 1}
_TEMPLATE = go.layout.Template(layout={"colorway": PALETTE})


def compact(values: Matrix) -> NDArray[np.floating]:
    """In half the bytes, unless the values are too large or too small for that."""
    fits = 1e-30 < np.abs(values).max(initial=0) < 1e30
    return values.astype(np.float32) if fits else values


def plain(text: str, width: int = 60) -> str:
    """Users' text, shortened and made inert for a title, legend, tick or hover template."""
    return _inert(shortened(text, width))


def _inert(text: str) -> str:
    return html.escape(text, quote=False).replace("%{", "&#37;{")


def canvas(x_title: str = "", y_title: str = "", height: int = 420, **layout: Any) -> go.Figure:
    """An empty figure in the theme. The titles may hold users' text."""
    figure = go.Figure(
        layout={
            "template": _TEMPLATE,
            "height": height,
            "margin": {"l": 10, "r": 10, "t": 30, "b": 10},
            "paper_bgcolor": "rgba(0,0,0,0)",
            "plot_bgcolor": "rgba(0,0,0,0)",
            "modebar": {"bgcolor": "rgba(0,0,0,0)", "color": MUTED, "activecolor": PRIMARY},
            "hovermode": "closest",
            "legend": {"itemsizing": "constant", "bgcolor": "rgba(0,0,0,0)"},
            "xaxis": AXIS | {"title": {"text": plain(x_title)}},
            "yaxis": AXIS | {"title": {"text": plain(y_title)}},
        }
    )
    return figure.update_layout(**layout) if layout else figure


def named_ticks(names: Sequence[str], width: int = 28) -> dict[str, Any]:
    """Axis settings that name the places 0, 1, 2..., so equal or numeric names stay apart."""
    return {
        "tickmode": "array",
        "tickvals": list(range(len(names))),
        "ticktext": [_inert(name) for name in shortened_apart(names, width)],
        "showgrid": False,
        "zeroline": False,
    }


def count_axis(figure: go.Figure, most: int) -> None:
    """Make the x axis count from 1 to `most`, with no tick between whole numbers."""
    ticks = {"dtick": 1, "tickangle": 0} if most <= 15 else {"tickformat": ",d"}
    margin = max(0.5, most / 50)
    figure.update_xaxes(ticks, range=[1 - margin, most + margin], zeroline=False)


def group_colour(code: int) -> str:
    """The colour of a level of `Fit.groups`; -1 is the missing group."""
    return MUTED if code < 0 else PALETTE[code % len(PALETTE)]


def set_caption(figure: go.Figure, *sentences: str) -> None:
    """Plain text that pages and the report print under the chart."""
    _describe(figure, caption=" ".join(filter(None, (caption(figure), *sentences))))


def caption(figure: go.Figure) -> str:
    return (figure.layout.meta or {}).get("caption", "")


def set_title(figure: go.Figure, title: str) -> None:
    """Plain text to head the chart where it is saved as a picture. Else its heading serves."""
    _describe(figure, title=title)


def _describe(figure: go.Figure, **words: str) -> None:
    figure.layout.meta = dict(figure.layout.meta or {}) | words


def toolbar(name: str = "chart") -> dict[str, Any]:
    """Plotly's configuration: few buttons, and nothing that leaves the page."""
    return {
        "displaylogo": False,
        "showSendToCloud": False,
        "modeBarButtonsToRemove": ["zoomIn2d", "zoomOut2d", "autoScale2d"],
        "toImageButtonOptions": {"filename": name},
    }


@cache
def browser_script() -> str:
    """What every page with charts includes once: it keeps names apart, and saves pictures."""
    return Path(__file__).with_name("charts.js").read_text(encoding="utf-8")
