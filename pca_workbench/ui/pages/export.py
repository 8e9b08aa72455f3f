"""The parts of the Export page."""

import io
from urllib.parse import urlencode

import streamlit as st

from pca_workbench.analysis.result import Result
from pca_workbench.analysis.source import File
from pca_workbench.exports import workbook
from pca_workbench.exports.files import RECONSTRUCTED, ExportOptions, Writer, writers
from pca_workbench.exports.methods import methods_paragraph
from pca_workbench.exports.report import (
    DEFAULT_TITLE,
    ReportOptions,
    report_html,
    row_level_contents,
)
from pca_workbench.notes import Refusal, listed
from pca_workbench.ui import controls, links, session, show
from pca_workbench.ui.pages.project import saved


def download(label: str, name: str, result: Result) -> None:
    """One of the files that `analyze --out` writes."""
    write = writers(result, session.chosen_view(), session.source(), ExportOptions())[name]
    table = result.fit.table
    whole = name in ("scores.csv", RECONSTRUCTED)
    cells = table.n_rows * (len(table.columns) + result.k) if whole else 0
    show.download(label, name, lambda: _built(write), cells)


def _built(write: Writer) -> bytes:
    stream = io.BytesIO()
    write(stream)
    return stream.getvalue()


def report(result: Result) -> None:
    st.subheader("Report", anchor=False)
    show.text("One page with the findings, the charts as you set them, the notes and the methods.")
    title = st.text_input("Title", placeholder=DEFAULT_TITLE, **controls.local("report-title"))
    remarks = st.text_area(
        "Your remarks",
        height=90,
        placeholder="What should the reader take from this?",
        **controls.local("report-remarks"),
    )
    unlabelled = st.toggle("Leave row labels out", **controls.local("report-unlabelled"))
    options = ReportOptions(title, remarks, labels=not unlabelled)
    show.caption(row_level_contents(result, session.chosen_view(), options))
    # A download alone could be built before the server has heard of the last change above.
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button("Build the report", icon=":material/description:"):
            with st.spinner("Building…", show_time=True):
                page = report_html(result, session.chosen_view(), session.source(), options)
            show.download("Download the report", "report.html", lambda: page, type="primary")
    show.caption("It opens offline in any browser. For a PDF, print it from there.")


def tables(result: Result) -> None:
    st.subheader("Tables", anchor=False)
    show.text("Scores stand beside the original columns, for every row and in the file's order.")
    with st.container(horizontal=True):
        for label, name in (
            ("Excel workbook", "results.xlsx"),
            ("Scores CSV", "scores.csv"),
            ("Loadings CSV", "loadings.csv"),
            ("Variance CSV", "variance.csv"),
            ("Reconstructed CSV", RECONSTRUCTED),
        ):
            download(label, name, result)
    if shortfalls := [sheet.shortfall for sheet in workbook.sheets(result) if sheet.shortfall]:
        with st.expander("The workbook cannot hold everything; the CSV files do"):
            for sentence in shortfalls:
                show.caption(sentence)


def pictures(result: Result) -> None:
    st.subheader("Pictures", anchor=False)
    st.radio(
        "Point at any chart, on any page or in the report. Its camera button saves",
        ("png", "svg"),
        format_func={"png": "PNG, for slides", "svg": "SVG, for print and editing"}.__getitem__,
        horizontal=True,
        **controls.bound(
            "export-picture",
            session.view(result).picture,
            lambda picture: session.change_view(picture=picture),
        ),
    )


def script(result: Result) -> None:
    st.subheader("Script", anchor=False)
    source = session.source()
    files = [file.name for file in (source.data, source.annotations) if isinstance(file, File)]
    where = f"Keep it beside {listed(files)}, and run" if files else "Run"
    show.text(f"Computes the same scores with plain numpy. {where} it with Python.")
    download("Python script", "reproduce.py", result)


def saved_analysis(result: Result) -> None:
    st.subheader("Saved analysis", anchor=False)
    show.text(
        "The settings, names and fitted model, with no rows: to resume, or to check new rows."
    )
    download("Save the analysis", "analysis.json", result)
    if analysis := saved.box("Apply a saved analysis to this data"):
        try:
            saved.apply(analysis)
            st.rerun()
        except Refusal as refusal:
            show.problem(f"The saved analysis was not applied. {refusal}")


def methods(result: Result) -> None:
    st.subheader("Methods paragraph", anchor=False)
    st.code(methods_paragraph(result), language=None, wrap_lines=True)


def link() -> None:
    st.subheader("Link", anchor=False)
    if isinstance(session.source().data, File):
        show.text("Your data never enters the address. To share it, send the report.")
        return
    show.text("With built-in data, a link holds every setting. This one opens the Overview:")
    root = (st.context.url or "").removesuffix("export")
    st.code(f"{root}?{urlencode(links.parameters())}", language=None, wrap_lines=True)
