"""Putting things on the page. Whatever these take may hold users' text: it stays text."""

from collections.abc import Callable, Iterable, Mapping
from html import escape
from typing import Any, Literal

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from pca_workbench.analysis.arrays import Rows
from pca_workbench.analysis.data.examples import EXAMPLES
from pca_workbench.analysis.result import Result
from pca_workbench.exports.tables import rows_frame
from pca_workbench.figures import theme
from pca_workbench.figures.names import text_size
from pca_workbench.notes import Note, Refusal, counted, shortened
from pca_workbench.reading import Table
from pca_workbench.ui import chart, downloads, session
from pca_workbench.ui.filter_off import filter_off

ROW_PIXELS = 33
MOST_COLUMN_PIXELS = 620
MOST_ROWS = 500
MOST_COLUMNS = 100


def _paragraph(style: str, text: str) -> None:
    # Streamlit's own text elements read Markdown, and cannot be made to ignore links.
    st.html(f'<p class="pca-{style}">{escape(text)}</p>')


def headline(sentence: str) -> None:
    _paragraph("headline", sentence)


def lead(sentence: str) -> None:
    """The answer, above its picture."""
    _paragraph("lead", sentence)


def text(sentence: str) -> None:
    _paragraph("text", sentence)


def caption(sentence: str) -> None:
    _paragraph("caption", sentence)


def notice(sentence: str) -> None:
    """Why a view does not apply, and what would make it apply."""
    _paragraph("box pca-info", sentence)


def problem(sentence: str) -> None:
    _paragraph("box pca-problem", sentence)


def refusal(reason: Refusal) -> None:
    problem(str(reason))
    if session.can_undo():
        st.button("Undo the last change", on_click=session.undo)


def credit() -> None:
    """What a built-in data set is, and whose."""
    if isinstance(key := session.source().data, str):
        caption(f"{EXAMPLES[key].about} Source: {EXAMPLES[key].credit}.")


def page(title: str) -> Result:
    """Begin a page: its title, then the data and preparation that it shows."""
    st.title(title, anchor=False)
    with st.container():
        result = session.result()
        basis(result)
    return result


def basis(result: Result) -> None:
    marked = " (example)" if isinstance(session.source().data, str) else ""
    with st.container(horizontal=True, vertical_alignment="center"):
        st.html(
            f'<p class="pca-caption pca-basis"><b>{escape(shortened(session.source().name, 60))}'
            f"</b>{marked} · {escape(result.basis)}</p>",
            width="content",
        )
        filter_off()
        if session.can_undo():
            st.button(
                "Undo",
                icon=":material/undo:",
                type="tertiary",
                on_click=session.undo,
                help="Take back the last change to the data or its preparation.",
            )


def notes(items: Iterable[Note], key: str = "note") -> None:
    """Each note, with its one-click fix beside it."""
    settings = session.settings()
    for index, note in enumerate(items):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            _paragraph(f"box pca-{'warning' if note.warning else 'info'}", note.text)
            if note.fix and settings.changed(**note.fix.changes) != settings:
                st.button(
                    note.fix.label,
                    key=f"{key}-{index}-{note.code}",
                    on_click=session.change,
                    kwargs=dict(note.fix.changes),
                )


def figure(drawing: go.Figure, name: str, **options: Any) -> None:
    """Draw a chart and its caption. `name` is unique on the page, and names the picture file."""
    chart.draw(drawing, name, drawing.layout.height, **options)
    _chart_caption(drawing)


def tall_figure(drawing: go.Figure, name: str, **options: Any) -> None:
    """A page's main chart, which grows with the window. The style sheet sets the height."""
    with st.container(key=f"tall-{name}", height=440, border=False):
        chart.draw(drawing, name, "stretch", **options)
    _chart_caption(drawing)


def _chart_caption(drawing: go.Figure) -> None:
    if words := theme.caption(drawing):
        caption(words)


def table_height(count: int, most: int) -> Literal["content"] | int:
    """A longer table scrolls, and ends on half a row to show it. It never hides just one or two."""
    return "content" if count <= most + 2 else round(ROW_PIXELS * (most + 1.5))


def table(
    frame: pd.DataFrame,
    formats: Mapping[str, str] | str = "%.3f",
    helps: Mapping[str, str] | None = None,
    most_rows: int = 10,
    styled: Any = None,
    **options: Any,
) -> Any:
    """A sortable table. `formats` is a printf style for all decimal columns, or one by column.

    `helps` is Markdown, so never users' text. `styled` is the frame's Styler, if it is shaded.
    """
    if isinstance(formats, str):
        formats = dict.fromkeys(frame.select_dtypes("float").columns, formats)
    helps = helps or {}
    # Stretched columns would part each number, set right, from its heading, set left.
    options.setdefault("width", "content")
    options.setdefault("height", table_height(len(frame), most_rows))
    columns = {
        name: st.column_config.Column(help=helps.get(name), width=_text_width(frame[name]))
        for name in frame.columns
        if name in helps or pd.api.types.is_string_dtype(frame[name])
    } | {
        name: st.column_config.NumberColumn(format=style, help=helps.get(name))
        for name, style in formats.items()
    }
    return st.dataframe(
        frame if styled is None else styled,
        hide_index=True,
        column_config=columns,
        placeholder="",
        **options,
    )


def _text_width(column: pd.Series) -> int | None:
    """Streamlit sizes a column by a few of its cells, and cuts off the longer labels."""
    if not pd.api.types.is_string_dtype(column):
        return None
    cells = column.dropna().astype(str)
    longest = [*cells.iloc[cells.str.len().to_numpy().argsort()[-3:]], f"{column.name}   "]
    return min(MOST_COLUMN_PIXELS, round(max(text_size(cell, 12.5)[0] for cell in longest)) + 20)


def rows(source: Table, chosen: Rows, most_rows: int = 7) -> None:
    """Rows of the table as they were read, cut to a size that a browser shows at once."""
    frame = rows_frame(source, chosen[:MOST_ROWS], source.columns[:MOST_COLUMNS])
    table(frame, "%.10g", most_rows=most_rows)
    if frame.shape != (len(chosen), len(source.columns)):
        caption(
            f"Showing {len(frame):,} of {counted(len(chosen), 'row')} and "
            f"{frame.shape[1]:,} of {counted(len(source.columns), 'column')}."
        )


def download(label: str, file_name: str, build: Callable[[], bytes], **options: Any) -> None:
    """A small file, built whole on the click. `build` cannot see the session."""
    downloads.button(label, file_name, lambda stream: stream.write(build()), **options)
