"""From gathered rows to a `Table`, with a note for everything dropped or doubted."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pca_workbench.notes import Note, counted, listed, shortened
from pca_workbench.reading.cells.head_sample import Row
from pca_workbench.reading.cells.survey_answers import worded_answers_note
from pca_workbench.reading.cells.text_columns import encode, unique_names
from pca_workbench.reading.parsing.parsed_rows import Body, compacted
from pca_workbench.reading.parsing.totals import summary_rows
from pca_workbench.reading.table import Strays, Table, Text


@dataclass(frozen=True, eq=False)
class Draft:
    """A table whose columns are still keyed by their place in the file."""

    body: Body
    names: Row
    gaps: Collection[str]  # how the file writes a gap among numbers
    annotations: Collection[int] = ()


def assemble(draft: Draft) -> Table:
    """Takes over the draft's matrix."""
    body = draft.body
    names, notes = unique_names(draft.names)
    text: dict[str, Text] = {}
    for column, cells in body.text.items():
        encoded, text_notes = encode(names[column], cells, draft.gaps)
        if len(encoded.levels):
            text[names[column]] = encoded
            notes += text_notes
    has_numbers, infinities = _clear_infinities(body.numbers)
    numbers = compacted(body.numbers, np.ones(body.height, dtype=bool), has_numbers)
    number_columns = tuple(names[column] for column in body.number_columns[has_numbers].tolist())
    kept = {*number_columns, *text}
    strays = _strays(body.strays, names, kept)
    summaries = summary_rows(numbers, text, strays)
    set_aside = dict.fromkeys(summaries, "a totals or summary row")
    set_aside |= dict.fromkeys(body.long.tolist(), "more cells than the table has columns")
    given = zip(names, draft.names, strict=True)
    unnamed = frozenset(name for name, written in given if not written.strip())
    empty = [name for name in names if name not in kept and name not in unnamed]
    notes += [
        *_empty_note(empty),
        *_infinity_note(infinities, [names[column] for column in body.number_columns.tolist()]),
        *_stray_note(body, names, set_aside),
        *_summary_note(summaries),
        *_ragged_notes(body),
        *worded_answers_note(text),
    ]
    return Table(
        tuple(name for name in names if name in kept),
        numbers,
        number_columns,
        text,
        notes=tuple(notes),
        unnamed=unnamed & kept,
        annotations=frozenset(names[column] for column in draft.annotations) & kept,
        set_aside=set_aside,
        strays=strays,
        empty_columns=tuple(empty),
    )


def _clear_infinities(numbers: NDArray[np.float64]) -> tuple[NDArray[np.bool_], NDArray[np.intp]]:
    """Turn infinities into gaps. Returns which columns still hold a number, and their counts."""
    has_numbers = np.ones(numbers.shape[1], dtype=bool)
    infinities = np.zeros(numbers.shape[1], dtype=np.intp)
    step = max(1, 100_000 // max(len(numbers), 1))
    for first in range(0, numbers.shape[1], step):
        part = numbers[:, first : first + step]
        finite = np.isfinite(part)
        if not finite.all():
            has_numbers[first : first + step] = finite.any(axis=0)
            if (infinite := np.isinf(part)).any():
                infinities[first : first + step] = infinite.sum(axis=0)
                part[infinite] = np.nan
    return has_numbers, infinities


def _strays(strays: pl.DataFrame, names: Row, kept: Collection[str]) -> dict[str, Strays]:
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
        if names[column] in kept
    }


def _rows(rows: Collection[int]) -> str:
    return ("row " if len(rows) == 1 else "rows ") + listed([f"{row + 1:,}" for row in rows])


def _empty_note(names: list[str]) -> list[Note]:
    text = f"Left out {counted(len(names), 'column')} with no values: {listed(names)}."
    return [Note("empty-columns", text)] if names else []


def _infinity_note(counts: NDArray[np.intp], names: list[str]) -> list[Note]:
    if not counts.any():
        return []
    where = listed([names[column] for column in np.flatnonzero(counts)])
    text = f"Took {counted(int(counts.sum()), 'infinite value')} as missing, in {where}."
    return [Note("infinities", text, warning=True)]


def _stray_note(body: Body, names: Row, set_aside: Mapping[int, str]) -> list[Note]:
    strays = body.strays.filter(~pl.col("row").is_in(list(set_aside))).sort("row", "column")
    if not len(strays):
        return []
    count = int(body.stray_counts.sum()) - (len(body.strays) - len(strays))
    examples = [
        f"“{shortened(word, 30)}” ({shortened(names[column])}, row {row + 1:,})"
        for row, column, word in strays[:3].iter_rows()
    ]
    more = f" and {count - 3:,} more" if count > 3 else ""
    text = f"Took {counted(count, 'word')} among numbers as missing: {', '.join(examples)}{more}."
    if lost := count - len(strays):
        text += f" The last {lost:,} are too many to keep, and are empty in the exports."
    return [Note("stray-words", text, warning=True)]


def _summary_note(summaries: Mapping[int, str]) -> list[Note]:
    if not summaries:
        return []
    rows = [
        f"row {row + 1:,}" + (f" ({label})" if label else "") for row, label in summaries.items()
    ]
    return [Note("totals-row", f"Set aside as a summary of other rows: {listed(rows)}.")]


def _ragged_notes(body: Body) -> list[Note]:
    notes = []
    if len(body.long):
        text = (
            f"Set aside {_rows(body.long)}, with more cells than the table has columns; "
            "look for a separator inside a value, and put that value in quotes."
        )
        notes.append(Note("long-rows", text, warning=True))
    if len(body.short):
        text = (
            f"Found fewer cells than columns in {_rows(body.short)}, and took the last ones as "
            "missing; check that the file is not cut off and that no value has shifted."
        )
        notes.append(Note("short-rows", text, warning=True))
    if body.garbled:
        text = "Some characters could not be read and show as �; check the file's encoding."
        notes.append(Note("unreadable-characters", text))
    return notes
