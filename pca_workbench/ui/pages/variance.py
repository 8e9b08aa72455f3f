"""Parts of the Variance page."""

import numpy as np
import pandas as pd
import streamlit as st

from pca_workbench.analysis.components.stability import LEAST_ROWS, stability
from pca_workbench.analysis.diagnostics.kmo_bartlett import adequacy
from pca_workbench.analysis.result import Result
from pca_workbench.analysis.retention.rules import METHODS, advice, count_components
from pca_workbench.analysis.settings import Rule, Share
from pca_workbench.exports.csv_file import csv_bytes
from pca_workbench.exports.tables import variance_frame
from pca_workbench.figures.variance import threshold
from pca_workbench.notes import listed
from pca_workbench.ui import controls, session, show

LOWEST_THRESHOLD = 10
POOR_KMO = 0.5


def threshold_slider(result: Result) -> None:
    percent = max(LOWEST_THRESHOLD, round(100 * threshold(result)))
    st.slider(
        "Variance to keep",
        LOWEST_THRESHOLD,
        100,
        format="%d%%",
        help="The fewest components that reach this share of the variance are kept.",
        **controls.bound(
            "threshold", percent, lambda new: session.change(components=Share(new / 100))
        ),
    )


def eigenvalue_table(result: Result) -> None:
    frame = variance_frame(result)
    shares = ["Share of variance", "Cumulative share"]
    frame[shares] *= 100
    ordinary = result.eigenvalues[0] < 1e6 and result.eigenvalues[result.k - 1] >= 0.01
    show.table(
        frame,
        {"Eigenvalue": "%.4f" if ordinary else "%.5g"} | dict.fromkeys(shares, "%.2f%%"),
        {"Eigenvalue": "The variance of the rows along this component."},
    )
    show.download("Variance (CSV)", "variance.csv", lambda: csv_bytes(variance_frame(result)))


def rules(result: Result) -> None:
    fit, share = result.fit, threshold(result)
    show.text(
        "The rules differ because they ask different questions: how much to keep, what is more "
        "than noise, or what still helps to predict. None is the one right answer."
    )
    _rule(
        result,
        Share(share),
        f"{100 * share:.3g}% of the variance",
        count_components(fit, Share(share)),
        "Keeps enough to rebuild that share of the data, noise and all.",
    )
    for rule, method in METHODS.items():
        with st.spinner(f"{method.name}…", show_time=True):
            advised = advice(fit, rule)
        _rule(result, rule, method.name, advised.count, f"{method.idea} {advised.caveat or ''}")


def _rule(result: Result, choice: Share | Rule, name: str, count: int, words: str) -> None:
    in_use = result.settings.components == choice
    label, number, reason, action = st.columns([3.2, 2.6, 8, 2], vertical_alignment="center")
    label.markdown(f"**{name}**")
    held = f" ({result.fit.ratios[:count].sum():.1%})" if count else ""
    number.markdown(f"Keeps **{count:,}**{held}")
    with reason:
        show.caption(words)
    action.button(
        "In use" if in_use else "Use this",
        key=f"use-{choice if isinstance(choice, str) else 'share'}",
        disabled=in_use,
        on_click=lambda: session.change(components=choice),
        width="stretch",
    )


def stability_table(result: Result) -> None:
    fit = result.fit
    with st.spinner("Resampling the rows…", show_time=True):
        trust = stability(fit)
    if trust is None:
        show.notice(f"Resampling needs at least {LEAST_ROWS} rows, and there are {fit.n_rows}.")
        return
    count = len(trust.verdicts)
    stable = [result.name(c) for c in range(count) if trust.verdicts[c].kind == "stable"]
    show.text(
        f"{listed(stable, count)} would come out much the same from other rows of this kind."
        if stable
        else "No single component would come out the same from other rows of this kind."
    )
    frame = pd.DataFrame(
        {
            "Component": [result.name(component) for component in range(count)],
            "Verdict": [verdict.text for verdict in trust.verdicts],
            "Share of variance": 100 * fit.ratios[:count],
            "95% interval, from": 100 * trust.low,
            "to": 100 * trust.high,
        }
    )
    show.table(frame, "%.2f%%", height="content")
    show.caption(
        "Tied components are so close in size that other rows could swap or mix them: read them "
        "together. A small one is distinct, but no larger than noise would give. "
        f"From {trust.resamples} bootstrap resamples"
        + (
            f" of a sample of {trust.sampled_rows:,} rows, scaled to all {fit.n_rows:,}."
            if trust.sampled_rows < fit.n_rows
            else " of the rows."
        )
    )


def suitability(result: Result) -> None:
    with st.spinner("Checking the correlations…", show_time=True):
        found = adequacy(result.fit)
    if found.kmo is None or found.p_value is None or found.feature_kmo is None:
        show.notice(found.verdict)
        return
    show.text(found.verdict)
    with st.container(horizontal=True):
        st.metric(
            "KMO",
            f"{found.kmo:.3f} ({found.grade})",
            help="Kaiser–Meyer–Olkin, from 0 to 1: how far the correlations are shared among many "
            "features and not just pairs. Above 0.6 is usually thought enough.",
        )
        st.metric(
            f"Bartlett's χ² on {found.freedom:,} df",
            f"{found.bartlett_chi2:,.2f}",
            help="A test of whether the features are correlated at all; df is its degrees of "
            "freedom.",
        )
        st.metric(
            "Its p-value",
            "< 0.001" if found.p_value < 0.001 else f"{found.p_value:.3f}",
            help="The chance of correlations this strong if the features were unrelated.",
        )
    order = np.argsort(found.feature_kmo)
    names = [result.fit.features[index] for index in order]
    if poor := int(np.count_nonzero(found.feature_kmo.round(9) < POOR_KMO)):
        show.text(f"Least in common with the rest (KMO under {POOR_KMO}): {listed(names[:poor])}.")
    with st.expander("KMO of each feature"):
        show.table(pd.DataFrame({"Feature": names, "KMO": found.feature_kmo[order]}))
