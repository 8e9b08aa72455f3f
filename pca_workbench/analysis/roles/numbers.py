"""Which number columns are measurements: one rule for each other thing that they can be.

A rule that rests on the order of the rows, or on the place of a named column, is only a doubt.
"""

from collections.abc import Callable
from typing import NamedTuple

from pca_workbench.analysis.roles import classes, companions, identifiers, places, times
from pca_workbench.analysis.roles.evidence import Column, Surroundings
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


def _days_role(column: Column) -> Role:
    return _label_or_nothing(column) if column.rises or column.evenly_spaced else "feature"


def _whole(evidence: Callable[[Column], object]) -> Callable[[Column], object]:
    return lambda column: column.whole and evidence(column)


def _closely(evidence: Callable[[Column], object]) -> Callable[[Column], object]:
    """For weak signs, which some of a wide table's columns would show by chance."""
    return lambda column: column.among.looks_closely(column.index) and evidence(column)


def _code(evidence: Callable[[Column], object]) -> Callable[[Column], object]:
    return _closely(_whole(evidence))


# The first rule whose evidence holds decides.
RULES = (
    Rule(Reason.SURVEY_TOOL, "ignore", lambda column: column.name in column.among.survey_fields),
    Rule(Reason.CONSTANT, "ignore", lambda column: column.among.constant[column.index]),
    Rule(Reason.MOSTLY_EMPTY, "ignore", lambda column: column.among.mostly_empty[column.index]),
    Rule(Reason.EARLIER_RESULT, "supplementary", companions.is_earlier_result),
    Rule(Reason.MAYBE_RESULT, "supplementary", _closely(companions.may_be_earlier_result)),
    Rule(Reason.COORDINATE, "supplementary", places.is_coordinate),
    Rule(Reason.COORDINATE, "supplementary", _closely(places.is_axis_of_map)),
    Rule(Reason.MAYBE_COORDINATE, "supplementary", _closely(places.is_one_of_two_axes)),
    Rule(Reason.MAYBE_COORDINATE, "supplementary", _closely(places.looks_like_coordinate)),
    Rule(Reason.MAYBE_INTERVAL, "supplementary", _closely(places.is_end_of_interval)),
    Rule(Reason.ROW_NAMES, "label", _whole(identifiers.holds_row_names)),
    Rule(Reason.DATE_PART, _group_or_label, _whole(times.is_date_part)),
    Rule(Reason.DATE_PART, _group_or_label, _code(times.runs_through_calendar)),
    Rule(Reason.DATES, _label_or_nothing, _whole(times.is_date)),
    Rule(Reason.DATES, _label_or_nothing, times.is_fractional_date),
    Rule(Reason.CLOCK, "label", times.is_clock),
    Rule(Reason.COUNTER, "label", _whole(identifiers.numbers_every_row)),
    Rule(Reason.COUNTER, "label", _whole(identifiers.is_ranking)),
    Rule(Reason.ID, "label", _whole(identifiers.is_identifier)),
    Rule(Reason.MAYBE_COUNTER, "label", _whole(identifiers.counts_up)),
    Rule(Reason.MAYBE_COUNTER, "label", times.is_running_time),
    Rule(Reason.MEASUREMENT, "feature", _whole(classes.is_survey_item)),
    Rule(Reason.SERIAL_NUMBER, "label", _whole(identifiers.is_serial_number)),
    Rule(Reason.NAMED_AS_CODE, _code_role, _whole(identifiers.is_named_as_code)),
    Rule(Reason.NAMED_AS_CODE, _code_role, _whole(classes.is_design_code)),
    Rule(Reason.NAMED_AS_CODE, "group", _whole(classes.is_occasion)),
    Rule(Reason.NAMED_AS_CODE, "ignore", lambda column: column.words == "id"),  # 6.1 after 6
    Rule(Reason.MAYBE_CATEGORY, "group", _whole(classes.is_loosely_named_as_class)),
    Rule(Reason.CLASS_CODE, "group", _whole(classes.is_named_as_class)),
    Rule(Reason.CLASS_CODE, "group", _whole(classes.is_unnamed_class)),
    Rule(Reason.CLASS_CODE, "group", _code(classes.has_legend)),
    Rule(Reason.ANNOTATION, _annotation_role, lambda c: c.name in c.among.table.annotations),
    Rule(Reason.MAYBE_ID, _code_role, _whole(identifiers.may_be_identifier)),
    Rule(Reason.MAYBE_CYCLE, _code_role, _whole(identifiers.counts_in_cycles)),
    Rule(Reason.MAYBE_CATEGORY, "feature", _code(classes.counts_units_of_study)),
    Rule(Reason.MAYBE_CLASS_BY_NAME, "group", _whole(classes.numbers_units_of_study)),
    Rule(Reason.MAYBE_CLASS_BY_ORDER, "group", _whole(classes.is_listed_in_blocks)),
    Rule(Reason.MAYBE_CLASS_BY_ORDER, _code_role, _whole(classes.leads_blocks)),
    Rule(Reason.MAYBE_CLASS_BY_PLACE, "group", _whole(classes.stands_as_class)),
    Rule(Reason.MAYBE_YEARS, _group_or_label, _whole(times.may_be_years)),
    Rule(Reason.MAYBE_DAYS, _days_role, times.may_be_days),
    Rule(Reason.MAYBE_ID, _label_or_nothing, _whole(identifiers.runs_on)),
    Rule(Reason.MAYBE_DATE_PART, _group_or_label, _code(times.may_be_date_part)),
    Rule(Reason.MAYBE_SET_LEVEL, "group", _closely(times.is_set_level)),
    Rule(Reason.MAYBE_CYCLE, _code_role, _code(times.ticks_on)),
    Rule(Reason.MAYBE_COUNTER, "label", _closely(times.is_axis)),
    Rule(Reason.MAYBE_COUNTER, "label", _code(identifiers.leads_in_order)),
    Rule(Reason.MAYBE_CLASS_BY_TEXT, _code_role, _code(classes.mirrors_text)),
    Rule(Reason.MAYBE_CATEGORY, _code_role, _code(classes.is_named_as_category)),
    Rule(Reason.MAYBE_NAMED_ID, _code_role, _code(identifiers.is_named_after_entity)),
    Rule(Reason.MAYBE_NAMED_ID, _code_role, _code(identifiers.is_recurring_number)),
    Rule(Reason.MAYBE_OUTCOME, "group", _code(classes.is_outcome_flag)),
    Rule(Reason.MAYBE_CLASS_BY_BALANCE, _code_role, _code(classes.is_balanced)),
    Rule(Reason.MAYBE_CLASS_BY_ORDER, _code_role, _code(classes.is_sorted_in_blocks)),
    Rule(Reason.MAYBE_CLASS_BY_TURN, _code_role, _code(classes.is_numbered_as_met)),
    Rule(Reason.MAYBE_TWO_CLASSES, "group", _code(classes.is_one_or_two)),
    Rule(Reason.MAYBE_SHAPELESS, "feature", _code(classes.is_shapeless)),
    Rule(Reason.MAYBE_SHAPELESS, "feature", _code(classes.has_many_codes)),
    Rule(Reason.MAYBE_LONG_CODES, "feature", _code(identifiers.may_be_long_code)),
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
