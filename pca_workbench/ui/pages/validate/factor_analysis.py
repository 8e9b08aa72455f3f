"""Probabilistic PCA beside factor analysis."""

import pandas as pd
import streamlit as st

from pca_workbench.analysis.result import Result
from pca_workbench.analysis.validation.factor_analysis import contest, memory
from pca_workbench.analysis.validation.splits import FOLDS
from pca_workbench.figures.factor_analysis import likelihood_curves, noise_bars
from pca_workbench.ui import show
from pca_workbench.ui.pages.validate.heavy import heavy


def draw(result: Result) -> None:
    with heavy("Fitting both models with each number of components…", memory(result.fit)):
        both = contest(result.fit)
    show.lead(
        f"{both.verdict} Probabilistic PCA assumes that every feature is equally noisy; factor "
        "analysis gives each its own noise."
    )
    show.notes(both.notes)
    left, right = st.columns(2, gap="medium")
    with left:
        show.figure(likelihood_curves(both), "likelihood")
    with right:
        show.figure(noise_bars(both), "noise")
    curves = {"Probabilistic PCA": both.pca, "Factor analysis": both.factors}
    show.table(
        pd.DataFrame(
            {
                "Model": name,
                "Best number tried": curve.counts[curve.peak],
                "Fewest that do as well": curve.counts[curve.enough],
                "Log-likelihood": curve.means[curve.peak],
            }
            for name, curve in curves.items()
        )
    )
    overall = both.advantage(both.pca.peak)
    show.caption(
        "Log-likelihood says how probable a model finds rows that it has not seen. Best against "
        f"best, factor analysis gains {overall.gain:+.3f} a row, give or take {overall.margin:.3f} "
        f"(two standard errors). Both meet the same {FOLDS} folds, prepared from training rows "
        "alone."
    )
