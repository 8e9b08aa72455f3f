"""A table while its cells are being reinterpreted."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pca_workbench.notes import Note
from pca_workbench.reading.cells.numerals import as_text
from pca_workbench.reading.guesses import Guess
from pca_workbench.reading.table import ReadOptions, Recoding, Strays, Table, Text, name_key


class Recoder:
    """Takes over the table's matrix. `table.learnt` must already say how it marks decimals."""

    def __init__(self, table: Table, options: ReadOptions, labels: Collection[str]) -> None:
        self.table, self.options = table, options
        known = options.learnt.text_columns if options.learnt else ()
        self._stay_text = {name_key(name) for name in (*labels, *known)}
        self._other_decimal = set(table.learnt.other_decimal)

    def open_text(self) -> dict[str, Text]:
        """The text columns that may yet turn out to be numbers."""
        text = self.table.text.items()
        return {name: column for name, column in text if name_key(name) not in self._stay_text}

    def has_comma(self, name: str) -> bool:
        return (self.table.learnt.decimal == ",") != (name in self._other_decimal)

    def set_comma(self, name: str, comma: bool) -> None:
        if comma != self.has_comma(name):
            self._other_decimal ^= {name}
            learnt = replace(self.table.learnt, other_decimal=tuple(sorted(self._other_decimal)))
            self.table = replace(self.table, learnt=learnt)

    def note(self, note: Note) -> None:
        self.table = replace(self.table, notes=(*self.table.notes, note))

    def learn(
        self, guess: Guess, columns: Iterable[str], cells: Iterable[tuple[str, float | None]] = ()
    ) -> None:
        learnt, new = self.table.learnt, Recoding(guess.code, tuple(columns), tuple(cells))
        self.table = replace(self.table, learnt=replace(learnt, recodings=(*learnt.recodings, new)))

    def recalled(self, guess: Guess) -> list[Recoding]:
        """What the guess did in the fitted file, under this file's names for the columns."""
        known = self.options.learnt.recodings if self.options.learnt else ()
        if not (known := tuple(recoding for recoding in known if recoding.code == guess.code)):
            return []
        names = {name_key(name): name for name in self.table.columns}
        exact = set(self.table.columns)

        def here(columns: Iterable[str]) -> tuple[str, ...]:
            found = (name if name in exact else names.get(name_key(name)) for name in columns)
            return tuple(filter(None, found))

        return [replace(recoding, columns=here(recoding.columns)) for recoding in known]

    def fill_strays(self, values: Mapping[str, NDArray[np.float64]]) -> None:
        """Give each column's stray words these values. Those that get NaN stay strays."""
        strays = dict(self.table.strays)
        for name, read in values.items():
            old, rest = strays.pop(name), np.isnan(read)
            self.table.number(name)[old.rows] = read
            if rest.any():
                strays[name] = Strays(old.rows[rest], old.words[rest])
        self.table = replace(self.table, strays=strays)

    def make_numbers(self, levels: Mapping[str, NDArray[np.float64]]) -> None:
        """Give the levels of text columns these values. Those that get NaN become strays."""
        if not levels:
            return
        table, strays = self.table, dict(self.table.strays)
        names = tuple(name for name in table.columns if name in levels or name not in table.text)
        numbers = np.empty((table.n_rows, len(names)), order="F")
        for place, name in enumerate(names):
            if name not in levels:
                numbers[:, place] = table.number(name)
                continue
            column = table.text[name]
            numbers[:, place] = np.append(levels[name], np.nan)[column.codes]
            rows = np.flatnonzero(np.isnan(numbers[:, place]) & (column.codes >= 0))
            if len(rows):
                strays[name] = Strays(rows, column.cells(rows))
        text = {name: column for name, column in table.text.items() if name not in levels}
        self.table = replace(table, numbers=numbers, number_columns=names, text=text, strays=strays)

    def make_text(self, names: Collection[str]) -> None:
        """Write number columns out again, with their stray words."""
        table, text, strays = self.table, dict(self.table.text), dict(self.table.strays)
        for name in names:
            cells = as_text(table.number(name))
            if words := strays.pop(name, None):
                cells.scatter(words.rows, words.words.tolist())
            text[name] = Text.of(cells)
        kept = tuple(name for name in table.number_columns if name not in text)
        numbers = np.asfortranarray(table.numbers[:, [table.number_index[name] for name in kept]])
        text = {name: text[name] for name in table.columns if name in text}
        self.table = replace(table, numbers=numbers, number_columns=kept, text=text, strays=strays)


def strings(cells: NDArray[np.object_]) -> pl.Series:
    return pl.Series(cells.tolist(), dtype=pl.String)
