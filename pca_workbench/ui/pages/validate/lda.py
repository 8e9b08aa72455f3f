"""PCA beside linear discriminant analysis."""

import streamlit as st

from pca_workbench.analysis.result import Result
from pca_workbench.analysis.validation.lda import discriminant, memory, verdict
from pca_workbench.figures.comparisons import pca_beside_lda
from pca_workbench.ui import session, show
from pca_workbench.ui.pages.validate.heavy import heavy
from pca_workbench.ui.pages.validate.target import choose_target


def draw(result: Result) -> None:
    answer = st.container()
    column = choose_target(result)
    with answer, heavy("Finding the axes that separate the groups…", memory(result.fit)):
        lda = discriminant(result.fit, column)
    with answer:
        show.lead(verdict(result.fit, column))
        show.notes(lda.notes)
    show.figure(pca_beside_lda(result, session.view(result), column, lda), "lda")
    show.caption(
        ("Two groups give LDA a single axis. " if len(lda.classes.sizes) == 2 else "")
        + "LDA is drawn for the rows that it learnt from, so new rows would separate less well."
    )
