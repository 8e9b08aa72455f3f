"""Numbers that parsing left as words: whole columns of them, and strays among plain numbers."""

import re
from collections.abc import Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pca_workbench.notes import counted, listed, remark, shortened
from pca_workbench.reading import guesses
from pca_workbench.reading.cells.notations import (
    DURATION,
    OVER_LIMIT,
    UNDER_LIMIT,
    Notation,
    allowed_notations,
    numbers_in,
)
from pca_workbench.reading.cells.numerals import UNIT, dissect
from pca_workbench.reading.guesses import Guess
from pca_workbench.reading.recoding.recoder import Recoder, strings
from pca_workbench.reading.table import Text, name_key

_JUDGED_LEVELS = 1000
_MANY_NUMBERS = 12  # fewer different ones may be classes
_STARTS_AS_NUMBER = re.compile(r"[<>≤≥＜＞=(+\-−–$€£.\s]{0,4}(?:\d|$)")
_UNDETECTED = r"(?i)^(?:(?:<|below) ?(?:l?lo[dq]|m?dl|rl|l[dq]|detection.*)|lo[dq]|b\.?d\.?l?\.?|blq|bql|not detected|undetect\w+)$"  # noqa: E501
_MAYBE_UNDETECTED = r"(?i)^n[./]?d\.?$"  # also "no data"
_LASTING = re.compile(
    r"(?i)duration|dauer|durée|lap|pace|split|elapsed|runtime|length|race|\d ?k?m\b"
)
_CLOCK = re.compile(r"(?i)time|hour|heure|hora|zeit|start|end|date|arriv|depart|时间")
_WORDING = {
    guesses.DETECTION_LIMITS: "beyond a limit, {example}, in {where}. One under a limit counts as "
    "half of it, and one over a limit as the limit.",
    guesses.TRAILING_MINUS: "with the minus last, {example}, as negative in {where}.",
    guesses.PLUS_MINUS: "written with an error, {example}, without it in {where}.",
    guesses.DURATIONS: "written as a duration, {example}, as a count of the last unit in {where}.",
    guesses.DASH_ZERO: "written as a dash with a currency sign as zero in {where}.",
}


def read_text_columns(recoder: Recoder) -> None:
    """Make numbers of the text columns that hold them, and name those that stay out."""
    notations, known = allowed_notations(recoder.options), _recalled_columns(recoder)
    values: dict[str, NDArray[np.float64]] = {}
    doubts: dict[str, list[str]] = {}
    for name, column in recoder.open_text().items():
        glance = column.levels[:20].tolist()
        if name not in known and 2 * sum(map(_starts_as_number, glance)) < len(glance):
            continue
        kind = "numbers" if name in known else _kind(recoder, name, column, notations)
        if kind == "numbers":
            words = strings(column.levels)
            if (comma := _shows_comma(words[:_JUDGED_LEVELS])) is not None:
                recoder.set_comma(name, comma)
            values[name] = numbers_in(words, recoder.has_comma(name))
        elif kind:
            doubts.setdefault(kind, []).append(name)
    _note_doubts(recoder, doubts)
    if values:
        recoder.learn(guesses.NUMBERS_AS_TEXT, values)
    recoder.make_numbers(values)


def _starts_as_number(word: str) -> bool:
    return bool(_STARTS_AS_NUMBER.match(word))


def _recalled_columns(recoder: Recoder) -> set[str]:
    """In a few new rows, these may show more words than numbers."""
    worded = (guesses.NUMBERS_AS_TEXT, guesses.STRAY_WORDS)
    return {name for guess in worded for seen in recoder.recalled(guess) for name in seen.columns}


def _shows_comma(words: pl.Series) -> bool | None:
    parts = dissect(words.str.extract(r"([0-9][0-9.,]*[0-9])[^:]*$").drop_nulls())
    lead = parts["point"].null_count() - parts["comma"].null_count()
    return lead > 0 if lead else None


