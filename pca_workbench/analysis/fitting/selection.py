"""Which rows and columns enter the PCA, with a note on all that do not."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from pca_engine import Matrix
from pca_workbench.analysis.arrays import Rows, blocks, gather, is_constant
from pca_workbench.analysis.data.profile import table_profile
from pca_workbench.analysis.fitting.categories import category_gaps, learn_categories, offered
from pca_workbench.analysis.preparation.differencing import measured_table
from pca_workbench.analysis.preparation.encoding import Category, Codes
from pca_workbench.analysis.preparation.filtered_roles import filtered_roles
from pca_workbench.analysis.preparation.filters import OUTSIDE, rows_outside
from pca_workbench.analysis.roles.reasons import (
    CONSTANT,
    Assignment,
)
from pca_workbench.analysis.roles.role_notes import role_notes
from pca_workbench.analysis.settings import Settings
from pca_workbench.notes import Fix, Note, Refusal, counted, listed, shortened
from pca_workbench.reading import Table
from pca_workbench.reading.ranges import column_ranges

EXCLUDED = "excluded by you"
EMPTY = "no measurement"
INCOMPLETE = "has gaps"
TOO_LARGE = 1e100  # its square, summed over a table, is still a number


@dataclass(frozen=True, eq=False)
class Selection:
    roles: Mapping[str, Assignment]  # a category that takes part is a "feature"
    numbers: tuple[str, ...]  # the number columns that take part
    categories: tuple[Category, ...]
    codes: Codes  # (rows, categories)
    rows: Rows  # of the table, ascending
    left_out: Mapping[str, Rows]  # reason -> rows of the table
    gaps: int  # cells, among the numbers selected
    measured: Table  # whose numbers enter the PCA: the table itself, or its changes over time
    notes: tuple[Note, ...] = ()  # on the categories


def columns_of(table: Table, names: Sequence[str]) -> Rows:
    return np.array([table.number_index[name] for name in names], dtype=np.intp)


def select(table: Table, settings: Settings) -> tuple[Selection, Matrix]:
    """The selection and its numbers, gaps and all."""
    roles, numbers, worded = taking_part(table, settings)
    if table.n_rows > 1:
        _require_two(table, [*numbers, *worded], roles)
    outside = {OUTSIDE: rows_outside(table, settings.where)} if settings.where else {}
    measured = measured_table(table, settings)
    causes = outside | _unusable_rows(measured, columns_of(table, numbers), worded, settings)
    rows, left_out = rows_without(table, causes)
    if len(rows) < 2:
        whys = listed([f"{counted(len(out), 'row')}: {why}" for why, out in left_out.items()])
        raise Refusal(
            f"PCA needs at least two rows to compare, and this table has {len(rows)} to use"
            + (f" (left out, {whys}); fill gaps or bring rows back." if left_out else ".")
        )
    # Leaving rows out can make a column constant.
    categories, codes = learn_categories(table, worded, rows)
    varying, raw, gaps = _varying_numbers(measured, numbers, rows, settings)
    inputs = [*varying, *(category.name for category in categories)]
    roles |= dict.fromkeys({*numbers, *worded} - set(inputs), CONSTANT)
    _require_two(table, inputs, roles)
    uniform = [name for name in worded if roles[name] == CONSTANT and name in table.text]
    overruled = bool(categories and varying) and settings.scale != "standard"
    notes = tuple(_category_notes(uniform, overruled))
    return Selection(roles, varying, categories, codes, rows, left_out, gaps, measured, notes), raw


def _category_notes(uniform: Sequence[str], scaling_overruled: bool) -> Iterator[Note]:
    if uniform:
        yield Note(
            "constant-column", f"Left out of the PCA: {listed(uniform)} ({CONSTANT.reason})."
        )
    if scaling_overruled:
        text = "Beside categories, numbers are always standardised: the scaling chosen is not used."
        yield Note("scaling-overruled", text)


def taking_part(
    table: Table, settings: Settings
) -> tuple[dict[str, Assignment], list[str], list[str]]:
    """Every column's role, the numbers that take part, and the categories that do."""
    roles = dict(filtered_roles(table, settings))
    numbers: list[str] = []
    worded: list[str] = []
    for name, assigned in roles.items():
        if assigned.role in ("feature", "category"):
            (worded if assigned.role != "feature" or name in table.text else numbers).append(name)
    roles |= {name: roles[name]._replace(role="feature") for name in worded}
    return roles, numbers, worded


