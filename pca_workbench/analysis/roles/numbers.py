"""Which number columns are measurements: one rule for each other thing that they can be.

A rule that rests on the order of the rows, or on the place of a named column, is only a doubt.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from pca_workbench.analysis.roles import names
from pca_workbench.analysis.roles.evidence import SPREADSHEET_DAYS, WIDE, Column, Surroundings
from pca_workbench.analysis.roles.reasons import FEW_LEVELS, MEASUREMENT, Assignment, Reason
from pca_workbench.analysis.settings import Role


class Rule(NamedTuple):
    reason: Reason
    role: Role | Callable[[Column], Role]
    evidence: Callable[[Column], object]


def _group_or_label(column: Column) -> Role:
    return "group" if column.has_levels(column.count / 2) else "label"


def _label_or_nothing(column: Column) -> Role:
    return "label" if column.distinct else "ignore"


def _code_role(column: Column) -> Role:
    is_group = column.has_levels(min(5 * FEW_LEVELS, 0.6 * column.count))
    return "group" if is_group else _label_or_nothing(column)


def _annotation_role(column: Column) -> Role:
    is_few = column.has_levels(min(FEW_LEVELS, column.count / 2))
    return "group" if is_few or column.among.few_valued[column.index] else "supplementary"


def _is_coordinate(column: Column) -> bool:
    if column.is_amount:
        return False
    if names.COORDINATE.search(column.words):
        return True
    # "Long" and "lat" are also short for length and latency, unless they come as a pair.
    pair = (names.LATITUDE, names.LONGITUDE)
    return (
        any(pattern.search(column.words) for pattern in pair)
        and column.within(-180, 360)
        and all(any(map(pattern.search, column.among.leading_words)) for pattern in pair)
    )


def _is_earlier_result(column: Column) -> bool:
    """Scores are centred, as PC1 in a table of lipids or anatomy is not."""
    if not names.COMPONENT.fullmatch(column.words) or column.whole:
        return False
    alike = sum(bool(names.COMPONENT.fullmatch(words)) for words in column.among.leading_words)
    is_centred = abs(column.values.mean()) < 0.05 * column.values.std()
    return bool(is_centred) and column.among.width - alike >= max(2, alike)


def _is_grid_reference(column: Column) -> bool:
    if column.words not in ("x", "y") or not {"x", "y"} <= set(column.among.leading_words):
        return False
    return column.low > max(10_000, column.span)


def _is_clock(column: Column) -> bool:
    return bool(names.CLOCK.search(column.words)) and column.distinct and column.evenly_spaced


def _is_running_time(column: Column) -> bool:
    is_named = names.CLOCK.search(column.words) and column.count >= 12
    return bool(is_named) and column.rises and not column.has_levels(FEW_LEVELS)


def _holds_row_names(column: Column) -> bool:
    table = column.among.table
    has_header = len(table.unnamed) < len(table.columns) / 2
    return column.unnamed and has_header and column.name == table.columns[0] and column.distinct


def _is_year(column: Column) -> bool:
    """Under a longer name, such as "income year", the numbers must be close enough for years."""
    if not names.YEAR.search(column.words) or column.is_amount:
        return False
    return column.within(1000, 2200) and (" " not in column.words or column.span <= 300)


def _is_fractional_date(column: Column) -> bool:
    """A year or a spreadsheet's day, with the rest as decimals."""
    if "date" not in column.words.split() or column.is_amount:
        return _is_year(column) and column.within(1800, 2100)
    return column.within(1800, 2100) or column.within(20_000, 80_000)


def _is_date_part(column: Column) -> bool:
    words = column.words
    return bool(
        _is_year(column)
        or (names.PERIOD.search(words) and not column.is_amount and column.within(1850, 2100))
        or (names.CALENDAR.search(words) and column.within(0, 99))
        or (names.DAY_NUMBER.search(words) and column.within(0, 366))
    )


