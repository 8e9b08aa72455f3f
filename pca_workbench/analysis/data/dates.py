"""Dates as numbers: days since 1970-01-01, with the time of day as their fraction."""

import datetime
import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pca_engine import Vector
from pca_workbench.analysis.cache import once
from pca_workbench.reading import Table

SECONDS_A_DAY = 86_400
_EPOCH = datetime.date(1970, 1, 1).toordinal()
_SPREADSHEET_EPOCH = datetime.date(1899, 12, 30).toordinal()
_LAST_SHORT_YEAR = 49  # 49 is 2049, and 50 is 1950
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_CLOCK = re.compile(
    r"[t,]?(\d\d?):(\d\d)(?::(\d\d(?:[.,]\d+)?))?(?: ?([ap])m)?"
    r"(?: ?(?:z|utc|([+-])(\d\d):?(\d\d)))?"
)
_EITHER_ORDER = re.compile(r"(\d\d?)([-/.])(\d\d?)[-/.](\d{4}|\d\d)\b")
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[ T]\d\d:\d\d(?::\d\d(?:\.\d+)?)?)?")
_SEASON = re.compile(r"(\d\d(\d\d))[-/](?:\d\d)?(\d\d)")
_NAMES_A_DATE = re.compile(
    r"(?i:date|datum|fecha|time|epoch|created|updated|opened|closed|日期)|[_ ]at$|[a-z]At$"
)


@dataclass(frozen=True, eq=False)
class Dates:
    days: Vector  # for every row of the table; NaN for a gap, or a cell that is no date
    day_first: bool = False  # how the column's 03/04/2020 is read
    order_assumed: bool = False  # the column could as well be read the other way


@once
def dates(table: Table, column: str) -> Dates | None:
    """None for a column that holds no dates. Years alone are numbers, and not dates."""
    if column not in table.text:
        days = _numbered_days(column, table.number(column))
        return None if days is None else Dates(days)
    text = table.text[column]
    if not text.is_date and not _are_digit_dates(text.levels):
        return None
    cells = text.levels.tolist()
    day_first, assumed = _order(cells, decimal_comma=table.assumed.decimal == ",")
    return Dates(np.append(_days(cells, day_first), np.nan)[text.codes], day_first, assumed)


def holds_dates(table: Table, column: str) -> bool:
    """Quick, since it parses nothing."""
    if column in table.text:
        return table.text[column].is_date or _are_digit_dates(table.text[column].levels)
    return _numbered_days(column, table.number(column)[:1000]) is not None


def period(text: str, day_first: bool = False) -> tuple[float, float] | None:
    """When a typed year, quarter, month, week, day or moment starts, and when it is over."""
    day, clock = _split(text.strip())
    span = _span(day, day_first)
    if span is None or not clock:
        return span
    start = span[0] + _clock(clock)
    return None if np.isnan(start) else (start, start + 1 / SECONDS_A_DAY)


def as_datetimes(days: Vector) -> NDArray[np.datetime64]:
    """For charts and frames; NaN becomes NaT."""
    return np.round(days * SECONDS_A_DAY * 1000).astype("datetime64[ms]")


def date_text(days: float) -> str:
    """`2000-12-29`, or `2000-12-29 14:30`."""
    text = np.datetime_as_string(as_datetimes(np.array([days]))[0], unit="s")
    return str(text).removesuffix("T00:00:00").removesuffix(":00").replace("T", " ")


def calendar_days(year: Vector, month: Vector, day: Vector) -> Vector:
    """Months and days are counted from 1."""
    months = ((year - 1970) * 12 + month - 1).astype("datetime64[M]")
    return (
        np.where(np.isnat(months), np.nan, months.astype("datetime64[D]").astype(float)) + day - 1
    )


def month_number(name: str) -> int | None:
    start = name.casefold()[:3]
    return _MONTHS.index(start) + 1 if start in _MONTHS else None


