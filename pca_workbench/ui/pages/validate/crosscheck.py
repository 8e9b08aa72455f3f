"""Our engine beside scikit-learn's."""

import numpy as np
import pandas as pd
import streamlit as st

from pca_workbench.analysis.result import Result
from pca_workbench.analysis.validation.crosscheck import CrossCheck, cross_check, memory
from pca_workbench.figures.crosscheck import differences
from pca_workbench.notes import counted
from pca_workbench.ui import show
from pca_workbench.ui.pages.validate.heavy import heavy


def draw(result: Result) -> None:
    with heavy("Running scikit-learn's full SVD…", memory(result.fit)):
        check = cross_check(result.fit)
    show.lead(check.verdict)
    if not check.agrees and result.settings.solver != "full":
        show.notice("For the most exact result, choose the solver “full” under More options.")
    show.figure(differences(check), "differences")
    show.table(_largest(check), "%.1e")
    if check.tied:
        show.notice(
            f"{counted(check.tied, 'component')} cannot be compared by axis or scores: where "
            "eigenvalues are equal, any rotation of their axes is just as right."
        )
    if check.rows < result.fit.n_rows:
        show.notice(
            f"A full SVD of all {result.fit.n_rows:,} rows would be slow, so both programs were "
            f"given the same random {check.rows:,}."
        )
    if result.fit.uncertainty:
        show.notice(
            "Both programs were given the table with its gaps filled. The analysis also allows for "
            "the doubt about those cells, so its eigenvalues differ a little."
        )
    with st.expander("The eigenvalues side by side"):
        names = [f"PC{component + 1}" for component in range(len(check.ours))]
        frame = {"Component": names, "Our engine": check.ours, "scikit-learn": check.theirs}
        show.table(pd.DataFrame(frame), "%.15g")
    show.caption(
        "The singular value decomposition (SVD) is the slowest and most exact way to a PCA; our "
        f"solver here is “{check.solver}”. Both start from the same prepared values, signs are "
        "matched, and the numbers follow scikit-learn's convention."
    )


def _largest(check: CrossCheck) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Quantity": name,
            "Largest difference": np.nanmax(values),
            "At": f"PC{np.nanargmax(values) + 1}",
            "Measured": measured,
        }
        for name, values, measured in (
            ("Eigenvalues", check.eigenvalues, "A component's variance, as a share of its size"),
            ("Axes", check.axes, "Any one feature's weight in a component"),
            ("Scores", check.scores, "A row's place on a component, as a share of the largest"),
        )
        if not np.isnan(values).all()
    )
