"""Survey answers in words, numbered along their scale."""

from collections.abc import Collection, Mapping
from functools import cache
from itertools import chain

import numpy as np

from pca_workbench.notes import counted, listed
from pca_workbench.reading.guesses import WORDED_ANSWERS
from pca_workbench.reading.recoding.answer_scales import NO_ANSWER, Scale, phrase_of, scales
from pca_workbench.reading.recoding.recoder import Recoder
from pca_workbench.reading.table import Text

_MOST_LEVELS = 20
_LEAST_ITEMS = 3  # one such column among measurements is a grade to colour by
_TELLING_ANSWERS = 100  # among this many, a point that nobody chose was not on offer


def read_worded_answers(recoder: Recoder) -> None:
    if not WORDED_ANSWERS.allowed(recoder.options):
        return
    text = recoder.open_text()
    batteries = _recalled(recoder, text) if recoder.options.learnt else _batteries(recoder, text)
    levels = {}
    for names, points in batteries:
        for name in names:
            phrases = map(phrase_of, text[name].levels)
            levels[name] = np.array([points.get(phrase, np.nan) for phrase in phrases], dtype=float)
        recoder.learn(WORDED_ANSWERS, names, points.items())
        shown = {
            value: answer
            for name in names
            for value, answer in zip(levels[name].tolist(), text[name].levels, strict=True)
            if value > 0
        }
        key = ", ".join(f"{shown[value]} = {value:g}" for value in sorted(shown))
        sentence = f"Numbered the answers in {counted(len(names), 'column')} ({listed(names, 3)})"
        recoder.note(WORDED_ANSWERS.taken(recoder.options, f"{sentence}: {key}."))
    recoder.make_numbers(levels)


def _recalled(recoder: Recoder, text: Collection[str]) -> list[tuple[list[str], Scale]]:
    return [
        (names, {phrase: value for phrase, value in known.cells if value is not None})
        for known in recoder.recalled(WORDED_ANSWERS)
        if (names := [name for name in known.columns if name in text])
    ]


def _batteries(recoder: Recoder, text: Mapping[str, Text]) -> list[tuple[list[str], Scale]]:
    """The columns that share a scale, and each phrase's number on it."""
    known = set(chain.from_iterable(scales())) if len(text) > 1 else set()
    items: dict[int, dict[str, set[float]]] = {}
    phrase = cache(phrase_of)  # thousands of columns may share their words
    for name, column in text.items():
        if len(column.levels) <= _MOST_LEVELS and any(
            phrase(level) in known for level in column.levels[:5]
        ):
            phrases = [phrase(level) for level in column.levels]
            if (index := _scale_of(column, phrases)) is not None:
                scale = scales()[index]
                items.setdefault(index, {})[name] = {scale[p] for p in phrases if p in scale}
    # Two values may be a flag, such as true and false.
    items = {index: its for index, its in items.items() if len(set().union(*its.values())) > 2}
    least = _LEAST_ITEMS if len(recoder.table.number_columns) > 1 else 2
    if sum(map(len, items.values())) < least:
        return []
    return [
        (names, _numbered(scales()[index], places))
        for index, its in items.items()
        for places, names in _by_points(its, text).items()
    ]


def _scale_of(column: Text, phrases: list[str]) -> int | None:
    sizes = np.bincount(column.codes + 1, minlength=len(phrases) + 1)[1:].tolist()
    answers = [(p, size) for p, size in zip(phrases, sizes, strict=True) if p not in NO_ANSWER]
    covered = [sum(size for phrase, size in answers if phrase in scale) for scale in scales()]
    is_enough = max(covered) >= 0.95 * sum(size for _, size in answers)
    return covered.index(max(covered)) if is_enough else None


def _by_points(
    items: Mapping[str, set[float]], text: Mapping[str, Text]
) -> dict[frozenset[float], list[str]]:
    """Items on five and on seven points can stand side by side."""
    pooled = set().union(*items.values())
    if min(pooled) < 0:
        pooled |= {-place for place in pooled}
    groups: dict[frozenset[float], list[str]] = {}
    for name, own in items.items():
        mirrored = own | {-place for place in own} | (pooled & {0})
        is_own = min(own) < 0 and len(mirrored) > 3 and len(text[name].codes) >= _TELLING_ANSWERS
        is_own = is_own and max(mirrored) == max(pooled)
        groups.setdefault(frozenset(mirrored if is_own else pooled), []).append(name)
    return groups


def _numbered(scale: Scale, places: Collection[float]) -> Scale:
    numbers = {place: float(number) for number, place in enumerate(sorted(places), 1)}
    return {phrase: numbers[place] for phrase, place in scale.items() if place in numbers}
