"""Before and after a change of rows or preparation, side by side."""

import numpy as np
import pandas as pd
import streamlit as st

from pca_workbench.analysis.result import Result
from pca_workbench.analysis.validation.before_after import (
    BeforeAfter,
    Occasion,
    before_and_after,
    leading,
    occasions,
)
from pca_workbench.figures.comparisons import before_beside_after
from pca_workbench.notes import Refusal
from pca_workbench.ui import session, show

MOST_FEATURES = 500
OCCASIONS: dict[Occasion, str] = {
    "last": "The last change",
    "plain": "All changes together",
    "scaling": "Centred only against standardised",
}
ADVICE: dict[Occasion, str] = {
    "last": "",
    "plain": "Before is every row, standardised and with no other step. ",
    "scaling": "Standardise when the features have different units; with one unit, as in pixels "
    "or spectra, centring is often enough. ",
}


def draw(result: Result) -> None:
    answer, offered = st.container(), occasions(result.settings, session.previous())
    occasion = next(iter(offered))
    if len(offered) > 1:
        occasion = st.radio(
            "Compare",
            list(offered),
            format_func=OCCASIONS.__getitem__,
            horizontal=True,
            label_visibility="collapsed",
            key=session.key(f"compare-{hash(result.settings.for_fit())}"),
        )
    if occasion == "scaling" and result.fit.variables.categories:
        show.notice(
            "While categories take part, numbers are always standardised, so there is no other "
            "scaling to compare with. Change the rows or the preparation to compare those."
        )
        return
    try:
        with answer, st.spinner("Finding the components both ways…", show_time=True):
            before, after = map(session.result_for, offered[occasion])
            both = before_and_after(before, after, result)
    except Refusal as reason:
        show.notice(f"There is nothing to compare with. {reason}")
        return
    with answer:
        show.lead(both.verdict)
    show.figure(before_beside_after(both, session.view(both.after)), "compare")
    if len(both.shared_features[0]):
        show.table(_correlations(both))
    unrotated = " These are the components before rotation." if result.rotation else ""
    show.caption(
        f"{ADVICE[occasion]}The table has each feature's correlation with the components, those "
        f"that moved most on top.{unrotated}"
    )


def _correlations(both: BeforeAfter) -> pd.DataFrame:
    (earlier, later), columns = both.shared_features, {}
    for component in min(leading(both.before), leading(both.after), key=len):
        columns[f"PC{component + 1} before"] = both.before.correlations([component])[earlier, 0]
        columns[f"PC{component + 1} after"] = both.after.correlations([component])[later, 0]
    moved = np.argsort(-np.abs(columns["PC1 after"] - columns["PC1 before"]), kind="stable")
    frame = pd.DataFrame({"Feature": [both.after.fit.features[i] for i in later], **columns})
    return frame.iloc[moved[:MOST_FEATURES]]