def _kind(recoder: Recoder, name: str, column: Text, notations: Sequence[Notation]) -> str | None:
    """ "numbers" for a column to be read as such, or else what is worth saying about it."""
    options, words = recoder.options, strings(column.levels[:_JUDGED_LEVELS])
    sizes = np.bincount(column.codes + 1, minlength=len(words) + 1)[1 : len(words) + 1]
    parts = dissect(words)
    is_number = (parts["point"].is_not_null() | parts["comma"].is_not_null()).to_numpy()
    plain = is_number & ~parts["is_unit"].to_numpy()
    found = {notation: ~np.isnan(notation.values(words, False)) for notation in notations}
    notated = np.any([np.zeros_like(plain), *found.values()], axis=0)
    undetected = words.str.contains(f"{_UNDETECTED}|{_MAYBE_UNDETECTED}").to_numpy()
    readable = sizes[plain | notated | undetected].sum() >= 0.9 * sizes.sum()
    if DURATION in found and 2 * found[DURATION].sum() > len(words):
        return _kind_of_times(recoder, name, words) if readable else None
    if options.learnt:
        return "numbers" if 2 * sizes[plain | notated].sum() >= sizes.sum() else None
    # "<5", "5" and ">5" are classes.
    limits = np.any([found.get(n, np.zeros_like(plain)) for n in (UNDER_LIMIT, OVER_LIMIT)], axis=0)
    is_measured = (
        (notated & ~limits).any()
        or plain.sum() > 4
        or (plain.any() and words.str.contains(r"[0-9][.,][0-9]").any())
    )
    if readable and notated.any() and is_measured:
        return "numbers"
    if words.str.contains(r"^[0-9]+$").all() and words.str.contains(r"^0[0-9]|[0-9]{16}").any():
        return "codes" if guesses.DIGIT_CODES.allowed(options) else "numbers"
    if plain.sum() >= max(_MANY_NUMBERS, (~plain).sum()):
        return "numbers" if guesses.NUMBERS_AS_TEXT.answer(options) else "wordy"
    if len(words) < _MANY_NUMBERS or column.is_date:
        return None
    has_unit = parts["affix"].str.contains(f"^{UNIT}$").fill_null(False).to_numpy()
    if (plain | (is_number & has_unit)).mean() >= 0.8:
        return "units"
    pairs = words.str.contains(r"^[0-9.,]{1,6} ?[-–/'x×:±] ?[0-9.,]{1,6}\"?$|^[0-9.,]+ ?[kKMB+]$")
    return "unread" if (pairs.to_numpy() | plain).mean() >= 0.8 else None


def _kind_of_times(recoder: Recoder, name: str, words: pl.Series) -> str:
    """No clock shows tenths after minutes, or an hour past 24."""
    is_lasting = words.str.contains(r"^\d+:\d\d[.,]|^(?:2[5-9]|[3-9]\d|\d{3,}):|['′]").any()
    if is_lasting or _LASTING.search(name) or guesses.DURATIONS.answer(recoder.options):
        return "numbers"
    return "clock" if _CLOCK.search(name) else "times"


def _note_doubts(recoder: Recoder, doubts: dict[str, list[str]]) -> None:
    options = recoder.options
    for kind, names in doubts.items():
        where, levels = listed(names), recoder.table.text[names[0]].levels[:_JUDGED_LEVELS]
        if kind == "wordy":
            levels = levels[np.isnan(numbers_in(strings(levels), False))]
        such = listed([f"“{shortened(level, 30)}”" for level in levels[:2]])
        match kind:
            case "codes":
                text = (
                    f"Read as codes, not numbers, for their leading zeros or more digits than a "
                    f"number can hold: {where}."
                )
                recoder.note(guesses.DIGIT_CODES.taken(options, text))
            case "wordy":
                text = (
                    f"Read as text, for the many words among its numbers, such as {such}: {where}."
                )
                recoder.note(guesses.NUMBERS_AS_TEXT.offered(options, text))
            case "clock" | "times":
                text = f"Taken as times of day, not durations, and so not analysed: {where}."
                recoder.note(guesses.DURATIONS.offered(options, text, warning=kind == "times"))
            case _:
                cause = "in different units" if kind == "units" else "that are more than a number"
                text = f"Not analysed: {where}, with values {cause}"
                advice = "; to use such a column, give each cell one number in one unit."
                note = remark("unread-numbers", f"{text}{advice}", warning=kind == "units")
                recoder.note(note.quoting(f"{text}, such as {such}{advice}"))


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
    sure, maybe = (words.str.contains(p).to_numpy() for p in (_UNDETECTED, _MAYBE_UNDETECTED))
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
