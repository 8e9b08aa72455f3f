"""What sets some rows apart from the rest: a segment, a group or a lasso."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, zip_longest
from typing import Any

import numpy as np

from pca_engine import Matrix, Vector
from pca_workbench.analysis.arrays import Rows, gather
from pca_workbench.analysis.fitting.fit import Fit
from pca_workbench.analysis.fitting.mixed import Mixed
from pca_workbench.analysis.fitting.selection import columns_of
from pca_workbench.analysis.preparation.derivative import Derivative
from pca_workbench.analysis.preparation.log_ratio import LogParts
from pca_workbench.analysis.preparation.normalising import Normalising
from pca_workbench.analysis.preparation.snv import Snv
from pca_workbench.analysis.rows.group_means import GroupMeans, group_means
from pca_workbench.analysis.rows.traits import WORTH_TELLING, Profile, Trait
from pca_workbench.notes import listed, shortened
from pca_workbench.reading import Text

# That of a value which one row in ten has. Rarer values would otherwise outrank everything.
LEAST_SHARE_DEVIATION = 0.3
MOST_TRAITS = 100


@dataclass(frozen=True, eq=False)
class Comparison:
    """Each of some groups against all the other rows, in every column."""

    counts: Rows  # by group
    numbers: Mapping[str, int]  # the number columns, with their place in `means`
    means: GroupMeans
    fitted: frozenset[str]
    changes: frozenset[str]  # the columns that are analysed as changes over time
    adjusted: frozenset[str]  # those whose sizes allow for each row's overall level
    values: Mapping[str, tuple[Sequence[str], Matrix]]  # a category's, and (groups, values) counts

    def trait(self, group: int, column: str, value: str | None = None) -> Trait | None:
        """None where either side has no cell. A category's value defaults to its strongest."""
        if column in self.values:
            return self._value_trait(group, column, value)
        means, at = self.means, self.numbers[column]
        if np.isnan(means.sizes[group, at]):
            return None
        return Trait(
            column,
            None,
            float(means.inside[group, at]),
            float(means.outside[group, at]),
            float(means.overall[at]),
            float(means.sizes[group, at]),
            int(means.known[group, at]),
            is_fitted=column in self.fitted,
            is_change=column in self.changes,
            is_adjusted=column in self.adjusted,
        )

    def _value_trait(self, group: int, column: str, value: str | None) -> Trait | None:
        values, counts = self.values[column]
        chosen, everyone = counts[group], counts.sum(axis=0)
        known = chosen.sum()
        if known in (0, everyone.sum()) or np.count_nonzero(everyone) < 2:
            return None
        inside, outside = chosen / known, (everyone - chosen) / (everyone.sum() - known)
        overall = everyone / everyone.sum()
        deviations = np.maximum(np.sqrt(overall * (1 - overall)), LEAST_SHARE_DEVIATION)
        sizes = np.where(everyone > 0, (inside - outside) / deviations, -np.inf)
        at = int(sizes.argmax()) if value is None else values.index(value)
        figures = float(inside[at]), float(outside[at]), float(overall[at]), float(sizes[at])
        return Trait(column, values[at], *figures, int(known), column in self.fitted)

    def profile(self, group: int, most: int | None = MOST_TRAITS) -> Profile:
        names, places = list(self.numbers), list(self.numbers.values())
        strengths = _strength(self.means.sizes[group, places], self.means.known[group, places])
        numbers = [names[at] for at in np.argsort(-strengths, kind="stable")[:most]]
        traits = filter(None, (self.trait(group, name) for name in (*numbers, *self.values)))
        return Profile(int(self.counts[group]), _strongest(traits, most))

    def side_by_side(self, most: int) -> list[list[Trait | None]]:
        """A line for each telling trait, with a cell for each group.

        The groups take turns to name their strongest, so that none goes undescribed.
        """
        groups = range(len(self.counts))
        turns = zip_longest(
            *(self.profile(group, max(most, MOST_TRAITS)).traits for group in groups)
        )
        traits = list(filter(None, chain.from_iterable(turns)))
        others = [trait for trait in traits if not trait.is_fitted][: len(groups)]
        chosen: dict[tuple[str, str | None], list[Trait | None]] = {}
        for trait in (*others, *traits):
            key = trait.column, self._value_to_show(trait)
            if len(chosen) < most and key not in chosen and self._adds_to(chosen, trait):
                line = [self.trait(group, *key) for group in groups]
                if _shares(line) not in map(_shares, chosen.values()) or trait.value is None:
                    chosen[key] = line
        return sorted(chosen.values(), key=_place_in_grid)

    def _value_to_show(self, trait: Trait) -> str | None:
        """Of two values, the rarer: the share that leaves, and not the share that stays."""
        if trait.value is None or len(self.values[trait.column][0]) > 2:
            return trait.value
        values, counts = self.values[trait.column]
        return values[int(counts.sum(axis=0).argmin())]

    def _adds_to(self, chosen: Iterable[tuple[str, str | None]], trait: Trait) -> bool:
        """The last value of a category follows from the others."""
        shown = sum(column == trait.column for column, _ in chosen)
        if trait.value is None:
            return not shown
        if not shown:  # of a category that is alike everywhere, any value would be arbitrary
            return trait.size >= WORTH_TELLING / 3
        return trait.size >= WORTH_TELLING and shown + 1 < len(self.values[trait.column][0])


def _shares(line: list[Trait | None]) -> list[float | None]:
    return [trait.inside if trait else None for trait in line]


