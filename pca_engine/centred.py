"""The centred, optionally standardised table as an operator, never built unless asked for."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from pca_engine.arrays import Matrix, Table, Vector, any_varies, is_sparse, is_tall, require_finite
from pca_engine.blocks import (
    HARMLESS_OFFSET,
    Shifted,
    rough_shift,
    scatter_slices,
    shift_by,
    thin_product,
    tolerated_offset,
)

_EPSILON = float(np.finfo(np.float64).eps)
# Beyond these spreads, products of variances leave the range of float64.
_SMALLEST_SPREAD, _LARGEST_SPREAD = 1e-120, 1e120
# A block this narrow is still in the cache when its sums are taken, after its products.
_FEW_COLUMNS = 128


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

    @cached_property
    def weighted_squares(self) -> Vector:
        return self.squares * self.weights**2

    @cached_property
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

    @cached_property
    def offset_squares(self) -> float:
        """The offset adds as much rounding to sums of products as an eigenvalue of this size."""
        offset = np.abs(self.offset) * self.columns.weights
        return float(self.shape[0] * np.sqrt(offset @ offset) * offset.max() / 10)

    def reweighted(self, factors: Vector) -> Self:
        return replace(self, columns=replace(self.columns, weights=self.columns.weights * factors))

    def dense(self) -> Matrix:
        matrix = self.rows.in_memory().table - self.offset
        matrix *= self.columns.weights
        return matrix

    def shares_times(self, axes: Matrix) -> Matrix:
        """`axes @ A.T @ A` for axes of shape (k, p), as shares of the total sum of squares."""
        total = sum((images for _, images in self._round_trips(axes)), np.zeros(axes.shape))
        return total / self.columns.total_squares

    def scatter_within(self, axes: Matrix) -> tuple[Matrix, Matrix]:
        """The scores' own (k, k) scatter, rounded at their own size, and `axes @ A.T @ A`."""
        products, total = np.zeros((len(axes), len(axes))), np.zeros(axes.shape)
        for scores, images in self._round_trips(axes):
            products += scores @ scores.T
            total += images
        return products, total

    def scatter_of_scores(self, axes: Matrix) -> Matrix:
        """`(axes @ A.T) @ (axes @ A.T).T`, in one pass."""
        weighted = axes * self.columns.weights
        scores = np.zeros((len(axes), self.shape[0]))
        for rows, columns, tile in self.rows.tiles():
            scores[:, rows] += thin_product(weighted[:, columns], tile.T)
        scores -= (weighted @ self.offset)[:, np.newaxis]
        return scores @ scores.T

    def _round_trips(self, axes: Matrix) -> Iterator[tuple[Matrix, Matrix]]:
        """For each block B of A, `axes @ B.T` and `axes @ B.T @ B`."""
        weighted = axes * self.columns.weights
        centre = (weighted @ self.offset)[:, np.newaxis]
        scores_are_small = 32 * len(axes) < self.shape[1]
        for block in self.rows.largest_blocks() if scores_are_small else self.rows.blocks():
            scores = thin_product(weighted, block.T)
            scores -= centre
            images = thin_product(scores, block)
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
            for columns in scatter_slices(table.T.shape):
                weighted = table[:, columns] * weights[columns]
                gram += weighted @ weighted.T
        gram -= gram.mean(axis=0)
        gram -= gram.mean(axis=1, keepdims=True)
        return gram


def centre(table: Table, scale: bool, *, in_memory: bool, checked: bool = False) -> Centred:
    """Measure the columns. With `in_memory`, a table that needs shifting is copied, unless tall.

    A caller that has `checked` its eigenvalues against `offset_squares` may be left a mild offset.
    """
    tolerated = tolerated_offset(table) if checked else HARMLESS_OFFSET
    in_memory = in_memory and not is_tall(table)
    return _measure(table, scale, tolerated, in_memory=in_memory, cross=False)[0]


def centre_with_scatter(table: Table, scale: bool) -> tuple[Centred, Matrix]:
    """Measure the columns and form `A.T @ A` in the same pass, perhaps about a mild offset."""
    centred, scatter = _measure(table, scale, tolerated_offset(table), in_memory=False, cross=True)
    if scale:
        scatter *= centred.columns.weights
        scatter *= centred.columns.weights[:, np.newaxis]
    return centred, scatter


@np.errstate(all="ignore")  # NaN and overflow show in the sums, and are reported from there
def _measure(
    table: Table, scale: bool, tolerated: float, *, in_memory: bool, cross: bool
) -> tuple[Centred, Matrix]:
    n = table.shape[0]
    shift = rough_shift(table, tolerated)
    for passes_left in (2, 1, 0):
        rows = shift_by(table, shift)
        rows = rows.in_memory() if in_memory else rows
        offset, products = _moments(rows, cross)
        squares = np.maximum(products.diagonal() if cross else products, 0.0)
        # The sample can mislead, and a sparse table has none: then shift by the mean just found.
        too_far = offset**2 > (2 * tolerated) ** 2 / n * squares
        if not (too_far.any() and passes_left):
            break
        shift = shift + np.where(too_far, offset, 0.0)
    check_range(table, squares / n, scale)
    columns = Columns.describe(n, shift + offset, squares, scale)
    if columns.total_squares == 0:
        raise ValueError("Every column is constant. PCA needs a column whose values differ.")
    return Centred(rows, offset, columns), products


def _moments(rows: Shifted, cross: bool) -> tuple[Vector, Matrix]:
    """Column means, and sums about them of squares (p,) or of all cross products (p, p)."""
    sums, products = _sums_and_products(rows) if cross else _sums_and_squares(rows)
    mean = sums / rows.table.shape[0]
    products -= sums[:, np.newaxis] * mean if cross else sums * mean
    return mean, products


def _sums_and_products(rows: Shifted) -> tuple[Vector, Matrix]:
    table = rows.table
    n, p = table.shape
    if is_sparse(table):
        return np.ones(n) @ table, (table.T @ table).toarray()
    slices, sums, products = scatter_slices(table.shape), np.zeros(p), np.zeros((p, p))
    for block in rows.blocks(slices) if p <= _FEW_COLUMNS else rows.largest_blocks(slices):
        products += block.T @ block
        sums += np.ones(len(block)) @ block
    return sums, products


def _sums_and_squares(rows: Shifted) -> tuple[Vector, Vector]:
    table = rows.table
    n, p = table.shape
    if is_sparse(table):
        return np.ones(n) @ table, np.ones(n) @ table.power(2)
    sums, squares = np.zeros(p), np.zeros(p)
    for _, columns, tile in rows.tiles():
        squares[columns] += np.einsum("ij,ij->j", tile, tile)
        sums[columns] += np.einsum("ij->j", tile)
    return sums, squares


def check_range(table: Table, variances: Vector, scale: bool) -> None:
    """Refuse values that are not finite, or whose squares float64 cannot hold."""
    if not variances.max() < _LARGEST_SPREAD**2:
        require_finite(table)
        raise ValueError(f"X has a column that varies by over {_LARGEST_SPREAD:g}. Rescale it.")
    faint = variances < _SMALLEST_SPREAD**2
    if (scale or faint.all()) and any_varies(table, faint):
        raise ValueError(f"X has a column that varies by under {_SMALLEST_SPREAD:g}. Rescale it.")
