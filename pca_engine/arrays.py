"""The kinds of array that the engine handles, and the checks on those it is given."""

from typing import Any, TypeAlias

import numpy as np

Matrix: TypeAlias = np.ndarray[tuple[Any, ...], np.dtype[np.float64]]
Vector: TypeAlias = np.ndarray[tuple[Any, ...], np.dtype[np.float64]]
# A two-dimensional array of real numbers of any width, or a SciPy CSR matrix.
Table: TypeAlias = Any


def is_sparse(table: object) -> bool:
    return hasattr(table, "tocsr")


def is_tall(table: Table) -> bool:
    return bool(table.shape[0] >= 4 * table.shape[1])


def as_table(data: Any) -> Table:
    """Check shape and type, without copying an array that is already numeric."""
    if isinstance(data, np.ndarray) and hasattr(data, "mask") and data.mask.any():
        raise ValueError("X has masked values. Fill them or drop their rows first.")
    table: Table = data if is_sparse(data) else np.asarray(data)
    if table.ndim != 2:
        raise ValueError(
            f"Expected a 2D array of rows and columns, got a {table.ndim}D array. Reshape your "
            "data with reshape(-1, 1) for a single column or reshape(1, -1) for a single row."
        )
    for size, unit in zip(table.shape, ("sample", "feature"), strict=True):
        if size == 0:
            raise ValueError(
                f"X has 0 {unit}(s) (shape={table.shape}) while a minimum of 1 is required."
            )
    if table.dtype.kind == "c":
        raise ValueError("Complex data not supported: PCA needs real numbers.")
    if is_sparse(table):
        return _without_duplicate_entries(table.tocsr())
    if table.dtype.kind == "O":
        return _objects_as_numbers(table)
    if table.dtype.kind not in "biuf":
        raise ValueError(f"X must hold numbers, not strings or dates (its type is {table.dtype}).")
    return table if table.dtype.itemsize <= 8 else table.astype(np.float64)


def _without_duplicate_entries(table: Table) -> Table:
    if not table.has_canonical_format:
        table = table.copy()
        table.sum_duplicates()
    return table


def _objects_as_numbers(table: Table) -> Matrix:
    try:
        return table.astype(np.float64)
    except (TypeError, ValueError) as error:
        raise UnsuitableTypeError(
            f"X must hold real numbers only, with no gaps: {error}"
        ) from error


class UnsuitableTypeError(ValueError, TypeError):
    """X holds the wrong kind of thing. Callers written for scikit-learn catch either base."""


def require_finite(table: Table) -> None:
    values = table.data if is_sparse(table) else table
    with np.errstate(all="ignore"):
        # The sum needs no temporary, and is finite for nearly every table that is.
        if values.dtype.kind != "f" or np.isfinite(values.sum()):
            return
    if np.isnan(values).any():
        raise ValueError("X contains NaN. Fill the missing values or drop their rows first.")
    if np.isinf(values).any():
        raise ValueError("X contains infinity. Replace those values or drop their rows first.")


def any_varies(table: Table, among: np.ndarray) -> bool:
    """Whether any of the marked columns holds two different values."""
    if not among.any():
        return False
    marked = table[:, among]
    if is_sparse(table):
        return bool((marked.max(axis=0) != marked.min(axis=0)).sum())
    return bool((marked != marked[0]).any())


def output_type(table: Table) -> type[np.floating]:
    return np.float32 if table.dtype == np.float32 else np.float64


def storage_precision(table: Table) -> float:
    """The relative spacing of the numbers in which the table is held."""
    return float(np.finfo(table.dtype if table.dtype.kind == "f" else np.float64).eps)