def _strength(size: Any, known: Any) -> Any:
    """A column that few of the rows fill says less about them."""
    return np.abs(size) * np.sqrt(known)


def _strongest(traits: Iterable[Trait], most: int | None) -> tuple[Trait, ...]:
    return tuple(sorted(traits, key=lambda trait: -_strength(trait.size, trait.known))[:most])


def compared(fit: Fit, codes: Rows, count: int) -> Comparison:
    """Of the features, groups and supplementary columns. `codes` has each position's group."""
    roles, table, measured = fit.selection.roles, fit.table, fit.selection.measured
    columns = [name for name in roles if roles[name].role in ("feature", "group", "supplementary")]
    worded = {
        name: _value_counts(fit.groups(name), codes, count)
        for name in filter(fit.is_categorical, columns)
    }
    numbers = {name: table.number_index[name] for name in columns if name not in worded}
    # Where no two rows share a value, as countries in one year, the column only names them.
    values = {name: pair for name, pair in worded.items() if (pair[1].sum(axis=0) > 1).any()}
    by_row = np.full(table.n_rows, -1)
    by_row[fit.rows] = codes
    means, inputs = group_means(table.numbers, by_row, count), frozenset(fit.selection.numbers)
    changes, adjusted = frozenset[str](), frozenset[str]()
    if measured is not table:
        changes, places = inputs, columns_of(table, fit.selection.numbers)
        means.take_from(group_means(measured.numbers, by_row, count), places)
    if is_relative(fit):
        adjusted = frozenset(features := fit.variables.numbers)
        means.sizes[:, columns_of(table, fit.selection.numbers)] = np.nan
        means.sizes[:, columns_of(table, features)] = _prepared_sizes(fit, codes, count)
    sizes = np.bincount(codes, minlength=count)
    return Comparison(sizes, numbers, means, frozenset(fit.inputs), changes, adjusted, values)


def is_relative(fit: Fit) -> bool:
    """Whether preparation took each row's overall level away, as for counts or spectra."""
    steps = (Normalising, LogParts, Snv, Derivative)
    return any(isinstance(step, steps) for step in fit.model.recipe.steps)


def _prepared_sizes(fit: Fit, codes: Rows, count: int) -> Matrix:
    """In the file's own numbers, every feature would only show which rows are deep or bright."""
    values = fit.values.numbers if isinstance(fit.values, Mixed) else fit.values
    if fit.selection.gaps:
        columns = columns_of(fit.table, fit.variables.numbers)
        empty = np.isnan(gather(fit.selection.measured.numbers, fit.rows, columns))
        values = np.where(empty, np.nan, values)
    return group_means(values, codes, count).sizes


def _value_counts(groups: Text, codes: Rows, count: int) -> tuple[list[str], Matrix]:
    width = len(groups.levels) + 1  # a gap's -1 is counted first, and left off
    counts = np.bincount(codes * width + groups.codes + 1, minlength=count * width)
    return groups.levels.tolist(), counts.reshape(count, width)[:, 1:].astype(float)


def profile(
    fit: Fit,
    positions: Rows | Sequence[int],
    most: int | None = MOST_TRAITS,
    added: Sequence[str] = (),
) -> Profile:
    """The `most` strongest differences between these rows and the rest.

    `added` names derived columns that the fit knows, to be compared too.
    """
    codes = np.zeros(fit.n_rows, dtype=np.intp)
    codes[np.asarray(positions, dtype=np.intp)] = 1
    own = compared(fit, codes, 2).profile(1, most)
    if not added:
        return own
    derived = _compared_in(fit, added, codes).profile(1).traits
    traits = (*own.traits, *(replace(trait, is_derived=True) for trait in derived))
    return Profile(own.count, _strongest(traits, most))


def _compared_in(fit: Fit, columns: Sequence[str], codes: Rows) -> Comparison:
    """Two groups, in columns that are not the table's."""
    worded = filter(fit.is_categorical, columns)
    values = {name: _value_counts(fit.groups(name), codes, 2) for name in worded}
    numbers = {name: at for at, name in enumerate(name for name in columns if name not in values)}
    cells = np.array([fit.numbers(name) for name in numbers]).reshape(len(numbers), fit.n_rows).T
    none, sizes = frozenset[str](), np.bincount(codes, minlength=2)
    return Comparison(sizes, numbers, group_means(cells, codes, 2), none, none, none, values)


def _place_in_grid(line: list[Trait | None]) -> tuple[int, float]:
    """By the group in which the trait is highest, which puts each group's traits together."""
    sizes = [trait.size if trait else -np.inf for trait in line]
    return int(np.argmax(sizes)), -max(sizes)


def highest_and_lowest(groups: Text, scores: Vector) -> str:
    """`highest for “a” and “b”, lowest for “c”`: which groups lie at each end of some scores."""
    known = groups.codes >= 0
    codes = groups.codes[known]
    sizes = np.bincount(codes)
    present = np.flatnonzero(sizes >= min(3, np.median(sizes[sizes > 0])))
    means = (np.bincount(codes, scores[known] - scores[known].mean()) / sizes.clip(1))[present]
    order, each = np.argsort(-means, kind="stable"), min(2, max(1, len(present) // 2))
    top = [at for at in order[:each] if at == order[0] or means[at] > means.max() / 2]
    bottom = [at for at in order[::-1][:each] if at == order[-1] or means[at] < means.min() / 2]
    high, low = (
        listed([f"“{shortened(str(groups.levels[present[at]]))}”" for at in end])
        for end in (top, bottom)
    )
    return f"highest for {high}, lowest for {low}"
