"""Which number columns are measurements, and which are IDs, dates or class codes."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np

from pca_engine import Vector
from pca_workbench.analysis.arrays import is_constant, sample_rows
from pca_workbench.analysis.data.profile import data_rows, table_profile
from pca_workbench.analysis.roles.reasons import (
    CLASS_CODE,
    CONSTANT,
    FEW_LEVELS,
    MEASUREMENT,
    MOSTLY_EMPTY,
    Assignment,
)
from pca_workbench.reading import Table


def _ending_in(words: str) -> re.Pattern[str]:
    return re.compile(rf"(?:^|[ ]|(?<=[^\x00-\x7f]))(?:{words})$")


_ID = _ending_in("id|ident|identifier|code|zip|zipcode|postcode|fips|phone|编号|序号|代码|学号")
_ID_IF_DISTINCT = re.compile(
    r"^(?:no|nr|n°|#|num|number|index|idx|row|rownames|obs|key|unnamed 0|sample|subject|patient"
    r"|case|participant|respondent)$|\b(?:no|nr|number)$|^id\b"
    r"|^(?:user|customer|patient|subject|sample|case|order|product|item|row|record|geo|u|p)id$"
)
_CLASS = _ending_in(
    "^y|p?class|classe|clase|klasse|target|label|group|groupe|grupo|gruppe|category|type|kind|species"
    "|variety|cultivar|cluster|batch|plate|site|region|origin|sex|gender|treatment|condition"
    "|cohort|diagnosis|outcome|status|segment|channel|类别|分组|性别"
)
# Who or what was measured, and on which occasion. Each could name a quantity too.
_DESIGN = re.compile(
    r"^(?:index|sample|subject|subj|patient|participant|judge|juge|panell?ist|assessor|rater|plot"
    r"|block|bloc|rep|replicate|replication|répétition|session|séance|seance|trial|run|wave)"
    r"(?: (?:no|nr|num|number))?$"
)
_QUANTITY = re.compile(r"\b(?:n|num|number|count|counts|total|score|rating|of|per)\b")
_YEAR = _ending_in("year|yr|année|annee|año|ano|jahr|年|年份")
_PERIOD = re.compile(r"^(?:time|period|time period|date)$")
_CALENDAR = re.compile(r"^(?:month|mois|day|weekday|day of week|week|quarter|月|月份)$")
_MOMENT = _ending_in("date|time|timestamp|datetime|epoch|created|updated|at|日期")
_TELLING = re.compile(
    "|".join(
        p.pattern
        for p in (_ID, _ID_IF_DISTINCT, _CLASS, _DESIGN, _YEAR, _PERIOD, _CALENDAR, _MOMENT)
    )
)
_NAMED_AS_CODE = Assignment("ignore", "named as a code, not a measurement")


def words_of(name: str) -> str:
    """`customerID` and `Customer_Id` both give `customer id`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return " ".join(re.findall(r"[^\W_]+°?|#", spaced.casefold()))


@dataclass(frozen=True, eq=False)
class _WholeNumbers:
    """The evidence on a column that holds nothing but whole numbers."""

    words: str
    values: Vector  # in row order, without gaps
    level_sizes: np.ndarray
    first: bool
    last: bool
    unnamed: bool
    on_shared_scale: bool  # several columns run over just this range, as items and ranks do
    unlike_the_rest: bool  # most other columns have many values, as a survey's items do not
    lone_binary: bool  # no other column has just two values
    largest_after_first: float  # in magnitude, over the table's other number columns

    @property
    def distinct(self) -> bool:
        return len(self.level_sizes) == len(self.values)

    def within(self, low: float, high: float) -> bool:
        return bool(low <= self.values.min() and self.values.max() <= high)


def _is_date(column: _WholeNumbers) -> bool:
    if column.within(19000101, 21001231):
        month, day = column.values // 100 % 100, column.values % 100
        if ((month >= 1) & (month <= 12) & (day >= 1) & (day <= 31)).all():
            return True
    if not _MOMENT.search(column.words):
        return False
    spreadsheet_days = column.words.endswith("date") and column.within(20_000, 80_000)
    return spreadsheet_days or column.within(1e8, 1e19)


def _is_counter(column: _WholeNumbers) -> bool:
    # In a tiny table, 1, 2, 3 is as likely to be a measurement.
    enough = len(column.values) >= (6 if column.first else 12)
    # Deleted rows leave holes in a counter, and ties make a ranking pause.
    steps = np.diff(column.values)
    # One that starts elsewhere may be a sorted age or temperature.
    share = 0.85 if column.values[0] in (0, 1) or column.unnamed else 1
    return enough and bool((steps >= 0).all() and np.mean(steps == 1) >= share)


def _is_serial_number(column: _WholeNumbers) -> bool:
    """With no name to go by: long numbers that lead each row, seldom repeat and dwarf the rest."""
    if not (column.first and column.unnamed and len(column.values) >= 12):
        return False
    seldom_repeats = len(column.level_sizes) >= 0.85 * len(column.values)
    least = max(1e4, 50 * column.largest_after_first)
    return seldom_repeats and bool(np.median(column.values) > least)


def _is_design_code(column: _WholeNumbers) -> bool:
    """Judges, plots or replicates, numbered from the start with hardly a number skipped."""
    if not _DESIGN.search(column.words) or column.distinct or column.within(0, 1):
        return False
    return column.values.min() in (0, 1) and column.within(0, 1.2 * len(column.level_sizes))


