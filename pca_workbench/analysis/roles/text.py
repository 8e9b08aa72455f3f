"""Which text columns are groups, and which name the rows."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from pca_workbench.analysis.roles.reasons import FEW_LEVELS, Assignment, Reason
from pca_workbench.analysis.settings import Role
from pca_workbench.reading import Table


class _Column(NamedTuple):
    rows: int
    filled: int
    levels: int
    is_date: bool
    unnamed: bool

    @property
    def is_sparse(self) -> bool:
        return self.filled < self.rows / 2


def _groups_rows(column: _Column) -> bool:
    # Many groups must be well filled, or the column is closer to a name than to a grouping.
    levels, filled = column.levels, column.filled
    most_levels = 0.6 * filled if levels <= 2 * FEW_LEVELS else min(filled / 3, 1000)
    return levels <= most_levels or levels < min(filled, 4)


# The first rule whose evidence holds decides.
_RULES: tuple[tuple[Reason, Role, Callable[[_Column], bool]], ...] = (
    (Reason.CONSTANT, "ignore", lambda c: c.levels < 2 and c.filled in (0, c.rows)),
    (Reason.MOSTLY_EMPTY, "ignore", lambda c: c.unnamed and c.is_sparse),  # flags or remarks
    (Reason.DATES, "label", lambda c: c.is_date and c.levels > c.filled / 2),
    (Reason.DATES, "ignore", lambda c: c.is_date),
    (Reason.FEW_VALUES, "group", _groups_rows),
    (Reason.MOSTLY_EMPTY, "ignore", lambda c: c.is_sparse),
    (Reason.MANY_VALUES, "label", lambda c: True),
)


def text_roles(table: Table) -> dict[str, Assignment]:
    roles = {}
    for name, text in table.text.items():
        filled = int(np.count_nonzero(text.codes >= 0))
        facts = _Column(table.n_rows, filled, len(text.levels), text.is_date, name in table.unnamed)
        roles[name] = next(Assignment(role, why) for why, role, holds in _RULES if holds(facts))
    return roles
