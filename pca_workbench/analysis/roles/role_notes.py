"""The notes and questions on roles that were guessed, each with the way to the other role."""

from collections.abc import Iterator, Mapping

from pca_workbench.analysis.roles.names import ANY_VALUE, VARIABLE_NAME, words_of
from pca_workbench.analysis.roles.reasons import Assignment, Reason
from pca_workbench.notes import Fix, Note, listed
from pca_workbench.reading import Table

_CODES = {
    Reason.CONSTANT: "constant-column",
    Reason.MOSTLY_EMPTY: "mostly-empty-column",
    Reason.SUM: "total-column",
    Reason.AVERAGE: "total-column",
}
_SIGNS_OF_CODES = (
    Reason.MAYBE_CODES,
    Reason.MAYBE_CODES_TOO,
    Reason.MAYBE_SHAPELESS,
    Reason.MAYBE_LONG_CODES,
)


def role_notes(table: Table, roles: Mapping[str, Assignment]) -> Iterator[Note]:
    """Nobody expects text in a PCA, and users know what they chose; all else is said."""
    left_out: dict[Reason, list[str]] = {}
    kept: dict[Reason, list[str]] = {}
    for name, (role, reason) in roles.items():
        if role == "feature":
            kept.setdefault(reason, []).append(name)
        elif name not in table.text and reason is not Reason.CHOSEN:
            left_out.setdefault(reason, []).append(name)
    for reason, names in left_out.items():
        # Losing a few sparse columns is routine. Losing much of the table is not.
        is_much = reason is Reason.MOSTLY_EMPTY and 3 * len(names) > sum(map(len, kept.values()))
        yield _left_out(reason, names, is_much)
    for reason, names in kept.items():
        if reason in _SIGNS_OF_CODES:
            yield _kept_as_amounts(reason, names)
        elif reason.is_doubtful:
            yield _kept_in_doubt(reason, names)
    if categories := kept.get(Reason.ONLY_CATEGORIES):
        text = (
            "The table has fewer than two measurements, so its categories are analysed: "
            f"{listed(categories, 8)}."
        )
        yield Note("categories-analysed", text)
        yield from _long_form(kept.get(Reason.MEASUREMENT, []), categories)


def _long_form(numbers: list[str], categories: list[str]) -> Iterator[Note]:
    """One column holds the values of all the variables, and another says which each is."""
    keys = [name for name in categories if VARIABLE_NAME.search(words_of(name))]
    if len(numbers) == 1 and keys and ANY_VALUE.search(words_of(numbers[0])):
        text = (
            f"{listed(numbers)} seems to hold the values of several variables, which "
            f"{listed(keys[:1])} names. PCA needs a column for each: spread them out with a "
            "spreadsheet's pivot table, and open that."
        )
        yield Note("long-form", text, warning=True)


def _left_out(reason: Reason, names: list[str], is_much: bool) -> Note:
    one = len(names) == 1
    fix = Fix(f"Analyse {'it' if one else 'them'}", {"roles": dict.fromkeys(names, "feature")})
    if reason.is_doubtful:
        doubt = "a measurement, but was" if one else "measurements, but each was"
        text = f"{listed(names, 8)} may be {doubt} left out of the PCA, because {reason}."
        return Note("doubtful-column", text, warning=True, fix=fix)
    text = f"Left out of the PCA: {listed(names, 8)} ({reason})."
    code = _CODES.get(reason, "not-a-measurement")
    return Note(code, text, is_much, fix=None if reason is Reason.CONSTANT else fix)


def _kept_as_amounts(reason: Reason, names: list[str]) -> Note:
    text = (
        f"The numbers in {listed(names, 8)} were analysed as amounts, but may be codes for "
        f"categories: {reason}."
    )
    fix = Fix("Use as groups", {"roles": dict.fromkeys(names, "group")})
    return Note("doubtful-codes", text, warning=True, fix=fix)


def _kept_in_doubt(reason: Reason, names: list[str]) -> Note:
    text = (
        f"{listed(names, 8)} {'shapes' if len(names) == 1 else 'shape'} the components, and "
        f"perhaps should not: {reason}. "
        "A supplementary column is compared with the components without shaping them."
    )
    fix = Fix("Make supplementary", {"roles": dict.fromkeys(names, "supplementary")})
    return Note("doubtful-feature", text, warning=True, fix=fix)
