from pca_workbench.notes import Refusal
from pca_workbench.ui import controls, show
from pca_workbench.ui.pages import compare
from pca_workbench.ui.pages.validate import crosscheck, factor_analysis, knn, lda, reconstruction

VIEWS = {
    "Prediction": knn.draw,
    "Reconstruction": reconstruction.draw,
    "PCA and LDA": lda.draw,
    "Factor analysis": factor_analysis.draw,
    "Compare": compare.draw,
    "Cross-check": crosscheck.draw,
}

result = show.page("What does reducing cost?")
first = "Prediction" if result.fit.columns("group") else "Reconstruction"
chosen, tab = controls.tabs("validate", list(VIEWS), first)
with tab:
    try:
        VIEWS[chosen](result)
    except Refusal as reason:
        show.notice(str(reason))
