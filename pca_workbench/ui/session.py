"""One visitor's inputs: the data, the settings and the view. All else is derived from them."""

from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from pca_workbench.analysis.result import Result, pointing_like
from pca_workbench.analysis.settings import Settings
from pca_workbench.analysis.source import File, Source
from pca_workbench.exports.report import ReportOptions
from pca_workbench.figures.view import View
from pca_workbench.notes import Refusal
from pca_workbench.reading import Table
from pca_workbench.ui.server.workspace import BUDGET, WORKSPACES, Workspace

UNDO_STEPS = 30


@dataclass
class Inputs:
    source: Source
    settings: Settings
    view: View = field(default_factory=View)
    report: ReportOptions = field(default_factory=ReportOptions)
    attachments: dict[str, File] = field(default_factory=dict)
    history: list[Settings] = field(default_factory=list)
    turn: int = 0  # counts the tables seen, so that no control carries a value to the next
    align_with: Settings | None = None  # the next fit's axes should point as this one's did


def started() -> bool:
    return "inputs" in st.session_state


def _inputs() -> Inputs:
    return st.session_state["inputs"]


def session_id() -> str:
    context = get_script_run_ctx()
    return context.session_id if context else ""


def workspace() -> Workspace:
    return WORKSPACES.setdefault(session_id(), Workspace())


def load(source: Source, settings: Settings | None = None, view: View | None = None) -> None:
    """Start afresh on other data, or on the same data with other settings."""
    settings = settings or source.first_settings
    earlier = _inputs() if started() else None
    st.session_state["inputs"] = Inputs(
        source, settings, view or View(), turn=earlier.turn + 1 if earlier else 0
    )
    if earlier:
        for file in {earlier.source.data, earlier.source.annotations}:
            if isinstance(file, File) and file not in (source.data, source.annotations):
                file.path.unlink(missing_ok=True)


def source() -> Source:
    return _inputs().source


def settings() -> Settings:
    return _inputs().settings


def key(name: str) -> str:
    """A widget key that lasts as long as the table does."""
    return f"{name}@{_inputs().turn}"


def table() -> Table:
    with st.spinner("Reading the file…", show_time=True):
        return workspace().table(source(), settings().reading)


def result() -> Result:
    """Raises `Refusal`, which the app shows in place of the rest of the page."""
    inputs = _inputs()
    with st.spinner("Reading the data and finding its components…", show_time=True):
        if (before := inputs.align_with) is not None:
            earlier = Result(workspace().fit(inputs.source, before), before)
            now = Result(workspace().fit(inputs.source, inputs.settings), inputs.settings)
            inputs.settings, inputs.align_with = pointing_like(now, earlier), None
        current = inputs.settings
        return Result(workspace().fit(inputs.source, current), current)


def chosen_view() -> View:
    """The view as set; `view(result)` is what to draw."""
    return _inputs().view


def view(result: Result) -> View:
    return _inputs().view.fitted_to(result)


def change(**changes: Any) -> None:
    """Change settings, with the keys of `Settings.changed`."""
    inputs = _inputs()
    before, after = inputs.settings, inputs.settings.changed(**changes)
    if after.for_fit() != before.for_fit():
        inputs.history = [*inputs.history[1 - UNDO_STEPS :], before]
    if after.reading != before.reading:
        _turn_table()
    elif (after.excluded, after.where) != (before.excluded, before.where):
        inputs.align_with = inputs.align_with or before
    inputs.settings = after


def try_change(**changes: Any) -> str | None:
    """Like `change`, if the outcome can be analysed. If not, alters nothing and returns why."""
    try:
        result_for(settings().changed(**changes))
    except Refusal as refusal:
        return str(refusal)
    change(**changes)
    return None


def result_for(other: Settings) -> Result:
    """The same data under other settings, which stay unchosen. May raise `Refusal`."""
    return Result(workspace().fit(source(), other), other)


def previous() -> Settings | None:
    """The settings before the last change of rows or preparation, if the table is the same."""
    history = _inputs().history
    return history[-1] if history and history[-1].reading == settings().reading else None


def reserve(size: int) -> AbstractContextManager[int]:
    """`with session.reserve(bytes):` around heavy work. Raises `Refusal` if there is no room."""
    return BUDGET.reserve(size)


def stop_if_superseded() -> None:
    """End this run if a later click has started another, or the browser has gone."""
    if context := get_script_run_ctx():
        context.yield_check()


def report() -> ReportOptions:
    return _inputs().report


def change_report(**changes: Any) -> None:
    _inputs().report = replace(_inputs().report, **changes)


def attachment(name: str) -> File | None:
    """A further file that is kept with the analysis, such as its new rows."""
    return _inputs().attachments.get(name)


def attach(name: str, file: File | None) -> None:
    _inputs().attachments.pop(name, None)
    if file:
        _inputs().attachments[name] = file


def reset_roles() -> None:
    inputs = _inputs()
    inputs.history.append(inputs.settings)
    inputs.settings = replace(inputs.settings, roles=inputs.source.first_settings.roles)


def change_view(**changes: Any) -> None:
    _inputs().view = replace(_inputs().view, **changes)


def can_undo() -> bool:
    return bool(_inputs().history)


def undo() -> None:
    """Take back the last change to the data or its preparation."""
    inputs = _inputs()
    if not inputs.history:
        return
    now, before = inputs.settings, inputs.history.pop()
    if before.reading != now.reading:
        _turn_table()
    else:
        before = replace(now.with_fit_of(before), aligned=before.aligned)
    inputs.settings, inputs.align_with = before, None


def _turn_table() -> None:
    inputs = _inputs()
    inputs.turn, inputs.view, inputs.align_with = inputs.turn + 1, View(), None
