"""The Data page's ways in: how the file was read, annotations, pasted tables and examples."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import streamlit as st

from pca_workbench.analysis.data.examples import EXAMPLES
from pca_workbench.analysis.settings import Settings
from pca_workbench.analysis.source import File
from pca_workbench.notes import Refusal
from pca_workbench.reading import (
    ENCODINGS,
    SEPARATORS,
    Limits,
    ReadOptions,
    Table,
    read_annotations,
    sheet_names,
)
from pca_workbench.ui import controls, opening, session, show, uploads

DECIMALS = {".": "point (1.5)", ",": "comma (1,5)"}


@dataclass(frozen=True)
class Reading:
    """How a file was read or, where it was refused, how that was asked."""

    options: ReadOptions
    sheets: tuple[str, ...]
    succeeded: bool = True


def preview(table: Table | None) -> None:
    data = session.source().data
    if isinstance(data, File):
        asked = session.settings().reading
        reading = Reading(table.assumed, table.sheets) if table else _refused(data.path, asked)
        _options("read", reading, session.change)
    show.credit()
    if table:
        show.rows(table, np.arange(table.n_rows))
    if isinstance(joined := session.source().annotations, File):
        _joined_annotations(joined, is_refused=table is None)
    elif table and isinstance(data, File):
        _new_annotations()


# Each upload has a path of its own, so a path never stands for two contents.
@lru_cache(maxsize=64)
def _refused(path: Path, asked: ReadOptions) -> Reading:
    return Reading(asked, sheet_names(path), succeeded=False)


@lru_cache(maxsize=64)
def _annotation_reading(path: Path, asked: ReadOptions) -> Reading:
    try:
        with session.reserve(path.stat().st_size) as room:
            limits = replace(Limits.from_environment(), memory_bytes=room)
            table = read_annotations(path, asked, limits)
    except (Refusal, OSError):
        return _refused(path, asked)
    return Reading(table.assumed, table.sheets)


def _options(name: str, reading: Reading, change: Callable[..., None]) -> None:
    def option(field: str, value: object) -> dict[str, Any]:
        return controls.bound(f"{name}-{field}", value, lambda new: change(**{field: new}))

    def pick(label: str, field: str, names: dict[str, str], may_apply: bool = True) -> None:
        value = getattr(reading.options, field)
        if value is not None or (may_apply and not reading.succeeded):
            names = names if value is None or value in names else {value: value} | names
            controls.choose(label, names, placeholder="automatic", **option(field, value))

    with st.container(horizontal=True, vertical_alignment="bottom"):
        if reading.sheets:
            pick("Sheet", "sheet", {sheet: sheet for sheet in reading.sheets})
        pick("Encoding", "encoding", {code: code for code in ENCODINGS}, not reading.sheets)
        pick("Separator", "separator", dict(SEPARATORS), not reading.sheets)
        pick("Decimal mark", "decimal", DECIMALS)
        if reading.options.header_row is not None or not reading.succeeded:
            st.number_input(
                "Header row",
                min_value=0,
                placeholder="automatic",
                help="The line that holds the columns' names; 0 if there is none.",
                **option("header_row", reading.options.header_row),
            )
        st.toggle(
            "Transpose",
            help="For files with one variable in each row and one sample in each column.",
            **option("transpose", bool(reading.options.transpose)),
        )


def _joined_annotations(file: File, is_refused: bool) -> None:
    def change(**options: Any) -> None:
        changed = Settings(session.settings().annotation_reading).changed(**options)
        session.change(annotation_reading=changed.reading)

    with st.container(horizontal=True, vertical_alignment="center"):
        show.caption(f"Annotations from {file.name}.")
        st.button("Remove annotations", on_click=_use_annotations, args=[None])
    with st.expander("How the annotations are read", expanded=is_refused):
        asked = session.settings().annotation_reading
        _options("annotations", _annotation_reading(file.path, asked), change)


def _new_annotations() -> None:
    with st.expander("Add sample annotations from a second file"):
        file = uploads.file_box(
            "A table with one row for each sample, and its ID in a column", "annotations"
        )
        if not file:
            return
        try:
            joined = replace(session.source(), annotations=file)
            session.workspace().table(joined, _with_plain_annotations())
        except Refusal as refusal:
            show.problem(str(refusal))
            st.button("Choose how to read them", on_click=_use_annotations, args=[file])
        else:
            _use_annotations(file)
            st.rerun()


def _with_plain_annotations() -> Settings:
    return replace(session.settings(), annotation_reading=ReadOptions())


def _use_annotations(file: File | None) -> None:
    session.load(replace(session.source(), annotations=file), _with_plain_annotations())


def other_data() -> None:
    examples, own = st.columns([3, 2], gap="large")
    with examples:
        st.subheader("Built-in examples", anchor=False)
        for key, example in EXAMPLES.items():
            with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
                st.button(example.title, on_click=opening.example, args=[key], width=165)
                st.caption(f"{example.about}  \n*{example.credit}*")
    with own:
        st.subheader("Your own table", anchor=False)
        with st.form("paste", border=False):
            st.text_area(
                "Upload a file in the sidebar, or paste cells copied from a spreadsheet",
                height=220,
                key="pasted",
            )
            st.form_submit_button(
                "Analyse the pasted table",
                on_click=lambda: opening.offer_text(st.session_state["pasted"]),
            )
