"""The centred, optionally standardised table as an operator, never built unless asked for."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from pca_engine.arrays import Matrix, Table, Vector, is_sparse, require_finite
from pca_engine.blocks import HARMLESS_OFFSET, Shifted, rough_shift, row_slices, shift_by

_EPSILON = float(np.finfo(np.float64).eps)
# Beyond these spreads, products of variances leave the range of float64.
_SMALLEST_SPREAD, _LARGEST_SPREAD = 1e-120, 1e120


@dataclass(frozen=True, eq=False)
class Columns:
    """Each column's mean and spread, and the weight that standardising gives it."""

    n_rows: int
    mean: Vector
    squares: Vector  # sums of squares about the mean, before weighting
    scale: Vector | None
    weights: Vector  # 1 / scale, but 0 for a constant column; all 1 when not standardising

    @classmethod
    def describe(cls, n_rows: int, mean: Vector, squares: Vector, scale: bool) -> Self:
        if not scale:
            return cls(n_rows, mean, squares, None, np.ones(len(mean)))
        spread = np.sqrt(squares / n_rows)
        # 0.3 beside 0.1 + 0.2 is still a constant: its last bit must not be scaled up to 1.
        varies = spread > _EPSILON * np.abs(mean)
        divisor = np.where(varies, spread, 1.0)
        return cls(n_rows, mean, squares, divisor, varies / divisor)

    @property
    def weighted_squares(self) -> Vector:
        return self.squares * self.weights**2

    @property
    def total_squares(self) -> float:
        return float(self.weighted_squares.sum())


@dataclass(frozen=True, eq=False)
class Centred:
    """The matrix A = (rows - offset) * weights, of shape (n, p)."""

    rows: Shifted
    offset: Vector  # the mean that the shift left
    columns: Columns

    @property
    def shape(self) -> tuple[int, int]:
        return self.rows.table.shape

    def reweighted(self, factors: Vector) -> Self:
        return replace(self, columns=replace(self.columns, weights=self.columns.weights * factors))

    def dense(self) -> Matrix:
        matrix = self.rows.in_memory().table - self.offset
        matrix *= self.columns.weights
        return matrix

    def scatter_times(self, axes: Matrix) -> Matrix:
        """`axes @ A.T @ A` for axes of shape (k, p)."""
        return sum((images for _, images in self._round_trips(axes)), np.zeros(axes.shape))

    def scatter_within(self, axes: Matrix) -> tuple[Matrix, Matrix]:
        """The scores' own (k, k) scatter, rounded at their own size, and `scatter_times`."""
        products, total = np.zeros((len(axes), len(axes))), np.zeros(axes.shape)
        for scores, images in self._round_trips(axes):
            products += scores @ scores.T
            total += images
        return products, total

    def scatter_of_scores(self, axes: Matrix) -> Matrix:
        """`(axes @ A.T) @ (axes @ A.T).T`, in one pass."""
        weighted = axes * self.columns.weights
        scores = np.hstack([weighted @ block.T for block in self.rows.cached_blocks()])
        scores -= (weighted @ self.offset)[:, np.newaxis]
        return scores @ scores.T

    def _round_trips(self, axes: Matrix) -> Iterator[tuple[Matrix, Matrix]]:
        """For each block B of A, `axes @ B.T` and `axes @ B.T @ B`."""
        weighted = axes * self.columns.weights
        centre = (weighted @ self.offset)[:, np.newaxis]
        scores_are_small = 32 * len(axes) < self.shape[1]
        for block in self.rows.largest_blocks() if scores_are_small else self.rows.blocks():
            scores = weighted @ block.T
            scores -= centre
            images = scores @ block
            images -= np.outer(scores.sum(axis=1), self.offset)
            images *= self.columns.weights
            yield scores, images

    def combine_rows(self, coefficients: Matrix) -> Matrix:
        """`coefficients @ A` for coefficients of shape (k, n)."""
        # Coefficients that sum to zero do the centring.
        balanced = coefficients - coefficients.mean(axis=1, keepdims=True)
        combined = balanced @ self.rows.in_memory().table
        if self.columns.scale is not None:
            combined *= self.columns.weights
        return combined

    def gram(self) -> Matrix:
        """`A @ A.T`."""
        table, weights = self.rows.in_memory().table, self.columns.weights
        if is_sparse(table):
            weighted = table.multiply(weights).tocsr()
            gram = (weighted @ weighted.T).toarray()
        elif self.columns.scale is None:
            gram = table @ table.T
        else:
            gram = np.zeros((table.shape[0],) * 2)
            for columns in row_slices(table.T.shape):
                weighted = table[:, columns] * weights[columns]
                gram += weighted @ weighted.T
        gram -= gram.mean(axis=0)
        gram -= gram.mean(axis=1, keepdims=True)
        return gram


