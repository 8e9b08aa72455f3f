"""Columns that follow from the others: sums, averages, overall scores and ranks."""

from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np

from pca_engine import Matrix, Vector
from pca_workbench.analysis.arrays import Rows, sample_rows
from pca_workbench.analysis.data.profile import data_rows
from pca_workbench.analysis.roles import names
from pca_workbench.analysis.roles.evidence import WIDE
from pca_workbench.analysis.roles.reasons import Assignment, Reason
from pca_workbench.reading import Table

_SAMPLE_ROWS = 1_000
_LEAST_ROWS = 6
_NEAR = 0.95  # the share of a named total's variance that the other columns must explain
_MOST_NAMED = 2  # more columns named alike are measurements of one kind, such as "mean radius"


def derived_roles(table: Table, measured: Sequence[str]) -> dict[str, Assignment]:
    """Roles for those of the measurements that only repeat the rest."""
    if len(measured) < 3:
        return {}
    rows = data_rows(table)
    rows = rows[sample_rows(len(rows), _SAMPLE_ROWS if len(measured) <= WIDE else 30)]
    values = table.numbers[np.ix_(rows, np.array([table.number_index[name] for name in measured]))]
    complete = values[~np.isnan(values).any(axis=1)]
    # People add up what is there, so a gap counts as nothing.
    values = complete if len(complete) > min(len(measured) + 3, 30) else np.nan_to_num(values)
    if len(values) < _LEAST_ROWS or np.abs(values).max() > 1e100:
        return {}
    edges = range(len(measured))
    judged = edges if len(measured) <= WIDE else [*edges[:5], *edges[-5:]]
    words = {index: names.words_of(measured[index]) for index in judged}
    exact = dict(_exact(values, words))
    if len(measured) - len(exact) < 2:
        return {}
    near = _near(values, {index: text for index, text in words.items() if index not in exact})
    return {
        **{measured[index]: Assignment("feature", Reason.MAYBE_TOTAL) for index in near},
        **{measured[index]: Assignment("supplementary", why) for index, why in exact.items()},
    }


def _exact(values: Matrix, words: dict[int, str]) -> Iterator[tuple[int, Reason]]:
    averages = [index for index, text in words.items() if names.AVERAGE.search(text)]
    named = [*averages, *(index for index, text in words.items() if names.TOTAL.search(text))]
    rest = np.delete(np.arange(values.shape[1]), named)
    # Too few rows to find a relation are still enough to check all the others, or all but one.
    obvious = [rest, *(np.delete(rest, odd) for odd in range(len(rest) if len(rest) < 30 else 0))]
    for total, parts in (
        *product(named[:5], obvious),
        *_relations(values, averages),
        *_runs(values),
    ):
        if len(parts) < 2:
            continue
        if _adds_up(values[:, total], values[:, parts], 1):
            yield total, Reason.SUM
        elif total in averages and _adds_up(values[:, total], values[:, parts], 1 / len(parts)):
            yield total, Reason.AVERAGE


def _relations(values: Matrix, averages: list[int]) -> Iterator[tuple[int, Rows]]:
    """Candidates for a total and its parts: each column is regressed on the smaller ones."""
    height, width = values.shape
    if width > WIDE or height < width + 2:
        return
    centred = values - values.mean(axis=0)
    spread = np.linalg.norm(centred, axis=0)
    standard = centred / np.where(spread > 0, spread, 1)
    gram = standard.T @ standard
    is_average = np.isin(np.arange(width), averages)
    basis: list[int] = []
    for column in np.lexsort((np.linalg.norm(values, axis=0), is_average)).tolist():
        slopes = np.linalg.solve(gram[np.ix_(basis, basis)], gram[basis, column])
        unexplained = gram[column, column] - slopes @ gram[basis, column]
        total = None
        if spread[column] and len(basis) > 1 and unexplained < 0.02:
            members = np.array([*basis, column])
            relation = np.append(slopes, -1) / spread[members]
            # With parts of either sign, a total may be smaller than one of them.
            for place in {len(basis), int(slopes.argmax())}:
                if not relation[place]:
                    continue
                weights = -relation / relation[place]
                share = weights.max() if is_average[members[place]] else 1
                parts = members[np.abs(weights - share) < share / 2]
                yield int(members[place]), parts
                if _adds_up(values[:, members[place]], values[:, parts], 1):
                    total = int(members[place])
        if total is not None:
            basis = [member for member in (*basis, column) if member != total]
        elif unexplained > 1e-9:
            basis.append(column)


def _runs(values: Matrix) -> Iterator[tuple[int, Rows]]:
    """Candidates where rows are too few to regress: neighbours, or every second or third column."""
    height, width = values.shape
    if height >= width + 2 or width > WIDE:
        return
    # Rows mixed into one number: a sum that holds in each of them holds in the mix.
    mixed = np.sqrt(np.arange(2, height + 2)) @ values
    order = np.argsort(mixed)
    for start, step in product(range(width), (1, 2, 3)):
        run = np.arange(start, width, step)
        sums = np.cumsum(mixed[run])
        nearest = order[
            np.searchsorted(mixed[order], sums - 1e-9 * np.abs(sums)).clip(0, width - 1)
        ]
        for end in np.flatnonzero(np.isclose(mixed[nearest], sums, rtol=1e-9))[1:].tolist():
            # Among a few rare counts, one is the sum of two others by chance.
            if nearest[end] not in run[: end + 1] and len(set(values[:, nearest[end]])) > 5:
                yield int(nearest[end]), run[: end + 1]


def _adds_up(total: Vector, parts: Matrix, weight: float) -> bool:
    """To the rounding of the numbers as they are written, in nearly every row."""
    step = next((10.0**-d for d in range(7) if np.allclose(total, total.round(d), 0, 1e-9)), 0)
    rounding = step * max(0.51, 0.6 * np.sqrt(parts.shape[1] * weight**2 + 1))
    tolerance = np.clip(rounding, 1e-4 * total.std(), (0.05 if weight == 1 else 0.2) * total.std())
    fits = np.abs(total - weight * parts.sum(axis=1)) <= tolerance
    # Where one part is all there is, the two columns are copies.
    is_mixed = np.count_nonzero(parts.std(axis=0) * weight > tolerance / 2) > 1
    return bool(is_mixed and fits[total != 0].sum() >= max(_LEAST_ROWS, 0.95 * (total != 0).sum()))


def _near(values: Matrix, words: dict[int, str]) -> Iterator[int]:
    for pattern in (names.TOTAL, names.AVERAGE, names.SCORE, names.RANK):
        named = [index for index, text in words.items() if pattern.search(text)]
        if len(named) <= _MOST_NAMED:
            others = [index for index in words if index not in named]
            for index in named:
                least = 0.4 if pattern is names.RANK else _NEAR
                # A bare "Sum" adds something up, even where gaps or few rows hide what.
                is_bare = names.TOTAL.fullmatch(words[index])
                if is_bare or _explained(values[:, index], values[:, others]) >= least:
                    yield index


def _explained(column: Vector, others: Matrix) -> float:
    """The adjusted R²."""
    free = len(column) - others.shape[1] - 1
    if free < 2 or not column.std():
        return 0.0
    column, others = column - column.mean(), others - others.mean(axis=0)
    others = others / np.linalg.norm(others, axis=0).clip(min=1e-300)
    residual = column - others @ np.linalg.lstsq(others, column)[0]
    return float(1 - (residual @ residual / free) / column.var(ddof=1))
