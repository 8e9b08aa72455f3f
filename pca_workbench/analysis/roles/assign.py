"""What each column is for, and why."""

from collections.abc import Mapping

import numpy as np

from pca_workbench.analysis.cache import once
from pca_workbench.analysis.roles.numbers import number_roles, words_of
from pca_workbench.analysis.roles.reasons import (
    CHOSEN,
    CONSTANT,
    FEW_LEVELS,
    MANY_VALUES,
    MOSTLY_EMPTY,
    NO_TEXT_FEATURE,
    Assignment,
)
from pca_workbench.analysis.roles.survey import survey_roles
from pca_workbench.analysis.settings import Settings
from pca_workbench.notes import Refusal, listed
from pca_workbench.reading import Table, Text


def _text_role(text: Text, unnamed: bool) -> Assignment:
    levels, filled = len(text.levels), int(np.count_nonzero(text.codes >= 0))
    if levels < 2 and filled in (0, len(text.codes)):
        return CONSTANT
    if unnamed and filled < len(text.codes) / 2:
        return MOSTLY_EMPTY  # flags or remarks beside the numbers
    if text.is_date:
        return Assignment("label" if levels > filled / 2 else "ignore", "dates")
    # Many groups must be well filled, or the column is closer to a name than to a grouping.
    most_levels = 0.6 * filled if levels <= 2 * FEW_LEVELS else min(filled / 3, 1000)
    if levels <= most_levels or levels < min(filled, 4):
        return Assignment("group", f"text with {levels:,} different values")
    if filled < len(text.codes) / 2:
        return MOSTLY_EMPTY
    return MANY_VALUES


def _label_rank(table: Table, name: str) -> tuple[int, bool]:
    """On a chart, a name says most, then a date, then a number; text that repeats says least."""
    if name not in table.text:
        return 2, False
    text = table.text[name]
    kind = 3 if len(text.levels) < table.n_rows / 4 else int(text.is_date)
    # A network address can identify a person, and does not belong on a chart.
    is_address = words_of(name).replace(" ", "") in ("ip", "ipaddr", "ipaddress")
    return 4 if is_address else kind, len(text.levels) < table.n_rows / 2


@once
def suggested_roles(table: Table) -> Mapping[str, Assignment]:
    """A role for every column, in the file's order, with one label at most."""
    roles = number_roles(table) | survey_roles(table)
    roles |= {name: _text_role(text, name in table.unnamed) for name, text in table.text.items()}
    labels = [name for name in table.columns if roles[name].role == "label"]
    labels.sort(key=lambda name: _label_rank(table, name))
    roles.update({name: Assignment("ignore", roles[name].reason) for name in labels[1:]})
    if labels and roles[labels[0]] == MANY_VALUES:
        roles[labels[0]] = Assignment("label", "text that tells the rows apart")
    return {name: roles[name] for name in table.columns}


def assigned_roles(table: Table, settings: Settings) -> Mapping[str, Assignment]:
    """The suggested roles with the user's on top. Text cannot become a feature."""
    roles = dict(suggested_roles(table))
    if unknown := [name for name, _ in settings.roles if name not in roles]:
        raise Refusal(
            f"The table has no column named {listed(unknown)}; "
            f"its columns are {listed(table.columns, 8)}."
        )
    chosen_labels = [name for name, role in settings.roles if role == "label"]
    for name, role in settings.roles:
        if role == "feature" and name in table.text:
            roles[name] = Assignment(roles[name].role, NO_TEXT_FEATURE)
        elif role != roles[name].role:
            roles[name] = Assignment(role, CHOSEN)
    for name, (role, _) in roles.items():
        if role == "label" and chosen_labels and name != chosen_labels[-1]:
            roles[name] = Assignment("ignore", "another column is the label")
    return roles
