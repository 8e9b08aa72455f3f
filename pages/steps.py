from pca_workbench.ui import controls, show, steps, turning

VIEWS = {
    "1 Standardise": steps.standardise,
    "2 Covariance": steps.covariance,
    "3 Eigenvectors": steps.eigenvectors,
    "4 Choose k": steps.choose,
    "5 Project": steps.project,
    "The way back": steps.way_back,
    "The SVD": steps.svd,
    "Try it": turning.draw,
}

result = show.page("How was this computed?")
chosen, tab = controls.tabs("steps", list(VIEWS))
with tab:
    VIEWS[chosen](result)
