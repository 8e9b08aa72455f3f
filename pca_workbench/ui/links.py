"""The address bar. It holds an opaque id for a stored analysis, and the whole view for an example,
so that a demo can be sent as a link."""

from collections.abc import Iterator, Mapping
from dataclasses import fields, replace
from pathlib import Path
from typing import Any, TypeVar

import streamlit as st
from pydantic import TypeAdapter, ValidationError
from streamlit.runtime.scriptrunner import get_script_run_ctx

from pca_engine import SOLVERS
from pca_workbench.analysis.data.examples import EXAMPLES, FIRST_EXAMPLE, example_table
from pca_workbench.analysis.settings import Settings
from pca_workbench.figures.view import View
from pca_workbench.notes import listed
from pca_workbench.ui import session
from pca_workbench.ui.inputs import Inputs

State = TypeVar("State", Settings, View)

SCRIPT = Path(__file__).with_name("address.js").read_text(encoding="utf-8")
LARGEST_NUMBER = 100_000
AT_LEAST_ONE = ("components", "neighbours", "rotated_count", "segments", "derivative_window")


def follow() -> None:
    """Turn to what the address names, at the start of a visit and after Back or Forward."""
    shown, context = session.tab().shown, get_script_run_ctx()
    if shown and not (context and context.is_history_navigation):
        return
    address = st.query_params.to_dict()
    if "analysis" in address:
        session.open_stored(address["analysis"])
    elif address.get("dataset", FIRST_EXAMPLE) in session.tab().examples:
        session.open_example(address.get("dataset", FIRST_EXAMPLE))
    else:
        session.turn_to(linked_example(address))


def linked_example(address: Mapping[str, str]) -> Inputs:
    """Whatever cannot be used is ignored, and named in a notice."""
    ignored: list[str] = []
    if (key := address.get("dataset", FIRST_EXAMPLE)) not in EXAMPLES:
        key, ignored = FIRST_EXAMPLE, ["dataset"]
    usual, rows = EXAMPLES[key].settings, example_table(key).n_rows
    inputs = Inputs(key, usual)
    settings = _from_address(usual, address, rows, ignored)
    inputs.view = _from_address(View(), address, rows, ignored)
    # As a change, so that Undo is a way out of settings that cannot be analysed.
    inputs.change(settings, None, lambda: None)
    inputs.align_with = None
    if ignored:
        inputs.notice = f"Not understood in the link, and ignored: {listed(ignored)}."
    return inputs


def parameters(shown: Inputs | session.Absent) -> dict[str, str]:
    """Uploaded data leaves no trace in the address, which proxies and browsers log."""
    if isinstance(shown, session.Absent) or shown.stored or not isinstance(shown.data, str):
        return {"analysis": shown.id}
    return {
        "dataset": shown.data,
        **_differences(shown.settings, EXAMPLES[shown.data].settings),
        **_differences(shown.view, View()),
    }


def write(shown: Inputs | session.Absent) -> None:
    ours = {"analysis", "dataset", *_types(Settings()), *_types(View())}
    address = st.query_params.to_dict()
    wanted = parameters(shown)
    if {name: value for name, value in address.items() if name in ours} != wanted:
        st.query_params.from_dict(wanted)


def keep_across_pages() -> None:
    st.html(f"<script>{SCRIPT}</script>", unsafe_allow_javascript=True)


def _types(state: Settings | View) -> dict[str, Any]:
    return {field.name: field.type for field in fields(state) if not field.name.endswith("reading")}


def _differences(state: State, default: State) -> dict[str, str]:
    return {
        name: value if _is_word(value) else TypeAdapter(kind).dump_json(value).decode()
        for name, kind in _types(state).items()
        if (value := getattr(state, name)) != getattr(default, name)
    }


def _is_word(value: object) -> bool:
    """Text is written without quotes, unless it would then be read as something else."""
    return isinstance(value, str) and value != "null" and not value.startswith('"')


def _from_address(state: State, address: Mapping[str, str], rows: int, ignored: list[str]) -> State:
    for name, kind in _types(state).items():
        if name not in address:
            continue
        try:
            value = _parsed(address[name], TypeAdapter(kind))
        except ValidationError:
            ignored.append(name)
            continue
        if _is_possible(name, value, rows):
            state = replace(state, **{name: value})
        else:
            ignored.append(name)
    return state


def _parsed(text: str, adapter: TypeAdapter[Any]) -> Any:
    try:
        return adapter.validate_json(text, strict=True)
    except ValidationError:
        return adapter.validate_python(text, strict=True)


def _is_possible(name: str, value: Any, rows: int) -> bool:
    """Whether some control could have set it."""
    if name == "solver":
        return value in SOLVERS
    least = int(name in AT_LEAST_ONE)
    most = rows - 1 if name in ("excluded", "selections") else LARGEST_NUMBER
    return all(least <= number <= most for number in _numbers(value))


def _numbers(value: Any) -> Iterator[float]:
    if isinstance(value, tuple):
        for part in value:
            yield from _numbers(part)
    elif isinstance(value, int | float):
        yield value
