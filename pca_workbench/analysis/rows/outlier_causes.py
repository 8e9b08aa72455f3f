"""Why a row is unusual, fitted or new: the value to look at, beside what was expected of it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from pca_engine import Vector
from pca_workbench.analysis.arrays import Rows, blocks
from pca_workbench.analysis.diagnostics.spectra import stretches
from pca_workbench.analysis.rows.expectation import SUSPECT_CELL, Surprises
from pca_workbench.analysis.rows.inspection import Inspection
from pca_workbench.notes import shortened

SURPRISING = 3  # standard deviations; more among many columns, where chance gives more
MOST_OF_IT = 0.5  # of a row's squared distance
WELL_AHEAD = 1.5  # times as far out as the next value


@dataclass(frozen=True, eq=False)
class Departure:
    """One cell of a row. An empty cell is never one: its estimate is no fact about the row."""

    column: str
    value: float | str  # as the file has it
    expected: float | str
    deviations: float  # above or below what was expected


@dataclass(frozen=True, eq=False)
class Cause:
    first: Departure  # the largest
    # False for a row that keeps to the pattern but is far out along it. What was expected of a
    # value is then its column's average, and not what the rest of the row predicts.
    breaks_pattern: bool
    alone: bool  # the first departure accounts for the row
    share: float  # of the row's squared Mahalanobis distance that goes if that value is put right
    stretch: str  # of a spectrum, where the departures gather in one; else ""


def causes(rows: Inspection, positions: Rows) -> Iterator[Cause]:
    for block in blocks(len(positions), len(rows.model.inputs)):
        found = _surprises(rows, positions[block])
        for index in range(len(found.own)):
            yield _cause(rows, found, index)


def _surprises(rows: Inspection, positions: Rows) -> Surprises:
    """Where a row is marked for one value, only its values that lie far out are suspects. But
    such a value is never faulted for not lying further out still."""
    found = rows.expectation().surprises(rows.model, rows.raw(positions))
    far = np.abs(found.extreme) >= SUSPECT_CELL
    for_one = (rows.outliers.multiples(positions)[2] > 1) & far.any(axis=1)
    found.suspicion[np.where(far, found.extreme * found.unexpected < 0, for_one[:, None])] *= 0
    return found


def cause_of(rows: Inspection, position: int) -> Cause:
    return next(causes(rows, np.array([position])))


def departures(rows: Inspection, position: int, most: int) -> list[Departure]:
    """A row's most telling cells. One that is clearly off is not used to predict the next."""
    model, raw = rows.model, rows.raw(np.array([position]))
    listed: list[Departure] = []
    taken: list[int] = []
    found = _surprises(rows, np.array([position]))
    breaks_pattern = _cause(rows, found, 0).breaks_pattern
    for _ in range(min(most, len(model.variables))):
        sizes = np.abs((found.suspicion if breaks_pattern else found.extreme)[0])
        sizes[taken] = np.nan
        if np.isnan(sizes).all():
            break
        taken.append(int(np.nanargmax(sizes)))
        listed.append(_departure(rows, found, 0, taken[-1], breaks_pattern))
        is_off = breaks_pattern and abs(listed[-1].deviations) > _by_chance(len(sizes))
        if is_off:
            raw[0, model.inputs.index(listed[-1].column)] = np.nan
        if is_off or len(listed) == 1:
            found = rows.expectation().surprises(model, raw)
    return listed


def _by_chance(columns: int) -> float:
    return max(SURPRISING, float(np.sqrt(2 * np.log(columns))) + 0.5)


