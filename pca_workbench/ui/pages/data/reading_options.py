"""The Data page's ways in: how the file was read, annotations, pasted tables and examples."""

from dataclasses import replace
from typing import Any

import numpy as np
import streamlit as st

from pca_workbench.analysis.data.examples import EXAMPLES
from pca_workbench.analysis.source import File
from pca_workbench.notes import Refusal
from pca_workbench.reading import ENCODINGS, SEPARATORS, Table, join_annotations
from pca_workbench.ui import controls, session, show, uploads

DECIMALS = {".": "point (1.5)", ",": "comma (1,5)"}


def preview(table: Table | None) -> None:
    if isinstance(session.source().data, File):
        _reading_options(table)
    show.credit()
    if table:
        show.rows(table, np.arange(table.n_rows))
        if isinstance(session.source().data, File):
            _annotations(table)


def _reading_options(table: Table | None) -> None:
    asked = session.settings().reading
    assumed = table.assumed if table else asked

    def option(field: str) -> dict[str, Any]:
        value = getattr(assumed, field)
        return controls.bound(f"read-{field}", value, lambda new: session.change(**{field: new}))

    def pick(label: str, field: str, names: dict[str, str]) -> None:
        value = getattr(assumed, field)
        if value is not None or table is None:
            names = names if value is None else {value: value} | names
            controls.choose(label, names, placeholder="automatic", **option(field))

    with st.container(horizontal=True, vertical_alignment="bottom"):
        if table and table.sheets:
            pick("Sheet", "sheet", {name: name for name in table.sheets})
        pick("Encoding", "encoding", {name: name for name in ENCODINGS})
        pick("Separator", "separator", dict(SEPARATORS))
        pick("Decimal mark", "decimal", DECIMALS)
        if assumed.header_row is not None or table is None:
            st.number_input(
                "Header row",
                min_value=0,
                placeholder="automatic",
                help="The line that holds the columns' names; 0 if there is none.",
                **option("header_row"),
            )
        st.toggle(
            "Transpose",
            help="For files with one variable in each row and one sample in each column.",
            **option("transpose"),
        )


def _annotations(table: Table) -> None:
    source = session.source()
    if source.annotations:
        with st.container(horizontal=True, vertical_alignment="center"):
            show.caption(f"Annotations joined from {source.annotations.name}.")
            st.button("Remove annotations", on_click=_remove_annotations, args=[table])
        return
    with st.expander("Add sample annotations from a second file"):
        file = uploads.file_box(
            "A table with one row for each sample, and its ID in a column", "annotations"
        )
        if file:
            try:
                join_annotations(table, file.path)
            except Refusal as refusal:
                file.path.unlink()
                show.problem(str(refusal))
            else:
                session.load(replace(source, annotations=file), session.settings())
                st.rerun()


def _remove_annotations(table: Table) -> None:
    settings = session.settings()
    roles = tuple(pair for pair in settings.roles if pair[0] not in table.annotations)
    session.load(replace(session.source(), annotations=None), replace(settings, roles=roles))


def other_data() -> None:
    examples, own = st.columns([3, 2], gap="large")
    with examples:
        st.subheader("Built-in examples", anchor=False)
        for key, example in EXAMPLES.items():
            with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
                st.button(example.title, on_click=uploads.load_example, args=[key], width=130)
                st.caption(f"{example.about}  \n*{example.credit}*")
    with own:
        st.subheader("Your own table", anchor=False)
        with st.form("paste", clear_on_submit=True, border=False):
            st.text_area(
                "Upload a file in the sidebar, or paste cells copied from a spreadsheet",
                height=220,
                key="pasted",
            )
            st.form_submit_button(
                "Analyse the pasted table",
                on_click=lambda: uploads.offer_text(st.session_state["pasted"]),
            )