def _is_date(column: Column) -> bool:
    if column.within(19000101, 21001231):
        month, day = column.values // 100 % 100, column.values % 100
        if ((month >= 1) & (month <= 12) & (day >= 1) & (day <= 31)).all():
            return True
    if column.within(190001, 210012) and not column.has_levels(5):
        month = column.values % 100
        if ((month >= 1) & (month <= 12)).all():
            return True
    return bool(names.MOMENT.search(column.words)) and column.within(1e8, 1e19)


def _numbers_every_row(column: Column) -> bool:
    # In a tiny table, 1, 2, 3 is as likely to be a measurement.
    enough = column.count >= (6 if column.low in (0, 1) else 12)
    is_packed = column.span == column.count - 1 and not column.on_shared_scale
    return enough and is_packed and column.distinct


def _is_ranking(column: Column) -> bool:
    """Ties make a ranking pause, and deleted rows leave holes in it."""
    if not names.RANK.search(column.words) or column.on_shared_scale or column.count < 12:
        return False
    return column.within(0, 1.2 * column.count) and not column.has_levels(0.85 * column.count)


def _counts_up(column: Column) -> bool:
    if column.count < (6 if column.first else 12) or not column.rises:
        return False
    # One that starts elsewhere may be a sorted age or temperature.
    share = 0.85 if column.low in (0, 1) or column.unnamed else 1
    return bool(np.mean(np.diff(column.values) == 1) >= share)


def _counts_in_cycles(column: Column) -> bool:
    """Ranks within each contest are a result, and are asked about as such."""
    return column.cycles and not names.RANK.search(column.words)


def _runs_on(column: Column) -> bool:
    """Tickets and invoices: large numbers that creep up, with holes and hardly a repeat."""
    is_narrow = column.span < min(column.low / 10, 50 * column.count)
    if not (is_narrow and _alone_between(column, column.low, column.low + column.span)):
        return False
    return column.rises and not column.has_levels(0.85 * column.count)


def _is_survey_item(column: Column) -> bool:
    """A survey's "Health status" is no class."""
    return column.on_shared_scale and " " in column.words and not column.has_levels(3)


def _is_identifier(column: Column) -> bool:
    count, words = column.count, column.words
    is_named = names.ID.search(words) or names.NUMBERED.search(words)
    is_numbered = (
        names.ID_IF_DISTINCT.search(words) and column.span < (2 if " " in words else 3) * count
    )
    # Measurements packed this densely would repeat a value.
    is_dense = count >= 30 and count - 1 <= column.span < count**2 / 20
    is_dense = is_dense and not column.on_shared_scale
    is_dense = is_dense and (column.among.width <= WIDE or column.first)
    return bool((is_named and not column.is_amount) or is_numbered or is_dense) and column.distinct


def _is_serial_number(column: Column) -> bool:
    """With no name to go by: long numbers that lead each row, seldom repeat and dwarf the rest."""
    if not (column.first and column.unnamed and column.count >= 12):
        return False
    rest = np.fmax(np.abs(column.among.low[1:]), np.abs(column.among.high[1:]))
    least = max(1e4, 50 * float(np.fmax.reduce(rest, initial=0)))
    return bool(np.median(column.values) > least) and not column.has_levels(0.85 * column.count)


def _is_named_as_code(column: Column) -> bool:
    is_amount = column.is_amount and "serial" not in column.words
    return bool(names.ID.search(column.words)) and not is_amount


def _is_design_code(column: Column) -> bool:
    """Judges, plots or replicates, numbered from the start with hardly a number skipped."""
    if not names.DESIGN.search(column.words) or column.distinct or column.within(0, 1):
        return False
    if names.PERSON.search(column.words) and column.has_levels(column.count / 2):
        return True
    return column.low in (0, 1) and column.within(0, 1.2 * len(column.level_sizes))


def _is_occasion(column: Column) -> bool:
    """Times 1, 2, 3, each of about as many rows."""
    if not (names.CLOCK.search(column.words) and column.low in (0, 1) and _has_few_codes(column)):
        return False
    sizes = column.level_sizes
    return column.span == len(sizes) - 1 and sizes.max() <= 1.5 * sizes.min()


