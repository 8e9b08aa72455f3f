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
    padded,
    rest_is_clear,
)

_POWER_STEPS = 30
_LANCZOS_STEPS = 5000


def solve_truncated(
    data: Centred, k: int, solver: str, iteration: Iteration, steps: int = _LANCZOS_STEPS
) -> Spectrum:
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
        found = _iterate(apply, without_span(start, axes), goal, solver, iteration, steps)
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


def try_deflating(data: Centred, k: int, iteration: Iteration, steps: int) -> Spectrum | None:
    """As `arpack`, if each round converges in so many steps and the variance left is known."""
    try:
        spectrum = solve_truncated(data, k, "arpack", iteration, steps)
    except np.linalg.LinAlgError:
        return None
    return (
        spectrum if spectrum.squares[-1] == 0 or rest_is_clear(spectrum.squares, k, data) else None
    )


def _deflated_shares(data: Centred, locked: Matrix, rows: Matrix) -> Matrix:
    """`data.shares_times`, with the locked axes taken out."""
    return without_span(data.shares_times(without_span(rows, locked)), locked)


def _leaked_shares(data: Centred, rows: Matrix, locked: Matrix, shares: Vector) -> Vector:
    """The variance that rows seem to have only because the locked axes are slightly off."""
    real = shares > 0
    if not real.any():
        return np.zeros(len(rows))
    coupling = data.shares_times(rows) @ locked[real].T
    return coupling**2 @ (1 / shares[real])


def _iterate(
    apply: Operator, start: Matrix, goal: Goal, solver: str, iteration: Iteration, steps: int
) -> Estimate:
    if solver == "randomized":
        if iteration.power_steps is not None:
            # One more product finds the range, and another the eigenvalues within it.
            return power_iteration(apply, start, goal, iteration.power_steps + 2)
        found = power_iteration(apply, start, goal, _POWER_STEPS)
        if found.converged:
            return found
        start = found.vectors  # a flat spectrum: power steps alone would take thousands
    found = block_lanczos(apply, start, goal, steps)
    if not found.converged:
        raise np.linalg.LinAlgError(
            f"svd_solver='{solver}' did not converge. Raise tol, or use svd_solver='auto'."
        )
    return found
