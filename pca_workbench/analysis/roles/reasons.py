"""A role with its reason."""

from typing import NamedTuple

from pca_workbench.analysis.settings import Role


class Assignment(NamedTuple):
    role: Role
    reason: str


MEASUREMENT = Assignment("feature", "numbers that vary")
CONSTANT = Assignment("ignore", "the same value in every row")
MOSTLY_EMPTY = Assignment("ignore", "more than half empty")
CLASS_CODE = Assignment("group", "a few whole numbers that look like class codes")
MANY_VALUES = Assignment("label", "text with too many different values for a group")
CHOSEN = "your choice"
NO_TEXT_FEATURE = "text cannot be a feature"

FEW_LEVELS = 12
