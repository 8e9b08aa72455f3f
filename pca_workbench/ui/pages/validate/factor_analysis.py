"""Probabilistic PCA beside factor analysis."""

import pandas as pd
import streamlit as st

from pca_workbench.analysis.result import Result
from pca_workbench.analysis.validation.factor_analysis import Contest, contest
from pca_workbench.analysis.validation.splits import FOLDS
from pca_workbench.figures.factor_analysis import likelihood_curves, noise_bars
from pca_workbench.notes import counted
from pca_workbench.ui import show


def draw(result: Result) -> None:
    with st.spinner("Fitting both models with each number of components…", show_time=True):
        both = contest(result.fit)
    show.lead(
        f"{_verdict(both)} Probabilistic PCA assumes that every feature is equally noisy; factor "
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


def _verdict(both: Contest) -> str:
    overall, like_for_like = both.advantage(both.pca.peak), both.advantage(both.factors.peak)
    if overall.clear and overall.gain > 0:
        return "Factor analysis describes unseen rows better, so the noise here is unequal."
    if overall.clear:
        return "PCA describes unseen rows better, so its simpler view of noise serves here."
    factors, components = (int(curve.counts[curve.peak]) for curve in (both.factors, both.pca))
    # With nearly every component, PCA can imitate any noise.
    if like_for_like.clear and factors < components:
        return (
            f"Factor analysis needs only {counted(factors, 'factor')} to describe unseen rows as "
            f"well as PCA does with {components} components, so the noise here is unequal."
        )
    return "Neither model clearly describes unseen rows better, so the simpler PCA will do."
