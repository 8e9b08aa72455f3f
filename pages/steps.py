from pca_workbench.ui import controls, show
from pca_workbench.ui.pages.steps import pc1_demo, walkthrough

VIEWS = {
    "1 Standardise": walkthrough.standardise,
    "2 Covariance": walkthrough.covariance,
    "3 Eigenvectors": walkthrough.eigenvectors,
    "4 Choose k": walkthrough.choose,
    "5 Project": walkthrough.project,
    "The way back": walkthrough.way_back,
    "The SVD": walkthrough.svd,
    "Try it": pc1_demo.draw,
}
ROTATED_LATER = ("3 Eigenvectors", "4 Choose k", "5 Project", "The SVD")

result = show.page("How was this computed?")
chosen, tab = controls.tabs("steps", list(VIEWS))
with tab:
    VIEWS[chosen](result.unrotated)
    if result.rotation and chosen in ROTATED_LATER:
        show.notice(
            f"These are the principal components. The other pages then rotate the first "
            f"{result.rotation.count} ({result.settings.rotation}), which shares the same variance "
            "out among them anew."
        )
