"""Text columns that hold numbers, or nearly so."""

import re
from collections.abc import Sequence
from enum import Enum, auto

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pca_workbench.notes import listed, remark, shortened
from pca_workbench.reading import guesses
from pca_workbench.reading.cells.notations import (
    DURATION,
    MAYBE_UNDETECTED,
    OVER_LIMIT,
    UNDER_LIMIT,
    UNDETECTED,
    Notation,
    allowed_notations,
    numbers_in,
    shows_comma,
)
from pca_workbench.reading.cells.numerals import UNIT, dissect
from pca_workbench.reading.recoding.recoder import Recoder, strings
from pca_workbench.reading.table import Text

_JUDGED_LEVELS = 1000
_MANY_NUMBERS = 12  # fewer different ones may be classes
_STARTS_AS_NUMBER = re.compile(r"(?:[<>≤≥＜＞=(+\-−–$€£.\s]{0,4}|PT)(?:\d|$)")
# 1.5 L, or 6h 9min: amounts, whether or not the units are known.
_WITH_UNITS = r"(?i)^[0-9]+[.,][0-9]+ ?[\p{L}/]{1,8}$|^(?:PT)?(?:[0-9]+ ?[dhms][a-z]* ?){2,4}$"
_LASTING = re.compile(
    r"(?i)duration|dauer|durée|lap|pace|split|elapsed|runtime|length|race|\d ?k?m\b"
)
_CLOCK = re.compile(r"(?i)time|hour|heure|hora|zeit|start|end|date|arriv|depart|时间")


class _Kind(Enum):
    NUMBERS = auto()  # the only kind that is read as such
    CODES = auto()  # 007
    WORDY = auto()  # more words than a column of numbers has
    UNITS = auto()  # 4.8 mm and 1.4 cm
    UNREAD = auto()  # 12-15, 5'11" or 3k
    CLOCK = auto()  # 8:30, under a name for a time of day
    TIMES = auto()  # 8:30, under any other name


def read_text_columns(recoder: Recoder) -> None:
    """Make numbers of the text columns that hold them, and name those that stay out."""
    notations, known = allowed_notations(recoder.options), _recalled_columns(recoder)
    values: dict[str, NDArray[np.float64]] = {}
    doubts: dict[_Kind, list[str]] = {}
    for name, column in recoder.open_text().items():
        glance = column.levels[:20].tolist()
        if name not in known and 2 * sum(map(_starts_as_number, glance)) < len(glance):
            continue
        kind = _Kind.NUMBERS if name in known else _kind(recoder, name, column, notations)
        if kind == _Kind.NUMBERS:
            words = strings(column.levels)
            if (comma := shows_comma(words[:_JUDGED_LEVELS])) is not None:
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


