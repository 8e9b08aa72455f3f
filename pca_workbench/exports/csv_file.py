"""Any table as CSV that is safe to open in a spreadsheet."""

import codecs
import io
from collections.abc import Iterable
from dataclasses import dataclass
from typing import BinaryIO, Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from pca_workbench.reading import Table

_FORMULA = r"^[\t\r]|^\s*[-=+@－＝＋＠]"
_NEGATIVE_NUMBER = r"^-(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$"
_DECIMAL = r"^(-?\d+)\.(\d+(?:e[-+]?\d+)?)$"
_TEXT_CELLS = 500_000
_FIRST_EXPONENT = 1e10  # from here Arrow writes 1e+10, which would spoil an ID


@dataclass(frozen=True)
class CsvStyle:
    semicolons: bool = False  # and decimal commas
    worded: frozenset[str] = frozenset()  # number columns that are text for the sake of a few words

    @classmethod
    def like(cls, table: Table, semicolons: bool | None = None) -> Self:
        """Unless told, the style of the file that the table was read from."""
        if semicolons is None:
            semicolons = table.assumed.decimal == ","
        return cls(semicolons, frozenset(table.strays))


COMMAS = CsvStyle()


def csv_bytes(frame: pd.DataFrame, style: CsvStyle = COMMAS) -> bytes:
    stream = io.BytesIO()
    write_csv(frame, stream, style)
    return stream.getvalue()


def write_csv(
    frames: pd.DataFrame | Iterable[pd.DataFrame],
    stream: BinaryIO,
    style: CsvStyle = COMMAS,
    *,
    always_mark: bool = True,
) -> None:
    """One frame, or the blocks of rows of one that is too large to hold.

    Without a byte order mark, Excel would read all but ASCII in the local encoding.
    """
    for index, frame in enumerate([frames] if isinstance(frames, pd.DataFrame) else frames):
        table = _cells(frame, style)
        if index == 0 and (always_mark or not _is_ascii(table)):
            stream.write(codecs.BOM_UTF8)
        size = rows_at_a_time(table.num_columns)
        for start in range(0, max(len(table), 1), size):
            options = pyarrow.csv.WriteOptions(
                include_header=index == start == 0, delimiter=";" if style.semicolons else ","
            )
            if style.semicolons:
                stream.write(_with_decimal_commas(table.slice(start, size), options))
            else:
                pyarrow.csv.write_csv(table.slice(start, size), stream, options)


def rows_at_a_time(columns: int) -> int:
    """As text a row takes several times its room, but each turn costs time for every column."""
    return max(64, _TEXT_CELLS // max(columns, 1))


def _cells(frame: pd.DataFrame, style: CsvStyle) -> pa.Table:
    names = _inert(pa.array([str(name) for name in frame.columns], pa.string()))
    columns = [_csv_column(column) for _, column in frame.items()]
    for index, name in enumerate(frame.columns):
        if style.semicolons and name in style.worded and _is_text(columns[index]):
            columns[index] = pc.replace_substring_regex(columns[index], _DECIMAL, r"\1,\2")
    return pa.table(columns, names=names.to_pylist())


def _is_text(cells: pa.Array) -> bool:
    return cells.type in (pa.string(), pa.large_string())


def _is_ascii(table: pa.Table) -> bool:
    texts = filter(_is_text, (pa.array(table.column_names), *table.columns))
    return not any(pc.all(pc.string_is_ascii(cells)).as_py() is False for cells in texts)


def _with_decimal_commas(table: pa.Table, options: pyarrow.csv.WriteOptions) -> memoryview:
    """Arrow quotes all text and no number, so every point outside quotes is a decimal mark."""
    written = io.BytesIO()
    pyarrow.csv.write_csv(table, written, options)
    letters = np.frombuffer(written.getbuffer(), np.uint8)
    quoted = np.logical_xor.accumulate(letters == ord('"'))
    letters[(letters == ord(".")) & ~quoted] = ord(",")
    return letters.data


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
