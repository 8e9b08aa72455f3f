"""The parts of the Ranking page."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from pca_workbench.analysis.cache import once
from pca_workbench.analysis.fitting.fit import Fit
from pca_workbench.analysis.result import Result
from pca_workbench.analysis.rows.index import METHOD_NAMES
from pca_workbench.analysis.rows.ranking import Ranking, contrary_indicators, likely_totals, ranking
from pca_workbench.analysis.settings import Ranking as Method
from pca_workbench.analysis.settings import Settings
from pca_workbench.exports.decision_tables import ranking_frame, weights_frame
from pca_workbench.notes import listed, shortened
from pca_workbench.ui import controls, session, show
from pca_workbench.ui.chart import Pick
from pca_workbench.ui.pages import export
from pca_workbench.ui.pages.decision_downloads import csv_download

MOST_LISTED_ROWS = 2_000
METHOD_HELPS: Mapping[Method, str] = {
    "weights": "each indicator counts by how well the kept components capture it (its "
    "communality). No weight is negative.",
    "textbook": "the scores on the kept components, added up by their share of the variance, as "
    "SPSS courses teach. An indicator can count the wrong way.",
    "pc1": "the first component only. It suits indicators that all measure one thing.",
}
HELPS = {
    "Index": "0 is the average row, and higher is better.",
    "Best rank": "90% of the ranks lie from the best to the worst, across resampled rows and the "
    "three methods.",
    "Clear of the next": "Whether this row and the next keep their order 19 times in 20, across "
    "resampled rows and the three methods.",
    "Estimated values": "Cells that the file leaves empty, and which were estimated.",
}


def ask_directions(result: Result) -> None:
    show.lead(
        f"To rank the {result.rows_noun}, the indicators are added up into one index. First: is "
        "lower better in any of them, as with costs, times or defects?"
    )
    _directions(result)
    totals = likely_totals(result)
    if contrary := [name for name in contrary_indicators(result) if name not in totals]:
        verb = "falls" if len(contrary) == 1 else "fall"
        show.caption(f"Worth a look: {listed(contrary, 8)} {verb} as most of the others rise.")
    if totals:
        verb = "seems" if len(totals) == 1 else "seem"
        show.text(
            f"{listed(totals)} {verb} to follow from the other columns, and would count twice."
        )
        label = f"Leave {'it' if len(totals) == 1 else 'them'} out of the analysis"
        totals = totals if st.checkbox(label, value=True, **controls.local("no-totals")) else []
    changes = {"rank": "weights", "roles": dict.fromkeys(totals, "supplementary")}
    st.button("Show the ranking", type="primary", on_click=session.change, kwargs=changes)
    show.caption(
        f"The indicators are the features: {listed(result.fit.features, 12)}. If one is neither "
        "good nor bad, give it another role on the Data page."
    )


def _directions(result: Result) -> None:
    features, marked = result.fit.features, ranking(result).lower_is_better

    def store(chosen: list[str]) -> None:
        # A column that is out of the analysis for now keeps its mark.
        kept = [name for name in result.settings.lower_is_better if name not in features]
        session.change(lower_is_better=(*kept, *chosen))

    st.multiselect(
        "Lower is better in",
        list(dict.fromkeys([*features[: controls.MOST_LISTED_COLUMNS], *marked])),
        format_func=lambda name: shortened(name, 200),
        placeholder="None: higher is better in all",
        wrap=True,
        **controls.bound("lower-is-better", list(marked), store),
    )


def options(found: Ranking) -> None:
    with st.container(horizontal=True):
        _directions(found.result)
        helps = [f"**{METHOD_NAMES[key]}**: {words}" for key, words in METHOD_HELPS.items()]
        controls.choose(
            "Method", METHOD_NAMES, help="\n\n".join(helps), width=260, **controls.setting("rank")
        )


def chosen_position(found: Ranking) -> int:
    """The row last picked, while it is in use; else the leader."""
    row = session.chosen_view().ranked_row
    return int(next(iter(np.flatnonzero(found.result.fit.rows == row)), found.standings.order[0]))


def clickable(chart: go.Figure) -> None:
    def choose_clicked(pick: Pick) -> None:
        for position in pick.clicked_of(len(rows)):
            session.change_view(ranked_row=int(rows[position]))

    rows = session.result().fit.rows
    show.figure(chart, "ranking", on_pick=choose_clicked)


def row_picker(found: Ranking, position: int) -> None:
    """In a long ranking, any other row is found by typing its name."""
    fit, standings = found.result.fit, found.standings
    offered = np.array(list(dict.fromkeys([*standings.order[:MOST_LISTED_ROWS], position])))
    described = zip(standings.ranks[offered], fit.labels(offered), strict=True)
    names = [f"{rank:,}. {shortened(label, 60)}" for rank, label in described]
    choices: dict[int | str, str] = dict(zip(offered.tolist(), names, strict=True))

    def store(choice: int | str) -> None:
        hits = fit.find(choice) if isinstance(choice, str) else np.array([choice])
        if len(hits):
            session.change_view(ranked_row=int(fit.rows[hits[0]]))
        else:
            st.toast("No row has that name.")

    st.selectbox(
        "What lifts or lowers",
        list(choices),
        format_func=lambda choice: choices.get(choice, choice),
        accept_new_options=fit.n_rows > MOST_LISTED_ROWS,
        **controls.bound("ranked-row-picker", position, store),
    )


@once
def _listing(fit: Fit, settings: Settings) -> pd.DataFrame:
    """Kept with the fit, since picking another row does not change it."""
    return ranking_frame(ranking(Result(fit, settings)))


def table(found: Ranking) -> None:
    frame, total = _listing(found.result.fit, found.result.settings), found.result.fit.n_rows
    show.table(frame, "%.3f", HELPS, most_rows=12)
    if len(frame) < total:
        show.caption(f"The first {len(frame):,} of {total:,}. All are in the last download below.")


def footer(found: Ranking) -> None:
    result = found.result
    with st.container(horizontal=True, vertical_alignment="center"):
        csv_download("Ranking (CSV)", "ranking.csv", result, lambda: ranking_frame(found))
        csv_download("Weights (CSV)", "weights.csv", result, lambda: weights_frame(found))
        export.download("All rows with their rank (CSV)", "scores.csv", result)
        st.button(
            "Stop ranking",
            type="tertiary",
            icon=":material/close:",
            on_click=lambda: session.change(rank=None),
        )
    show.caption("Index and Rank are now columns on every map, in the exports and for new rows.")
