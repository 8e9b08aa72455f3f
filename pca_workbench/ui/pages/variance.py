"""Parts of the Variance page."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd
import streamlit as st

from pca_workbench.analysis.components.stability import LEAST_ROWS, stability
from pca_workbench.analysis.diagnostics.kmo_bartlett import adequacy
from pca_workbench.analysis.findings import purposes
from pca_workbench.analysis.fitting.eigenvalues import with_every_eigenvalue
from pca_workbench.analysis.fitting.memory import bytes_to_fit
from pca_workbench.analysis.result import Result
from pca_workbench.analysis.retention.rules import (
    METHODS,
    Advice,
    advice,
    reached_share,
    share_advice,
)
from pca_workbench.analysis.settings import DEFAULT_SHARE, Rule, Share
from pca_workbench.exports.csv_file import csv_bytes
from pca_workbench.exports.tables import variance_frame
from pca_workbench.figures.variance import cumulative_variance, scree
from pca_workbench.notes import Refusal
from pca_workbench.ui import controls, session, show

CHART_HEIGHT = 270


def counted(result: Result) -> Result:
    """The result with every eigenvalue, if those can come before the remaining axes."""
    if not (fit := result.fit).pending:
        return result
    with (
        st.spinner("Counting the components…", show_time=True),
        suppress(Refusal),  # the sidebar says why
        session.reserve(bytes_to_fit(fit.table, fit.settings)),
    ):
        fit = with_every_eigenvalue(fit) or fit
    return replace(result, fit=fit)


def _heading(purpose: purposes.Purpose) -> None:
    with st.container(gap="xsmall"):
        st.subheader(purpose.heading, anchor=False)
        show.caption(purpose.text)


def to_interpret(result: Result) -> None:
    _heading(purposes.to_interpret(result))
    show.figure(scree(result, CHART_HEIGHT), "scree")


def to_keep(result: Result) -> None:
    _heading(purposes.to_keep(result))
    if result.fit.pending:
        return
    show.figure(cumulative_variance(result, CHART_HEIGHT), "cumulative")
    with st.container(horizontal=True, gap="medium"):
        _share_slider(result)
        controls.component_count(result, "count-on-page", width=150)


def _share_slider(result: Result) -> None:
    """At the share that was asked for or, where that is not what decides, the share kept."""
    fit = result.fit
    share = reached_share(fit, result.settings.components) or result.kept_share
    most = 100 if fit.complete else max(2, int(100 * fit.ratios.sum()))
    st.slider(
        "Variance to keep",
        1,
        most,
        format="%d%%",
        help="Variance is how much the rows differ, and each component adds a share of it. "
        "The fewest components that reach this share are kept.",
        **controls.bound(
            "threshold",
            int(np.clip(100 * share + 1e-9, 1, most)),
            lambda new: session.change(components=Share(new / 100)),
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


def rules(result: Result, *, axes_to_come: bool = False) -> None:
    """Each rule appears as soon as it is ready, the slowest last."""
    fit, choice = result.fit, result.settings.components
    share = choice if isinstance(choice, Share) else DEFAULT_SHARE
    show.text(
        "The rules differ because they ask different questions: how much to keep, what is more "
        "than noise, or what still helps to predict. None is the one right answer."
    )
    idea = "Keeps enough to rebuild that share of the data, noise and all."
    name = f"{100 * share.fraction:.3g}% of the variance"
    _rule(result, share, name, idea, share_advice(fit, share))
    for rule, method in METHODS.items():
        if axes_to_come and rule == "cv":
            show.caption(f"{method.name} follows once the remaining components are in.")
            continue
        with st.spinner(f"{method.name}…", show_time=True):
            advised = advice(fit, rule)
        _rule(result, rule, method.name, method.idea, advised)


def _rule(result: Result, choice: Share | Rule, name: str, idea: str, advised: Advice) -> None:
    in_use, count = result.settings.components == choice, advised.count
    label, number, reason, action = st.columns([3.2, 2.6, 8, 2], vertical_alignment="center")
    label.markdown(f"**{name}**")
    held = f" ({result.fit.ratios[:count].sum():.1%})" if count else ""
    number.markdown(f"Keeps **{count:,}**{held}")
    with reason:
        show.caption(f"{idea} {advised.caveat or ''}")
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
    show.text(trust.summary(result))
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
    if loners := found.loners(result.fit.features):
        show.text(loners)
    with st.expander("KMO of each feature"):
        show.table(pd.DataFrame({"Feature": names, "KMO": found.feature_kmo[order]}))
