"""Parquet files, whose columns come with names and types."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from pca_workbench.notes import Note, Refusal, listed
from pca_workbench.reading.cells.column_types import Evidence, Plan, examine
from pca_workbench.reading.cells.head_sample import Row
from pca_workbench.reading.file_types import Source, library_errors, open_source
from pca_workbench.reading.layout.locate import Layout
from pca_workbench.reading.limits import Limits
from pca_workbench.reading.parsing.blocks import Block, block_of_columns

_DAMAGED = "This Parquet file is damaged or cut off; export or download it again."
_BLOCK_CELLS = 2_000_000
_SAMPLE_ROWS = 500
_EXACT_INTEGERS = 2**53


@dataclass(frozen=True, eq=False)
class Parquet:
    source: Source
    schema: pa.Schema
    columns: list[int]  # those that hold one value a cell
    height: int
    group_bytes: int  # of the largest row group, unpacked
    is_whole: bool = False

    @classmethod
    def open(cls, source: Source, limits: Limits) -> Self:
        with library_errors(_DAMAGED), open_source(source) as file:
            parquet = pq.ParquetFile(file)
            facts, schema = parquet.metadata, parquet.schema_arrow
            limits.check_shape(facts.num_rows, facts.num_columns)
            sizes = [facts.row_group(i).total_byte_size for i in range(facts.num_row_groups)]
            limits.check_unpacked(sum(sizes))
            columns = [place for place, field in enumerate(schema) if _is_plain(field.type)]
        if not columns:
            raise Refusal("This Parquet file has no plain columns; export a flat table of numbers.")
        return cls(source, schema, columns, facts.num_rows, max(sizes, default=0))

    def layout(self) -> Layout:
        names: Row = self.schema.names
        kept = set(self.columns)
        nested = [name for place, name in enumerate(names) if place not in kept]
        text = f"Left out columns of lists, records or raw bytes: {listed(nested)}."
        return Layout(
            header_row=1,
            names=[re.sub(r"^__index_level_\d+__$", "", names[place]) for place in self.columns],
            start=0,
            notes=(Note("nested-columns", text),) if nested else (),
        )

    def evidence(self) -> Evidence:
        """Typed numbers need no judging, but text may hold numbers too."""
        width = len(self.columns)
        columns = next(self._batches(_SAMPLE_ROWS), [])
        height = len(columns[0]) if columns else 0
        cells = np.full((height, width), "", dtype=object)
        for place, column in enumerate(columns):
            if column.dtype == pl.String:
                cells[:, place] = column.fill_null("").to_numpy()
        rows = cells if (cells != "").any() else cells[:0]
        found = examine(pl.Series(rows.ravel().tolist(), dtype=pl.String), width)
        typed = np.array([_is_number(self.schema.field(place).type) for place in self.columns])
        return replace(found, is_number=found.is_number & (typed | (cells != "").any(axis=0)))

    def working_bytes(self, plan: Plan) -> int:
        return 2 * self.group_bytes + 24 * min(_BLOCK_CELLS, self.height * plan.width)

    def blocks(self, layout: Layout, plan: Plan) -> Iterator[Block]:
        for columns in self._batches(max(_BLOCK_CELLS // plan.width, _SAMPLE_ROWS)):
            for place in np.flatnonzero(~plan.is_number):
                columns[place] = columns[place].cast(pl.String)
            yield block_of_columns(columns, plan)

    def _batches(self, rows: int) -> Iterator[list[pl.Series]]:
        # As dictionaries, a long string that repeats is held once.
        strings = [field.name for field in self.schema if _is_string(field.type)]
        with library_errors(_DAMAGED), open_source(self.source) as file:
            parquet = pq.ParquetFile(file, read_dictionary=strings, pre_buffer=False)
            for group in range(parquet.num_row_groups):
                for batch in parquet.iter_batches(rows, row_groups=[group]):
                    yield [_series(batch.column(place)) for place in self.columns]


def _is_string(kind: pa.DataType) -> bool:
    return bool(pa.types.is_string(kind) or pa.types.is_large_string(kind))


def _is_number(kind: pa.DataType) -> bool:
    return bool(
        pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind)
    )


def _is_plain(kind: pa.DataType) -> bool:
    if pa.types.is_dictionary(kind):
        return _is_plain(kind.value_type)
    others = (pa.types.is_string_view, pa.types.is_boolean, pa.types.is_temporal, pa.types.is_null)
    return _is_string(kind) or _is_number(kind) or any(test(kind) for test in others)


def _series(array: pa.Array) -> pl.Series:
    """Float64 for what is a number, and strings for the rest."""
    if pa.types.is_dictionary(array.type):
        return _series(array.dictionary)[pl.Series(array.indices).cast(pl.UInt32)]
    series = pl.Series(array)
    if series.dtype == pl.Duration:
        return series.dt.total_microseconds() / 1e6
    if series.dtype == pl.Boolean:
        return series.cast(pl.String).str.to_uppercase()
    if not series.dtype.is_numeric():
        return series.cast(pl.String)
    numbers = series.cast(pl.Float64)
    inexact = series.dtype.is_integer() and (numbers.abs() >= _EXACT_INTEGERS).any()
    return series.cast(pl.String) if inexact else numbers
