"""Parquet files, read a few rows at a time."""

import re
from collections.abc import Iterator
from functools import partial

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from pca_workbench.reading.file_types import Source, library_errors, open_source
from pca_workbench.reading.formats.arrow import from_arrow
from pca_workbench.reading.formats.frame import INDEX
from pca_workbench.reading.formats.typed import TypedColumns, nested_note, numbers_or_strings

_DAMAGED = "This Parquet file is damaged or cut off; export or download it again."


def parquet_columns(source: Source) -> TypedColumns:
    with library_errors(_DAMAGED), open_source(source) as file:
        parquet = pq.ParquetFile(file)
        facts, fields = parquet.metadata, list(parquet.schema_arrow)
        sizes = [facts.row_group(i).total_byte_size for i in range(facts.num_row_groups)]
        index = (parquet.schema_arrow.pandas_metadata or {}).get("index_columns", [])
    plain = [field for field in fields if _is_plain(field.type)]
    # pandas stores its index last, but shows it first.
    order = sorted(range(len(plain)), key=lambda place: plain[place].name not in index)
    return TypedColumns(
        names=[re.sub(r"^__index_level_\d+__$", INDEX, plain[place].name) for place in order],
        height=facts.num_rows,
        batches=partial(_batches, source, plain, len(plain) < len(fields), order),
        labels=frozenset(range(sum(field.name in index for field in plain))),
        notes=tuple(nested_note([field.name for field in fields if not _is_plain(field.type)])),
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


def _is_plain(kind: pa.DataType) -> bool:
    if pa.types.is_dictionary(kind):
        return _is_plain(kind.value_type)
    numbers = (pa.types.is_integer, pa.types.is_floating, pa.types.is_decimal)
    others = (pa.types.is_string_view, pa.types.is_boolean, pa.types.is_temporal, pa.types.is_null)
    return _is_string(kind) or any(test(kind) for test in (*numbers, *others))
