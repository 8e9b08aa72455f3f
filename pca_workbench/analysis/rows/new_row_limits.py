"""Limits for rows that the fit has not seen."""

from dataclasses import replace

import numpy as np

from pca_engine import Vector
from pca_workbench.analysis.cache import once
from pca_workbench.analysis.fitting.fit import Fit
from pca_workbench.analysis.fitting.holdout import folds
from pca_workbench.analysis.rows.control_limits import (
    LEVELS,
    ControlLimits,
    new_q_limit,
    new_t2_limit,
)
from pca_workbench.analysis.rows.outliers import (
    Screen,
    held_out_suspicion_limit,
    limits_from,
    outliers,
)
from pca_workbench.analysis.settings import OutlierLimits

MANY_ROWS_A_FEATURE = 50  # with more, a fitted row is as good as a held-out one
_ROUNDING = 1e-12


@once
def new_row_limits(fit: Fit, k: int, kind: OutlierLimits) -> ControlLimits:
    """The axes hug the fitted rows, whose Q understates a new row's: rows are held out instead."""
    if kind == "robust":
        return _robust_new_row_limits(fit, k)
    t2_95, t2_99 = (new_t2_limit(level, fit.n_rows, k) for level in LEVELS)
    if (held_out := _held_out_q(fit, k)) is None:
        return ControlLimits(t2_95, t2_99, None, None)
    if _is_rounding(fit, held_out):
        fitted = outliers(fit, k, kind).limits
        return ControlLimits(t2_95, t2_99, fitted.q_95, fitted.q_99)
    return ControlLimits(t2_95, t2_99, *(new_q_limit(level, held_out) for level in LEVELS))


def new_row_screen(fit: Fit, k: int, kind: OutlierLimits) -> Screen | None:
    """Where no fitted row has a value far out, only new rows need a limit on suspicion."""
    screen = outliers(fit, k, kind).screen
    if screen and screen.suspicion_limit == np.inf and screen.weights.any():
        return replace(screen, suspicion_limit=held_out_suspicion_limit(fit))
    return screen


def _robust_new_row_limits(fit: Fit, k: int) -> ControlLimits:
    fitted = outliers(fit, k, "robust")
    if fit.n_rows >= MANY_ROWS_A_FEATURE * len(fit.features):
        return fitted.limits
    if not folds(fit):
        return new_row_limits(fit, k, "classical")
    t2 = np.concatenate([(f.squares[:, :k] / f.variances[:k]).sum(axis=1) for f in folds(fit)])
    same = fitted.distances.of(np.concatenate([fold.positions for fold in folds(fit)]))
    q = _held_out_q(fit, k)
    own = fitted.limits
    has_q = q is not None and not _is_rounding(fit, q)
    held_out, _ = limits_from(fit, k, replace(same, t2=t2, q=same.q if q is None else q), has_q)
    # A copy of an ordinary fitted row is ordinary too.
    t2_95, t2_99 = max(own.t2_95, held_out.t2_95), max(own.t2_99, held_out.t2_99)
    if q is None:
        return ControlLimits(t2_95, t2_99, None, None)
    q_95 = max(own.q_95 or 0, held_out.q_95 or 0) or None
    return ControlLimits(t2_95, t2_99, q_95, max(own.q_99 or 0, held_out.q_99 or 0) or None)


def _held_out_q(fit: Fit, k: int) -> Vector | None:
    """None where the kept components would leave nothing of a new row either."""
    exact = fit.complete and k == fit.rank and k < fit.n_rows - 1
    if exact or k == fit.variables.dimensions or not folds(fit):
        return None
    return np.concatenate([fold.residuals(k) for fold in folds(fit)])


def _is_rounding(fit: Fit, held_out: Vector) -> bool:
    """Too small to measure by subtraction, while the fitted rows' own Q is exact."""
    return bool(np.median(held_out) < _ROUNDING * fit.model.total_variance)
