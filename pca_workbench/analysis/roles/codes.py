"""Small whole numbers that only name categories, told by how the other columns go with them."""

from collections.abc import Mapping, Sequence

import numpy as np

from pca_engine import Matrix, Vector
from pca_workbench.analysis.arrays import sample_rows
from pca_workbench.analysis.roles.evidence import WIDE, Column, Surroundings
from pca_workbench.analysis.roles.reasons import FEW_LEVELS, MEASUREMENT, Assignment, Reason
from pca_workbench.analysis.settings import Role

_SAMPLE_ROWS = 1_000
_LEAST_ROWS = 40
_UNORDERED = 0.35  # the share of the differences between the codes that follows no trend


def unordered_codes(among: Surroundings, measured: Sequence[str]) -> dict[str, Assignment]:
    """Other columns rise or fall along a count or a grade, but jump about between codes."""
    if not 2 < len(measured) <= WIDE or len(among.rows) < _LEAST_ROWS:
        return {}
    columns = [Column(among, among.table.number_index[name]) for name in measured]
    suspects = [place for place, column in enumerate(columns) if _may_be_codes(column)]
    # Where most columns are like this, they are ratings or counts.
    if not 0 < len(suspects) <= len(columns) / 2:
        return {}
    rows = among.rows[sample_rows(len(among.rows), _SAMPLE_ROWS)]
    values = among.table.numbers[np.ix_(rows, np.array([column.index for column in columns]))]
    ranks = np.column_stack([_ranks(column) for column in values.T])
    found = {}
    for place in suspects:
        filled = ranks[~np.isnan(values[:, place])]
        if _jumps_about(filled[:, place], np.delete(filled, place, axis=1)):
            role: Role = "group" if _are_likelier_codes(columns[place]) else "feature"
            found[measured[place]] = Assignment(role, Reason.MAYBE_CODES)
    return found


def codes_alike(among: Surroundings, roles: Mapping[str, Assignment]) -> dict[str, Assignment]:
    """A file that seems to code some categories in numbers may code the others so too."""
    if among.width > WIDE:
        return {}
    doubts = [
        role for role, why in roles.values() if why in (Reason.MAYBE_CODES, Reason.MAYBE_SHAPELESS)
    ]
    if len(doubts) < 2 and "group" not in doubts:
        return {}
    columns = (Column(among, index) for index in range(among.width))
    return {
        column.name: Assignment("feature", Reason.MAYBE_CODES_TOO)
        for column in columns
        if roles[column.name] == MEASUREMENT
        and _may_be_codes(column)
        and column.is_terse
        and column.is_numbered
    }


def _are_likelier_codes(column: Column) -> bool:
    """Where neither the name nor the spread is that of a count."""
    is_rare = column.frequencies.argmax() == 0 and column.thins_out
    is_count = column.low == 0 and (column.span > 5 or is_rare)
    return column.among.looks_closely(column.index) and column.is_terse and not is_count


def _may_be_codes(column: Column) -> bool:
    if column.is_among_counts:
        return False
    is_short = column.low in (0, 1) and 2 <= column.span < FEW_LEVELS
    return is_short and column.whole and not (column.is_measure or column.on_shared_scale)


def _ranks(values: Vector) -> Vector:
    """Ties share their mean rank, and a gap takes the middle one."""
    filled = ~np.isnan(values)
    _, level, sizes = np.unique(values[filled], return_inverse=True, return_counts=True)
    ranks = np.full(len(values), filled.sum() / 2)
    ranks[filled] = (np.cumsum(sizes) - sizes / 2)[level]
    return ranks


def _jumps_about(codes: Vector, others: Matrix) -> bool:
    """A lack-of-fit test of the trend, pooled over the other columns."""
    levels, level, sizes = np.unique(codes, return_inverse=True, return_counts=True)
    if len(levels) < 3 or len(codes) < _LEAST_ROWS:
        return False
    codes, others = codes - codes.mean(), others - others.mean(axis=0)
    means = np.array([others[level == index].mean(axis=0) for index in range(len(levels))])
    noise = np.square(others - means[level]).sum(axis=0) / (len(codes) - len(levels))
    if not (varies := noise > 1e-9).any():
        return False
    between = (sizes @ np.square(means))[varies] / noise[varies]
    trend = np.square(codes @ others)[varies] / (codes @ codes) / noise[varies]
    free = len(levels) - 2
    misfit = float((between - trend).mean())
    # Far past the usual limit, since the other columns may all say the same thing.
    is_real = misfit > 4 * free + 8 / np.sqrt(varies.sum())
    return bool(is_real and misfit - free > _UNORDERED * (between.mean() - free - 1))
