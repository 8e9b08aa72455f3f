"""Parts of the Overview page."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import plotly.graph_objects as go
import streamlit as st

from pca_workbench.analysis.cache import once
from pca_workbench.analysis.components.interpretation import suggested_name
from pca_workbench.analysis.diagnostics.offers import OFFER_CODES
from pca_workbench.analysis.findings import Finding, component_finding, is_noise
from pca_workbench.analysis.fitting.fit import Fit
from pca_workbench.analysis.result import Result
from pca_workbench.analysis.settings import DEFAULT_SHARE, Settings
from pca_workbench.figures.scores import score_map
from pca_workbench.figures.theme import set_caption
from pca_workbench.figures.view import View
from pca_workbench.notes import counted
from pca_workbench.ui import controls, session, show

OPEN_WARNINGS = 2
MOST_NAMES = 12
MOST_FURTHER = 12
ACTION_WIDTH = 72


def first_map(result: Result, view: View) -> go.Figure:
    """Kept with the fit, since another number of components seldom changes it."""
    settings = result.settings
    if settings.rotation == "none" and not settings.derives:
        settings = replace(settings, components=DEFAULT_SHARE)
    return _map(result.fit, settings, view)


@once
def _map(fit: Fit, settings: Settings, view: View) -> go.Figure:
    result = Result(fit, settings)
    figure = score_map(result, view, height=440, width=495, named=MOST_NAMES, quick=True)
    set_caption(figure, _how_to_read(result))
    return figure


def _how_to_read(result: Result) -> str:
    each = f"one of the {result.rows_noun}" if result.settings.row_noun.strip() else "a row"
    return (
        f"Each point is {each}; those that lie close together are alike. "
        f"Each axis is a component: a pattern that blends the {len(result.fit.variables):,} "
        "features, with its share of all the differences."
    )


def warnings(result: Result) -> None:
    found = [note for note in result.notes if note.warning]
    show.notes(found[:OPEN_WARNINGS], "warning")
    if others := found[OPEN_WARNINGS:]:
        with st.expander(counted(len(others), "more warning"), icon=":material/warning:"):
            show.notes(others, "further-warning")


def _as_prose(finding: Finding) -> str:
    """The examples keep scikit-learn's names, such as `total_phenols`. A user's stay as written."""
    is_example = isinstance(session.source().data, str)
    return finding.text.replace("_", " ") if is_example else finding.text


def headline(result: Result, finding: Finding) -> None:
    st.html(Path(__file__).with_suffix(".css"))
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        show.headline(_as_prose(finding))
        with st.popover("Rows are…", type="tertiary", key="row-noun"):
            st.text_input(
                "What the rows are",
                placeholder="such as employees",
                help="In the plural. The findings and the report then use this word.",
                max_chars=30,
                **controls.setting("row_noun"),
            )


def offers(result: Result) -> None:
    show.notes([n for n in result.notes if n.code in OFFER_CODES and not n.warning], "offer")


def other_notes(result: Result) -> None:
    if notes := [n for n in result.notes if not n.warning and n.code not in OFFER_CODES]:
        with st.expander(f"What was assumed, left out or filled: {counted(len(notes), 'note')}"):
            show.notes(notes)


def headline_numbers(result: Result) -> None:
    if result.fit.pending:
        return
    view = session.view(result)
    with st.container(horizontal=True):
        st.metric(
            "Components",
            f"{result.k:,} of {result.fit.possible:,}",
            help="How many are kept. A component is a blend of the features that captures as "
            "much of the differences between rows as it can.",
        )
        st.metric(
            "Variance kept",
            f"{result.kept_share:.1%}",
            help="Variance measures how much the rows differ. This is the share of it that the "
            "kept components preserve.",
        )
        st.metric(
            "On the map",
            f"{result.ratios[list({view.x, view.y})].sum():.1%}",
            help="The share of the variance that the map's two components show.",
        )


def findings_list(result: Result, found: Sequence[Finding], name: str) -> None:
    with st.container(gap=None, key=f"findings-{name}"):
        for finding in found:
            with st.container(horizontal=True, wrap=False, gap="xsmall"):
                show.text(_as_prose(finding))
                if finding.component is None:
                    label = finding.page.capitalize()
                    st.page_link(f"pages/{finding.page}.py", label=label, width=ACTION_WIDTH)
                else:
                    _name_box(result, finding.component)


def further_components(result: Result, found: Sequence[Finding]) -> None:
    told = {finding.component for finding in found}
    others = [component for component in result.interpreted[:MOST_FURTHER] if component not in told]
    if others and not is_noise(result.fit):
        title = counted(len(others), "smaller component")
        if is_on_map := others == [1]:
            title = "Also on the map, though no larger than noise would give"
        key = session.key(f"further-{is_on_map}")
        if (fold := st.expander(title, is_on_map, key=key, on_change="rerun")).open:
            with fold:
                findings_list(result, [component_finding(result, c) for c in others], "further")


def _name_box(result: Result, component: int) -> None:
    def rename(name: str) -> None:
        session.change(**result.naming(component, name))

    code, given = result.code(component), result.given_name(component)
    with st.popover("Name", type="tertiary", key=f"naming-{code}", width=ACTION_WIDTH):
        suggestion = suggested_name(result, component)
        st.text_input(
            f"Name of {code}",
            placeholder=suggestion,
            help="A name appears on every chart, in every table and in the report.",
            max_chars=40,
            **controls.bound(f"name-{code}", given, rename),
        )
        if suggestion and suggestion != given:
            show.caption(f"Suggested from its features: {suggestion}")
            key = f"suggest-{code}"
            use = session.held(key, rename)
            st.button("Use the suggestion", key=key, on_click=use, args=[suggestion])
