"""Which columns can take part as categories, and their codes in any table."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from pca_engine import Matrix
from pca_workbench.analysis.arrays import Rows
from pca_workbench.analysis.data.labels import categories
from pca_workbench.analysis.preparation.encoding import Category, Codes, learn_category
from pca_workbench.analysis.roles.names import OUTCOME, words_of
from pca_workbench.analysis.roles.reasons import Assignment
from pca_workbench.analysis.settings import Role
from pca_workbench.notes import Note, Refusal, counted, listed, shortened
from pca_workbench.reading import Table, Text

MOST_VALUES = 500  # in one column
MOST_OFFERED_VALUES = 50  # in a column that one click brings in
MOST_CELLS = 25_000_000  # in the table of all pairs of values


def _column(table: Table, name: str, rows: Rows) -> Text:
    whole = categories(table, name)
    return whole if len(rows) == table.n_rows else replace(whole, codes=whole.codes[rows])


def learn_categories(
    table: Table, names: Sequence[str], rows: Rows
) -> tuple[tuple[Category, ...], Codes]:
    """Those of the columns that vary among the rows, and their (rows, categories) codes."""
    learnt, codes = [], []
    for name in names:
        column = _column(table, name, rows)
        if len(column.levels) > MOST_VALUES:
            _refuse_many(name, np.count_nonzero(np.bincount(column.codes + 1)[1:]))
        category = learn_category(name, column)
        if len(category.values) > 1:
            learnt.append(category)
            codes.append(category.codes(column))
    values = sum(len(category.values) for category in learnt)
    if values * min(values, len(rows)) > MOST_CELLS:
        raise Refusal(
            f"The {len(learnt):,} categories have {values:,} values between them, too many to "
            "analyse together; leave out those with the most values."
        )
    return tuple(learnt), np.array(codes, dtype=np.int16).reshape(len(learnt), len(rows)).T


def _refuse_many(name: str, values: int | np.integer) -> None:
    if values > MOST_VALUES:
        raise Refusal(
            f"Column {shortened(name)} has {values:,} different values, and a category can take "
            f"part with at most {MOST_VALUES}; make it a label or a group."
        )


def _unsorted(table: Table, name: str) -> Text:
    return table.text.get(name) or categories(table, name)


def value_count(table: Table, name: str) -> int:
    return len(_unsorted(table, name).levels)


def category_gaps(table: Table, name: str) -> NDArray[np.bool_]:
    """The rows without a value. In a column of ticks, an empty cell is one."""
    column = _unsorted(table, name)
    return (column.codes < 0) & (len(column.levels) > 1)


def offered(table: Table, roles: Mapping[str, Assignment]) -> dict[str, Role]:
    """The group columns that could take part, each with the role that would make it.

    An outcome stays out, since it should not shape the map on which it is shown.
    """
    return {
        name: "feature" if name in table.text else "category"
        for name, assigned in roles.items()
        if assigned.role == "group"
        and name not in table.annotations
        and not OUTCOME.search(words_of(name))
        and value_count(table, name) <= MOST_OFFERED_VALUES
    }


def as_raw(codes: Codes) -> Matrix:
    return np.where(codes < 0, np.nan, codes)


def raw_inputs(
    table: Table, columns: Sequence[str], fitted: Sequence[Category], rows: Rows
) -> Matrix:
    """Another table's rows, as `recipe.apply` takes them.

    `columns` are its names for the model's inputs. A category is matched to the fitted values by
    text; one never seen is a gap, and so is all of a column that the table lacks.
    """
    width = len(columns) - len(fitted)
    places = np.array([table.number_index.get(name, -1) for name in columns[:width]], dtype=np.intp)
    raw = np.full((len(rows), len(columns)), np.nan, order="F")
    raw.T[np.flatnonzero(places >= 0)] = table.numbers.T[np.ix_(places[places >= 0], rows)]
    for index, category in enumerate(fitted, width):
        raw[:, index] = as_raw(category.codes(_cells(table, columns[index], rows)))
    return raw


def _cells(table: Table, name: str, rows: Rows) -> Text:
    """The rows of any column as text, at a cost that does not grow with the table."""
    if name in table.text:
        column = table.text[name]
        used, codes = np.unique(np.append(column.codes[rows], -1), return_inverse=True)
        return Text(codes[:-1].astype(np.int32) - 1, column.levels[used[1:]])
    values = table.number(name)[rows] if name in table.number_index else np.full(len(rows), np.nan)
    return categories(Table((name,), values[:, None], (name,), {}), name)


def unseen_notes(
    table: Table, columns: Sequence[str], fitted: Sequence[Category], rows: Rows
) -> Iterator[Note]:
    """On the values in another table that no fitted row had."""
    for name, category in zip(columns[len(columns) - len(fitted) :], fitted, strict=True):
        cells = _cells(table, name, rows)
        unseen = np.flatnonzero(category.places(cells.levels.tolist()) < 0)
        if len(unseen):
            count = counted(int(np.isin(cells.codes, unseen).sum()), "row")
            effect = f"in {count}, which count as average there."
            yield Note(
                "unseen-values",
                f"{shortened(name)} has values that the analysis never saw "
                f"({listed(cells.levels[unseen].tolist())}) {effect}",
                warning=True,
                without_cells=f"{shortened(name)} has values that the analysis never saw {effect}",
            )
