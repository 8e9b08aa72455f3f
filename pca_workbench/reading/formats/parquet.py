"""Parquet files, read a few rows at a time."""

import re
from collections.abc import Iterator
from functools import partial

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from pca_workbench.reading.file_types import Source, library_errors, open_source
from pca_workbench.reading.formats.arrow import from_arrow
from pca_workbench.reading.formats.typed import (
    INDEX,
    TypedColumns,
    index_labels,
    nested_note,
    numbers_or_strings,
)
from pca_workbench.reading.guesses import PANDAS_INDEX
from pca_workbench.reading.limits import Limits
from pca_workbench.reading.table import ReadOptions

_DAMAGED = "This Parquet file is damaged or cut off; export or download it again."


def parquet_columns(source: Source, options: ReadOptions, limits: Limits) -> TypedColumns:
    with library_errors(_DAMAGED), open_source(source) as file:
        parquet = pq.ParquetFile(file)
        facts, fields = parquet.metadata, list(parquet.schema_arrow)
        sizes = [facts.row_group(i).total_byte_size for i in range(facts.num_row_groups)]
        stored = (parquet.schema_arrow.pandas_metadata or {}).get("index_columns", [])
    limits.check_unpacked(sum(sizes))
    plain = [field for field in fields if _is_plain(field.type)]
    notes = nested_note([field.name for field in fields if not _is_plain(field.type)])
    is_labelled = PANDAS_INDEX.allowed(options)
    index = [field.name for field in plain if is_labelled and field.name in stored]
    if any(field.name in index and _is_number(field.type) for field in plain):
        text = "The index that pandas stored in the file labels the rows, and is no feature."
        notes.append(PANDAS_INDEX.taken(options, text))
    unnamed = INDEX if is_labelled else ""
    # pandas stores its index last, but shows it first.
    order = sorted(range(len(plain)), key=lambda place: plain[place].name not in index)
    return TypedColumns(
        names=[re.sub(r"^__index_level_\d+__$", unnamed, plain[place].name) for place in order],
        height=facts.num_rows,
        batches=partial(_batches, source, plain, len(plain) < len(fields), order),
        labels=index_labels(index),
        notes=tuple(notes),
        held_bytes=2 * max(sizes, default=0),
    )


def _batches(
    source: Source, fields: list[pa.Field], has_others: bool, order: list[int], rows: int
) -> Iterator[list[pl.Series]]:
    strings = [field.name for field in fields if _is_string(field.type)]
    wanted = [field.name for field in fields] if has_others else None
    with library_errors(_DAMAGED), open_source(source) as file:
        parquet = pq.ParquetFile(file, read_dictionary=strings, pre_buffer=False)
        for group in range(parquet.num_row_groups):
            for batch in parquet.iter_batches(rows, row_groups=[group], columns=wanted):
                yield [numbers_or_strings(from_arrow(batch.column(place))) for place in order]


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
