"""Numbers beside a mark that changes their size or sign: 500 g among kilograms, 12.50 CR, ▲340."""

import re
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pca_workbench.notes import listed
from pca_workbench.reading.cells.notations import numbers_in, shows_comma
from pca_workbench.reading.guesses import CONVERTED_UNITS, MARKED_SIGNS, Guess
from pca_workbench.reading.recoding.recoder import Recoder, strings

_POUND, _INCH = 453.59237, 0.0254
# Each kind of quantity has the sizes of its units. None is here whose size is open to doubt, as
# that of a ton, a gallon or a gigabyte is.
_QUANTITIES: tuple[Mapping[str, float], ...] = (
    {"ng": 1e-9, "µg": 1e-6, "mg": 1e-3, "g": 1, "kg": 1e3}
    | {"oz": _POUND / 16, "lb": _POUND, "lbs": _POUND},
    {"nm": 1e-9, "µm": 1e-6, "mm": 1e-3, "cm": 0.01, "dm": 0.1, "m": 1, "km": 1e3}
    | {"in": _INCH, "ft": 12 * _INCH},
    {"µl": 1e-6, "ml": 1e-3, "cl": 0.01, "dl": 0.1, "l": 1},
    {"µs": 1e-6, "ms": 1e-3, "s": 1, "sec": 1, "min": 60, "h": 3600, "hr": 3600},
    {"ng/l": 1e-9, "µg/l": 1e-6, "ng/ml": 1e-6, "mg/l": 1e-3, "µg/ml": 1e-3, "mg/dl": 0.01}
    | {"g/l": 1, "mg/ml": 1, "g/dl": 10},
    {"ppb": 1e-9, "µg/kg": 1e-9, "ppm": 1e-6, "mg/kg": 1e-6, "µg/g": 1e-6, "g/kg": 1e-3},
    {"nmol/l": 1e-9, "µmol/l": 1e-6, "mmol/l": 1e-3, "mol/l": 1},
    {"Hz": 1, "kHz": 1e3, "MHz": 1e6, "GHz": 1e9},
    {"mW": 1e-3, "W": 1, "kW": 1e3, "MW": 1e6, "GW": 1e9},
    {"Wh": 1, "kWh": 1e3, "MWh": 1e6, "GWh": 1e9},
    {"Pa": 1, "hPa": 100, "mbar": 100, "kPa": 1e3, "bar": 1e5, "MPa": 1e6},
)
_CREDITS = {"": 1.0, "DR": 1.0, "CR": -1.0}
_TRIANGLES = {"": 1.0, "▲": -1.0, "△": -1.0}  # as in Japanese accounts
_ARROWS = {"": 1.0, "▲": 1.0, "△": 1.0, "▼": -1.0, "▽": -1.0}
_SIGNS = {"CR": _CREDITS, "▲": _TRIANGLES, "▼": _ARROWS}  # by the mark of a negative
SIGN_WORDS = ("CR", "DR")
_MARKED = r"^([▲△▼▽])? ?(-?\p{Sc}?[0-9][0-9.,']*%?) ?([\p{L}/]{1,6})?$"
_LOOKS_MARKED = re.compile(r"[▲△▼▽] ?.?\d|-?.?\d[\d.,']* ?[^\W\d]")
_MANY_VALUES = 8  # fewer different ones are doses or pack sizes, which are groups


class _Cells(NamedTuple):
    numbers: NDArray[np.float64]  # NaN for a word that is no marked number
    marks: list[str]


class _Reading(NamedTuple):
    guess: Guess
    key: str  # the unit that all are put into, or the mark of a negative
    factors: Mapping[str, float]


