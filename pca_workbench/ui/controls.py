"""Widgets that show the session's settings or view, and write changes back to it."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import streamlit as st

from pca_workbench.analysis.result import Result
from pca_workbench.figures.view import NONE
from pca_workbench.notes import shortened
from pca_workbench.ui import session

MOST_LISTED_COMPONENTS = 200
MOST_LISTED_COLUMNS = 2_000


def bound(name: str, value: Any, store: Callable[[Any], None]) -> dict[str, Any]:
    """Arguments that make any widget show `value` and pass a new one to `store`."""
    key, store = session.key(name), session.held(name, store)
    # While another table is being read, the controls of the last one are still on the screen.
    return bound_to(key, value, lambda new: store(new) if key == session.key(name) else None)


def bound_to(key: str, value: Any, store: Callable[[Any], None]) -> dict[str, Any]:
    """The same, for a widget that outlasts the table."""
    st.session_state[key] = value
    return {"key": key, "on_change": lambda: store(st.session_state[key])}


def setting(field: str) -> dict[str, Any]:
    """`st.toggle("SNV", **controls.setting("snv"))`"""
    value = getattr(session.settings(), field)
    return bound(f"setting-{field}", value, lambda new: session.change(**{field: new}))


def view(result: Result, field: str) -> dict[str, Any]:
    """`st.toggle("Biplot", **controls.view(result, "biplot"))`"""
    value = getattr(session.view(result), field)
    return bound(f"view-{field}", value, lambda new: session.change_view(**{field: new}))


def report(field: str) -> dict[str, Any]:
    """`st.text_input("Title", **controls.report("title"))`"""
    value = getattr(session.report(), field)
    return bound(f"report-{field}", value, lambda new: session.change_report(**{field: new}))


def local(name: str) -> dict[str, Any]:
    """Arguments for a widget of one page: it survives a page switch, but not a new table."""
    return {"key": session.key(name), "persist_state": "session"}


def choose(label: str, names: Mapping[Any, str], **options: Any) -> Any:
    """A drop-down list of `value: its name`. Names may be users' text; the label may not."""
    return st.selectbox(label, list(names), format_func=names.__getitem__, **options)


def component(label: str, result: Result, field: str, **options: Any) -> int:
    """Pick the component for a field of the view."""
    count = max(MOST_LISTED_COMPONENTS, getattr(session.view(result), field) + 1)
    names = {index: result.axis_title(index) for index in range(min(result.available, count))}
    return choose(label, names, **view(result, field), **options)


def column(label: str, result: Result, field: str, columns: Sequence[str], **options: Any) -> None:
    """Pick a column, or none, for a field of the view. In a very wide table, type its name."""
    current = getattr(session.view(result), field)
    shown = dict.fromkeys([NONE, *columns[:MOST_LISTED_COLUMNS], current])
    st.selectbox(
        label,
        list(shown),
        format_func=lambda name: shortened(name, 200) or "(none)",
        accept_new_options=len(columns) > MOST_LISTED_COLUMNS,
        **view(result, field),
        **options,
    )


def component_count(result: Result, name: str, **options: Any) -> None:
    st.number_input(
        "Components kept",
        min_value=1,
        max_value=result.fit.rank,
        help="A component is a blend of the features. The first few carry most of the variation; "
        "the Variance page helps to choose how many.",
        **bound(name, result.k, lambda count: session.change(components=count)),
        **options,
    )


def tabs(name: str, labels: Sequence[str], default: str | None = None) -> tuple[str, Any]:
    """Lazy tabs: the open one's label, and its container to draw in. A link keeps the choice."""
    containers = st.tabs(
        list(labels), default=default, key=f"{name}_tab", on_change="rerun", bind="query-params"
    )
    pairs = list(zip(labels, containers, strict=True))
    return next((pair for pair in pairs if pair[1].open), pairs[0])
