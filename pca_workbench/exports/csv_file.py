"""Any table as CSV that is safe to open in a spreadsheet."""

import codecs
import io
from typing import BinaryIO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

_FORMULA = r"^[\t\r]|^\s*[-=+@－＝＋＠]"
_NEGATIVE_NUMBER = r"^-(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$"
_FIRST_EXPONENT = 1e10  # from here Arrow writes 1e+10, which would spoil an ID


def csv_bytes(frame: pd.DataFrame) -> bytes:
    stream = io.BytesIO()
    write_csv(frame, stream)
    return stream.getvalue()


def write_csv(frame: pd.DataFrame, stream: BinaryIO, *, always_mark: bool = True) -> None:
    """Without a byte order mark, Excel would read all but ASCII in the local encoding."""
    names = _inert(pa.array([str(name) for name in frame.columns], pa.string()))
    columns = [_csv_column(column) for _, column in frame.items()]
    texts = (cells for cells in (names, *columns) if cells.type in (pa.string(), pa.large_string()))
    if always_mark or any(pc.all(pc.string_is_ascii(cells)).as_py() is False for cells in texts):
        stream.write(codecs.BOM_UTF8)
    pyarrow.csv.write_csv(pa.table(columns, names=names.to_pylist()), stream)


def _csv_column(column: pd.Series) -> pa.Array:
    if column.dtype.kind not in "fiub":
        return _inert(pa.array(column.astype("str"), from_pandas=True))
    if column.dtype.kind == "f":
        values = column.to_numpy(float, na_value=np.nan)
        largest = np.fmax.reduce(np.abs(values), initial=0)
        if _FIRST_EXPONENT <= largest <= 2**53 and not (values % 1 > 0).any():
            return pa.array(values, from_pandas=True).cast(pa.int64())
    return pa.array(column, from_pandas=True)


def _inert(texts: pa.Array) -> pa.Array:
    """With an apostrophe before any text that a spreadsheet would run as a formula."""
    risky = pc.match_substring_regex(texts, _FORMULA)
    if not pc.any(risky).as_py():
        return texts
    risky = pc.and_not(risky, pc.match_substring_regex(texts, _NEGATIVE_NUMBER))
    return pc.if_else(risky, pc.binary_replace_slice(texts, 0, 0, "'"), texts)
