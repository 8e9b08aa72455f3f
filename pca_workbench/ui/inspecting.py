"""Picking a row and explaining it. The Outliers and Project pages share these parts."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from pca_workbench.analysis.arrays import Rows
from pca_workbench.analysis.rows.inspection import Inspection
from pca_workbench.analysis.rows.outlier_causes import written
from pca_workbench.analysis.rows.unusual import limits_in_words, row_verdict, unusual_table
from pca_workbench.figures.outliers import cause_bars
from pca_workbench.notes import shortened
from pca_workbench.ui import controls, session, show
from pca_workbench.ui.chart import Pick

MOST_LISTED = 200
HELPS = {
    "T²": "Hotelling's T²: how far the row lies from the centre, along the kept components.",
    "Q": "The squared distance between the row and what the kept components rebuild of it.",
    "Times the limit": "The row's largest distance over its limit. Above 1 is unusual.",
    "Look at": "The column in which the row departs most from what was expected.",
    "Expected": "What the row's other values suggest or, for a row that is extreme throughout, "
    "the column's typical value.",
}


@dataclass(frozen=True)
class Choice:
    """Which row is explained: the one picked, while it is among the rows; else the most unusual."""

    rows: Inspection
    name: str  # of the widget, unique to these rows

    @property
    def position(self) -> int:
        row = st.session_state.get(session.key(f"{self.name}-row"), -1)
        position = int(np.searchsorted(self.rows.rows, row))
        if position < len(self.rows) and self.rows.rows[position] == row:
            return position
        return int(self.rows.outliers.excess.argmax())

    def choose(self, position: int) -> None:
        st.session_state[session.key(f"{self.name}-row")] = int(self.rows.rows[position])


def clickable(choice: Choice, figure: go.Figure, name: str, only: str | None = None) -> None:
    """A chart on which a click picks a row, from any trace or `only` the one of that name."""

    def choose_clicked(pick: Pick) -> None:
        for position in pick.clicked_of(len(choice.rows)) if only in (None, pick.trace) else ():
            choice.choose(position)

    show.figure(figure, name, on_pick=choose_clicked)


def explanation(choice: Choice) -> None:
    _picker(choice)
    show.text(row_verdict(choice.rows, choice.position))
    show.figure(cause_bars(choice.rows, choice.position, 250), "cause")


def _picker(choice: Choice) -> None:
    rows, position = choice.rows, choice.position
    listed = list(dict.fromkeys([*rows.outliers.worst(MOST_LISTED).tolist(), position]))
    labels = [shortened(label, 60) for label in rows.labels(np.array(listed))]
    # Labels can repeat, and the list needs distinct texts.
    uses = Counter(labels)
    places = {
        label if uses[label] == 1 else f"{label} (row {rows.rows[place] + 1})": place
        for place, label in zip(listed, labels, strict=True)
    }

    def choose(text: str) -> None:
        found = np.array([places[text]]) if text in places else rows.find(text or "")
        if len(found):
            choice.choose(found[rows.outliers.excess[found].argmax()])
        else:
            st.toast("None of these rows is called that.")

    st.selectbox(
        "Explain a row",
        list(places),
        accept_new_options=len(rows) > len(places),
        help="The most unusual come first. Type any row's name, or click its point.",
        **controls.bound(choice.name, list(places)[listed.index(position)], choose),
    )


def listing(rows: Inspection, positions: Rows, **more: np.ndarray) -> None:
    """The rows with their distances and causes, and `more` columns given for every row."""
    table, limits = unusual_table(rows, positions), rows.outliers.limits
    is_unusual = table["times_limit"] > 1
    texts = [
        written(value, expected) if cause else ("", "")
        for cause, value, expected in zip(
            table["cause"], table["value"], table["expected"], strict=True
        )
    ]
    columns = {
        "Row": table["label"],
        **{name: values[positions] for name, values in more.items()},
        "Verdict": np.select(
            [is_unusual, rows.outliers.noticeable[positions]], ["unusual", "borderline"], "ordinary"
        ),
        "Look at": table["cause"],
        "Its value": [own for own, _ in texts],
        "Expected": [expected for _, expected in texts],
        "T²": table["T2"],
        **({} if limits.q_99 is None else {"Q": table["Q"]}),
        "Times the limit": table["times_limit"],
    }
    if not rows.outliers.noticeable[positions].any():
        for name in ("Look at", "Its value", "Expected"):
            del columns[name]
    frame = pd.DataFrame(columns)
    formats = dict.fromkeys(frame.select_dtypes("float").columns, "%.2f")
    formats |= {"Q": "%.4g"} if (limits.q_99 or 1) < 0.1 else {}
    show.table(frame, formats, HELPS)
    count = len(rows.outliers.ranked)
    cut = f"The first {len(positions)} of {count:,} are listed. " if count > len(positions) else ""
    show.caption(cut + limits_in_words(rows))
