"""Parts of the Outliers page."""

import numpy as np
import pandas as pd
import streamlit as st

from pca_workbench.analysis.arrays import Rows
from pca_workbench.analysis.result import Result
from pca_workbench.analysis.rows.outlier_causes import main_distances, main_features, row_verdict
from pca_workbench.analysis.rows.outliers import blame, excess, outliers
from pca_workbench.exports.csv_file import csv_bytes
from pca_workbench.figures.outliers import blame_bars, outlier_map
from pca_workbench.figures.view import View
from pca_workbench.notes import counted, shortened
from pca_workbench.ui import controls, session, show

MOST_LISTED = 200
LEAST_LISTED = 10
HELPS = {
    "T²": "Hotelling's T²: how far the row lies from the centre, along the kept components.",
    "Q": "The squared distance between the row and what the kept components rebuild of it.",
    "Times the limit": "The larger of T² and Q, as a multiple of its 99% limit.",
}


def _worst(result: Result, count: int) -> Rows:
    found = outliers(result.fit, result.k)
    if len(found.ranked) >= count:
        return found.ranked[:count]
    return np.argsort(-excess(found.t2, found.q, found.limits), kind="stable")[:count]


def chosen_position(result: Result) -> int:
    """The row that the user picked, if it is still in the fit; else the most unusual."""
    row = st.session_state.get(session.key("explained-row"), -1)
    position = int(np.searchsorted(result.fit.rows, row))
    if position < result.fit.n_rows and result.fit.rows[position] == row:
        return position
    return int(_worst(result, 1)[0])


def _choose(result: Result, position: int) -> None:
    st.session_state[session.key("explained-row")] = int(result.fit.rows[position])


def distance_map(result: Result, view: View, position: int) -> None:
    figure = outlier_map(result, view, height=400, ringed=position)
    positions = [getattr(trace, "customdata", None) for trace in figure.data]

    def choose_clicked() -> None:
        for point in st.session_state["distances"].selection["points"]:
            if (drawn := positions[point["curve_number"]]) is not None:
                _choose(result, drawn[point["point_index"]])

    show.figure(figure, "distances", on_select=choose_clicked, selection_mode="points")
    is_log = figure.layout.yaxis.type == "log"
    st.toggle(
        "Logarithmic axes",
        **controls.bound("log-distances", is_log, lambda on: session.change_view(log_distances=on)),
    )


def row_picker(result: Result, position: int) -> None:
    fit = result.fit
    listed = list(dict.fromkeys([*_worst(result, MOST_LISTED).tolist(), position]))
    labels = [shortened(label, 60) for label in fit.labels(listed)]
    # Labels can repeat, and the list needs distinct texts.
    places = {
        label if labels.count(label) == 1 else f"{label} (row {fit.rows[place] + 1})": place
        for place, label in zip(listed, labels, strict=True)
    }

    def choose(text: str) -> None:
        found = [places[text]] if text in places else fit.find(text or "")
        if len(found):
            _choose(result, int(found[0]))
        else:
            st.toast("No row in the analysis has that label.")

    st.selectbox(
        "Explain a row",
        list(places),
        accept_new_options=fit.n_rows > len(places),
        help="The most unusual come first. Type any row's label, or click its point.",
        **controls.bound("explained", list(places)[listed.index(position)], choose),
    )


def explanation(result: Result, position: int) -> None:
    fit = result.fit
    show.text(row_verdict(result, position))
    blamed = blame(fit.model.keep(result.k), fit.values[[position]])
    distance = main_distances(result, np.array([position]))[0]
    if outliers(fit, result.k).limits.q_99 is not None:
        distance = st.segmented_control(
            "Features behind its",
            ["T²", "Q"],
            default=distance,
            required=True,
            key=session.key(f"distance-{fit.rows[position]}-{distance}"),
            label_visibility="collapsed",
            format_func="What makes its {}".format,
        )
    show.figure(blame_bars(fit.features, blamed, distance, height=265), "blame")
    st.button(
        "Exclude this row and refit",
        icon=":material/block:",
        on_click=lambda: session.change(exclude=[int(fit.rows[position])]),
        disabled=fit.n_rows <= 2,
    )


def _frame(result: Result, positions: Rows) -> pd.DataFrame:
    fit, found = result.fit, outliers(result.fit, result.k)
    t2, q = found.t2[positions], found.q[positions]
    frame = pd.DataFrame({"Row": fit.rows[positions] + 1})
    if fit.label_column:
        frame["Label"] = fit.labels(positions)
    frame["T²"] = t2
    if found.limits.q_99 is not None:
        frame["Q"] = q
    frame["Times the limit"] = excess(t2, q, found.limits)
    frame["Mainly"] = main_distances(result, positions)
    frame["Top feature"] = main_features(result, positions)
    return frame


def ranked_table(result: Result) -> None:
    fit, found = result.fit, outliers(result.fit, result.k)
    limits, past = found.limits, found.ranked
    st.subheader("The most unusual rows", anchor=False)
    frame = _frame(result, _worst(result, min(max(len(past), LEAST_LISTED), MOST_LISTED)))
    q_style = "%.3f" if (limits.q_99 or 1) > 0.1 else "%.4g"
    show.table(frame, {"T²": "%.3f", "Q": q_style, "Times the limit": "%.2f"}, HELPS)
    q_limits = "" if limits.q_99 is None else f"; Q {limits.q_95:.4g} and {limits.q_99:.4g}"
    show.caption(
        (
            f"The first {MOST_LISTED} of {len(past):,} are listed. "
            if len(past) > MOST_LISTED
            else ""
        )
        + f"The 95% and 99% limits with {counted(result.k, 'component')}: T² {limits.t2_95:.4g} "
        f"and {limits.t2_99:.4g}{q_limits}. One ordinary row in 20 passes each 95% limit by "
        "chance, and one in 100 each 99% limit; more do in skewed data. Unusual is not wrong: "
        "exclude a row only for a reason."
    )
    with st.container(horizontal=True):
        if len(past):
            show.download(
                "Unusual rows (CSV)", "unusual-rows.csv", lambda: csv_bytes(_frame(result, past))
            )
        if len(past) > 1:
            st.button(
                f"Exclude all {len(past):,} and refit",
                icon=":material/block:",
                on_click=lambda: session.change(exclude=fit.rows[past].tolist()),
            )
