"""A file once read: one matrix of numbers, the text columns, and what was assumed."""

import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from pca_workbench.notes import Note


def name_key(name: str) -> str:
    """The same for names that differ in case, spacing or the way a number is written."""
    # Our own CSV files put an apostrophe before a name that looks like a formula.
    key = " ".join(unicodedata.normalize("NFC", name).casefold().split()).removeprefix("'")
    try:
        return repr(float(key))
    except ValueError:
        return key


@dataclass(frozen=True)
class Recoding:
    """What one guess made of some columns' cells."""

    code: str
    columns: tuple[str, ...]
    cells: tuple[tuple[str, float | None], ...] = ()  # as written -> as read; None for a gap


@dataclass(frozen=True)
class Learnt:
    """What a whole file showed about how it is written, which a few new rows cannot show."""

    transposed: bool = False
    decimal: str = "."
    other_decimal: tuple[str, ...] = ()  # columns with the other mark
    second_headers: tuple[int, ...] = ()  # a checksum of each
    text_columns: tuple[str, ...] = ()
    recodings: tuple[Recoding, ...] = ()


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file. None means: work it out from the file."""

    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None  # " " stands for any run of spaces
    decimal: str | None = None
    header_row: int | None = None  # counted from 1, as the user sees the file; 0 for no header
    transpose: bool | None = None
    guesses: tuple[tuple[str, bool], ...] = ()  # a guess's code, and whether to take it
    learnt: Learnt | None = None  # for new rows: it stands in for the file's own evidence


@dataclass(frozen=True, eq=False)
class Text:
    """A text column: each row's index into the distinct values, or -1 for a gap."""

    codes: NDArray[np.int32]
    levels: NDArray[np.object_]
    is_date: bool = False

    @classmethod
    def of(cls, values: Iterable[str | None]) -> Self:
        """The strings as they are, levels in order of appearance. None and "" are gaps."""
        index: dict[str, int] = {}
        codes = [index.setdefault(value, len(index)) if value else -1 for value in values]
        return cls(np.array(codes, dtype=np.int32), np.array(list(index), dtype=object))

    def cells(self, rows: NDArray[np.intp] | slice = slice(None)) -> NDArray[np.object_]:
        """The rows' strings, with None for a gap."""
        codes = self.codes[rows]
        cells = np.full(len(codes), None, dtype=object)
        cells[codes >= 0] = self.levels[codes[codes >= 0]]
        return cells


@dataclass(frozen=True, eq=False)
class Strays:
    """The words in a number column, which has gaps in their place."""

    rows: NDArray[np.intp]  # ascending
    words: NDArray[np.object_]

    def cells(self, rows: NDArray[np.intp]) -> NDArray[np.object_]:
        """The rows' words, with None where there is none."""
        places = np.searchsorted(self.rows, rows).clip(max=len(self.rows) - 1)
        cells = self.words[places]
        cells[self.rows[places] != rows] = None
        return cells


@dataclass(frozen=True, eq=False)
class Table:
    columns: tuple[str, ...]  # unique, in the file's order
    numbers: NDArray[np.float64]  # (rows, number columns), Fortran order; NaN marks a gap
    number_columns: tuple[str, ...]  # in the file's order
    text: Mapping[str, Text]
    assumed: ReadOptions = field(default_factory=ReadOptions)  # None where one does not apply
    sheets: tuple[str, ...] = ()
    notes: tuple[Note, ...] = ()
    unnamed: frozenset[str] = frozenset()  # columns that the file gave no name
    annotations: frozenset[str] = frozenset()  # columns that describe the rows, not measure them
    set_aside: Mapping[int, str] = field(default_factory=dict)  # row -> why it is not data
    strays: Mapping[str, Strays] = field(default_factory=dict)
    empty_columns: tuple[str, ...] = ()  # named in the file, but without a value; not in `columns`
    learnt: Learnt = field(default_factory=Learnt)

    @property
    def n_rows(self) -> int:
        return self.numbers.shape[0]

    @cached_property
    def number_index(self) -> Mapping[str, int]:
        return {name: index for index, name in enumerate(self.number_columns)}

    def number(self, name: str) -> NDArray[np.float64]:
        return self.numbers[:, self.number_index[name]]
