"""From gathered rows to a `Table`, with a note for everything dropped or doubted."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pca_workbench.notes import Fix, Note, counted, listed, remark, shortened
from pca_workbench.reading.cells.head_sample import Row
from pca_workbench.reading.cells.numerals import DASH_CELL
from pca_workbench.reading.cells.text_columns import encode_columns, unique_names
from pca_workbench.reading.guesses import LONG_ROWS, STRAY_WORDS
from pca_workbench.reading.parsing.blocks import NO_ROWS
from pca_workbench.reading.parsing.parsed_rows import Body, compacted
from pca_workbench.reading.parsing.square_matrix import square_matrix_notes
from pca_workbench.reading.parsing.totals import summary_rows
from pca_workbench.reading.recoding.rules import recoded
from pca_workbench.reading.table import Learnt, ReadOptions, Strays, Table, Text

_MOST_EXCLUDED = 10_000  # each is listed in the settings


@dataclass(frozen=True, eq=False)
class Draft:
    """A table whose columns are still keyed by their place in the file."""

    body: Body
    names: Row
    gaps: Collection[str]  # how the file writes a gap among numbers
    annotations: Collection[int] = ()
    labels: Collection[int] = ()  # columns that stay text
    units: Mapping[int, str] = field(default_factory=dict)  # the word after a column's numbers


def assemble(draft: Draft, options: ReadOptions, learnt: Learnt) -> Table:
    """Takes over the draft's matrix. `learnt` is what is known so far."""
    body = draft.body
    names, notes = unique_names(draft.names)
    text: dict[str, Text] = {}
    written = {names[column]: cells for column, cells in body.text.items()}
    for name, encoded, text_notes in encode_columns(written, draft.gaps):
        if len(encoded.levels):
            text[name] = encoded
            notes += text_notes
    number_columns = tuple(names[column] for column in body.number_columns.tolist())
    notes += _clear_infinities(body.numbers, number_columns)
    filled = {*number_columns, *text}
    columns = tuple(name for name in names if name in filled)
    table = Table(
        columns,
        body.numbers,
        number_columns,
        text,
        learnt=learnt,
        strays=_strays(body.strays, names),
    )
    has_dashes = any(re.match(DASH_CELL, gap) for gap in draft.gaps)
    labels = [names[column] for column in draft.labels]
    units = {names[c]: unit for c, unit in draft.units.items()}
    table = recoded(table, options, labels, has_dashes, units)
    table = _without_empty_columns(table)

    summaries, summary_notes = summary_rows(table, options)
    set_aside = dict.fromkeys(summaries, "a totals or summary row")
    long = body.long if LONG_ROWS.allowed(options) else NO_ROWS
    if len(long) == table.n_rows:
        raise LONG_ROWS.objection(
            options, "Every row has more cells than the header; check the separator and header row."
        )
    set_aside |= dict.fromkeys(long.tolist(), "more cells than the table has columns")
    kept, given = set(table.columns), zip(names, draft.names, strict=True)
    unnamed = frozenset(name for name, written in given if not written.strip())
    empty = [name for name in names if name not in kept and name not in unnamed]
    lost = int(body.stray_counts.sum()) - len(body.strays)
    notes += [
        *table.notes,
        *_empty_note(empty),
        *_stray_note(table, lost, set_aside, options),
        *summary_notes,
        *_ragged_notes(body, long, options),
        *square_matrix_notes(table, options),
    ]
    return replace(
        table,
        notes=tuple(notes),
        unnamed=unnamed & kept,
        annotations=frozenset(names[column] for column in draft.annotations) & kept,
        set_aside=set_aside,
        empty_columns=tuple(empty),
        learnt=replace(table.learnt, text_columns=tuple(table.text)),
    )


