"""Years, dates and clocks among the number columns."""

import numpy as np

from pca_workbench.analysis.roles import names
from pca_workbench.analysis.roles.evidence import SPREADSHEET_DAYS, Column
from pca_workbench.analysis.roles.reasons import FEW_LEVELS

# Words in a name, and the lowest and highest numbers that go with them.
_CALENDAR = (
    (names.any_of("month|mnth|mth|mon|mo|mm|m"), {(1, 12), (0, 11)}),
    (names.any_of("hour|hr|hh|h"), {(0, 23), (1, 24), (0, 24)}),
    (names.any_of("minute|min|mi|mn|second|sec|ss"), {(0, 59)}),
    (names.any_of("weekday|day|wd|dy"), {(1, 7), (0, 6)}),
    (names.any_of("day|dom|mday|dd|dy|da|d|tag"), {(1, 31), (1, 30)}),
    (names.any_of("week|wk|woy|kw"), {(1, 52), (1, 53), (0, 52), (0, 53)}),
    (names.any_of("quarter|qt|qrt"), {(1, 4)}),
)
_LAST_WORDS = {
    **dict.fromkeys(("year", "yr"), (40, 99)),
    **{"month": (1, 12), "hour": (0, 24), "weekday": (0, 7), "quarter": (1, 4), "season": (0, 4)},
}


def is_clock(column: Column) -> bool:
    return bool(names.CLOCK.search(column.words)) and column.distinct and column.evenly_spaced


def is_running_time(column: Column) -> bool:
    is_named = names.CLOCK.search(column.words) and column.count >= 12
    return bool(is_named) and column.rises and not column.has_levels(FEW_LEVELS)


def _is_year(column: Column) -> bool:
    """Under a longer name, such as "income year", the numbers must be close enough for years."""
    if not names.YEAR.search(column.words) or column.is_amount:
        return False
    return column.within(1000, 2200) and (" " not in column.words or column.span <= 300)


def is_fractional_date(column: Column) -> bool:
    """A year or a spreadsheet's day, with the rest as decimals."""
    if "date" not in column.words.split() or column.is_amount:
        return _is_year(column) and column.within(1800, 2100)
    return column.within(1800, 2100) or column.within(20_000, 80_000)


def is_date_part(column: Column) -> bool:
    words = column.words
    return bool(
        _is_year(column)
        or (names.PERIOD.search(words) and not column.is_amount and column.within(1850, 2100))
        or (names.CALENDAR.search(words) and column.within(0, 99))
        or (names.DAY_NUMBER.search(words) and column.within(0, 366))
    )


def is_date(column: Column) -> bool:
    if column.within(19000101, 21001231):
        month, day = column.values // 100 % 100, column.values % 100
        if ((month >= 1) & (month <= 12) & (day >= 1) & (day <= 31)).all():
            return True
    if column.within(190001, 210012) and not column.has_levels(5):
        month = column.values % 100
        if ((month >= 1) & (month <= 12)).all():
            return True
    return bool(names.MOMENT.search(column.words)) and column.within(1e8, 1e19)


def may_be_years(column: Column) -> bool:
    is_property = "year" in column.words  # "year built" measures a house's age
    return not is_property and column.alone_between(1950, 2035) and column.span <= 50


def may_be_days(column: Column) -> bool:
    return column.alone_between(*SPREADSHEET_DAYS) and column.span < 4000


def runs_through_calendar(column: Column) -> bool:
    """A word such as `hr` or `mo`, over just the hours of a day or the months of a year."""
    if column.is_measure or column.count < 12 or not column.within(0, 59):
        return False
    is_named = any(
        (column.low, column.high) in ranges and pattern.search(column.words)
        for pattern, ranges in _CALENDAR
    )
    # Home runs from 0 to 23 thin out, and hours do not.
    return is_named and 0.25 < (column.sample.mean() - column.low) / column.span < 0.75


def may_be_date_part(column: Column) -> bool:
    """A longer name that ends as one does, such as `model year` over 70 to 82."""
    if column.is_measure:
        return False
    if column.words != "day" and names.DAY_NUMBER.search(column.words):
        return True  # counted on past the year's end
    ranges = _LAST_WORDS.get(column.words.rpartition(" ")[2])
    return ranges is not None and column.within(*ranges) and column.span > 1


def is_set_level(column: Column) -> bool:
    """A few times or doses that the study chose, each for several rows."""
    is_named = names.SET_LEVEL.search(column.words)
    return is_named and column.has_levels(FEW_LEVELS) and bool(column.level_sizes.min() >= 3)


def is_axis(column: Column) -> bool:
    """Seconds, depths or doses that were set, and not measured."""
    # Beside a spectrum, such a column is the standards' content, and has a question of its own.
    is_spare = 3 < column.among.width <= 50 and column.count >= 12
    return is_spare and column.rises and column.distinct and column.evenly_spaced


def ticks_on(column: Column) -> bool:
    """The occasions of a panel in which not everyone starts at the first."""
    if column.is_measure and not names.CLOCK.search(column.words):
        return False  # an age does so too
    steps = np.diff(column.glance)
    is_counted = len(steps) >= 20 and np.mean(steps == 1) > 0.6 and np.count_nonzero(steps < 0) > 2
    return bool(is_counted) and not names.RANK.search(column.words)
