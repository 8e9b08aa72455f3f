"""The leading eigenpairs of a symmetric operator, from its products with blocks of vectors.

Vectors are rows throughout, and `apply(rows)` returns `rows @ S`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from pca_engine.arrays import Matrix, Vector
from pca_engine.blocks import thin_product
from pca_engine.orthogonal import arbitrary_rows, extension, nearest_orthonormal, orthonormal
from pca_engine.spectrum import descending_eigh

Operator: TypeAlias = Callable[[Matrix], Matrix]

# Of the residual: "auto" needs exact variances, and a solver asked for by name exact axes too.
AUTO_TOLERANCE, FULL_TOLERANCE = 1e-9, 1e-13
_ATTAINABLE_RESIDUAL = 3e-14
_BLOCKS_BEFORE_RESTART = 10
_BLOCKS_KEPT = 3
_QUICK_STEPS = 9  # in which components that stand clear of the noise are found


@dataclass(frozen=True)
class Goal:
    """k eigenpairs, each with a residual under `tolerance` times its own eigenvalue."""

    k: int
    tolerance: float
    deflated: float = 0.0  # the largest eigenvalue taken out of the operator, whose noise remains
    faint: float = 0.0  # pairs under this share of the largest are not waited for

    def excess(self, values: Vector, residuals: Matrix) -> float:
        """The worst residual, over what is allowed: the goal is met at 1."""
        noise = _ATTAINABLE_RESIDUAL * np.sqrt(values[0] * max(values[0], self.deflated))
        k = min(self.k, np.count_nonzero(values >= self.faint * values[0]))
        allowed = self.tolerance * values[:k] + noise + 1e-30 * self.deflated
        return float(np.max(np.linalg.norm(residuals[:k], axis=1) / (allowed + 1e-150)))


@dataclass(frozen=True, eq=False)
class Estimate:
    """Ritz pairs, largest first: as many as the starting block had rows."""

    values: Vector
    vectors: Matrix
    images: Matrix  # of the vectors, under the operator
    steps: int
    converged: bool


def lanczos_width(k: int) -> int:
    """A block at least k wide finds every copy of a repeated eigenvalue."""
    return k + 2


def power_iteration(apply: Operator, start: Matrix, goal: Goal, steps: int) -> Estimate:
    """Randomised subspace iteration (Halko, Martinsson and Tropp 2011, algorithm 4.4)."""
    images = start
    for step in range(1, steps + 1):
        basis = orthonormal(images)
        images = apply(basis)
        values, rotation = descending_eigh(images @ basis.T)
        vectors, images = rotation @ basis, rotation @ images
        if goal.excess(values, images - values[:, np.newaxis] * vectors) <= 1:
            return Estimate(values, vectors, images, step, converged=True)
    return Estimate(values, vectors, images, steps, converged=False)


def block_lanczos(
    apply: Operator, start: Matrix, goal: Goal, steps: int, first: Operator | None = None
) -> Estimate:
    """Block Lanczos with full reorthogonalisation and thick restarts (Wu and Simon 2000).

    `first` is a more exact form of the operator, for the starting block alone.
    """
    width, size = start.shape
    capacity = min(size, _BLOCKS_BEFORE_RESTART * width)
    basis, images = np.empty((capacity, size)), np.empty((capacity, size))
    projected = np.zeros((capacity, capacity))
    block, used, next_check = nearest_orthonormal(start), 0, 1
    for step in range(1, steps + 1):
        new = slice(used, used + len(block))
        basis[new], used = block, new.stop
        images[new] = first(block) if first and step == 1 else apply(block)
        projected[new, :used] = block @ images[:used].T  # eigh reads the lower triangle
        if step < min(next_check, steps) and used + width <= capacity:
            block = extension(images[new], basis[:used])
            continue
        values, rotation = descending_eigh(projected[:used, :used])
        vectors, results = rotation[:width] @ basis[:used], rotation[:width] @ images[:used]
        residuals = results - values[:width, np.newaxis] * vectors
        excess = goal.excess(values, residuals)
        if used == size or excess <= 1:
            return Estimate(values[:width], vectors, results, step, converged=True)
        # A check can cost more than a step, so a slow search far from its goal gets fewer.
        is_slow = step > _QUICK_STEPS and excess > 100
        next_check = step + (4 if is_slow else 1)
        # The residuals span the next Lanczos block, before a restart and after.
        block = extension(residuals[: size - used], basis[:used])
        if used + len(block) > capacity:
            kept = _BLOCKS_KEPT * width
            basis[:kept] = rotation[:kept] @ basis[:used]
            images[:kept] = rotation[:kept] @ images[:used]
            projected[:kept, :kept], used = np.diag(values[:kept]), kept
    return Estimate(values[:width], vectors, results, steps, converged=False)


def leading_eigh(symmetric: Matrix, k: int) -> tuple[Vector, Matrix]:
    """At least k leading eigenpairs of a stored matrix, by whichever way is quicker."""
    size, width = len(symmetric), lanczos_width(k)
    steps = int((size / width) ** 1.5 / 6)  # a little over the cost of solving for every pair
    if size >= 256 and steps >= 30:
        trace = np.trace(symmetric)
        start = arbitrary_rows(width, size)
        goal = Goal(k, tolerance=1e-12)
        found = block_lanczos(
            lambda rows: thin_product(rows, symmetric) / trace, start, goal, steps
        )
        if found.converged:
            return found.values[:k] * trace, found.vectors[:k]
    return descending_eigh(symmetric)