def _may_be_identifier(column: Column) -> bool:
    if names.NUMBERED.search(column.words):
        return not column.is_amount
    # Long numbers that differ only in their last digits.
    is_long = column.count >= 12 and column.low >= max(1e5, 20 * column.span)
    is_long = is_long and _alone_between(column, column.low, column.low + column.span)
    is_named = (column.first or column.count >= 30) and names.ID_IF_DISTINCT.search(column.words)
    return bool(is_long or is_named) and column.distinct


def _is_named_as_class(column: Column) -> bool:
    if not names.CLASS.search(column.words) or column.is_amount:
        return False
    if column.among.table.assumed.transpose and not column.within(-1, 100):
        return False  # a protein, such as "Ig kappa chain C region"
    return column.has_levels(min(column.count / 2, max(5 * FEW_LEVELS, column.count / 20)))


def _numbers_units_of_study(column: Column) -> bool:
    if not names.UNIT_OF_STUDY.search(column.words) or column.is_amount or column.on_shared_scale:
        return False
    return column.low in (0, 1) and column.has_levels(min(column.count / 2, 5 * FEW_LEVELS))


def _has_few_codes(column: Column) -> bool:
    if column.count < 12 or column.is_amount:
        return False
    return column.has_levels(min(FEW_LEVELS, column.count / 2))


def _has_codes_at_edge(column: Column) -> bool:
    """In first or last place, and unlike the other columns."""
    if not (column.at_edge and _has_few_codes(column)):
        return False
    among = column.among
    binaries = int((among.whole & (among.high - among.low == 1)).sum())
    is_lone_binary = column.has_levels(2) and binaries == (column.span == 1) and among.width > 4
    return among.codes_are_rare or is_lone_binary


def _is_unnamed_class(column: Column) -> bool:
    return column.unnamed and _has_codes_at_edge(column)


def _is_listed_in_blocks(column: Column) -> bool:
    if not (column.among.codes_are_rare and _has_few_codes(column)):
        return False
    sizes = column.level_sizes
    in_blocks = np.count_nonzero(np.diff(column.values)) == len(sizes) - 1
    return bool(in_blocks and sizes.min() >= 3 and column.within(0, len(sizes) + column.at_edge))


def _leads_blocks(column: Column) -> bool:
    """A first column that numbers plots or genotypes, with their replicates side by side."""
    if not (column.first and column.at_edge and column.count >= 12) or column.is_amount:
        return False
    if column.on_shared_scale or not column.has_levels(column.count / 1.5):
        return False
    sizes = column.level_sizes
    is_even = len(sizes) > 2 and np.mean(sizes == np.median(sizes)) >= 0.7
    return bool(is_even and np.count_nonzero(np.diff(column.values)) == len(sizes) - 1)


def _stands_as_class(column: Column) -> bool:
    # In a short table, a rare count is a 0 or a 1 by chance.
    if not (_has_codes_at_edge(column) and (column.among.codes_are_rare or column.count >= 30)):
        return False
    sizes = column.level_sizes
    is_even = sizes.min() > 0.15 * sizes.sum()
    return len(sizes) == 2 or bool(len(sizes) == 3 and column.within(0, 3) and is_even)


