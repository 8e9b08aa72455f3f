"""Words among a column's numbers that have a value: <0.7, <LOD, 5.74- and the like."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pca_workbench.notes import counted, listed, shortened
from pca_workbench.reading import guesses
from pca_workbench.reading.cells.notations import (
    MAYBE_UNDETECTED,
    UNDER_LIMIT,
    UNDETECTED,
    allowed_notations,
)
from pca_workbench.reading.guesses import Guess
from pca_workbench.reading.recoding.recoder import Recoder, strings
from pca_workbench.reading.table import name_key

_WORDING = {
    guesses.DETECTION_LIMITS: "beyond a limit, {example}, in {where}. One under a limit counts as "
    "half of it, and one over a limit as the limit.",
    guesses.TRAILING_MINUS: "with the minus last, {example}, as negative in {where}.",
    guesses.PLUS_MINUS: "written with an error, {example}, without it in {where}.",
    guesses.DURATIONS: "written as a duration, {example}, as a count of the last unit in {where}.",
    guesses.DASH_ZERO: "written as a dash with a currency sign as zero in {where}.",
}


def read_strays(recoder: Recoder) -> None:
    """Give a value to the words among numbers that are written in a known notation."""
    strays = recoder.table.strays
    if not strays:
        return
    names, lengths = list(strays), [len(found.rows) for found in strays.values()]
    words = strings(np.concatenate([found.words for found in strays.values()]))
    column = np.repeat(np.arange(len(names)), lengths)
    comma = np.array([recoder.has_comma(name) for name in names])[column]
    values = np.full(len(words), np.nan)
    used: dict[Guess, NDArray[np.bool_]] = {}
    for notation in allowed_notations(recoder.options):
        read = notation.values(words, comma)
        fits = ~np.isnan(read)
        values[fits] = read[fits]
        used[notation.guess] = used.get(notation.guess, False) | fits
    for guess, fits in used.items():
        if fits.any():
            _note_reading(recoder, guess, words.filter(fits), names, column[fits])
    _read_undetected(recoder, words, names, column, values)
    recoder.fill_strays(dict(zip(names, np.split(values, np.cumsum(lengths)[:-1]), strict=True)))


def _note_reading(
    recoder: Recoder, guess: Guess, words: pl.Series, names: list[str], column: NDArray[np.intp]
) -> None:
    where = listed([names[index] for index in np.unique(column)])
    detail = _WORDING[guess].format(example=f"such as “{shortened(words[0], 30)}”", where=where)
    text = f"Read {counted(len(words), 'value')} {detail}"
    # A column that is mostly its limit says little.
    is_thin = guess is guesses.DETECTION_LIMITS and not recoder.options.learnt
    is_thin = is_thin and 2 * np.bincount(column).max() > recoder.table.n_rows
    recoder.note(guess.taken(recoder.options, text, sure=not is_thin))


def _read_undetected(
    recoder: Recoder,
    words: pl.Series,
    names: list[str],
    column: NDArray[np.intp],
    values: NDArray[np.float64],
) -> None:
    """Words such as "<LOD" name no limit, so the column's smallest value stands in for it."""
    guess, options = guesses.NOT_DETECTED, recoder.options
    if not guess.allowed(options):
        return
    sure, maybe = (words.str.contains(p).to_numpy() for p in (UNDETECTED, MAYBE_UNDETECTED))
    has_limits = sure.any() or words.str.contains(UNDER_LIMIT.pattern).any()
    fits = sure | (maybe & bool(has_limits or guess.answer(options) or recoder.recalled(guess)))
    floors = _floors(recoder) if fits.any() else {}
    values[fits] = np.array([floors.get(name, np.nan) for name in names])[column[fits]]
    if (fits := fits & ~np.isnan(values)).any():
        where = listed([names[index] for index in np.unique(column[fits])])
        text = (
            f"Read {counted(int(fits.sum()), 'value')} marked “{words.filter(fits)[0]}” as half of "
            f"the column's smallest value, in {where}."
        )
        recoder.note(guess.taken(options, text))
        recoder.learn(guess, (), floors.items())
    elif maybe.any() and not options.learnt:
        text = (
            f"“{words.filter(maybe)[0]}” was taken to mean no data. If it means not detected, "
            "half of the column's smallest value is the better estimate."
        )
        recoder.note(guess.offered(options, text, warning=False))


def _floors(recoder: Recoder) -> dict[str, float]:
    for known in recoder.recalled(guesses.NOT_DETECTED):
        floors = {name_key(name): floor for name, floor in known.cells if floor is not None}
        keys = {name: name_key(name) for name in recoder.table.number_columns}
        return {name: floors[key] for name, key in keys.items() if key in floors}
    table = recoder.table
    lows = np.fmin.reduce(table.numbers)
    return {
        name: float(low) / 2
        for name, low in zip(table.number_columns, lows, strict=True)
        if low >= 0
    }
