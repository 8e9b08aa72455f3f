"""Parts of the Overview page."""

from functools import partial
from statistics import median

import streamlit as st

from pca_workbench.analysis.findings import findings
from pca_workbench.analysis.result import Result
from pca_workbench.notes import breadth
from pca_workbench.ui import controls, session, show

MOST_WARNINGS = 2
MOST_NAMED = 6
NAMED_ROWS, FEW_ROWS, SHORT_NAME = 4, 2_000, 14


def headline_numbers(result: Result) -> None:
    view = session.view(result)
    with st.container(horizontal=True):
        st.metric(
            "Components",
            f"{result.k:,} of {result.fit.rank:,}",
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
            f"{result.fit.ratios[list({view.x, view.y})].sum():.1%}",
            help="The share of the variance that the map's two components show.",
        )


def named_rows(result: Result) -> int:
    """How many of the furthest rows the map names: only short names suit so small a chart."""
    fit = result.fit
    if fit.label_column not in fit.table.text or fit.n_rows > FEW_ROWS:
        return 0
    return NAMED_ROWS if median(map(breadth, fit.labels(range(fit.n_rows)))) <= SHORT_NAME else 0


def findings_list(result: Result) -> None:
    with st.spinner("Reading the result…"):
        found = findings(result)
    with st.container(gap=None, key="findings"):
        for finding in found:
            with st.container(horizontal=True, wrap=False, gap="xsmall"):
                st.page_link(
                    f"pages/{finding.page}.py",
                    label=finding.page.capitalize(),
                    width=74,
                )
                show.text(finding.text)


def name_boxes(result: Result) -> None:
    st.caption("A name replaces jargon on every chart, in every table and in the report.")
    count = min(max(result.k, 2), result.fit.rank, MOST_NAMED)
    for first in range(0, count, 2):
        for component, column in zip(range(first, count), st.columns(2), strict=False):
            column.text_input(
                f"Name of PC{component + 1}",
                placeholder="such as Size" if component == 0 else "",
                max_chars=40,
                **controls.bound(
                    f"name-{component}", result.given_name(component), partial(_rename, component)
                ),
            )


def _rename(component: int, name: str) -> None:
    names = list(session.settings().names)
    names += [""] * (component + 1 - len(names))
    names[component] = name.strip()
    session.change(names=tuple(names) if any(names) else ())