def _numbered_days(name: str, values: Vector) -> Vector | None:
    """Dates written as 20010601, as a spreadsheet's day numbers, or as Unix time."""
    low, high = np.fmin.reduce(values, initial=np.inf), np.fmax.reduce(values, initial=-np.inf)
    if 19000101 <= low <= high <= 21001231:
        month, day = values // 100 % 100, values % 100
        if not ((month < 1) | (month > 12) | (day < 1) | (day > 31) | (values % 1 > 0)).any():
            return calendar_days(values // 10_000, month, day)
    if low < 20_000 or low > high or not _NAMES_A_DATE.search(name):
        return None
    if high <= 80_000:
        return None if "time" in name.casefold() else values + (_SPREADSHEET_EPOCH - _EPOCH)
    for per_second in (1, 1e3, 1e6, 1e9):
        if low >= 3e8 * per_second and high <= 4e9 * per_second:
            return values / per_second / SECONDS_A_DAY
    return None


def _are_digit_dates(levels: NDArray[np.object_]) -> bool:
    cells = levels[:50].tolist()
    return bool(cells) and all(
        len(cell) == 8 and cell[:2] in ("19", "20") and cell.isdecimal() and _span(cell, False)
        for cell in cells
    )


def _order(cells: list[str], *, decimal_comma: bool) -> tuple[bool, bool]:
    """Whether the day comes first, and whether that had to be assumed."""
    if not any(map(_EITHER_ORDER.match, cells[:200])):
        return False, False
    days = {cell[:10] for cell in cells}
    found = [match for match in map(_EITHER_ORDER.match, days) if match]
    day_first, month_first = (sum(int(match[part]) > 12 for match in found) for part in (1, 3))
    if day_first != month_first:
        return day_first > month_first, False
    # Read the wrong way, the first of each month is twelve days in a row and then a year's pause.
    written = [match[0] for match in found]
    pauses = [np.diff(np.unique(_days(written, first))).max(initial=0) for first in (True, False)]
    if 2 * min(pauses) < max(pauses):
        return bool(pauses[0] < pauses[1]), False
    return found[0][2] == "." or decimal_comma, found[0][2] != "."


def _days(cells: list[str], day_first: bool) -> Vector:
    seasons = [_SEASON.fullmatch(cell) for cell in cells[:200]]
    if all(match and (int(match[2]) + 1) % 100 == int(match[3]) for match in seasons):
        cells = [cell[:4] for cell in cells]  # 2011/12 beside 2012/13 is not December
    if all(map(_ISO.fullmatch, cells)):
        try:
            return np.array(cells, dtype="datetime64[ms]").astype(float) / 1000 / SECONDS_A_DAY
        except ValueError:
            pass  # one impossible date costs only its own cell, below
    parts = list(map(_split, cells))
    spans = {day: _span(day, day_first) for day in {day for day, _ in parts}}
    starts = {day: span[0] if span else np.nan for day, span in spans.items()}
    clocks = {clock: _clock(clock) for clock in {clock for _, clock in parts}}
    return np.array([starts[day] + clocks[clock] for day, clock in parts])


def _split(text: str) -> tuple[str, str]:
    """The day and the time of day, each as written."""
    if (colon := text.find(":")) < 0:
        return text, ""
    cut = colon - 2 if colon > 2 else 0
    return text[:cut] or "1970-01-01", text[cut:]


def _clock(text: str) -> float:
    """As a fraction of a day."""
    if not (match := _CLOCK.fullmatch(text.strip().casefold())):
        return np.nan if text else 0
    hours, minutes, seconds, half, sign, zone_hours, zone_minutes = match.groups()
    hour = int(hours) % 12 + 12 * (half == "p") if half else int(hours)
    clock = hour * 3600 + int(minutes) * 60 + float((seconds or "0").replace(",", "."))
    if sign:
        clock -= int(f"{sign}1") * (int(zone_hours) * 3600 + int(zone_minutes) * 60)
    return clock / SECONDS_A_DAY


def _span(day: str, day_first: bool) -> tuple[float, float] | None:
    try:
        first, last = _first_and_next(day.casefold().rstrip(" t,"), day_first)
    except (ValueError, OverflowError):
        return None
    return float(first.toordinal() - _EPOCH), float(last.toordinal() - _EPOCH)


def _first_and_next(day: str, day_first: bool) -> tuple[datetime.date, datetime.date]:
    """The first day of what is written, and the first day after it."""
    numbers = re.findall(r"\d+", day)
    word = "".join(re.findall("[a-z]+", re.sub(r"(?<=\d)(?:st|nd|rd|th)", "", day))[:1])
    month = month_number(word)
    if word and not month and word not in ("q", "w", "m"):
        raise ValueError(day)
    if numbers and len(numbers[0]) == 4:
        numbers = [*numbers[1:], numbers[0]]
        day_first = False
    match numbers:
        case [digits] if len(digits) == 8:
            return _days_from(datetime.date.fromisoformat(digits), 1)
        case [year] if month:
            return _months_from(_year(year), month, 1)
        case [year] if len(year) == 4:
            return _months_from(int(year), 1, 12)
        case [date, year] if month:
            return _days_from(datetime.date(_year(year), month, int(date)), 1)
        case [quarter, year] if word == "q":
            return _months_from(_year(year), 3 * int(quarter) - 2, 3)
        case [week, year] if word == "w":
            return _days_from(datetime.date.fromisocalendar(int(year), int(week), 1), 7)
        case [number, year] if len(year) == 4:
            return _months_from(int(year), int(number), 1)
        case [one, other, year]:
            date, number = (one, other) if day_first else (other, one)
            return _days_from(datetime.date(_year(year), int(number), int(date)), 1)
    raise ValueError(day)


def _year(digits: str) -> int:
    year = int(digits)
    return year if len(digits) > 2 else year + (2000 if year <= _LAST_SHORT_YEAR else 1900)


def _days_from(first: datetime.date, count: int) -> tuple[datetime.date, datetime.date]:
    return first, first + datetime.timedelta(count)


def _months_from(year: int, month: int, count: int) -> tuple[datetime.date, datetime.date]:
    years, later = divmod(month - 1 + count, 12)
    return datetime.date(year, month, 1), datetime.date(year + years, later + 1, 1)
