"""The way in from Python, which the command line takes too."""

from pca_workbench.api.analyzing import analyze
from pca_workbench.api.found import Analysis

__all__ = ["Analysis", "analyze"]
