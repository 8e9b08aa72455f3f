"""The Scores page's tables: what the components track, and the rows themselves."""

from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from pca_workbench.analysis.arrays import Rows
from pca_workbench.analysis.components.associations import tracking
from pca_workbench.analysis.findings import group_ends
from pca_workbench.analysis.result import Result
from pca_workbench.analysis.rows.derived import derived_columns
from pca_workbench.figures import theme
from pca_workbench.ui import controls, show

MOST_TRACKED = 8
MOST_ROWS = 5_000
MOST_COMPONENTS = 10
MOST_OTHER_COLUMNS = 12
MOST_SHADED = 500


def tracking_table(result: Result) -> None:
    count = min(max(len(result.interpreted), 3), result.available, MOST_TRACKED)
    if not (tracks := tracking(result, count)):
        show.notice(
            "There is no group or supplementary column to compare the components with. "
            "Give a column one of those roles on the Data page."
        )
        return
    tracks = tuple(sorted(tracks, key=lambda track: -track.adjusted.max()))
    names = [result.name(component) for component in range(count)]
    frame = pd.DataFrame([100 * track.shares for track in tracks], columns=names)
    frame.insert(0, "Column", [track.column for track in tracks])
    frame["Strongest link"] = [group_ends(result, track) or "chance" for track in tracks]
    if any(track.rows < result.fit.n_rows for track in tracks):
        frame["Rows filled"] = [track.rows for track in tracks]
    shaded = frame.style.map(_shade, subset=names) if len(frame) <= MOST_SHADED else None
    show.table(frame, "%.0f%%", most_rows=16, styled=shaded)
    st.caption(
        "Each figure is the share of a component's variance that the column accounts for: eta² "
        "for groups, r² for numbers. These columns took no part in finding the components."
    )


def _shade(percent: float) -> str:
    return f"background-color: {theme.PRIMARY}{round(1.6 * percent):02x}"


def rows_table(result: Result, positions: Rows) -> None:
    """The selected rows, or else all. A browser sorts a few thousand; more are sorted here."""
    fit = result.fit
    components = list(range(min(len(result.interpreted), MOST_COMPONENTS)))
    if len(positions):
        show.caption(f"These are the {len(positions):,} selected of {fit.n_rows:,}.")
    else:
        positions = np.arange(fit.n_rows)
    scores = result.scores(components)[positions]
    if len(positions) > MOST_ROWS:
        orders = {
            (c, sign): f"{word} {result.name(c)}"
            for c in components
            for sign, word in ((-1, "Highest"), (1, "Lowest"))
        }
        component, sign = controls.choose(
            f"The first {MOST_ROWS:,} rows by", orders, width=280, **controls.local("row-order")
        )
        keys = sign * scores[:, component]
        first = np.argpartition(keys, MOST_ROWS)[:MOST_ROWS]
        first = first[np.argsort(keys[first])]
        positions, scores = positions[first], scores[first]
    columns: dict[str, Any] = {"Row": fit.labels(positions)}
    columns |= dict(zip(map(result.name, components), scores.T, strict=True))
    others = [*derived_columns(result), *fit.columns("group"), *fit.columns("supplementary")]
    for name in [*others, *fit.inputs][:MOST_OTHER_COLUMNS]:
        is_text = fit.is_categorical(name)
        cells = fit.groups(name).cells(positions) if is_text else fit.numbers(name)[positions]
        columns[f"{name} (original)" if name in columns else name] = cells
    frame = pd.DataFrame(columns)
    formats = dict.fromkeys(frame.select_dtypes("float").columns, "%.6g")
    show.table(frame, formats | dict.fromkeys(map(result.name, components), "%.2f"), most_rows=15)
