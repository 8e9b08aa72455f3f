"""The Data page's views of the table itself."""

import numpy as np
import pandas as pd
import streamlit as st

from pca_workbench.analysis.data.profile import table_profile
from pca_workbench.analysis.diagnostics.summaries import column_summaries, correlations
from pca_workbench.analysis.result import Result
from pca_workbench.figures.summaries import correlation_chart, gap_chart
from pca_workbench.notes import counted
from pca_workbench.reading import Table
from pca_workbench.ui import show
from pca_workbench.ui.pages.data import preparation

GAP_NOTES = ("filled-gaps", "empty-rows", "incomplete-rows", "mostly-empty-column")


def gaps(table: Table, result: Result | None) -> None:
    counts = table_profile(table).gaps
    if not counts.any():
        show.lead("No number column has a gap.")
        return
    columns = counted(int(np.count_nonzero(counts)), "number column")
    show.lead(f"The table has {counted(int(counts.sum()), 'gap')}, in {columns}.")
    if result:
        show.notes(note for note in result.notes if note.code in GAP_NOTES)
    preparation.gap_method(width=340)
    show.figure(gap_chart(table), "gaps")


def summaries(table: Table) -> None:
    if not table.number_columns:
        show.notice("Summaries are of number columns, and this table has only categories.")
        return
    with st.spinner("Summarising the columns…"):
        frame = pd.DataFrame({"Column": table.number_columns, **column_summaries(table)})
    show.table(
        frame,
        "%.5g",
        {"Standard deviation": "The typical distance of a value from the column's mean."},
        most_rows=14,
    )
    st.caption("Number columns as the file has them, before any preparation.")


def correlation_map(result: Result) -> None:
    found = correlations(result.fit)
    if found.closest:
        show.lead(found.closest)
    show.figure(correlation_chart(result.fit), "correlations")
