"""Select points on the map and ask why they stand apart."""

import numpy as np
import streamlit as st

from pca_workbench.analysis.arrays import Rows
from pca_workbench.analysis.result import Result
from pca_workbench.analysis.rows.derived import derived_columns
from pca_workbench.analysis.rows.profiles import profile
from pca_workbench.exports.csv_file import CsvStyle, write_csv
from pca_workbench.exports.tables import rows_frame
from pca_workbench.figures.points import colour_groups, drawn_positions, group_name
from pca_workbench.figures.scores import picked_rows, score_map
from pca_workbench.figures.view import View
from pca_workbench.notes import counted, listed, shortened
from pca_workbench.ui import controls, downloads, session, show
from pca_workbench.ui.chart import Pick
from pca_workbench.ui.profile import show_profile

NO_ROWS = np.empty(0, dtype=np.intp)


def _picked(result: Result) -> Rows:
    """Kept as rows of the table, so that it outlasts other axes, colours and fits."""
    rows = st.session_state.get(session.key("selection"), NO_ROWS)
    return np.flatnonzero(np.isin(result.fit.rows, rows)) if len(rows) else NO_ROWS


def _pick(rows: Rows) -> None:
    st.session_state[session.key("selection")] = rows


def selected(result: Result, view: View) -> Rows:
    """The positions picked on the map, or else those that the search finds."""
    picked = _picked(result)
    return picked if len(picked) or not view.find else result.fit.find(view.find)


def selectable_map(result: Result, view: View) -> None:
    def take(pick: Pick) -> None:
        inside = picked_rows(result, view, pick.outline, pick.hidden)
        earlier = _picked(result) if pick.adding else NO_ROWS
        positions = np.union1d(np.union1d(inside, earlier), pick.clicked_of(result.fit.n_rows))
        _pick(result.fit.rows[positions.astype(np.intp)])

    figure = score_map(result, view, height=440).update_layout(dragmode="lasso")
    picked = _picked(result)
    shown = np.intersect1d(drawn_positions(figure), picked) if len(picked) else picked
    show.tall_figure(figure, "map", on_pick=take, highlighted=shown)


def panel(result: Result, view: View) -> None:
    if len(positions := selected(result, view)):
        with st.container(key="selection", gap="xsmall"):
            _explain(result, positions)
            _actions(result, positions)
    else:
        show.caption(
            "Drag around points, or click one, to see what sets them apart. "
            "Hold Shift to add to a selection."
        )
        _group_picker(result, view)
    for name, rows in result.settings.selections:
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            show.caption(f"Kept: {shortened(name)} ({counted(len(rows), 'row')})")
            key = f"forget-{name.encode().hex()}"
            st.button("Forget", key=key, type="tertiary", on_click=_keep, args=[name, NO_ROWS])
    if excluded := result.settings.excluded:
        label = f"Bring back the {counted(len(excluded), 'excluded row')}"
        st.button(label, on_click=lambda: session.change(excluded=()))


def _group_picker(result: Result, view: View) -> None:
    if (groups := colour_groups(result.fit, view)) is None:
        return
    codes = np.unique(groups.codes).tolist()[: controls.MOST_LISTED_COLUMNS]
    controls.choose(
        "Select a group",
        {code: shortened(group_name(groups, code), 200) for code in codes},
        index=None,
        placeholder="Or select a whole group",
        label_visibility="collapsed",
        **controls.bound("group", None, lambda code: _pick(result.fit.rows[groups.codes == code])),
    )


def _explain(result: Result, positions: Rows) -> None:
    who = f"{len(positions):,} {result.rows_noun}"
    if len(positions) <= 3:
        who = listed(result.fit.labels(positions))
    show.lead(f"Selected: {who}.")
    if len(positions) == result.fit.n_rows:
        show.text("Every row is selected, so there is nothing to compare them with.")
        return
    found = profile(result.fit, positions, added=tuple(derived_columns(result)))
    show.text(found.sentence)
    show_profile(found, "Selected", most=6)


def _actions(result: Result, positions: Rows) -> None:
    fit, rows = result.fit, result.fit.rows[positions]
    with st.container(horizontal=True, gap="xsmall"):
        st.button(
            f"Exclude {counted(len(rows), 'row')} and refit",
            icon=":material/block:",
            on_click=lambda: session.change(exclude=rows.tolist()),
            disabled=len(rows) > fit.n_rows - 2,
        )
        downloads.button(
            "Selected rows (CSV)",
            "selected-rows.csv",
            lambda file: write_csv(rows_frame(fit.table, rows), file, CsvStyle.like(fit.table)),
            8 * len(rows) * len(fit.table.columns),
        )
    with st.container(horizontal=True, gap="xsmall", wrap=False):
        st.text_input(
            "Keep under a name",
            placeholder="Keep under a name",
            label_visibility="collapsed",
            max_chars=40,
            key="selection-name",
            on_change=_keep_typed,
            args=[rows],
        )
        st.button("Clear", type="tertiary", on_click=_clear)


def _clear() -> None:
    _pick(NO_ROWS)
    session.change_view(find="")


def _keep_typed(rows: Rows) -> None:
    name, st.session_state["selection-name"] = st.session_state["selection-name"].strip(), ""
    if name:
        _keep(name, rows)


def _keep(name: str, rows: Rows) -> None:
    """As a column that can colour the map, and is exported. No rows removes it."""
    others = [pair for pair in session.settings().selections if pair[0] != name]
    session.change(selections=(*others, *([(name, tuple(rows.tolist()))] if len(rows) else [])))