def _varying_numbers(
    table: Table, names: Sequence[str], rows: Rows, settings: Settings
) -> tuple[tuple[str, ...], Matrix, int]:
    """Their names, their values, and how many gaps they have."""
    columns = columns_of(table, names)
    raw = gather(table.numbers, rows, columns)
    whole = len(rows) == table.n_rows - len(table.set_aside)
    seen, own = (table_profile(table), columns) if whole else (column_ranges(raw), slice(None))
    for index in np.flatnonzero(np.fmax(-seen.low[own], seen.high[own]) > TOO_LARGE).tolist():
        if seen.low[own][index] < 0 or not (settings.log or names[index] in settings.log_columns):
            position = np.nanargmax(np.abs(raw[:, index]))
            raise Refusal(
                f"Column {shortened(names[index])} holds {raw[position, index]:.3g} in row "
                f"{rows[position] + 1:,}, too large to compute with; correct or empty that cell."
            )
    varies = ~is_constant(seen.low[own], seen.high[own])
    if not varies.all():
        raw = gather(table.numbers, rows, columns[varies])
    return tuple(compress(names, varies)), raw, int(seen.gaps[own][varies].sum())


def _require_two(table: Table, features: Sequence[str], roles: Mapping[str, Assignment]) -> None:
    if len(features) >= 2:
        return
    found = f"only {shortened(features[0])} is usable" if features else "none is usable"
    others = [name for name, assigned in roles.items() if assigned.role != "feature"]
    causes = "; ".join(f"{shortened(name)}: {roles[name].reason}" for name in others[:3])
    raise Refusal(
        f"PCA needs at least two number columns or categories that vary, and {found}"
        + (f" ({causes}{'; …' if len(others) > 3 else ''})." if others else ".")
    )


def _unusable_rows(
    table: Table, columns: Rows, worded: Sequence[str], settings: Settings
) -> dict[str, Rows]:
    if beyond := [row for row in settings.excluded if not 0 <= row < table.n_rows]:
        raise Refusal(f"Row {beyond[0] + 1:,} cannot be excluded: the table has {table.n_rows:,}.")
    causes = set_aside_rows(table) | {EXCLUDED: np.array(settings.excluded, dtype=np.intp)}
    gaps = np.zeros(table.n_rows, dtype=np.int32)
    gappy = columns[table_profile(table).gaps[columns] > 0]
    for block in blocks(len(gappy), table.n_rows):
        gaps += np.count_nonzero(np.isnan(table.numbers[:, gappy[block]]), axis=1)
    for name in worded:
        gaps += category_gaps(table, name)
    if gaps.any():
        causes[EMPTY] = np.flatnonzero(gaps == len(columns) + len(worded))
        if settings.missing == "drop":
            causes[INCOMPLETE] = np.flatnonzero(gaps)
    return causes


def set_aside_rows(table: Table) -> dict[str, Rows]:
    return {
        reason: np.array([row for row, why in table.set_aside.items() if why == reason])
        for reason in dict.fromkeys(table.set_aside.values())
    }


def rows_without(
    table: Table, causes: Mapping[str, list[int] | Rows]
) -> tuple[Rows, dict[str, Rows]]:
    """The rows that remain, and the others, each under the first reason that lists it."""
    used, left_out = np.ones(table.n_rows, dtype=bool), {}
    for reason, listed_rows in causes.items():
        rows = np.asarray(listed_rows, dtype=np.intp)
        if used[rows].any():
            left_out[reason] = rows[used[rows]]
            used[rows] = False
    return np.flatnonzero(used), left_out


def selection_notes(table: Table, selection: Selection) -> Iterator[Note]:
    yield from role_notes(table, selection.roles)
    yield from selection.notes
    for code, reason, cause, fix in (
        ("empty-rows", EMPTY, "with no measurement", None),
        (
            "incomplete-rows",
            INCOMPLETE,
            "with gaps",
            Fix("Fill gaps", {"missing": Settings.missing}),
        ),
        ("excluded-rows", EXCLUDED, "that you excluded", None),
    ):
        if (rows := selection.left_out.get(reason)) is not None:
            numbers = listed([f"{row + 1}" for row in rows[:5]])
            yield Note(
                code,
                f"Left out: {counted(len(rows), 'row')} {cause} "
                f"({'the first are ' if len(rows) > 5 else ''}no. {numbers}).",
                warning=fix is not None and len(rows) > table.n_rows / 2,
                fix=fix,
            )


def categories_offer(table: Table, selection: Selection) -> Note | None:
    """On the group columns that could take part: a warning where they are most of the table."""
    if selection.categories or not (roles := offered(table, selection.roles)):
        return None
    numbers = len(selection.numbers)
    return Note(
        "categories-left-out",
        f"This uses {counted(numbers, 'number column')}, and leaves out "
        f"{counted(len(roles), 'column')} of categories: {listed(list(roles), 3)}.",
        warning=len(roles) > numbers,
        fix=Fix("Include the categories", {"roles": roles}),
    )
