"""Probabilistic PCA beside factor analysis."""

import pandas as pd
import streamlit as st

from pca_workbench.analysis.factors import Contest, contest
from pca_workbench.analysis.result import Result
from pca_workbench.analysis.trials import FOLDS
from pca_workbench.figures.factors import likelihood_curves, noise_bars
from pca_workbench.ui import show


def draw(result: Result) -> None:
    with st.spinner("Fitting both models with each number of components…", show_time=True):
        both = contest(result.fit)
    show.lead(
        f"{_verdict(both)} Probabilistic PCA assumes that every feature is equally noisy; factor "
        "analysis gives each its own noise."
    )
    show.notes(note for note in both.notes if note.warning)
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
                "Log-likelihood": curve.means[curve.peak],
            }
            for name, curve in curves.items()
        )
    )
    show.notes(note for note in both.notes if not note.warning)
    show.caption(
        "Log-likelihood says how probable a model finds rows that it has not seen. Factor analysis "
        f"scores {both.advantage:+.3f} a row against PCA, give or take {both.margin:.3f} (two "
        f"standard errors). Both meet the same {FOLDS} folds, prepared from training rows alone."
    )


def _verdict(both: Contest) -> str:
    if both.advantage > both.margin:
        return "Factor analysis describes unseen rows better, so the noise here is unequal."
    if both.advantage < -both.margin:
        return "PCA describes unseen rows better, so its simpler view of noise serves here."
    return "Neither model clearly describes unseen rows better, so the simpler PCA will do."