def _cause(rows: Inspection, found: Surprises, index: int) -> Cause:
    # An empty cell comes after every other.
    unexpected = np.fmax(np.abs(found.unexpected[index]), -1)
    extreme = np.fmax(np.abs(found.extreme[index]), -1)
    suspicion = np.fmax(found.suspicion[index], -1)
    least = min(_by_chance(len(extreme)), extreme.max())
    breaks_pattern = bool(suspicion.max() > 0 and unexpected[suspicion.argmax()] > least)
    sizes = suspicion if breaks_pattern else extreme
    first = int(sizes.argmax())
    share = float(min(1, unexpected[first] ** 2 / max(found.totals[index], 1e-300)))
    is_ahead = sizes[first] > WELL_AHEAD * np.delete(sizes, first).max(initial=0)
    is_outdone = unexpected.max() > max(unexpected[first], _by_chance(len(sizes)))
    alone = share > MOST_OF_IT or (is_ahead and not is_outdone)
    stretch = ""
    if not alone and not rows.model.variables.categories:
        stretch = _stretch(rows.axis_places(), sizes.clip(min=0) ** 2)
    departure = _departure(rows, found, index, first, breaks_pattern)
    return Cause(departure, breaks_pattern, bool(alone), share, stretch)


def _stretch(places: Vector | None, squares: Vector) -> str:
    """`1000–1028`, where the departures gather in a part of a spectrum; else nothing."""
    if places is None:
        return ""
    large = (squares > squares.max() / 4) & ~np.isnan(places)
    gathered = large.mean() < 0.3 and squares[large].sum() > squares.sum() / 2
    return stretches(places, squares, large) if gathered else ""


def _departure(
    rows: Inspection, found: Surprises, index: int, variable: int, breaks_pattern: bool
) -> Departure:
    variables = rows.model.variables
    own = found.own[index, variable]
    expected = found.expected[index, variable] if breaks_pattern else found.typical[variable]
    deviations = float((found.unexpected if breaks_pattern else found.extreme)[index, variable])
    name, category = variables.names[variable], variables.category(variable)
    if category is None or np.isnan(own):
        return Departure(name, float(own), float(expected), deviations)
    return Departure(name, category.values[int(own)], category.values[int(expected)], deviations)


def cause_words(rows: Inspection, cause: Cause) -> str:
    """`its flipper_length_mm is 17.8, where its other values suggest about 187`"""
    if cause.stretch:
        return f"the cause lies in its values at {cause.stretch}"
    first = cause.first
    if np.isnan(first.deviations):
        return "none of the values analysed was measured for it"
    name = shortened(first.column)
    if not any(letter.isalpha() for letter in name):
        name = f"value at {name}"
    change = rows.settings.change
    unit = "%" if change == "percent" else ""
    # A change is worked out, and has more digits than the file gave.
    own = (
        first.value
        if change == "none" or isinstance(first.value, str)
        else float(f"{first.value:.4g}")
    )
    value, expected = written(own, first.expected)
    if isinstance(first.value, str):
        fact = f"its {name} is {value}, which is rare"
        fact += " for one with its other values" if cause.breaks_pattern else ""
    else:
        fact = f"its {name} {'is' if change == 'none' else 'changed by'} {value}{unit}, "
        if cause.breaks_pattern:
            fact += f"where its other values suggest about {expected}{unit}"
        else:
            fact += f"against a typical {expected}{unit}"
    return fact if cause.alone else f"among other things, {fact}"


def written(own: float | str, expected: float | str, own_digits: int = 6) -> tuple[str, str]:
    """The row's own value, and the expected one to no more digits than tell the two apart."""
    if isinstance(own, str) or isinstance(expected, str):
        return f"“{shortened(str(own))}”", f"“{shortened(str(expected))}”"
    closeness = abs(expected) / abs(own - expected) if abs(own - expected) > 0 else 1
    digits = int(np.clip(np.log10(closeness + 1) + 2, 3, 12))
    return _number_words(own, max(own_digits, digits)), _number_words(expected, digits)


def _number_words(value: float, digits: int) -> str:
    """To so many significant digits, and without an exponent where a reader would write none."""
    if not 1e-5 < abs(value) < 1e15:
        return f"{value + 0:.{min(digits, 4)}g}"
    for size, word in ((1e12, "trillion"), (1e9, "billion"), (1e6, "million")):
        if digits <= 4 and abs(value) >= size:
            return f"{_number_words(value / size, digits)} {word}"
    if digits > 4 and abs(value) >= 10**digits:
        return f"{value:,.0f}"
    return f"{float(f'{value:.{digits}g}'):,.15g}"
