from pca_workbench.ui import show

result = show.page("project")
