"""Numbers and categories as one matrix, whose 0/1 columns are never stored.

Its products come from counts. Several categories are packed into one code, so that a single pass
over the rows counts all their pairs.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import Any, Self

import numpy as np

from pca_engine import Matrix, Vector
from pca_workbench.analysis.arrays import Rows, blocks, gather
from pca_workbench.analysis.preparation.encoding import Category, Codes, side_by_side

MOST_PACKED = 256


@dataclass(frozen=True, eq=False)
class _Pack:
    features: slice
    codes: Codes  # (n,)
    rows: Matrix  # (codes, features): what each code stands for


@dataclass(frozen=True, eq=False)
class Mixed:
    """Indexing it gives a dense array, so take rows in blocks."""

    numbers: Matrix  # (n, m), prepared
    categories: tuple[Category, ...]
    codes: Codes  # (n, categories), Fortran order

    def __len__(self) -> int:
        return len(self.codes)

    @cached_property
    def shape(self) -> tuple[int, int]:
        values = sum(len(category.values) for category in self.categories)
        return len(self), self.numbers.shape[1] + values

    @property
    def size(self) -> int:
        return self.shape[0] * self.shape[1]

    def __getitem__(self, index: Any) -> Matrix:
        """Rows, or rows and columns; two lists select their crossings, as `np.ix_` does."""
        rows, columns = index if isinstance(index, tuple) else (index, slice(None))
        positions, wanted = _listed(rows, len(self)), _listed(columns, self.shape[1])
        if np.array_equal(wanted, np.arange(self.shape[1])):
            found = self._dense(positions.ravel())
        else:
            found = np.empty((positions.size, wanted.size))
            for block in blocks(positions.size, self.shape[1]):
                found[block] = self._dense(positions.ravel()[block])[:, wanted.ravel()]
        return found[slice(None) if positions.ndim else 0, slice(None) if wanted.ndim else 0]

    def _dense(self, rows: Rows) -> Matrix:
        return side_by_side(self.numbers[rows], self.categories, self.codes[rows])

    def take(self, rows: Rows | slice) -> Self:
        if isinstance(rows, slice):
            return replace(self, numbers=self.numbers[rows], codes=self.codes[rows])
        numbers = gather(self.numbers, rows, np.arange(self.numbers.shape[1]))
        return replace(self, numbers=numbers, codes=self.codes.T.take(rows, axis=1).T)

    @cached_property
    def moments(self) -> tuple[Vector, Vector]:
        """Each feature's mean and divisor: a number's deviation, or the root of a value's share."""
        means = [self.numbers.mean(axis=0)]
        spreads = [np.array([column.std() for column in self.numbers.T])]
        for pack in self._packs:
            shares = np.bincount(pack.codes, minlength=len(pack.rows)) / len(self)
            means.append(shares @ pack.rows)
            spreads.append(np.sqrt(shares @ (pack.rows == 1)))
        spread = np.concatenate(spreads)
        return np.concatenate(means), np.where(spread > 0, spread, 1.0)

    def covariance(self) -> Matrix:
        """(p, p), over n - 1."""
        mean, width = self.moments[0], self.numbers.shape[1]
        centred = np.subtract(self.numbers, mean[:width], order="F")
        upper = np.zeros((self.shape[1],) * 2)
        upper[:width, :width] = centred.T @ centred
        packs = [replace(pack, rows=pack.rows - mean[pack.features]) for pack in self._packs]
        for pack in packs:
            codes, count = pack.codes.astype(np.intp), len(pack.rows)
            counts = np.bincount(codes, minlength=count)
            upper[pack.features, pack.features] = (pack.rows.T * counts) @ pack.rows
            for index, column in enumerate(centred.T):
                upper[index, pack.features] = np.bincount(codes, column, count) @ pack.rows
        for one, other in combinations(packs, 2):
            shape = len(one.rows), len(other.rows)
            pairs = one.codes * np.intp(shape[1]) + other.codes
            counts = np.bincount(pairs, minlength=shape[0] * shape[1]).reshape(shape)
            upper[one.features, other.features] = one.rows.T @ counts @ other.rows
        return (np.triu(upper) + np.triu(upper, 1).T) / (len(self) - 1)

    def centred_times(self, mean: Vector, weights: Matrix) -> Matrix:
        """`(self - mean) @ weights.T`, for (k, p) weights."""
        width = self.numbers.shape[1]
        parts = [(p.rows - mean[p.features]) @ weights[:, p.features].T for p in self._packs]
        scores = np.empty((len(self), len(weights)), order="F")
        for rows in blocks(len(self), 4 * max(width, len(weights))):
            block = (self.numbers[rows] - mean[:width]) @ weights[:, :width].T
            for pack, part in zip(self._packs, parts, strict=True):
                block += part.take(pack.codes[rows], axis=0)
            scores[rows] = block
        return scores

    @cached_property
    def _packs(self) -> list[_Pack]:
        return list(self._packed(min(MOST_PACKED, int(np.sqrt(len(self))))))

    def _packed(self, most: int) -> Iterator[_Pack]:
        start, pack = self.numbers.shape[1], None
        for category, column in zip(self.categories, self.codes.T, strict=True):
            rows, codes = category.indicators[:-1], column
            if column.min(initial=0) < 0:
                rows, codes = category.indicators, column % np.int16(len(rows) + 1)
            features = slice(start, start := start + len(category.values))
            if pack and len(pack.rows) * len(rows) <= most:
                features = slice(pack.features.start, features.stop)
                codes = pack.codes * np.int16(len(rows)) + codes
                rows = np.hstack(
                    [np.repeat(pack.rows, len(rows), axis=0), np.tile(rows, (len(pack.rows), 1))]
                )
            elif pack:
                yield pack
            pack = _Pack(features, codes, rows)
        if pack:
            yield pack


Prepared = Matrix | Mixed


def _listed(index: Any, length: int) -> Rows:
    if isinstance(index, slice):
        return np.arange(*index.indices(length))
    index = np.asarray(index)
    return np.flatnonzero(index) if index.dtype == bool else index.astype(np.intp)


def take_rows(values: Prepared, rows: Rows | slice) -> Prepared:
    """The ascending rows, in the same form."""
    if isinstance(values, Mixed):
        return values.take(rows)
    if isinstance(rows, slice):
        return values[rows]
    return gather(values, rows, np.arange(values.shape[1]))
