"""Controls for how the numbers are prepared."""

from typing import Any

import streamlit as st

from pca_workbench.analysis.result import Result
from pca_workbench.analysis.settings import MISSING_NAMES, SCALE_NAMES
from pca_workbench.notes import shortened
from pca_workbench.reading import Table
from pca_workbench.ui import controls, session, show

SCALE_HINTS = {
    "standard": "Every column gets an equal say, whatever its unit. Right for most tables.",
    "center": "Columns that vary more count more. For one shared unit, as in pixels or spectra.",
    "robust": "Like standardising, but a few extreme values do not set a column's scale.",
    "pareto": "Halfway between the first two. Usual in metabolomics.",
}


def gap_method(**options: Any) -> None:
    controls.choose(
        "Gaps",
        MISSING_NAMES,
        help="Estimating uses the correlations between columns (regularised iterative PCA), and "
        "usually comes closest to the missing value.",
        **controls.setting("missing"),
        **options,
    )


def choices(table: Table, result: Result | None) -> None:
    scaling, others = st.columns(2, gap="large")
    scaling.radio(
        "Scaling",
        list(SCALE_NAMES),
        format_func=SCALE_NAMES.__getitem__,
        captions=[SCALE_HINTS[scale] for scale in SCALE_NAMES],
        **controls.setting("scale"),
    )
    with others:
        gap_method()
        st.toggle(
            "Normalise each row (SNV)",
            help="For spectra: removes each sample's own baseline and brightness, so that only "
            "the shape of its curve counts.",
            **controls.setting("snv"),
        )
        everything = st.toggle(
            "Take the logarithm of every feature",
            help="For amounts that span orders of magnitude, such as incomes or gene counts.",
            **controls.setting("log"),
        )
        logged = session.settings().log_columns
        if not everything:
            st.multiselect(
                "Or only of these",
                list(
                    dict.fromkeys([*table.number_columns[: controls.MOST_LISTED_COLUMNS], *logged])
                ),
                format_func=lambda name: shortened(name, 200),
                **controls.bound(
                    "logged", list(logged), lambda names: session.change(log_columns=tuple(names))
                ),
            )
    if result:
        show.notes(note for note in result.notes if note.fix or note.code.startswith("log-"))
