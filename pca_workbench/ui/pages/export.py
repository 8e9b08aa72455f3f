"""The parts of the Export page."""

import streamlit as st

from pca_workbench.analysis.result import Result
from pca_workbench.exports import workbook
from pca_workbench.exports.csv_file import CsvStyle
from pca_workbench.exports.files import (
    RECONSTRUCTED,
    SCRIPT_ZIP,
    ExportOptions,
    memory_to_write,
    writers,
)
from pca_workbench.exports.methods import methods_paragraph
from pca_workbench.exports.report import row_level_contents, sections_of
from pca_workbench.exports.report_options import DEFAULT_TITLE, NONE, SECTIONS
from pca_workbench.notes import Refusal
from pca_workbench.ui import controls, downloads, session, show
from pca_workbench.ui.pages.project import saved


def download(
    label: str, name: str, result: Result, semicolons: bool | None = None, primary: bool = False
) -> None:
    """One of the files that `analyze --out` writes."""
    options = ExportOptions(session.report(), semicolons)
    write = writers(result, session.chosen_view(), session.source(), options)[name]
    kind = "primary" if primary else "secondary"
    downloads.button(label, name, write, memory_to_write(result, name), type=kind)


def report(result: Result) -> None:
    st.subheader("Report", anchor=False)
    show.text("One page with the findings and the map, then the sections that you pick.")
    options = session.report()
    st.text_input("Title", placeholder=DEFAULT_TITLE, **controls.report("title"))
    st.text_area(
        "Your remarks",
        height=90,
        placeholder="What should the reader take from this?",
        **controls.report("remarks"),
    )
    offered = sections_of(result)
    # One that cannot be filled now stays as it is, for when it can.
    others = [name for name in SECTIONS if name not in offered and options.includes(name)]
    st.pills(
        "Further sections",
        offered,
        selection_mode="multi",
        wrap=True,
        format_func=SECTIONS.__getitem__,
        **controls.bound(
            "report-sections",
            list(filter(options.includes, offered)),
            lambda chosen: session.change_report(sections=(*chosen, *others) or (NONE,)),
        ),
    )
    st.toggle("Open as slides", **controls.report("slides"))
    st.toggle(
        "Leave row labels out",
        **controls.bound(
            "report-unlabelled", not options.labels, lambda on: session.change_report(labels=not on)
        ),
    )
    show.caption(row_level_contents(result, session.chosen_view(), options))
    download("Download the report", "report.html", result, primary=True)
    show.caption("It opens offline in any browser, as pages or as slides. Print either for a PDF.")


def tables(result: Result) -> None:
    st.subheader("Tables", anchor=False)
    show.text("Scores stand beside the original columns, for every row and in the file's order.")
    buttons = st.container(horizontal=True)
    semicolons = st.toggle(
        "CSV with semicolons and decimal commas",
        CsvStyle.like(result.fit.table).semicolons,
        help="As spreadsheets expect where one and a half is written 1,5.",
        **controls.local("export-semicolons"),
    )
    with buttons:
        for label, name in (
            ("Excel workbook", "results.xlsx"),
            ("Scores CSV", "scores.csv"),
            ("Loadings CSV", "loadings.csv"),
            ("Variance CSV", "variance.csv"),
            ("Reconstructed CSV", RECONSTRUCTED),
        ):
            download(label, name, result, semicolons)
    if shortfalls := [sheet.shortfall for sheet in workbook.sheets(result) if sheet.shortfall]:
        with st.expander("The workbook cannot hold everything; the CSV files do"):
            for sentence in shortfalls:
                show.caption(sentence)


def script(result: Result) -> None:
    st.subheader("Script", anchor=False)
    show.text(
        "Computes the same scores with only numpy and pandas. It comes with the clean numbers: "
        "unzip both, and run reproduce.py."
    )
    download("Python script", SCRIPT_ZIP, result)


def saved_analysis(result: Result) -> None:
    st.subheader("Saved analysis", anchor=False)
    show.text(
        "The settings, names and fitted model, with no rows: to resume, or to check new rows."
    )
    download("Save the analysis", "analysis.json", result)
    show.caption("To resume it, drop it on the sidebar's upload box.")
    if analysis := saved.box("Apply a saved analysis to this data"):
        try:
            saved.apply(analysis)
            st.rerun()
        except Refusal as refusal:
            show.problem(f"The saved analysis was not applied. {refusal}")


def methods(result: Result) -> None:
    st.subheader("Methods paragraph", anchor=False)
    st.code(methods_paragraph(result), language=None, wrap_lines=True)
