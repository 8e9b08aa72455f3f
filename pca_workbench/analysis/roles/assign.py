"""What each column is for, and why."""

from collections.abc import Mapping

from pca_workbench.analysis.cache import once
from pca_workbench.analysis.roles.codes import codes_alike, unordered_codes
from pca_workbench.analysis.roles.companions import companion_roles
from pca_workbench.analysis.roles.evidence import Surroundings
from pca_workbench.analysis.roles.names import ADDRESS, OUTCOME, survey_tool_fields, words_of
from pca_workbench.analysis.roles.numbers import number_roles
from pca_workbench.analysis.roles.reasons import FEW_LEVELS, MEASUREMENT, Assignment, Reason
from pca_workbench.analysis.roles.spelling import spelled_out
from pca_workbench.analysis.roles.text import text_roles
from pca_workbench.analysis.roles.totals import derived_roles
from pca_workbench.analysis.settings import Settings
from pca_workbench.notes import Refusal, listed
from pca_workbench.reading import Table

Roles = Mapping[str, Assignment]
_ANALYSED_PLACE = Assignment("feature", Reason.ONLY_COORDINATES)
_AS_MEASURED = (
    MEASUREMENT,
    Assignment("feature", Reason.MAYBE_SHAPELESS),
    Assignment("feature", Reason.MAYBE_LONG_CODES),
)


@once
def suggested_roles(table: Table) -> Roles:
    """A role for every column, in the file's order, with one label at most."""
    among = Surroundings(table)
    alone = number_roles(among) | text_roles(table)
    measured = [name for name in alone if alone[name] in _AS_MEASURED]
    companions = companion_roles(among, measured)
    measured = [name for name in measured if name not in companions]
    # These depend on the other columns' roles. Only the first two can speak of the same column.
    together = {
        **unordered_codes(among, measured),
        **derived_roles(table, measured),
        **companions,
        **_stand_ins(table, alone),
        **_one_label(table, alone),
    }
    roles = {name: together.get(name) or alone[name] for name in table.columns}
    return roles | codes_alike(among, roles)


def _stand_ins(table: Table, roles: Roles) -> Roles:
    """What is analysed in a table with fewer than two measurements."""
    lacking = 2 - sum(role == "feature" for role, _ in roles.values())
    if lacking <= 0:
        return {}
    if len(categories := _categories_as_features(table, roles)) >= lacking:
        return categories
    places = [name for name, (_, reason) in roles.items() if reason is Reason.COORDINATE]
    found = {**categories, **dict.fromkeys(places, _ANALYSED_PLACE)}
    if len(found) >= lacking:
        return found
    # A doubt is no ground for a refusal. Codes that take part after all are still asked about.
    axes = [name for name, (_, reason) in roles.items() if reason is Reason.MAYBE_COORDINATE]
    codes = {
        name: Assignment("feature", reason)
        for name, (role, reason) in roles.items()
        if reason.is_doubtful and role in ("group", "supplementary")
    }
    return found | (dict.fromkeys(axes, _ANALYSED_PLACE) or codes)


def _categories_as_features(table: Table, roles: Roles) -> Roles:
    beside = table.annotations | survey_tool_fields(table.columns)
    groups = [
        name
        for name, text in table.text.items()
        if roles[name].role == "group" and len(text.levels) <= 5 * FEW_LEVELS and name not in beside
    ]
    # An outcome is there to colour by, where enough is left without it.
    inputs = [name for name in groups if not OUTCOME.search(spelled_out(name))]
    chosen = inputs if len(inputs) > 3 else groups
    return dict.fromkeys(chosen, Assignment("feature", Reason.ONLY_CATEGORIES))


def _one_label(table: Table, roles: Roles) -> Roles:
    labels = [name for name, (role, _) in roles.items() if role == "label"]
    labels.sort(key=lambda name: _label_rank(table, name))
    chosen = {name: Assignment("ignore", roles[name].reason) for name in labels[1:]}
    if labels and roles[labels[0]].reason is Reason.MANY_VALUES:
        chosen[labels[0]] = Assignment("label", Reason.TELLS_APART)
    return chosen


def _label_rank(table: Table, name: str) -> tuple[int, bool]:
    """On a chart, a name says most, then a date, then a number; text that repeats says least."""
    if name not in table.text:
        return 2, False
    text = table.text[name]
    kind = 3 if len(text.levels) < table.n_rows / 4 else int(text.is_date)
    # A network address can identify a person, and does not belong on a chart.
    return 4 if ADDRESS.fullmatch(words_of(name)) else kind, len(text.levels) < table.n_rows / 2


def assigned_roles(table: Table, settings: Settings) -> Roles:
    """The suggested roles with the user's on top."""
    roles = dict(suggested_roles(table))
    if unknown := [name for name, _ in settings.roles if name not in roles]:
        raise Refusal(
            f"The table has no column named {listed(unknown)}; "
            f"its columns are {listed(table.columns, 8)}."
        )
    chosen_labels = [name for name, role in settings.roles if role == "label"]
    for name, role in settings.roles:
        if role != roles[name].role or roles[name].reason.is_doubtful:
            roles[name] = Assignment(role, Reason.CHOSEN)
    for name, (role, _) in roles.items():
        if role == "label" and chosen_labels and name != chosen_labels[-1]:
            roles[name] = Assignment("ignore", Reason.OTHER_LABEL)
    return roles
