"""The solvers that find only the leading components: `randomized` and `arpack`."""

from functools import partial

import numpy as np

from pca_engine.arrays import Matrix, Vector
from pca_engine.centred import Centred
from pca_engine.iterative import (
    Estimate,
    Goal,
    Operator,
    block_lanczos,
    lanczos_width,
    power_iteration,
)
from pca_engine.options import Iteration
from pca_engine.orthogonal import completed, extension, without_span
from pca_engine.spectrum import (
    ARITHMETIC_NOISE,
    Spectrum,
    count_trusted,
    is_resolved,
    padded,
)

_POWER_STEPS = 30
_LANCZOS_STEPS = 5000


def solve_truncated(data: Centred, k: int, solver: str, iteration: Iteration) -> Spectrum:
    """Iterate, lock the eigenpairs that can be trusted, and go on without them for the rest."""
    n, p = data.shape
    generator = iteration.generator()
    axes, shares = np.empty((0, p)), np.empty(0)
    while (missing := min(k, n - 1) - len(axes)) > 0:
        goal = Goal(missing, iteration.tolerance, deflated=shares.max(initial=0.0))
        width = (
            missing + iteration.oversamples if solver == "randomized" else lanczos_width(missing)
        )
        start = generator.standard_normal((min(width, p - len(axes)), p))
        apply = partial(_deflated_shares, data, axes)
        found = _iterate(apply, without_span(start, axes), goal, solver, iteration)
        if found.values[0] <= ARITHMETIC_NOISE * goal.deflated:
            break
        locked = min(missing, count_trusted(found.values))
        new = extension(found.vectors[:locked], axes)
        is_real = found.values[:locked] > 2 * _leaked_shares(data, new, axes, shares)
        axes = np.vstack([axes, new])
        shares = np.concatenate([shares, found.values[:locked] * is_real])
    order = np.argsort(-shares, kind="stable")
    squares = shares[order] * data.columns.total_squares
    return Spectrum(completed(axes[order], k), padded(squares, k), solver)


def try_lanczos(data: Centred, k: int, iteration: Iteration, steps: int) -> Spectrum | None:
    """The leading components, if they converge in so many steps and need no refinement."""
    p = data.shape[1]
    start = iteration.generator().standard_normal((lanczos_width(k), p))
    apply = partial(_deflated_shares, data, np.empty((0, p)))
    found = block_lanczos(apply, start, Goal(k, iteration.tolerance), steps)
    squares = found.values[:k] * data.columns.total_squares
    if found.converged and is_resolved(squares, k, data.columns):
        return Spectrum(found.vectors[:k], squares, "arpack")
    return None


def _deflated_shares(data: Centred, locked: Matrix, rows: Matrix) -> Matrix:
    """Multiply by the scatter matrix, scaled to trace 1, with the locked axes taken out."""
    images = data.scatter_times(without_span(rows, locked))
    return without_span(images, locked) / data.columns.total_squares


def _leaked_shares(data: Centred, rows: Matrix, locked: Matrix, shares: Vector) -> Vector:
    """The variance that rows seem to have only because the locked axes are slightly off."""
    real = shares > 0
    if not real.any():
        return np.zeros(len(rows))
    coupling = data.scatter_times(rows) @ locked[real].T / data.columns.total_squares
    return coupling**2 @ (1 / shares[real])


def _iterate(
    apply: Operator, start: Matrix, goal: Goal, solver: str, iteration: Iteration
) -> Estimate:
    if solver == "randomized":
        if iteration.power_steps is not None:
            # One more product finds the range, and another the eigenvalues within it.
            return power_iteration(apply, start, goal, iteration.power_steps + 2)
        found = power_iteration(apply, start, goal, _POWER_STEPS)
        if found.converged:
            return found
        start = found.vectors  # a flat spectrum: power steps alone would take thousands
    found = block_lanczos(apply, start, goal, _LANCZOS_STEPS)
    if not found.converged:
        raise np.linalg.LinAlgError(
            f"svd_solver='{solver}' did not converge. Raise tol, or use svd_solver='auto'."
        )
    return found
