"""The same PCA, restated as other tools report it."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from pca_engine import Vector
from pca_workbench.analysis.settings import Convention, Scale


@dataclass(frozen=True)
class Tool:
    name: str
    loadings_are_weights: bool
    explanation: str
    sums_positive: bool = False  # it points each component so that its loadings sum above 0


TOOLS: Mapping[Convention, Tool] = {
    "sklearn": Tool(
        "scikit-learn",
        True,
        "scikit-learn standardises with n and takes variances with n − 1, so eigenvalues sum to "
        "slightly more than the number of features; its “loadings” are eigenvector weights.",
    ),
    "prcomp": Tool(
        "R prcomp",
        True,
        "prcomp uses n − 1 throughout, so standardised eigenvalues sum to the number of features "
        "and scores are slightly smaller; its “rotation” holds eigenvector weights. Its signs "
        "depend on the machine, and may differ.",
    ),
    "factominer": Tool(
        "FactoMineR",
        False,
        "FactoMineR uses n throughout, so scores match scikit-learn's and eigenvalues are "
        "slightly smaller; its variable coordinates are correlations when standardised.",
        sums_positive=True,
    ),
    "spss": Tool(
        "SPSS",
        False,
        "SPSS, like R's psych, rescales every component's scores to variance 1; its component "
        "matrix holds correlations when standardised.",
        sums_positive=True,
    ),
}


def eigenvalue_factor(convention: Convention, scale: Scale, n_rows: int) -> float:
    """What scikit-learn's eigenvalues are multiplied by."""
    over_n = convention == "factominer" or (convention != "sklearn" and scale == "standard")
    return (n_rows - 1) / n_rows if over_n else 1.0


def score_factors(convention: Convention, scale: Scale, n_rows: int, variances: Vector) -> Vector:
    """What scikit-learn's scores are multiplied by, for components of these variances."""
    if convention == "spss":
        return 1 / np.sqrt(variances)
    shrink = eigenvalue_factor(convention, scale, n_rows) if convention == "prcomp" else 1.0
    return np.full(len(variances), np.sqrt(shrink))
