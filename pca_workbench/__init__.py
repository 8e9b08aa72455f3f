"""PCA Workbench: exploratory principal component analysis for analysts."""

__version__ = "0.2.0"
