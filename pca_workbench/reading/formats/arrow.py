"""Arrow arrays, in which Parquet and pandas hand over their columns, as polars series."""

import polars as pl
import pyarrow as pa
import pyarrow.compute as pc


def from_arrow(array: pa.Array | pa.ChunkedArray) -> pl.Series:
    if isinstance(array, pa.DictionaryArray):
        # A long string that repeats is held once.
        return from_arrow(array.dictionary)[pl.Series(array.indices).cast(pl.UInt32)]
    if pa.types.is_timestamp(array.type) and (array.type.tz or "").startswith(("+", "-")):
        # polars does not know zones such as +05:30, and Arrow may lack the named ones on Windows.
        array = pc.local_timestamp(array)
    return pl.Series(array)
