"""PCA beside linear discriminant analysis."""

import streamlit as st

from pca_workbench.analysis.components.associations import between_groups
from pca_workbench.analysis.result import Result
from pca_workbench.analysis.validation.lda import discriminant
from pca_workbench.figures.comparisons import pca_beside_lda
from pca_workbench.notes import shortened
from pca_workbench.ui import session, show
from pca_workbench.ui.pages.validate.target import choose_target


def draw(result: Result) -> None:
    answer = st.container()
    column = choose_target(result)
    with answer, st.spinner("Finding the axes that separate the groups…", show_time=True):
        lda = discriminant(result.fit, column)
    classes = lda.classes
    along_pc1 = between_groups(result.scores([0])[classes.positions], classes.codes)[0]
    along_ld1 = between_groups(lda.scores, classes.codes)[0]
    with answer:
        show.lead(
            f"PCA never sees “{shortened(column)}” and follows the most variation; linear "
            "discriminant analysis (LDA) is told the groups and follows what separates them. The "
            f"groups explain {along_pc1:.0%} of the spread along PC1, and {along_ld1:.0%} along "
            "LDA's first axis."
        )
        show.notes(lda.notes)
    show.figure(pca_beside_lda(result, session.view(result), column, lda), "lda")
    show.caption(
        ("Two groups give LDA a single axis. " if len(classes.sizes) == 2 else "")
        + "LDA is drawn for the rows that it learnt from, so new rows would separate less well."
    )
