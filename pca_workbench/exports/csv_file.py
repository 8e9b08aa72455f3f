"""Any table as CSV that is safe to open in a spreadsheet.

Neighbouring columns of numbers are spelled as one long column. A CSV library spends time and
memory on each column, which for 60,000 of them is most of the work.
"""

import codecs
import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from typing import BinaryIO, Self, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pca_engine import Matrix
from pca_workbench.parallel import in_parallel
from pca_workbench.reading import Table

TEXT_CELLS = 200_000  # spelled at a time
_FORMULA = r"^[\t\r]|^\s*[-=+@－＝＋＠]"
_NEGATIVE_NUMBER = r"^-(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$"
_DECIMAL = r"^(-?\d+)\.(\d+(?:e[-+]?\d+)?)$"
_FIRST_EXPONENT = 1e10  # from here Arrow writes 1e+10, which would spoil an ID
_TEXT = pa.large_string()
_text = partial(pa.scalar, type=_TEXT)

Part: TypeAlias = Matrix | pa.Array  # some columns of numbers, or one that is spelled already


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

    @property
    def separator(self) -> str:
        return ";" if self.semicolons else ","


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

    def pieces() -> Iterator[list[Part]]:
        for index, frame in enumerate([frames] if isinstance(frames, pd.DataFrame) else frames):
            parts = list(_parts(frame, style))
            if index == 0:
                names = _quoted(_inert(pa.array(list(map(str, frame.columns.tolist())), _TEXT)))
                if always_mark or not _is_ascii([names, *parts]):
                    stream.write(codecs.BOM_UTF8)
                stream.write(style.separator.join(names.to_pylist()).encode() + b"\n")
            size = max(1, TEXT_CELLS // frame.shape[1])
            for start in range(0, len(frame), size):
                yield [part[start : start + size] for part in parts]

    for lines in in_parallel(partial(_lines, style=style), pieces()):
        stream.writelines([lines, b"\n"])


def _parts(frame: pd.DataFrame, style: CsvStyle) -> Iterator[Part]:
    for kind, run in groupby(enumerate(frame.dtypes), lambda column: column[1].kind):
        places = [place for place, _ in run]
        if kind == "f":
            yield frame.iloc[:, places[0] : places[-1] + 1].to_numpy(float)
            continue
        for column in (frame.iloc[:, place] for place in places):
            yield pa.array(column).cast(_TEXT) if kind in "iub" else _words(column, style)


def _words(column: pd.Series, style: CsvStyle) -> pa.Array:
    cells = _inert(pa.table({"cells": column.astype("str")})["cells"].combine_chunks())
    if style.semicolons and column.name in style.worded:
        cells = pc.replace_substring_regex(cells, _DECIMAL, r"\1,\2")
    return _quoted(cells)


def _is_ascii(parts: list[Part]) -> bool:
    texts = (part for part in parts if not isinstance(part, np.ndarray))
    return not any(pc.all(pc.string_is_ascii(cells)).as_py() is False for cells in texts)


def _lines(parts: list[Part], style: CsvStyle) -> pa.Buffer:
    cells = (_spelled(part, style) if isinstance(part, np.ndarray) else part for part in parts)
    lines = pc.binary_join_element_wise(*cells, _text(style.separator), null_handling="replace")
    return _joined(lines, len(lines), "\n")[0].as_buffer()


def _joined(cells: pa.Array, count: int, separator: str) -> pa.Array:
    """Each `count` cells as one."""
    rows = pa.LargeListArray.from_arrays(np.arange(0, len(cells) + 1, count), cells)
    return pc.binary_join(rows, _text(separator))


def _spelled(numbers: Matrix, style: CsvStyle) -> pa.Array:
    """Each row as one string."""
    values = numbers.ravel()
    cells = pa.array(values, from_pandas=True).cast(_TEXT)
    sizes = np.abs(values)
    if (is_long := (sizes >= _FIRST_EXPONENT) & (sizes <= 2**53)).any():
        is_long[is_long] = values[is_long] % 1 == 0
        digits = pa.array(values[is_long].astype(np.int64)).cast(_TEXT)
        cells = pc.replace_with_mask(cells, is_long, digits)
    lines = _joined(cells.fill_null(""), numbers.shape[1], style.separator)
    return pc.replace_substring(lines, ".", ",") if style.semicolons else lines


def _quoted(texts: pa.Array) -> pa.Array:
    doubled = pc.replace_substring(texts, '"', '""')
    return pc.binary_join_element_wise(_text('"'), doubled, _text('"'), _text(""))


def _inert(texts: pa.Array) -> pa.Array:
    """With an apostrophe before any text that a spreadsheet would run as a formula."""
    risky = pc.match_substring_regex(texts, _FORMULA)
    if not pc.any(risky).as_py():
        return texts
    risky = pc.and_not(risky, pc.match_substring_regex(texts, _NEGATIVE_NUMBER))
    return pc.if_else(risky, pc.binary_replace_slice(texts, 0, 0, "'"), texts)
