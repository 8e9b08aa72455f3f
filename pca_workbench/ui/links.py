"""For built-in data, the address bar holds the whole view, so a demo can be sent as a link."""

from dataclasses import fields, replace
from typing import Any, TypeVar

import streamlit as st
from pydantic import TypeAdapter, ValidationError

from pca_engine import SOLVERS
from pca_workbench.analysis.data.examples import EXAMPLES, FIRST_EXAMPLE
from pca_workbench.analysis.settings import Settings
from pca_workbench.analysis.source import Source
from pca_workbench.figures.view import View
from pca_workbench.ui import session

State = TypeVar("State", Settings, View)


def open_link() -> None:
    """Begin a visit with what the address asks for."""
    asked = st.query_params.get("dataset", FIRST_EXAMPLE)
    example = asked if asked in EXAMPLES else FIRST_EXAMPLE
    if example != asked:
        st.toast("The link names no built-in data set, so Wine is shown.")
    settings = _from_address(EXAMPLES[example].settings)
    if settings.solver not in SOLVERS:
        settings = replace(settings, solver="auto")
    session.load(Source(example), settings, _from_address(View()))


def parameters() -> dict[str, str]:
    """Uploaded data leaves no trace in the address, which proxies and browsers log."""
    if not isinstance(example := session.source().data, str):
        return {}
    return {
        "dataset": example,
        **_differences(session.settings(), EXAMPLES[example].settings),
        **_differences(session.chosen_view(), View()),
    }


def write_link() -> None:
    wanted = parameters()
    ours = {"dataset", *_names(Settings()), *_names(View())}
    if {name: value for name, value in st.query_params.items() if name in ours} != wanted:
        for name in (ours - wanted.keys()) & st.query_params.keys():
            del st.query_params[name]
        st.query_params.update(wanted)


def _names(state: State) -> list[str]:
    return [field.name for field in fields(state) if not field.name.endswith("reading")]


def _differences(state: State, default: State) -> dict[str, str]:
    types: dict[str, Any] = {field.name: field.type for field in fields(state)}
    return {
        name: value
        if isinstance(value, str)
        else TypeAdapter(types[name]).dump_json(value).decode()
        for name in _names(state)
        if (value := getattr(state, name)) != getattr(default, name)
    }


def _from_address(state: State) -> State:
    types = {field.name: field.type for field in fields(state)}
    for name in _names(state):
        if name in st.query_params:
            try:
                state = replace(state, **{name: _parsed(st.query_params[name], types[name])})
            except ValidationError:
                st.toast(f"The link's value for `{name}` was not understood, and is ignored.")
    return state


def _parsed(text: str, kind: Any) -> Any:
    adapter = TypeAdapter(kind)
    try:
        return adapter.validate_json(text)
    except ValidationError:
        return adapter.validate_python(text, strict=True)  # words are written without quotes