def _is_identifier(column: _WholeNumbers) -> bool:
    if not column.distinct:
        return False
    if _ID.search(column.words):
        return True
    count, span = len(column.values), float(np.ptp(column.values))
    if _ID_IF_DISTINCT.search(column.words) and (column.first or span < 3 * count):
        return True
    # Measurements packed this densely would repeat a value.
    return column.first and not column.on_shared_scale and count >= 30 and span < count**2 / 20


def _is_class_code(column: _WholeNumbers) -> bool:
    sizes = column.level_sizes
    if len(column.values) < 2 * len(sizes) or _QUANTITY.search(column.words):
        return False
    if _CLASS.search(column.words):
        return len(sizes) <= 5 * FEW_LEVELS or len(column.values) >= 20 * len(sizes)
    if len(sizes) > FEW_LEVELS or len(column.values) < 12:
        return False
    at_edge = column.first or column.last
    if not column.unlike_the_rest:
        return at_edge and column.unnamed and column.lone_binary
    if np.count_nonzero(np.diff(column.values)) == len(sizes) - 1:  # listed class by class
        return bool(sizes.min() >= 3 and column.within(0, len(sizes) + at_edge))
    three_classes = len(sizes) == 3 and column.within(0, 3) and sizes.min() > 0.15 * sizes.sum()
    return at_edge and bool(column.unnamed or len(sizes) == 2 or three_classes)


def _whole_number_role(column: _WholeNumbers) -> Assignment:
    is_year = _YEAR.search(column.words) and column.within(1000, 2200)
    is_year = is_year or (_PERIOD.search(column.words) and column.within(1900, 2100))
    if is_year or (_CALENDAR.search(column.words) and column.within(0, 53)):
        repeats = len(column.values) >= 2 * len(column.level_sizes)
        return Assignment("group" if repeats else "label", "part of a date")
    if _is_date(column):
        return Assignment("label" if column.distinct else "ignore", "dates")
    if _is_counter(column):
        return Assignment("label", "a row counter")
    if column.on_shared_scale and " " in column.words and len(column.level_sizes) > 3:
        return MEASUREMENT  # a survey's "Health status" is no class
    if _is_identifier(column):
        return Assignment("label", "an ID: a different whole number in every row")
    if _is_serial_number(column):
        return Assignment("label", "long numbers in the first column that look like IDs")
    if _ID.search(column.words) or _is_design_code(column):
        few = len(column.level_sizes) <= min(5 * FEW_LEVELS, len(column.values) / 2)
        return CLASS_CODE if few else _NAMED_AS_CODE
    return CLASS_CODE if _is_class_code(column) else MEASUREMENT


def number_roles(table: Table) -> dict[str, Assignment]:
    rows, columns, names = data_rows(table), table_profile(table), table.number_columns
    sample = table.numbers[rows[sample_rows(len(rows), 64)]]
    whole = ~(np.abs(sample - np.round(sample)) > 0).any(axis=0)
    constant = is_constant(columns.low, columns.high)
    few_valued = whole & ~constant & (columns.high - columns.low <= FEW_LEVELS)
    coded_are_rare = int(few_valued.sum()) <= max(1, len(names) // 8)
    has_header = len(table.unnamed) < len(table.columns) / 2

    ranges = list(zip(columns.low.tolist(), columns.high.tolist(), strict=True))
    range_counts = Counter(ranges)
    binaries = int((whole & (columns.high - columns.low == 1)).sum())
    magnitudes = np.fmax(np.abs(columns.low), np.abs(columns.high))
    largest_after_first = float(np.fmax.reduce(magnitudes[1:], initial=0))

    roles = dict.fromkeys(names, MEASUREMENT)
    for index in np.flatnonzero(whole & ~constant):
        name = names[index]
        words = "" if name in table.unnamed else words_of(name)
        first, last = index == 0, index == len(names) - 1
        may_count = columns.high[index] - columns.low[index] == len(rows) - 1
        may_be_date = columns.low[index] >= 19000101 and columns.high[index] <= 21001231
        suspect = first or last or may_count or may_be_date or _TELLING.search(words)
        if not (suspect or (few_valued[index] and coded_are_rare)):
            continue  # spares a sort of every column in a large table of counts
        values = table.numbers[rows, index]
        values = values[~np.isnan(values)]
        if (values == np.round(values)).all():
            sizes = np.unique(values, return_counts=True)[1]
            unnamed = name in table.unnamed
            shared = range_counts[ranges[index]] > 3
            is_zero_one = columns.high[index] - columns.low[index] == 1
            column = _WholeNumbers(
                words,
                values,
                sizes,
                first,
                last,
                unnamed,
                on_shared_scale=shared,
                unlike_the_rest=coded_are_rare,
                lone_binary=len(sizes) == 2 and binaries == is_zero_one and len(names) > 4,
                largest_after_first=largest_after_first,
            )
            row_names = unnamed and has_header and name == table.columns[0] and column.distinct
            roles[name] = (
                Assignment("label", "row names") if row_names else _whole_number_role(column)
            )
    for name in names:
        if name.casefold() == "id" and roles[name] is MEASUREMENT:  # even with 6.1 after 6
            roles[name] = _NAMED_AS_CODE
    for name in table.annotations & roles.keys():
        if roles[name] is MEASUREMENT:
            coded = few_valued[table.number_index[name]]
            roles[name] = CLASS_CODE if coded else Assignment("supplementary", "an annotation")
    roles.update({names[i]: MOSTLY_EMPTY for i in np.flatnonzero(columns.gaps > len(rows) / 2)})
    roles.update({names[i]: CONSTANT for i in np.flatnonzero(constant & (len(rows) > 1))})
    return roles
