"""The same rows decomposed twice: standardised, and only centred."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from pca_engine import PCA, Matrix, Vector
from pca_workbench.analysis.arrays import Rows, column_deviations, sample_rows
from pca_workbench.analysis.cache import once
from pca_workbench.analysis.conventions import score_factors
from pca_workbench.analysis.fitting.fit import Fit
from pca_workbench.analysis.result import Result
from pca_workbench.analysis.settings import Convention, Scale
from pca_workbench.analysis.validation.splits import affordable_rows, signs_to_match


@dataclass(frozen=True, eq=False)
class Plane:
    """The first two components, or the only one."""

    scale: Scale
    scores: Matrix  # (rows, components)
    weights: Matrix  # (p, components)
    variances: Vector
    ratios: Vector

    def restated(self, reference: Matrix, convention: Convention) -> Self:
        """Pointing as the reference scores do, on the tool's scale."""
        signs = signs_to_match(self.scores, reference)
        factors = score_factors(convention, self.scale, len(self.scores), self.variances)
        return replace(self, scores=self.scores * signs * factors, weights=self.weights * signs)


@dataclass(frozen=True, eq=False)
class Scalings:
    positions: Rows
    deviations: Vector  # (p,), over n
    standardised: Plane
    unscaled: Plane

    @property
    def variance_shares(self) -> Vector:
        """Each feature's share of the unscaled variance."""
        return self.deviations**2 / (self.deviations**2).sum()

    @property
    def agreement(self) -> float:
        """The correlation between the two first components, whatever its sign."""
        first, second = self.standardised.scores[:, 0], self.unscaled.scores[:, 0]
        return float(abs(np.corrcoef(first, second)[0, 1]))


def scalings(result: Result) -> Scalings:
    """With the axes of both pointing as they do in the result."""
    both, convention = _scalings(result.fit), result.settings.convention
    shown = result.scores(range(min(2, result.fit.rank)))[both.positions]
    return replace(
        both,
        standardised=both.standardised.restated(shown, convention),
        unscaled=both.unscaled.restated(shown, convention),
    )


@once
def _scalings(fit: Fit) -> Scalings:
    positions = sample_rows(fit.n_rows, affordable_rows(fit, cells=np.inf, work=1e10))
    values = fit.values if len(positions) == fit.n_rows else fit.values[positions]
    return Scalings(
        positions, column_deviations(values), _plane(values, "standard"), _plane(values, "center")
    )


def _plane(values: Matrix, scale: Scale) -> Plane:
    pca = PCA(min(2, len(values) - 1), scale=scale == "standard").fit(values)
    real = slice(pca.rank_)
    return Plane(
        scale,
        pca.transform(values)[:, real],
        pca.components_[real].T,
        pca.explained_variance_[real],
        pca.explained_variance_ratio_[real],
    )
