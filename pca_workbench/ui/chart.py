"""A Plotly chart that is updated in place, and hears what is picked on it."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Literal

import numpy as np
import plotly
import plotly.graph_objects as go
import streamlit as st
from starlette.requests import Request
from starlette.responses import FileResponse
from starlette.routing import Route

from pca_engine import Matrix
from pca_workbench.analysis.arrays import Rows
from pca_workbench.figures import theme
from pca_workbench.ui import session

LIBRARY = f"plotly-{plotly.__version__}.min.js"  # beside the pages, whatever their base path
_SCRIPT = theme.browser_script() + Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
_component = st.components.v2.component("chart", js=_SCRIPT, isolate_styles=False)


@dataclass(frozen=True)
class Pick:
    """A click, a lasso or a box. A double click has neither a point nor an outline."""

    clicked: int | None  # the point's `customdata`
    trace: str | None  # and the name of its trace
    outline: Matrix
    hidden: list[int]  # the `meta` of the traces that the legend hides
    adding: bool  # with Shift held

    def clicked_of(self, count: int) -> list[int]:
        """The position clicked, if any, unless the chart was still that of a longer table."""
        return [self.clicked] if self.clicked is not None and 0 <= self.clicked < count else []


def draw(
    figure: go.Figure,
    name: str,
    height: int | Literal["stretch"],
    on_pick: Callable[[Pick], None] | None = None,
    highlighted: Rows | None = None,
) -> None:
    """With `highlighted`, a list of `customdata` that may be empty, the chart has a lasso."""

    on_pick = on_pick and session.held(f"pick-{name}", on_pick)

    def hear() -> None:
        if on_pick and (sent := st.session_state[name].get("pick")):
            outline = np.array(sent.get("outline", []))
            clicked, trace = sent.get("clicked"), sent.get("trace")
            on_pick(Pick(clicked, trace, outline, sent["hidden"], sent["adding"]))

    config = theme.toolbar(name)
    if highlighted is None:
        config["modeBarButtonsToRemove"] += ["lasso2d", "select2d"]
    data = {
        "library": LIBRARY,
        "figure": figure.to_json(validate=False),
        "config": config,
        "listens": bool(on_pick),
        "highlighted": [] if highlighted is None else highlighted.tolist(),
    }
    _component(key=name, data=data, height=height, on_pick_change=hear)


def load_library() -> None:
    """Early in a run, so that the browser reads Plotly while the first figure is being made."""
    _component(key="chart-library", data={"library": LIBRARY})


def _send_library(_: Request) -> FileResponse:
    # Compressing it would delay the first chart by more than sending it takes.
    headers = {"Cache-Control": "max-age=31536000, immutable", "Content-Encoding": "identity"}
    return FileResponse(str(files(plotly) / "package_data" / "plotly.min.js"), headers=headers)


ROUTE = Route(f"/{{base:path}}{LIBRARY}", _send_library)
