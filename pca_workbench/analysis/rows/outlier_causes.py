"""Why a row is unusual, fitted or new: the value to look at, beside what was expected of it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from pca_engine import Vector
from pca_workbench.analysis.arrays import Rows, blocks
from pca_workbench.analysis.diagnostics.spectra import spread_cause
from pca_workbench.analysis.result import Result
from pca_workbench.analysis.rows.expectation import Surprises
from pca_workbench.analysis.rows.inspection import Inspection, inspect
from pca_workbench.notes import shortened

NAME_WIDTH = 40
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
    departures: tuple[Departure, ...]  # the largest first
    # False for a row that keeps to the pattern but is far out along it. What was expected of a
    # value is then its column's average, and not what the rest of the row predicts.
    breaks_pattern: bool
    alone: bool  # the first departure accounts for the row
    share: float  # of the row's Mahalanobis distance that goes if that value is put right
    stretch: str  # of a spectrum, where the departures gather in one; else ""

    @property
    def first(self) -> Departure:
        return self.departures[0]


def causes(rows: Inspection, positions: Rows, most: int = 1) -> Iterator[Cause]:
    """For each position, with up to `most` departures."""
    if not len(positions):
        return
    expectation = rows.expectation()
    commonest = [float(category.shares.argmax()) for category in rows.model.variables.categories]
    typical = np.append(expectation.typical(), commonest)
    for block in blocks(len(positions), len(rows.model.inputs)):
        found = expectation.surprises(rows.model, rows.raw(positions[block]))
        for index in range(len(found.own)):
            yield _cause(rows, found, index, typical, most)


def cause_of(rows: Inspection, position: int, most: int = 1) -> Cause:
    return next(causes(rows, np.array([position]), most))


def _cause(rows: Inspection, found: Surprises, index: int, typical: Vector, most: int) -> Cause:
    variables = rows.model.variables
    unexpected, extreme = (
        np.fmax(abs(each[index]), 0) for each in (found.unexpected, found.extreme)
    )
    by_chance = max(SURPRISING, np.sqrt(2 * np.log(len(unexpected))) + 0.5)
    breaks_pattern = bool(unexpected.max() > min(by_chance, extreme.max()))
    sizes = unexpected if breaks_pattern else extreme
    signed = (found.unexpected if breaks_pattern else found.extreme)[index]
    expected = found.expected[index] if breaks_pattern else typical
    order = np.argsort(-np.where(np.isnan(signed), -1, sizes), kind="stable")
    first, second = order[0], order[min(1, len(order) - 1)]
    share = float(min(1, unexpected[first] ** 2 / max(found.totals[index], 1e-300)))
    alone = bool(share > MOST_OF_IT or sizes[first] > WELL_AHEAD * sizes[second])

    def cell(variable: int, value: float) -> float | str:
        category = variables.category(variable)
        return category.values[int(value)] if category and not np.isnan(value) else float(value)

    departures = tuple(
        Departure(
            variables.names[each],
            cell(each, found.own[index, each]),
            cell(each, expected[each]),
            float(signed[each]),
        )
        for each in order[:most].tolist()
        if each == first or not np.isnan(signed[each])
    )
    places = None if alone or variables.categories else rows.axis_places()
    stretch = "" if places is None else spread_cause(places, sizes**2)
    return Cause(
        departures, breaks_pattern, alone, share, stretch if "at" in stretch.split() else ""
    )


def cause_words(rows: Inspection, cause: Cause) -> str:
    """`its flipper_length_mm is 17.8, where its other values suggest about 187`"""
    if cause.stretch:
        return f"the cause is {cause.stretch}"
    first = cause.first
    if np.isnan(first.deviations):
        return "none of the values analysed was measured for it"
    name = shortened(first.column, NAME_WIDTH)
    if not any(letter.isalpha() for letter in name):
        name = f"value at {name}"
    change = rows.settings.change
    unit = "%" if change == "percent" else ""
    value, expected = value_text(first.value, 6, unit), value_text(first.expected, 3, unit)
    if isinstance(first.value, str):
        fact = f"its {name} is {value}, which is rare"
        fact += " for one with its other values" if cause.breaks_pattern else ""
    else:
        fact = f"its {name} {'is' if change == 'none' else 'changed by'} {value}, "
        if cause.breaks_pattern:
            fact += f"where its other values suggest about {expected}"
        else:
            fact += f"against a typical {expected}"
    return fact if cause.alone else f"among other things, {fact}"


def value_text(value: float | str, digits: int, unit: str = "") -> str:
    """To so many significant digits, and without an exponent where a reader would write none."""
    if isinstance(value, str):
        return f"“{shortened(value, NAME_WIDTH)}”"
    if not 1e-5 < abs(value) < 1e15:
        return f"{value + 0:.{min(digits, 4)}g}{unit}"
    if digits > 3 and abs(value) >= 10**digits:
        return f"{value:,.0f}{unit}"
    return f"{float(f'{value:.{digits}g}'):,.15g}{unit}"


def row_label(result: Result, position: int) -> str:
    return shortened(inspect(result).label(position), NAME_WIDTH)


def row_cause(result: Result, position: int) -> str:
    return cause_words(inspect(result), cause_of(inspect(result), position))


def main_features(result: Result, positions: Rows) -> list[str]:
    return [cause.first.column for cause in causes(inspect(result), positions)]
