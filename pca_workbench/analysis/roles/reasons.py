"""A role with its reason."""

from enum import StrEnum
from typing import NamedTuple

from pca_workbench.analysis.settings import Role


class Reason(StrEnum):
    """Code tells reasons apart by their members; the values are only for reading."""

    CHOSEN = "your choice"
    MEASUREMENT = "numbers that vary"
    CONSTANT = "the same value in every row"
    MOSTLY_EMPTY = "more than half empty"
    ANNOTATION = "an annotation"
    SURVEY_TOOL = "recorded by the survey tool, not an answer"
    ROW_NAMES = "row names"
    COUNTER = "a row counter or ranking"
    ID = "an ID: a different whole number in every row"
    SERIAL_NUMBER = "long numbers in the first column that look like IDs"
    NAMED_AS_CODE = "named as a code, not a measurement"
    CLASS_CODE = "a few whole numbers that look like class codes"
    DATES = "dates"
    DATE_PART = "part of a date"
    CLOCK = "the time of each reading"
    COORDINATE = "a map coordinate"
    SUM = "the sum of other columns, which would count twice"
    AVERAGE = "the average of other columns, which would count twice"
    RESCALED_COPY = "another column on a standard scale, which would count twice"
    EARLIER_RESULT = "the scores of an earlier analysis"
    FEW_VALUES = "text with few different values"
    MANY_VALUES = "text with too many different values for a group"
    TELLS_APART = "text that tells the rows apart"
    OTHER_LABEL = "another column is the label"
    ONLY_COORDINATES = "a map coordinate, in a table with too few measurements"
    ONLY_CATEGORIES = "a category, in a table with too few measurements"

    # The evidence falls short of proof, so the user is asked.
    MAYBE_COUNTER = "it rises from row to row, as a counter or a clock does"
    MAYBE_CYCLE = "it counts up and starts again, as hours or replicates do"
    MAYBE_ID = "it looks like a serial number"
    MAYBE_CLASS_BY_ORDER = "its whole numbers come in blocks, as classes do"
    MAYBE_CLASS_BY_PLACE = "its few whole numbers stand first or last, as class codes do"
    MAYBE_CLASS_BY_NAME = "it is named after a place or an institution, and numbered from the start"
    MAYBE_CATEGORY = "it is named like a category, and its whole numbers recur"
    MAYBE_CLASS_BY_BALANCE = "it numbers groups of one size, as in a planned study"
    MAYBE_CLASS_BY_TEXT = "each of its numbers stands for one value of a text column"
    MAYBE_CLASS_BY_TURN = "each new value in it is the next number, as when things are given codes"
    MAYBE_SET_LEVEL = "it is a time or a dose with a few set values, as in a planned study"
    MAYBE_TWO_CLASSES = "its only numbers are 1 and 2, as the codes of two classes are"
    MAYBE_OUTCOME = "it is named like an outcome or a treatment, which is there to colour by"
    MAYBE_NAMED_ID = "it is named after something that is numbered, not measured"
    MAYBE_SHAPELESS = "they start at 0 or 1, and are not spread as counts or grades are"
    MAYBE_CODES_TOO = "they are numbered like other columns that seem to be"
    MAYBE_LONG_CODES = "they all have the same length, and the same few recur"
    MAYBE_DATE_PART = "it looks like part of a date"
    MAYBE_CODES = "the other columns jump about from one number to the next"
    MAYBE_YEARS = "its numbers look like years"
    MAYBE_DAYS = "its numbers look like a spreadsheet's dates"
    MAYBE_COORDINATE = "its numbers look like map coordinates"
    MAYBE_INTERVAL = "it looks like the start or end of the stretch that was measured"
    MAYBE_RESULT = "it is named like the scores of an earlier analysis"
    MAYBE_ERROR = "it is named like the error or spread of another column"
    MAYBE_TOTAL = "a total or ranking that follows from the other columns would count them twice"

    @property
    def is_doubtful(self) -> bool:
        return self.name.startswith("MAYBE_")


class Assignment(NamedTuple):
    role: Role
    reason: Reason


MEASUREMENT = Assignment("feature", Reason.MEASUREMENT)
CONSTANT = Assignment("ignore", Reason.CONSTANT)
MOSTLY_EMPTY = Assignment("ignore", Reason.MOSTLY_EMPTY)

FEW_LEVELS = 12
