"""The leading eigenpairs of a symmetric operator, from its products with blocks of vectors.

Vectors are rows throughout, and `apply(rows)` returns `rows @ S`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from pca_engine.arrays import Matrix, Vector
from pca_engine.orthogonal import arbitrary_rows, extension, orthonormal
from pca_engine.spectrum import descending_eigh

Operator: TypeAlias = Callable[[Matrix], Matrix]

# Of the residual: "auto" needs exact variances, and a solver asked for by name exact axes too.
AUTO_TOLERANCE, FULL_TOLERANCE = 1e-9, 1e-13
_ATTAINABLE_RESIDUAL = 3e-14
_BLOCKS_BEFORE_RESTART = 10
_BLOCKS_KEPT = 3


@dataclass(frozen=True)
class Goal:
    """k eigenpairs, each with a residual under `tolerance` times its own eigenvalue."""

    k: int
    tolerance: float
    deflated: float = 0.0  # the largest eigenvalue taken out of the operator, whose noise remains

    def is_met(self, values: Vector, residuals: Matrix) -> bool:
        noise = _ATTAINABLE_RESIDUAL * np.sqrt(values[0] * max(values[0], self.deflated))
        allowed = self.tolerance * values[: self.k] + noise + 1e-30 * self.deflated
        return bool(np.all(np.linalg.norm(residuals[: self.k], axis=1) <= allowed))


@dataclass(frozen=True, eq=False)
class Estimate:
    """Ritz pairs, largest first: as many as the starting block had rows."""

    values: Vector
    vectors: Matrix
    converged: bool


def lanczos_width(k: int) -> int:
    """A block at least k wide finds every copy of a repeated eigenvalue."""
    return k + 2


def power_iteration(apply: Operator, start: Matrix, goal: Goal, steps: int) -> Estimate:
    """Randomised subspace iteration (Halko, Martinsson and Tropp 2011, algorithm 4.4)."""
    images = start
    for _ in range(steps):
        basis = orthonormal(images)
        images = apply(basis)
        values, rotation = descending_eigh(images @ basis.T)
        vectors, images = rotation @ basis, rotation @ images
        if goal.is_met(values, images - values[:, np.newaxis] * vectors):
            return Estimate(values, vectors, converged=True)
    return Estimate(values, vectors, converged=False)


def block_lanczos(apply: Operator, start: Matrix, goal: Goal, steps: int) -> Estimate:
    """Block Lanczos with full reorthogonalisation and thick restarts (Wu and Simon 2000)."""
    width, size = start.shape
    capacity = min(size, _BLOCKS_BEFORE_RESTART * width)
    basis, images = np.empty((capacity, size)), np.empty((capacity, size))
    projected = np.zeros((capacity, capacity))
    block, used = orthonormal(start), 0
    for _ in range(steps):
        new = slice(used, used + len(block))
        basis[new], images[new], used = block, apply(block), new.stop
        projected[new, :used] = images[new] @ basis[:used].T  # eigh reads the lower triangle
        values, rotation = descending_eigh(projected[:used, :used])
        vectors = rotation[:width] @ basis[:used]
        residuals = rotation[:width] @ images[:used] - values[:width, np.newaxis] * vectors
        if used == size or goal.is_met(values, residuals):
            return Estimate(values[:width], vectors, converged=True)
        # The residuals span the next Lanczos block, before a restart and after.
        block = extension(residuals[: size - used], basis[:used])
        if used + len(block) > capacity:
            kept = _BLOCKS_KEPT * width
            basis[:kept] = rotation[:kept] @ basis[:used]
            images[:kept] = rotation[:kept] @ images[:used]
            projected[:kept, :kept], used = np.diag(values[:kept]), kept
    return Estimate(values[:width], vectors, converged=False)


def leading_eigh(symmetric: Matrix, k: int) -> tuple[Vector, Matrix]:
    """At least k leading eigenpairs of a stored matrix, by whichever way is quicker."""
    size, width = len(symmetric), lanczos_width(k)
    steps = size // (3 * width)  # about the cost of solving for every pair
    if size >= 256 and steps >= 12:
        trace = np.trace(symmetric)
        start = arbitrary_rows(width, size)
        goal = Goal(k, tolerance=1e-12)
        found = block_lanczos(lambda rows: rows @ symmetric / trace, start, goal, steps)
        if found.converged:
            return found.values[:k] * trace, found.vectors[:k]
    return descending_eigh(symmetric)
