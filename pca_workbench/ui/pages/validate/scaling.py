"""Standardised beside unscaled."""

import numpy as np
import pandas as pd
import streamlit as st

from pca_workbench.analysis.result import Result
from pca_workbench.analysis.validation.scaling import Scalings, scalings
from pca_workbench.figures.comparisons import standardised_beside_unscaled
from pca_workbench.notes import shortened
from pca_workbench.ui import session, show

ALIKE = 0.95  # the correlation of the two first components
HELPS = {
    "Standard deviation": "How far the feature's values typically lie from their mean.",
    "Share of unscaled variance": "Standardised, every feature has the same share instead.",
    "PC1 weight, standardised": "How much the feature counts in the first component.",
}


def draw(result: Result) -> None:
    fit = result.fit
    with st.spinner("Finding the components both ways…", show_time=True):
        both = scalings(result)
    show.lead(_answer(result, both))
    show.figure(standardised_beside_unscaled(fit, session.view(result), both), "scaling")
    frame = pd.DataFrame(
        {
            "Feature": fit.features,
            "Standard deviation": both.deviations,
            "Share of unscaled variance": 100 * both.variance_shares,
            "PC1 weight, standardised": both.standardised.weights[:, 0],
            "PC1 weight, unscaled": both.unscaled.weights[:, 0],
        }
    ).sort_values("Standard deviation", ascending=False, kind="stable")
    styles = ("%.4g", "%.2f%%", "%.3f", "%.3f")
    show.table(frame, dict(zip(frame.columns[1:], styles, strict=True)), HELPS)
    if len(both.positions) < fit.n_rows:
        show.notice(f"This uses a random sample of {len(both.positions):,} of {fit.n_rows:,} rows.")
    show.caption(
        "Standardising divides each feature by its standard deviation. Do it when the features "
        "have different units; with one unit, as in pixels or spectra, centring is often enough. "
        "The axes of both maps are turned to point the same way as in this analysis."
    )


def _answer(result: Result, both: Scalings) -> str:
    agreement = f"the two first components correlate at {both.agreement:.2f}."
    if both.agreement >= ALIKE:
        return f"Scaling hardly changes the main pattern here: {agreement}"
    heaviest = int(np.abs(both.unscaled.weights[:, 0]).argmax())
    before, after = (
        plane.weights[heaviest, 0] ** 2 for plane in (both.unscaled, both.standardised)
    )
    return (
        f"Scaling changes the picture: {agreement} Unscaled, the features with the widest spread "
        f"dominate: {shortened(result.fit.features[heaviest])} makes up {before:.1%} of PC1, "
        f"against {after:.1%} once all have an equal say."
    )
