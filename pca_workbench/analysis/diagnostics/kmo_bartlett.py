"""Do the features share enough for a PCA to summarise them? KMO and Bartlett's test."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pca_engine import Matrix, Vector
from pca_workbench.analysis.cache import once
from pca_workbench.analysis.fitting.fit import Fit
from pca_workbench.notes import listed

_GRADES = ((0.9, "excellent"), (0.8, "good"), (0.7, "fair"), (0.6, "modest"), (0.5, "weak"))
_UNCORRELATED = 1e-20
POOR_KMO = 0.5


@dataclass(frozen=True, eq=False)
class Adequacy:
    kmo: float | None = None
    feature_kmo: Vector | None = None  # NaN for a feature that correlates with nothing
    bartlett_chi2: float | None = None
    freedom: int | None = None
    reason: str | None = None  # why a figure is missing

    @property
    def p_value(self) -> float | None:
        from scipy.special import chdtrc

        if self.bartlett_chi2 is None:
            return None
        return float(chdtrc(self.freedom, self.bartlett_chi2))

    @property
    def grade(self) -> str | None:
        if self.kmo is None:
            return None
        return next((word for least, word in _GRADES if round(self.kmo, 9) >= least), "poor")

    @property
    def verdict(self) -> str:
        if self.kmo is None or self.p_value is None:
            return self.reason or ""
        if self.p_value >= 0.05:
            return "The features are no more correlated than chance, so PCA has little to merge."
        if self.freedom == 1:
            return "The two features are correlated. With only two, KMO is always 0.5."
        if self.kmo >= 0.7:
            return "The features overlap well, so a few components can summarise them."
        return (
            "The features are correlated, but in pairs or small sets more than as a whole. "
            "The PCA is valid; be slow to read its components as underlying factors."
        )

    def loners(self, features: Sequence[str]) -> str | None:
        """A sentence on the features that share little with the others, if any do."""
        if self.feature_kmo is None:
            return None
        order = np.argsort(self.feature_kmo)
        names = [features[index] for index in order if self.feature_kmo[index].round(9) < POOR_KMO]
        if not names:
            return None
        return f"Least in common with the rest (KMO under {POOR_KMO}): {listed(names)}."


@once
def adequacy(fit: Fit) -> Adequacy:
    """Both are on the correlation matrix, whatever the scaling; it is rebuilt from the fit."""
    if reason := _obstacle(fit):
        return Adequacy(reason=reason)
    axes, variances, width = fit.model.axes, fit.model.variances, len(fit.features)
    log_determinant = np.log(variances).sum() - np.log(variances @ axes**2).sum()
    # A correlation rests on the rows in which both of its columns are known.
    rows = fit.n_rows * fit.known_share**2
    chi2 = max(0.0, float(-(rows - 1 - (2 * width + 5) / 6) * log_determinant))
    freedom = width * (width - 1) // 2
    shared = _squared_correlations(axes * np.sqrt(variances)[:, None])
    partial = _squared_correlations(axes / np.sqrt(variances)[:, None])
    if shared.sum() < _UNCORRELATED:
        reason = "KMO is undefined, because the features are exactly uncorrelated."
        return Adequacy(bartlett_chi2=chi2, freedom=freedom, reason=reason)
    by_feature = shared / np.where(shared > _UNCORRELATED, shared + partial, np.nan)
    return Adequacy(float(shared.sum() / (shared + partial).sum()), by_feature, chi2, freedom)


def _obstacle(fit: Fit) -> str | None:
    width = len(fit.features)
    if fit.variables.categories:
        cause = "judge correlations between numbers, and this analysis includes categories"
    elif fit.n_rows <= width:
        cause = f"need more rows than features, and there are {fit.n_rows:,} for {width:,}"
    elif not fit.complete:
        cause = f"need every component, and only the first {fit.rank} were computed"
    elif fit.rank < width:
        cause = "are undefined where a feature follows exactly from others, as a total does"
    else:
        return None
    return f"KMO and Bartlett's test {cause}. The PCA itself is not affected."


def _squared_correlations(root: Matrix) -> Vector:
    """Each row's sum of squares off the diagonal of root.T @ root, scaled to a unit diagonal."""
    unit = root / np.linalg.norm(root, axis=0)
    products = unit.T @ unit
    np.fill_diagonal(products, 0)
    return np.einsum("ij,ij->i", products, products)