def _alone_between(column: Column, low: float, high: float) -> bool:
    """Many columns in one narrow range are measurements that share a scale."""
    if not column.within(low, high) or column.count < 12 or column.is_amount:
        return False
    return int(column.among.between(low / 2, 2 * high).sum()) <= max(2, column.among.width // 4)


def _may_be_years(column: Column) -> bool:
    is_property = "year" in column.words  # "year built" measures a house's age
    return not is_property and _alone_between(column, 1950, 2035) and column.span <= 50


def _may_be_days(column: Column) -> bool:
    return _alone_between(column, *SPREADSHEET_DAYS) and column.span < 4000


def _days_role(column: Column) -> Role:
    return _label_or_nothing(column) if column.rises or column.evenly_spaced else "feature"


def _whole(evidence: Callable[[Column], object]) -> Callable[[Column], object]:
    return lambda column: column.whole and evidence(column)


# The first rule whose evidence holds decides.
RULES = (
    Rule(Reason.SURVEY_TOOL, "ignore", lambda column: column.name in column.among.survey_fields),
    Rule(Reason.CONSTANT, "ignore", lambda column: column.among.constant[column.index]),
    Rule(Reason.MOSTLY_EMPTY, "ignore", lambda column: column.among.mostly_empty[column.index]),
    Rule(Reason.EARLIER_RESULT, "supplementary", _is_earlier_result),
    Rule(Reason.COORDINATE, "supplementary", _is_coordinate),
    Rule(Reason.MAYBE_COORDINATE, "supplementary", _is_grid_reference),
    Rule(Reason.ROW_NAMES, "label", _whole(_holds_row_names)),
    Rule(Reason.DATE_PART, _group_or_label, _whole(_is_date_part)),
    Rule(Reason.DATES, _label_or_nothing, _whole(_is_date)),
    Rule(Reason.DATES, _label_or_nothing, _is_fractional_date),
    Rule(Reason.CLOCK, "label", _is_clock),
    Rule(Reason.COUNTER, "label", _whole(_numbers_every_row)),
    Rule(Reason.COUNTER, "label", _whole(_is_ranking)),
    Rule(Reason.ID, "label", _whole(_is_identifier)),
    Rule(Reason.MAYBE_COUNTER, "label", _whole(_counts_up)),
    Rule(Reason.MAYBE_COUNTER, "label", _is_running_time),
    Rule(Reason.MEASUREMENT, "feature", _whole(_is_survey_item)),
    Rule(Reason.SERIAL_NUMBER, "label", _whole(_is_serial_number)),
    Rule(Reason.NAMED_AS_CODE, _code_role, _whole(_is_named_as_code)),
    Rule(Reason.NAMED_AS_CODE, _code_role, _whole(_is_design_code)),
    Rule(Reason.NAMED_AS_CODE, "group", _whole(_is_occasion)),
    Rule(Reason.NAMED_AS_CODE, "ignore", lambda column: column.words == "id"),  # 6.1 after 6
    Rule(Reason.CLASS_CODE, "group", _whole(_is_named_as_class)),
    Rule(Reason.CLASS_CODE, "group", _whole(_is_unnamed_class)),
    Rule(Reason.ANNOTATION, _annotation_role, lambda c: c.name in c.among.table.annotations),
    Rule(Reason.MAYBE_ID, _code_role, _whole(_may_be_identifier)),
    Rule(Reason.MAYBE_CYCLE, _code_role, _whole(_counts_in_cycles)),
    Rule(Reason.MAYBE_CLASS_BY_NAME, "group", _whole(_numbers_units_of_study)),
    Rule(Reason.MAYBE_CLASS_BY_ORDER, "group", _whole(_is_listed_in_blocks)),
    Rule(Reason.MAYBE_CLASS_BY_ORDER, _code_role, _whole(_leads_blocks)),
    Rule(Reason.MAYBE_CLASS_BY_PLACE, "group", _whole(_stands_as_class)),
    Rule(Reason.MAYBE_YEARS, _group_or_label, _whole(_may_be_years)),
    Rule(Reason.MAYBE_DAYS, _days_role, _may_be_days),
    Rule(Reason.MAYBE_ID, _label_or_nothing, _whole(_runs_on)),
)


def _verdict(column: Column) -> Assignment:
    for reason, role, evidence in RULES:
        if evidence(column):
            return Assignment(role if isinstance(role, str) else role(column), reason)
    return MEASUREMENT


def number_roles(among: Surroundings) -> dict[str, Assignment]:
    """Each column's role, judged by itself."""
    verdicts = {column.name: _verdict(column) for column in among.suspects()}
    return {name: verdicts.get(name, MEASUREMENT) for name in among.table.number_columns}