def read_marked_numbers(recoder: Recoder, units: Mapping[str, str]) -> None:
    """`units` has, for a number column, the word that was read off its ordinary cells."""
    table, known = recoder.table, _recalled(recoder)
    words = {name: strays.words for name, strays in table.strays.items()}
    words |= {name: column.levels for name, column in recoder.open_text().items()}
    read: dict[str, NDArray[np.float64]] = {}
    done: dict[Guess, dict[str, str]] = {}
    learnt: dict[tuple[Guess, str], list[str]] = {}
    for name in dict.fromkeys([*units, *words]):
        written = words.get(name, np.empty(0, dtype=object))
        if name not in units and not any(map(_LOOKS_MARKED.match, written[:10])):
            continue
        cells = _cells(recoder, name, written)
        usual = None if name in table.text else _unit(units.get(name, ""))
        reading = known.get(name) or _reading(cells, usual)
        if not (reading and reading.guess.allowed(recoder.options)):
            continue
        learnt.setdefault((reading.guess, reading.key), []).append(name)
        values = cells.numbers * [reading.factors.get(mark, np.nan) for mark in cells.marks]
        if (factor := reading.factors.get(usual or "", 1)) != 1:
            table.number(name)[:] *= factor
        if not np.isnan(values).all():
            read[name] = values
        if name in read or factor != 1:
            done.setdefault(reading.guess, {})[name] = reading.key
    for (guess, key), names in learnt.items():
        recoder.learn(guess, names, [(key, None)])
    recoder.fill_strays({name: read[name] for name in read if name not in table.text})
    recoder.make_numbers({name: read[name] for name in read if name in table.text})
    _note(recoder, done)


def _cells(recoder: Recoder, name: str, written: NDArray[np.object_]) -> _Cells:
    if not len(written):
        return _Cells(np.empty(0), [])
    before, number, after = strings(written).str.extract_groups(_MARKED).struct.unnest()
    comma = shows_comma(number[:1000]) if name in recoder.table.text else None
    values = numbers_in(number.fill_null(""), recoder.has_comma(name) if comma is None else comma)
    marks: pl.Series = before.fill_null("") + after.fill_null("")
    spelt = {mark: _unit(mark) for mark in marks.unique()}
    return _Cells(values, marks.replace(spelt).to_list())


def _unit(word: str) -> str:
    return re.sub(r"^[uμ](?=[glLms])|^mc(?=g)", "µ", word).replace("L", "l").replace("Kg", "kg")


def _reading(cells: _Cells, usual: str | None) -> _Reading | None:
    """Only where the marks leave no doubt: a bare number among units could be in any of them."""
    is_number = ~np.isnan(cells.numbers)
    marks = [mark for mark, fits in zip(cells.marks, is_number, strict=True) if fits]
    if usual is None and (is_number.mean() < 0.9 or len(marks) < _MANY_VALUES):
        return None
    seen = {*marks} if usual is None else {*marks, usual}
    for key, signs in _SIGNS.items():
        # Triangles on every number may as well point up.
        if seen <= signs.keys() and {signs[mark] for mark in seen} == {1, -1}:
            return _Reading(MARKED_SIGNS, key, signs)
    if usual is None and len(seen) == 1:
        return None
    reading = _into(usual or max(sorted(seen), key=marks.count, default=""))
    return reading if reading and seen <= reading.factors.keys() else None


def _into(unit: str) -> _Reading | None:
    for sizes in _QUANTITIES:
        if unit in sizes:
            factors = {other: size / sizes[unit] for other, size in sizes.items()}
            return _Reading(CONVERTED_UNITS, unit, factors)
    return None


def _recalled(recoder: Recoder) -> dict[str, _Reading]:
    """A few new rows may all be in the other unit, or all be negative."""
    known: dict[str, _Reading] = {}
    for guess in (CONVERTED_UNITS, MARKED_SIGNS):
        for seen in recoder.recalled(guess):
            key = seen.cells[0][0] if seen.cells else ""
            if reading := _Reading(guess, key, _SIGNS[key]) if key in _SIGNS else _into(key):
                known |= dict.fromkeys(seen.columns, reading)
    return known


def _note(recoder: Recoder, done: Mapping[Guess, Mapping[str, str]]) -> None:
    for guess, keys in done.items():
        if guess is CONVERTED_UNITS:
            into = listed([f"{name} into {unit}" for name, unit in keys.items()])
            text = f"Converted the values that were in other units: {into}."
        else:
            marks = listed(sorted(set(keys.values())))
            text = f"Read numbers marked {marks} as negative, in {listed(list(keys))}."
        # A bank's statement marks as CR what a ledger would call positive.
        recoder.note(guess.taken(recoder.options, text, sure="CR" not in keys.values()))
