"""PCA Workbench: exploratory principal component analysis for analysts."""
