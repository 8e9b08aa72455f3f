"""How many components to keep."""

from pca_engine import components_for_share
from pca_workbench.analysis.fit import Fit
from pca_workbench.analysis.settings import Rule


def count_components(fit: Fit, choice: int | float | Rule) -> int:
    """The number that a count, a share of the variance or a rule gives: from 1 to the rank."""
    count = components_for_share(fit.ratios, choice) if isinstance(choice, float) else int(choice)
    return max(1, min(count, fit.rank))
