"""The control that filters rows by value."""

import datetime
from collections.abc import Sequence
from typing import Any

import numpy as np
import streamlit as st

from pca_workbench.analysis.data.dates import as_datetimes, dates, holds_dates, period
from pca_workbench.analysis.data.labels import categories, number_text
from pca_workbench.analysis.preparation.filters import (
    Condition,
    Operator,
    by_column,
    can_apply,
    column_words,
    rows_outside,
)
from pca_workbench.notes import Refusal, counted, shortened
from pca_workbench.reading import Table
from pca_workbench.ui import controls, session, show

IS, IS_NOT, BETWEEN = "is", "is not", "is between"
MOST_LISTED_VALUES = 2_000
FEW_NUMBERS = 30  # so few are sooner picked than bounded


def editor(table: Table) -> None:
    where = tuple(text for text in session.settings().where if can_apply(table, text))
    active = by_column(table, where)
    for number, (name, conditions) in enumerate(active.items()):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            show.notice(f"Only rows with {column_words(table, conditions)}.")
            rest = _replaced(active, name, [])
            st.button(
                "Remove", f"unfilter-{number}", on_click=session.change, kwargs={"where": rest}
            )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        column = _choose_column(table)
        draft = _draft(table, column, active.get(column, [])) if column else []
        wanted = _replaced(active, column, draft) if column else where
        try:
            outside, trouble = rows_outside(table, wanted), None
        except Refusal as refusal:
            outside, trouble = None, str(refusal)
        pending = set(wanted) != set(session.settings().where)
        # Never disabled beside a box: what is typed there arrives only with this click.
        clicked = st.button("Apply", type="primary", disabled=not (column or pending))
    if clicked and pending and not (trouble := session.try_change(where=wanted)):
        st.rerun()
    if trouble or outside is None:
        show.problem(f"{trouble} Nothing has changed.")
        return
    inside = np.delete(np.arange(table.n_rows), outside)
    share = f"{len(inside):,} of {counted(table.n_rows, 'row')}"
    if pending:
        show.text(f"Once applied, this leaves {share}.")
    elif where:
        show.text(f"The filter leaves {share}. Choose another column to narrow it further.")
    show.rows(table, inside)


def _replaced(
    active: dict[str, list[Condition]], column: str, conditions: list[Condition]
) -> tuple[str, ...]:
    return tuple(str(each) for found in (active | {column: conditions}).values() for each in found)


def _choose_column(table: Table) -> str | None:
    # In a very wide table, what describes the rows is what they are filtered by.
    listed = table.columns
    if len(listed) > controls.MOST_LISTED_COLUMNS:
        listed = (*table.text, *table.annotations, *listed)[: controls.MOST_LISTED_COLUMNS]
    name = st.selectbox(
        "Filter rows by value",
        list(dict.fromkeys(listed)),
        index=None,
        placeholder="Choose a column",
        format_func=lambda name: shortened(name, 200),
        accept_new_options=len(listed) < len(table.columns),
        width=230,
        **controls.local("filter-column"),
    )
    return name if name in table.columns else None


def _draft(table: Table, column: str, current: Sequence[Condition]) -> list[Condition]:
    """The column's conditions as the controls have them. These start afresh from each filter."""
    key = session.key(f"filter-{hash((column, *current))}")
    ways = _ways(table, column)
    in_use = [{"=": IS, "!=": IS_NOT}.get(each.operator, BETWEEN) for each in current]
    start = ways.index(in_use[0]) if in_use and in_use[0] in ways else 0
    way = st.selectbox("Comparison", ways, start, key=f"{key}-way", width=140)
    if way == BETWEEN:
        bounds = (_bound(table, column, current, operator, key) for operator in (">=", "<="))
        return [bound for bound in bounds if bound]
    operator: Operator = "=" if way == IS else "!="
    chosen = [each.value for each in current if each.operator in ("=", "!=")]
    return [Condition(column, operator, value) for value in _values(table, column, chosen, key)]


def _ways(table: Table, column: str) -> list[str]:
    if holds_dates(table, column):
        return [BETWEEN, IS, IS_NOT]
    if column in table.text:
        return [IS, IS_NOT]
    few = len(np.unique(table.number(column)[:100_000])) <= FEW_NUMBERS
    return [IS, IS_NOT, BETWEEN] if few else [BETWEEN, IS, IS_NOT]


def _values(table: Table, column: str, chosen: list[str], key: str) -> list[str]:
    groups = categories(table, column)
    listed = [*groups.levels[:MOST_LISTED_VALUES], *[""] * bool((groups.codes < 0).any())]
    return st.multiselect(
        "Values",
        list(dict.fromkeys([*listed, *chosen])),
        list(dict.fromkeys(chosen)),
        format_func=lambda value: shortened(value, 200) or "(empty)",
        accept_new_options=len(groups.levels) > MOST_LISTED_VALUES,
        key=f"{key}-values",
        width=340,
    )


def _bound(
    table: Table, column: str, current: Sequence[Condition], operator: Operator, key: str
) -> Condition | None:
    """One end of a range. Left alone, it stays as it was written, as `>` or a whole month."""
    lower = operator == ">="
    before = next((each for each in current if each.operator[0] == operator[0]), None)
    options: dict[str, Any] = {"key": f"{key}-{lower}", "width": 165}
    label, found = "From" if lower else "To", dates(table, column)
    shown: Any = None
    if found:
        first, last = _day(np.nanmin(found.days)), _day(np.nanmax(found.days))
        if before and (span := period(before.value, found.day_first)):
            start, end = span
            inside = {">=": start, ">": end, "<=": end - 1e-6, "<": start - 1e-6}
            shown = min(max(_day(inside[before.operator]), first), last)
        value: Any = st.date_input(label, shown, first, last, format="YYYY-MM-DD", **options)
    else:
        extreme = (np.fmin if lower else np.fmax).reduce(table.number(column))
        shown = before.value if before else ""
        value = st.text_input(label, shown, placeholder=number_text(extreme), **options).strip()
    if value == shown:
        return before
    return Condition(column, operator, str(value)) if value else None


def _day(days: float) -> datetime.date:
    return as_datetimes(np.array([days])).astype("datetime64[D]").item()
