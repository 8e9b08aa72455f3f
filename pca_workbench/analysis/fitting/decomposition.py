"""From prepared values to a model: their scaling, and their principal axes."""

from dataclasses import replace

import numpy as np

from pca_engine import PCA, Matrix, Vector
from pca_engine.spectrum import descending_eigh, with_fixed_signs
from pca_workbench.analysis.fitting.mixed import Mixed, Prepared
from pca_workbench.analysis.fitting.model import Model
from pca_workbench.analysis.fitting.uncertainty import Uncertainty
from pca_workbench.analysis.gaps import shares_of_gaps
from pca_workbench.analysis.preparation.recipe import Recipe
from pca_workbench.analysis.preparation.scaling import divisors
from pca_workbench.analysis.settings import Settings

# Every component of a larger table would take minutes, so only the leading ones are found.
LARGEST_COMPLETE = 5_000
LEADING_COMPONENTS = 50
LARGEST_QUICK = 1_000
FIRST_COMPONENTS = 10  # of a slower table, while the others are counted
ITERATIVE_SOLVERS = ("randomized", "arpack")
ROUNDING = 1e-12  # of the largest eigenvalue of a covariance matrix


def is_slow(values: Prepared, settings: Settings) -> bool:
    """Whether a map is better drawn from a few components than after waiting for all."""
    plain = settings.solver == "auto" and not isinstance(values, Mixed)
    return plain and min(values.shape) > LARGEST_QUICK


def decompose(
    values: Prepared,
    recipe: Recipe,
    settings: Settings,
    unknown: Uncertainty | None = None,
    *,
    first_only: bool = False,
) -> Model:
    """The scaling and the axes of prepared values."""
    if isinstance(values, Mixed):
        return _decompose_mixed(values, recipe, unknown)
    n_rows, (pca, count) = len(values), _solver(min(values.shape), settings, first_only)
    if unknown is None and settings.scale in ("standard", "center"):
        mean = pca.set_params(scale=settings.scale == "standard").fit(values).mean_
        scale = np.ones(len(mean)) if pca.scale_ is None else pca.scale_
    else:
        scale = divisors(values, settings.scale, unknown.variances if unknown else 0.0)
        if unknown and unknown.matrix is not None:
            mean, rows = _rows_like(values, unknown.matrix)
            pca.fit(rows / scale)
        else:
            mean = pca.fit(values / scale).mean_ * scale
    complete = count is None or pca.rank_ < count or count >= min(n_rows - 1, len(mean))
    axes, variances = pca.components_[: pca.rank_], pca.explained_variance_[: pca.rank_]
    total, solver = float(pca.total_variance_), pca.svd_solver_
    model = Model(recipe, mean, scale, axes, variances, total, n_rows, solver, complete)
    return _shared_out(model, values, unknown) if unknown and unknown.matrix is None else model


def _shared_out(model: Model, values: Prepared, unknown: Uncertainty) -> Model:
    """The model of the filled values, with what they lack added to its eigenvalues."""
    if unknown.gaps_by_row is None:
        shares = np.full(len(model.axes), 1 / min(model.n_rows - 1, len(model.mean)))
    else:
        shares = shares_of_gaps(model.scores(values), unknown.gaps_by_row)
    lacking = unknown.total(model.scale, model.n_rows)
    variances = model.variances + lacking * shares / (shares.sum() if model.complete else 1)
    order, total = np.argsort(-variances, kind="stable"), model.total_variance + lacking
    return replace(model, axes=model.axes[order], variances=variances[order], total_variance=total)


def _solver(smaller_side: int, settings: Settings, first_only: bool) -> tuple[PCA, int | None]:
    """The engine, and how many components it will find where that is not all."""
    if first_only:
        # A few passes settle whatever stands clear of the noise. The noise would take hundreds.
        quick = PCA(FIRST_COMPONENTS, svd_solver="randomized", iterated_power=4, n_oversamples=6)
        return quick, FIRST_COMPONENTS
    leading_only = settings.solver in ITERATIVE_SOLVERS or smaller_side > LARGEST_COMPLETE
    count = min(LEADING_COMPONENTS, smaller_side) if leading_only else None
    return PCA(count, svd_solver=settings.solver), count


def _rows_like(values: Matrix, unknown: Matrix) -> tuple[Vector, Matrix]:
    """The values' mean, and a few rows whose covariance is theirs plus the unknown one.

    Adding the matrices themselves would lose a column in small units beside one in large units.
    """
    filled, count = PCA(scale=True).fit(values), len(values)
    units = np.asarray(filled.scale_)
    variances, axes = descending_eigh(unknown / units / units[:, None] * count / (count - 1))
    root = units * np.vstack(
        [
            np.sqrt(filled.explained_variance_)[:, None] * filled.components_,
            np.sqrt(variances * (variances > ROUNDING * variances[0]))[:, None] * axes,
        ]
    )
    return filled.mean_, np.vstack([root, -root]) * np.sqrt(len(root) - 0.5)


def _decompose_mixed(values: Mixed, recipe: Recipe, unknown: Uncertainty | None) -> Model:
    """Factor analysis of mixed data: PCA once each value is divided by the root of its share."""
    (mean, scale), (count, width) = values.moments, values.shape
    numbers = slice(values.numbers.shape[1])
    if unknown:
        own = divisors(values.numbers, "standard", unknown.variances)
        scale = np.concatenate([own, scale[len(own) :]])
    if count < width:
        # The rows themselves take less room than the table of all pairs would.
        pca = PCA().fit((values[:] - mean) / scale)
        variances, axes, solver = pca.explained_variance_, pca.components_, pca.svd_solver_
    else:
        covariance = values.covariance()
        if unknown:
            covariance[numbers, numbers] += unknown.covariance() * count / (count - 1)
        variances, axes = descending_eigh(covariance / scale / scale[:, None])
        axes, solver = with_fixed_signs(axes), "covariance_eigh"
    real = variances > ROUNDING * variances[0]
    total = float(variances[real].sum())
    model = Model(recipe, mean, scale, axes[real], variances[real], total, count, solver)
    return _shared_out(model, values, unknown) if unknown and count < width else model
