"""The analysis that a tab shows: its inputs, each change of them saved, and what they give."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from pca_workbench.analysis.components.alignment import pointing_like
from pca_workbench.analysis.data.examples import EXAMPLES
from pca_workbench.analysis.preparation.carry_over import Outline
from pca_workbench.analysis.result import Result
from pca_workbench.analysis.rows.derived import with_derived
from pca_workbench.analysis.settings import Settings
from pca_workbench.analysis.source import File, Source
from pca_workbench.exports.report_options import ReportOptions
from pca_workbench.figures.view import View
from pca_workbench.notes import Refusal
from pca_workbench.reading import Table
from pca_workbench.ui.inputs import Inputs
from pca_workbench.ui.server.middleware import COOKIE
from pca_workbench.ui.server.store import store
from pca_workbench.ui.server.workspace import BUDGET, WORKSPACES, Workspace


@dataclass(frozen=True)
class Absent:
    """An analysis that was asked for and cannot be shown."""

    id: str
    reason: str


@dataclass
class Tab:
    shown: Inputs | Absent | None = None
    examples: dict[str, Inputs] = field(default_factory=dict)  # as the visitor left them
    leading_will_do: bool = False  # the page needs only the first components
    unsaved: str = ""  # why the last change is not on disk


def tab() -> Tab:
    return st.session_state.setdefault("tab", Tab())


def shown() -> Inputs | Absent:
    return tab().shown or inputs()


def inputs() -> Inputs:
    if not isinstance(analysis := tab().shown, Inputs):
        raise Refusal("Choose some data in the sidebar first.")
    return analysis


def workspace() -> Workspace:
    context = get_script_run_ctx()
    session_id = context.session_id if context else ""
    if session_id not in WORKSPACES:
        # A browser that takes no cookies still gets its analyses, for as long as the tab lasts.
        cookie = st.context.cookies.get(COOKIE) or st.session_state.setdefault(
            "cookie", secrets.token_urlsafe()
        )
        WORKSPACES[session_id] = Workspace(store().folder(cookie))
    return WORKSPACES[session_id]


def stop_if_superseded() -> None:
    """End this run if a later click has started another, or the browser has gone."""
    if context := get_script_run_ctx():
        context.yield_check()


def reserve(size: int) -> AbstractContextManager[int]:
    """`with session.reserve(bytes):` around heavy work. Raises `Refusal` if there is no room."""
    return BUDGET.reserve(size)


# Which analysis is shown


def start(file: File, settings: Settings) -> Inputs:
    """Store a new analysis of the file, without turning to it yet. May raise `Refusal`."""
    store().save(workspace().folder, new := Inputs(file, settings, settled=False))
    return new


def turn_to(analysis: Inputs) -> None:
    here = tab()
    here.shown, here.unsaved = analysis, here.unsaved if here.shown is analysis else ""
    if isinstance(analysis.data, str) and not analysis.stored:
        here.examples[analysis.data] = analysis


def open_example(key: str) -> None:
    left = tab().examples.get(key)
    turn_to(left if left and not left.stored else Inputs(key, EXAMPLES[key].settings))


def open_stored(id: str) -> None:
    try:
        turn_to(store().open(workspace().folder, id))
    except Refusal as refusal:
        tab().shown = Absent(id, str(refusal))


def check() -> Inputs | Absent:
    """What is shown, unless it has meanwhile expired or been deleted in another tab."""
    if isinstance(analysis := shown(), Inputs) and analysis.stored:
        open_stored(analysis.id)
    workspace().showing = analysis.id
    return shown()


def delete(id: str) -> None:
    here, space = tab(), workspace()
    if here.shown and here.shown.id == id:
        here.shown = Absent(id, "This analysis has been deleted from the server, with its files.")
    for other in list(WORKSPACES.values()):
        if (other.folder, other.showing) == (space.folder, id):
            other.leave()
    store().delete(space.folder, id)


@contextmanager
def _editing() -> Iterator[Inputs]:
    # Streamlit may end a run at any use of its state, so none comes between change and saving.
    here, edited, folder = tab(), inputs(), workspace().folder
    yield edited
    if edited.stored or edited.is_own_work:
        try:
            store().save(folder, edited)
            here.unsaved = ""
        except Refusal as refusal:
            here.unsaved = str(refusal)


# Its inputs


def source() -> Source:
    return inputs().source


def settings() -> Settings:
    return inputs().settings


def previous() -> Settings | None:
    """The settings before the last change of rows or preparation, if the table is the same."""
    return inputs().previous()


def chosen_view() -> View:
    """The view as set; `view(result)` is what to draw."""
    return inputs().view


def view(result: Result) -> View:
    return inputs().view.fitted_to(result)


def report() -> ReportOptions:
    return inputs().report


def attachment(name: str) -> File | None:
    """A further file that is kept with the analysis, such as its new rows."""
    return inputs().attachments.get(name)


def key(name: str) -> str:
    """A widget key that lasts as long as the table does."""
    analysis = shown()
    return f"{name}@{analysis.id}-{analysis.turn}" if isinstance(analysis, Inputs) else name


def held(name: str, callback: Callable[..., object]) -> Callable[..., None]:
    """For a widget, in place of a callback that refers to the table or a result."""
    if workspace().callbacks.offer(name := key(name), callback):
        st.rerun()
    return lambda *arguments: workspace().callbacks.call(name, *arguments)


# What they give. Each may raise `Refusal`, which the app shows in place of the rest of the page.


def table() -> Table:
    with st.spinner("Reading the file…", show_time=True):
        return table_of(inputs())


def table_of(analysis: Inputs) -> Table:
    """Reading it settles which choices carry over from the table before."""
    space, asked = workspace(), analysis.settings
    found = space.table(analysis.source, asked)
    if not analysis.settled and analysis.settings is asked:
        analysis.settle(found)
        if analysis.stored:
            with suppress(Refusal):  # it can be settled again
                store().save(space.folder, analysis)
    return found


def result() -> Result:
    analysis = inputs()
    with st.spinner("Reading the data and finding its components…", show_time=True):
        table_of(analysis)
        if analysis.align_with:
            _keep_directions(analysis, analysis.align_with)
        return result_for(analysis.settings)


def _keep_directions(analysis: Inputs, before: Settings) -> None:
    try:
        earlier = result_for(before)
    except Refusal:
        earlier = None
    now = result_for(asked := analysis.settings)
    with _editing():
        if analysis.settings is asked:
            analysis.settings = pointing_like(now, earlier) if earlier else asked
            analysis.align_with = None


def result_for(other: Settings) -> Result:
    """The same data under any settings, which need not be the chosen ones."""
    fit = workspace().fit(source(), other, leading_first=tab().leading_will_do)
    return with_derived(Result(fit, other))


def is_counting() -> bool:
    """Whether the page was drawn from the first components alone."""
    with suppress(Refusal):
        return tab().leading_will_do and result_for(settings()).fit.pending
    return False


# Changing them


def change(**changes: Any) -> None:
    """Change settings, with the keys of `Settings.changed`."""
    with _editing() as edited:
        edited.change(edited.settings.changed(**changes), edited.annotations, _outline)


def try_change(**changes: Any) -> str | None:
    """Like `change`, if the outcome can be analysed. If not, alters nothing and returns why."""
    try:
        result_for(settings().changed(**changes))
    except Refusal as refusal:
        return str(refusal)
    change(**changes)
    return None


def load(source: Source, settings: Settings, view: View | None = None) -> None:
    """Other annotations for the same data or, with a view, all its choices anew. One Undo step."""
    annotations = source.annotations if isinstance(source.annotations, File) else None
    with _editing() as edited:
        if view:
            edited.restore(settings, view, annotations)
        else:
            edited.change(settings, annotations, _outline)


def _outline() -> Outline | None:
    with suppress(Refusal):
        return Outline.of(workspace().table(source(), settings()))
    return None


def reset_roles() -> None:
    load(source(), replace(settings(), roles=source().first_settings.roles))


def change_view(**changes: Any) -> None:
    with _editing() as edited:
        edited.view = replace(edited.view, **changes)


def change_report(**changes: Any) -> None:
    with _editing() as edited:
        edited.report = replace(edited.report, **changes)


def attach(name: str, file: File | None) -> None:
    with _editing() as edited:
        others = {other: kept for other, kept in edited.attachments.items() if other != name}
        edited.attachments = others | ({name: file} if file else {})


def notify(text: str) -> None:
    """Say something above every page, until it is dismissed or the data changes."""
    with _editing() as edited:
        edited.notice = text


def can_undo() -> bool:
    return isinstance(analysis := shown(), Inputs) and bool(analysis.history)


def undo() -> None:
    """Take back the last change to the data or its preparation."""
    with _editing() as edited:
        edited.undo()
