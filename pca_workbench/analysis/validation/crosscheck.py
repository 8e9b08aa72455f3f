"""Our engine against scikit-learn's full SVD, on the data in use."""

from dataclasses import dataclass

import numpy as np

from pca_engine import Matrix, Vector
from pca_workbench.analysis.arrays import sample_rows
from pca_workbench.analysis.cache import once
from pca_workbench.analysis.fitting.fit import Fit
from pca_workbench.analysis.fitting.mixed import take_rows
from pca_workbench.analysis.fitting.model import Model
from pca_workbench.analysis.validation.splits import affordable_rows, signs_to_match, working_bytes
from pca_workbench.notes import counted

TOLERANCE = 1e-6
TIED = 1e-7  # singular values this close, as a share of the largest, leave their axes undecided
FAINT = 1e-14  # an eigenvalue below this share of the largest has few digits in either program


@dataclass(frozen=True, eq=False)
class CrossCheck:
    """Each vector has a value for each component. Differences are NaN where undefined."""

    rows: int
    solver: str
    ours: Vector  # eigenvalues
    theirs: Vector
    eigenvalues: Vector  # as a share of the eigenvalue
    axes: Vector  # the largest in any weight
    scores: Vector  # the largest in any row, as a share of the largest score of all

    @property
    def tied(self) -> int:
        return int(np.isnan(self.axes).sum())

    @property
    def largest(self) -> float:
        return float(np.nanmax([self.eigenvalues, self.axes, self.scores]))

    @property
    def agrees(self) -> bool:
        return self.largest < TOLERANCE

    @property
    def verdict(self) -> str:
        return (
            f"Our engine {'agrees with' if self.agrees else 'differs from'} scikit-learn's full "
            f"SVD on this data: over {counted(len(self.ours), 'component')}, the largest "
            f"difference is {self.largest:.1e}, "
            + ("which is rounding." if self.agrees else "which is more than one part in a million.")
        )


def memory(fit: Fit) -> int:
    return working_bytes(fit, _most_rows(fit), copies=10)


def _most_rows(fit: Fit) -> int:
    return affordable_rows(fit, cells=5e6, work=2e9)


@once
def cross_check(fit: Fit) -> CrossCheck:
    """Checks the very model in use, or else one fitted on a sample or on the filled table."""
    positions = sample_rows(fit.n_rows, _most_rows(fit))
    model, values = fit.model, fit.values
    if len(positions) < fit.n_rows:
        values = take_rows(values, positions)
    if len(positions) < fit.n_rows or fit.uncertainty:
        # scikit-learn takes filled cells as measured, so ours must too.
        model = fit.refitted(values)
    standardise = fit.settings.scale == "standard" and not fit.variables.categories
    return compared(model, values[:], standardise=standardise)


def compared(model: Model, values: Matrix, *, standardise: bool) -> CrossCheck:
    from sklearn.decomposition import PCA
    from sklearn.preprocessing import StandardScaler

    reference, count = PCA(svd_solver="full"), len(model.variances)
    scaled = StandardScaler().fit_transform(values) if standardise else values / model.scale
    scores, ours = reference.fit_transform(scaled)[:, :count], model.scores(values)
    variances, signs = reference.explained_variance_[:count], signs_to_match(scores, ours)
    close = -np.diff(reference.singular_values_) < TIED * reference.singular_values_[0]
    tied = (np.append(close, False) | np.append(False, close))[:count]
    axes = np.abs(reference.components_[:count] * signs[:, None] - model.axes).max(axis=1)
    moved = np.abs(scores * signs - ours).max(axis=0) / np.abs(scores).max()
    return CrossCheck(
        len(values),
        model.solver,
        model.variances,
        variances,
        np.abs(model.variances - variances) / np.maximum(variances, FAINT * variances[0]),
        np.where(tied, np.nan, axes),
        np.where(tied, np.nan, moved),
    )