def centre(table: Table, scale: bool, *, in_memory: bool) -> Centred:
    """Measure the columns. With `in_memory`, a table that needs shifting is copied once."""
    return _measure(table, scale, in_memory=in_memory, cross=False)[0]


def centre_with_scatter(table: Table, scale: bool) -> tuple[Centred, Matrix]:
    """Measure the columns and form `A.T @ A` in the same pass."""
    centred, scatter = _measure(table, scale, in_memory=False, cross=True)
    if scale:
        scatter *= centred.columns.weights
        scatter *= centred.columns.weights[:, np.newaxis]
    return centred, scatter


@np.errstate(all="ignore")  # NaN and overflow show in the sums, and are reported from there
def _measure(table: Table, scale: bool, *, in_memory: bool, cross: bool) -> tuple[Centred, Matrix]:
    n = table.shape[0]
    shift = rough_shift(table)
    for passes_left in (2, 1, 0):
        rows = shift_by(table, shift)
        rows = rows.in_memory() if in_memory else rows
        offset, products = _moments(rows, cross)
        squares = np.maximum(products.diagonal() if cross else products, 0.0)
        # The sample can mislead, and a sparse table has none: then shift by the mean just found.
        too_far = offset**2 > (2 * HARMLESS_OFFSET) ** 2 * squares / n
        if not (too_far.any() and passes_left):
            break
        shift = shift + np.where(too_far, offset, 0.0)
    check_range(table, squares / n, scale)
    return Centred(rows, offset, Columns.describe(n, shift + offset, squares, scale)), products


def _moments(rows: Shifted, cross: bool) -> tuple[Vector, Matrix]:
    """Column means, and sums about them of squares (p,) or of all cross products (p, p)."""
    n, p = rows.table.shape
    sums, products = np.zeros(p), np.zeros((p, p) if cross else p)
    for block in rows.largest_blocks() if cross or rows.ready else rows.cached_blocks():
        products += _cross_products(block) if cross else _column_squares(block)
        sums += _column_sums(block)
    mean = sums / n
    products -= np.outer(sums, mean) if cross else sums * mean
    return mean, products


def _column_sums(block: Table) -> Vector:
    if is_sparse(block):
        return np.ones(block.shape[0]) @ block
    parts = row_slices(block.shape)
    ones = np.ones(parts[0].stop)
    return sum((ones[: len(block[part])] @ block[part] for part in parts), np.zeros(block.shape[1]))


def _cross_products(block: Table) -> Matrix:
    products = block.T @ block
    return products.toarray() if is_sparse(block) else products


def _column_squares(block: Table) -> Vector:
    if is_sparse(block):
        return _column_sums(block.power(2))
    return np.einsum("ij,ij->j", block, block)


def check_range(table: Table, variances: Vector, scale: bool) -> None:
    """Refuse values that are not finite, or whose squares float64 cannot hold."""
    if not np.all(variances < _LARGEST_SPREAD**2):
        require_finite(table)
        raise ValueError(f"X has a column that varies by over {_LARGEST_SPREAD:g}. Rescale it.")
    faint = variances < _SMALLEST_SPREAD**2
    if faint.all() or (scale and faint.any()):
        ranges = table[:, faint].max(axis=0) != table[:, faint].min(axis=0)
        if ranges.sum():
            raise ValueError(
                f"X has a column that varies by under {_SMALLEST_SPREAD:g}. Rescale it."
            )