def _kind(recoder: Recoder, name: str, column: Text, notations: Sequence[Notation]) -> _Kind | None:
    """None for ordinary text, which needs no word."""
    options, words = recoder.options, strings(column.levels[:_JUDGED_LEVELS])
    sizes = np.bincount(column.codes + 1, minlength=len(words) + 1)[1 : len(words) + 1]
    parts = dissect(words)
    is_number = (parts["point"].is_not_null() | parts["comma"].is_not_null()).to_numpy()
    plain = is_number & ~parts["is_unit"].to_numpy()
    found = {notation: ~np.isnan(notation.values(words, False)) for notation in notations}
    notated = np.any([np.zeros_like(plain), *found.values()], axis=0)
    undetected = words.str.contains(f"{UNDETECTED}|{MAYBE_UNDETECTED}").to_numpy()
    readable = sizes[plain | notated | undetected].sum() >= 0.9 * sizes.sum()
    if DURATION in found and 2 * found[DURATION].sum() > len(words):
        return _kind_of_times(recoder, name, words) if readable else None
    if options.learnt:
        return _Kind.NUMBERS if 2 * sizes[plain | notated].sum() >= sizes.sum() else None
    # "<5", "5" and ">5" are classes.
    limits = np.any([found.get(n, np.zeros_like(plain)) for n in (UNDER_LIMIT, OVER_LIMIT)], axis=0)
    is_measured = (
        (notated & ~limits).any()
        or plain.sum() > 4
        or (plain.any() and words.str.contains(r"[0-9][.,][0-9]").any())
    )
    if readable and notated.any() and is_measured:
        return _Kind.NUMBERS
    if words.str.contains(r"^[0-9]+$").all() and words.str.contains(r"^0[0-9]|[0-9]{16}").any():
        return _Kind.CODES if guesses.DIGIT_CODES.allowed(options) else _Kind.NUMBERS
    if plain.sum() >= max(_MANY_NUMBERS, (~plain).sum()):
        return _Kind.NUMBERS if guesses.NUMBERS_AS_TEXT.answer(options) else _Kind.WORDY
    if len(words) < _MANY_NUMBERS or column.is_date:
        return None
    has_unit = parts["affix"].str.contains(f"^{UNIT}$").fill_null(False).to_numpy()
    if (plain | (is_number & has_unit) | words.str.contains(_WITH_UNITS).to_numpy()).mean() >= 0.8:
        return _Kind.UNITS
    pairs = words.str.contains(r"^[0-9.,]{1,6} ?[-–/'x×:±] ?[0-9.,]{1,6}\"?$|^[0-9.,]+ ?[kKMB+]$")
    return _Kind.UNREAD if (pairs.to_numpy() | plain).mean() >= 0.8 else None


def _kind_of_times(recoder: Recoder, name: str, words: pl.Series) -> _Kind:
    """No clock shows tenths after minutes, or an hour past 24."""
    is_lasting = words.str.contains(r"^\d+:\d\d[.,]|^(?:2[5-9]|[3-9]\d|\d{3,}):|['′d]").any()
    is_lasting = is_lasting or words.str.contains(r"^00?:").all()
    if is_lasting or _LASTING.search(name) or guesses.DURATIONS.answer(recoder.options):
        return _Kind.NUMBERS
    # A "Time" that never reaches six in the morning may be a marathon's.
    is_by_day = words.str.contains(r"^(?:0?[6-9]|[12]\d):").any()
    return _Kind.CLOCK if _CLOCK.search(name) and is_by_day else _Kind.TIMES


def _note_doubts(recoder: Recoder, doubts: dict[_Kind, list[str]]) -> None:
    options = recoder.options
    for kind, names in doubts.items():
        where, levels = listed(names), recoder.table.text[names[0]].levels[:_JUDGED_LEVELS]
        if kind == _Kind.WORDY:
            levels = levels[np.isnan(numbers_in(strings(levels), False))]
        such = listed([f"“{shortened(level, 30)}”" for level in levels[:2]])
        match kind:
            case _Kind.CODES:
                text = (
                    f"Read as codes, not numbers, for their leading zeros or more digits than a "
                    f"number can hold: {where}."
                )
                recoder.note(guesses.DIGIT_CODES.taken(options, text))
            case _Kind.WORDY:
                text = (
                    f"Read as text, for the many words among its numbers, such as {such}: {where}."
                )
                recoder.note(guesses.NUMBERS_AS_TEXT.offered(options, text))
            case _Kind.CLOCK | _Kind.TIMES:
                text = f"Taken as times of day, not durations, and so not analysed: {where}."
                recoder.note(guesses.DURATIONS.offered(options, text, warning=kind == _Kind.TIMES))
            case _:
                cause = (
                    "in different units" if kind == _Kind.UNITS else "that are more than a number"
                )
                text = f"Not analysed: {where}, with values {cause}"
                advice = "; to use such a column, give each cell one number in one unit."
                note = remark("unread-numbers", f"{text}{advice}", warning=kind == _Kind.UNITS)
                recoder.note(note.quoting(f"{text}, such as {such}{advice}"))