def _clear_infinities(numbers: NDArray[np.float64], names: Sequence[str]) -> list[Note]:
    """Turn infinities into gaps, and say so."""
    counts = np.zeros(numbers.shape[1], dtype=np.intp)
    in_row = np.zeros(len(numbers), dtype=bool)
    step = max(1, 100_000 // max(len(numbers), 1))
    for first in range(0, numbers.shape[1], step):
        part = numbers[:, first : first + step]
        if (infinite := np.isinf(part)).any():
            counts[first : first + step] = infinite.sum(axis=0)
            in_row |= infinite.any(axis=1)
            part[infinite] = np.nan
    if not counts.any():
        return []
    where = listed(list(compress(names, counts)))
    text = f"Took {counted(int(counts.sum()), 'infinite value')} as missing, in {where}."
    fix = _leaving_out(np.flatnonzero(in_row), len(numbers))
    return [remark("infinities", text, warning=True, fix=fix)]


def _leaving_out(rows: NDArray[np.intp], height: int) -> Fix | None:
    """The other way to treat rows that were given gaps, unless little would be left."""
    if len(rows) > min(height / 2, _MOST_EXCLUDED):
        return None
    label = "Leave that row out" if len(rows) == 1 else "Leave those rows out"
    return Fix(label, {"exclude": tuple(rows.tolist())})


def _without_empty_columns(table: Table) -> Table:
    """Takes over the table's matrix."""
    filled = ~np.isnan(table.numbers[0])
    for column in np.flatnonzero(~filled).tolist():
        filled[column] = not np.isnan(table.numbers[:, column]).all()
    empty = set(compress(table.number_columns, ~filled))
    return replace(
        table,
        columns=tuple(name for name in table.columns if name not in empty),
        numbers=compacted(table.numbers, np.ones(table.n_rows, dtype=bool), filled),
        number_columns=tuple(compress(table.number_columns, filled)),
        strays={name: words for name, words in table.strays.items() if name not in empty},
    )


def _strays(strays: pl.DataFrame, names: Row) -> dict[str, Strays]:
    if not len(strays):
        return {}
    rows, columns, words = strays.select("row", "column", "word").sort("column", "row")
    # A word that repeats is held once.
    spellings = words.unique()
    places = words.replace_strict(spellings, np.arange(len(spellings))).to_numpy()
    found, starts = np.unique(columns.to_numpy(), return_index=True)
    parts = (np.split(part, starts[1:]) for part in (rows.to_numpy(), spellings.to_numpy()[places]))
    return {
        names[column]: Strays(its_rows, its_words)
        for column, its_rows, its_words in zip(found.tolist(), *parts, strict=True)
    }


def _rows(rows: Collection[int]) -> str:
    return ("row " if len(rows) == 1 else "rows ") + listed([f"{row + 1:,}" for row in rows])


def _empty_note(names: list[str]) -> list[Note]:
    text = f"Left out {counted(len(names), 'column')} with no values: {listed(names)}."
    return [remark("empty-columns", text)] if names else []


def _stray_note(
    table: Table, lost: int, set_aside: Collection[int], options: ReadOptions
) -> list[Note]:
    is_data = np.ones(table.n_rows, dtype=bool)
    is_data[list(set_aside)] = False
    count, firsts = lost, []
    for name, strays in table.strays.items():
        places = np.flatnonzero(is_data[strays.rows])
        count += len(places)
        firsts += [(strays.rows[i], table.number_index[name], strays.words[i]) for i in places[:3]]
    if not count:
        return []
    examples = [
        f"“{shortened(word, 30)}” ({shortened(table.number_columns[column])}, row {row + 1:,})"
        for row, column, word in sorted(firsts)[:3]
    ]
    more = f" and {count - len(examples):,} more" if count > len(examples) else ""
    text = f"Took {counted(count, 'word')} among numbers as missing: {', '.join(examples)}{more}."
    if lost:
        text += f" The last {lost:,} are too many to keep, and are empty in the exports."
    return [STRAY_WORDS.taken(options, text, sure=False)]


def _ragged_notes(body: Body, long: NDArray[np.intp], options: ReadOptions) -> list[Note]:
    notes = []
    if len(long):
        text = (
            f"Set aside {_rows(long)}, with more cells than the table has columns; "
            "look for a separator inside a value, and put that value in quotes."
        )
        notes.append(LONG_ROWS.taken(options, text, sure=False))
    if len(body.short):
        text = (
            f"Found fewer cells than columns in {_rows(body.short)}, and took the last ones as "
            "missing; check that the file is not cut off and that no value has shifted."
        )
        fix = _leaving_out(body.short, body.height)
        notes.append(remark("short-rows", text, warning=True, fix=fix))
    if body.garbled:
        text = (
            "Some characters could not be read and show as �; the file may have another encoding."
        )
        notes.append(remark("unreadable-characters", text))
    return notes
