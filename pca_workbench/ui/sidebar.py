"""The controls that every page shares."""

import time

import streamlit as st

from pca_engine import SOLVERS
from pca_workbench.analysis.conventions import TOOLS
from pca_workbench.analysis.data.examples import EXAMPLES
from pca_workbench.analysis.result import Result
from pca_workbench.notes import Refusal, counted, shortened_apart
from pca_workbench.ui import controls, opening, session, show, uploads
from pca_workbench.ui.inputs import Inputs
from pca_workbench.ui.server.store import Entry, store

MOST_IN_SIGHT = 3
NAME_WIDTH = 24
PAINT_SECONDS = 0.8  # for a browser on the same machine, before counting takes every core
# The page is complete while the remaining components are counted, so the last one's rests go.
HIDE_LEFTOVERS = """<style>
.stApp:has(.st-key-counting [data-stale="false"] .pca-caption) [data-stale="true"] { display: none }
</style>"""


def upload_box() -> None:
    with st.container(key="upload", gap="xsmall"):
        file = uploads.file_box(
            "Analyse your own file",
            "data",
            help="A table with one row for each sample: CSV or other delimited text, Excel, "
            "OpenDocument, Parquet, SPSS, Stata, SAS, ARFF or JSON, also as gz or zip. Or an "
            "analysis.json, to resume it. Only this browser can open what you upload.",
        )
        if file:
            opening.offer(file)
        show.caption(_promise(store().keep_days))


def _promise(days: float) -> str:
    if not days:
        return "Kept on this server only while this browser is here."
    return f"Kept on this server {days:g} day{'s' * (days != 1)} from last use."


def example_picker() -> None:
    shown = session.shown()
    current = shown.data if isinstance(shown, Inputs) and not shown.stored else None
    controls.choose(
        "Example data",
        {key: example.title for key, example in EXAMPLES.items()},
        index=None,
        required=current is not None,
        placeholder="Or try an example",
        label_visibility="collapsed",
        **controls.bound_to("example", current, lambda key: opening.example(key) if key else None),
    )


def recent_analyses() -> None:
    """The one shown is always in sight, and the oldest fold away."""
    entries, shown = store().recent(session.workspace().folder), session.shown()
    if not entries:
        return
    current = shown.id
    rows = list(zip(entries, _labels(entries), strict=True))
    in_sight = sorted(rows, key=lambda row: row[0].id != current)[:MOST_IN_SIGHT]
    with st.container(key="recent", gap=None):
        show.caption("Your analyses")
        for entry, label in filter(in_sight.__contains__, rows):
            _recent_row(entry, label, entry.id == current)
        if others := [row for row in rows if row not in in_sight]:
            more = st.expander(f"{len(others)} more", key="older", on_change="rerun")
            for entry, label in others if more.open else ():
                with more:
                    _recent_row(entry, label, is_current=False)


def _labels(entries: list[Entry]) -> list[str]:
    """Analyses of the same name are numbered in the order in which they were started."""
    names = [entry.name for entry in entries]
    return [
        f"{short} ({names[place:].count(name)})" if name in names[place + 1 :] else short
        for place, (name, short) in enumerate(
            zip(names, shortened_apart(names, NAME_WIDTH), strict=True)
        )
    ]


def _recent_row(entry: Entry, label: str, is_current: bool) -> None:
    key = f"{'current' if is_current else 'other'}-analysis-{entry.id}"
    with st.container(key=key, horizontal=True, wrap=False, gap=None, vertical_alignment="center"):
        st.button(
            _literal(label),
            key=f"open-{entry.id}",
            type="tertiary",
            width="stretch",
            on_click=opening.stored,
            args=[entry.id],
        )
        with st.popover("Delete", type="tertiary", icon=":material/delete:", key=f"ask-{entry.id}"):
            show.text(f"{entry.name}, uploaded {_ago(entry.started)}.")
            st.button(
                "Delete it and its files",
                key=f"delete-{entry.id}",
                type="primary",
                on_click=session.delete,
                args=[entry.id],
            )


def _literal(text: str) -> str:
    """A button's label is Markdown, in which only a code span stays as it is."""
    return "`" + text.replace("`", "'") + "`"


def _ago(moment: float) -> str:
    seconds = time.time() - moment
    for unit, length in (("day", 86_400), ("hour", 3_600), ("minute", 60)):
        if seconds >= length:
            return f"{counted(int(seconds // length), unit)} ago"
    return "just now"


def analysis_options(*, with_count: bool) -> None:
    """Last in a run, since the count of a very large table needs all its components."""
    if (result := session.result()).fit.pending:
        with st.container(key="counting", gap="xsmall"):
            _count_the_rest(result)
    else:
        with st.container(gap="xsmall"):
            if with_count:
                controls.component_count(result, "count")
            _more_options(result)


def _count_the_rest(result: Result) -> None:
    st.html(HIDE_LEFTOVERS)
    show.caption("The first components are ready.")
    try:
        with st.spinner("Counting the rest…", show_time=True):
            time.sleep(PAINT_SECONDS)
            session.workspace().fit(session.source(), result.settings)
    except Refusal as refusal:
        show.problem(f"The rest were not counted. {refusal}")
    else:
        st.rerun()


def _more_options(result: Result) -> None:
    with st.popover("More options", icon=":material/tune:", width="stretch"):
        settings = result.settings
        names = {key: tool.name for key, tool in TOOLS.items()}
        controls.choose("Match my tool", names, **controls.setting("convention"))
        st.caption(TOOLS[settings.convention].explanation, width=380)
        if (
            settings.convention == "spss"
            and settings.missing != "drop"
            and result.fit.selection.gaps
        ):
            st.button(
                "Leave out rows with gaps, as SPSS does",
                on_click=session.change,
                kwargs={"missing": "drop"},
            )
        st.selectbox(
            "Solver",
            SOLVERS,
            help="How the components are computed. `auto` picks the quickest exact way; "
            "`randomized` and `arpack` find only the first 50.",
            **controls.setting("solver"),
        )
        st.caption(f"This result came from `{result.fit.model.solver}`.")
