"""What is known about a number column when its role is decided. Each fact is found on demand."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from pca_engine import Matrix, Vector
from pca_workbench.analysis.arrays import Rows, is_constant, sample_rows
from pca_workbench.analysis.data.profile import data_rows, table_profile
from pca_workbench.analysis.roles import names
from pca_workbench.analysis.roles.reasons import FEW_LEVELS
from pca_workbench.analysis.roles.spelling import spelled_out
from pca_workbench.reading import Table

SPREADSHEET_DAYS = (32_874, 51_136)  # 1990 to 2039
WIDE = 200  # among more columns than this, some look like codes by chance
_ANNOTATED_ROWS = 30  # a table with variables in rows describes its samples at the top
_GLANCE = 5_000
_ENDS = 10
_AS_ZERO = str.maketrans("123456789", "0" * 9)


class Surroundings:
    """The number columns of a table, taken together."""

    def __init__(self, table: Table) -> None:
        self.table, self.rows = table, data_rows(table)
        seen = table_profile(table)
        self.low, self.high = seen.low, seen.high
        self.mostly_empty = seen.gaps > len(self.rows) / 2
        self.constant = is_constant(seen.low, seen.high) & (len(self.rows) > 1)
        self._few = table.numbers[self.rows[sample_rows(len(self.rows), 64)]]
        self.whole = ~(np.abs(self._few - np.round(self._few)) > 0).any(axis=0) & ~self.constant
        self.few_valued = self.whole & (self.high - self.low <= FEW_LEVELS)
        self.width = len(table.number_columns)
        self.codes_are_rare = int(self.few_valued.sum()) <= max(1, self.width // 8)
        self.survey_fields = names.survey_tool_fields(table.columns)

    def suspects(self) -> Iterator["Column"]:
        """The columns that may be anything but a measurement, sparing a look at all the others."""
        table = self.table
        odd = self.constant | self.mostly_empty
        if self.width <= WIDE:
            odd[:] = True
        elif not table.assumed.transpose:
            odd |= self.few_valued & self.codes_are_rare
            odd |= self.whole & self.between(19000101, 21001231)
            odd |= self.whole & (self.high - self.low == len(self.rows) - 1)
            odd[:_ENDS] = odd[-1] = True
        described = table.annotations | self.survey_fields
        named = _ANNOTATED_ROWS if table.assumed.transpose else self.width
        for index, name in enumerate(table.number_columns):
            may_tell = index < named and (self.whole[index] or index < WIDE)
            if odd[index] or name in described or (may_tell and self._tells(index)):
                yield Column(self, index)

    def between(self, low: float, high: float) -> NDArray[np.bool_]:
        return (self.low >= low) & (self.high <= high)

    @cached_property
    def ranges(self) -> Counter[tuple[float, float]]:
        return Counter(zip(self.low.tolist(), self.high.tolist(), strict=True))

    @cached_property
    def leading_words(self) -> list[str]:
        return [self.words(index) for index in range(min(self.width, WIDE))]

    def words(self, index: int) -> str:
        name = self.table.number_columns[index]
        return spelled_out(name) if self.looks_closely(index) else names.words_of(name)

    def looks_closely(self, index: int) -> bool:
        """Whether weak signs count. A wide table has its codes at an end, and a turned one none."""
        is_near_end = not _ENDS <= index < self.width - _ENDS
        is_likely = self.width <= WIDE or is_near_end
        return is_likely and not self.table.assumed.transpose

    def _tells(self, index: int) -> bool:
        if index < WIDE or self.looks_closely(index):
            return names.TELLING.search(self.words(index))
        return _stem_tells(self.table.number_columns[index].translate(_AS_ZERO))

    @cached_property
    def sampled_rows(self) -> Rows:
        return self.rows[sample_rows(len(self.rows), _GLANCE)]

    def sample(self, columns: Sequence[int]) -> Matrix:
        return self.table.numbers[np.ix_(self.sampled_rows, np.array(columns))]

    @cached_property
    def are_counts(self) -> bool:
        """Most columns are whole and start at 0, so that one more such is no code."""
        from_zero = self.whole & (self.low == 0)
        return bool(from_zero.mean() > 0.8 or (from_zero & self.few_valued).mean() > 0.65)

    @cached_property
    def is_mostly_flat(self) -> bool:
        """Invented data is spread evenly throughout, so that an even spread tells nothing."""
        with np.errstate(all="ignore"):
            shares = (self._few - self.low) / (self.high - self.low)
            # An even spread has half of its values in the outer quarters, a quarter in each.
            rarer_end = np.minimum(np.mean(shares < 0.25, axis=0), np.mean(shares > 0.75, axis=0))
        many_valued = rarer_end[~self.few_valued & ~self.constant]
        return len(many_valued) > 2 and bool(np.mean(many_valued > 0.14) > 0.7)

    @cached_property
    def is_precise(self) -> NDArray[np.bool_]:
        """The columns that are mostly written with more than three decimals."""
        few = self._few.clip(-1e9, 1e9)
        return np.asarray(np.mean(np.abs(few - few.round(3)) > 1e-9, axis=0) > 0.5)


@lru_cache(maxsize=64)
def _stem_tells(name: str) -> bool:
    """Most of a wide table's names differ only in their digits."""
    return names.TELLING.search(names.words_of(name))


@dataclass(frozen=True, eq=False)
class Column:
    among: Surroundings
    index: int

    @property
    def name(self) -> str:
        return self.among.table.number_columns[self.index]

    @property
    def unnamed(self) -> bool:
        return self.name in self.among.table.unnamed

    @cached_property
    def words(self) -> str:
        return "" if self.unnamed else self.among.words(self.index)

    @property
    def is_amount(self) -> bool:
        return bool(names.QUANTITY.search(self.words))

    @cached_property
    def is_measure(self) -> bool:
        """Whether the name points to something measured or counted, however weakly."""
        return self.is_amount or names.MEASURE.search(self.words)

    @property
    def is_terse(self) -> bool:
        return self.words.count(" ") < 2 and len(self.words) <= 14 and not self.is_measure

    @property
    def first(self) -> bool:
        return self.index == 0

    @property
    def at_edge(self) -> bool:
        # The first or last of a table's variables in rows is as good as any other.
        return self.index in (0, self.among.width - 1) and not self.among.table.assumed.transpose

    @property
    def low(self) -> float:
        return float(self.among.low[self.index])

    @property
    def high(self) -> float:
        return float(self.among.high[self.index])

    @property
    def span(self) -> float:
        return self.high - self.low

    def within(self, low: float, high: float) -> bool:
        return low <= self.low and self.high <= high

    def alone_between(self, low: float, high: float) -> bool:
        """Many columns in one narrow range are measurements that share a scale."""
        if not self.within(low, high) or self.count < 12 or self.is_amount:
            return False
        return int(self.among.between(low / 2, 2 * high).sum()) <= max(2, self.among.width // 4)

    @property
    def is_among_counts(self) -> bool:
        return self.low == 0 and self.among.are_counts

    @property
    def on_shared_scale(self) -> bool:
        """Several columns run over just this range, as a survey's items and ranks do."""
        return self.among.ranges[self.low, self.high] > 3

    def _at(self, rows: Rows) -> Vector:
        values = self.among.table.numbers[:, self.index][rows]
        return values[~np.isnan(values)]

    @cached_property
    def values(self) -> Vector:
        """In row order, without gaps."""
        return self._at(self.among.rows)

    @cached_property
    def glance(self) -> Vector:
        """The first values, which rule most things out without a pass over a long column."""
        return self._at(self.among.rows[:_GLANCE])

    @property
    def count(self) -> int:
        return len(self.among.rows) - int(table_profile(self.among.table).gaps[self.index])

    @cached_property
    def whole(self) -> bool:
        return bool(self.among.whole[self.index] and (self.glance % 1 == 0).all())

    @cached_property
    def level_sizes(self) -> Rows:
        return np.unique(self.values, return_counts=True)[1]

    @cached_property
    def sample(self) -> Vector:
        return self._at(self.among.sampled_rows)

    @cached_property
    def frequencies(self) -> Rows:
        """Of the sample's values, from the lowest up."""
        return np.unique(self.sample, return_counts=True)[1]

    @cached_property
    def is_numbered(self) -> bool:
        """Whole numbers from 0 or 1 that recur, with few skipped. A 0/1 flag is not."""
        if self.low not in (0, 1) or self.high < 2 or self.count < 12 or self.is_measure:
            return False
        return 0.7 * (self.span + 1) <= len(self.frequencies) <= len(self.sample) / 2

    @property
    def has_one_peak(self) -> bool:
        """No value is clearly rarer than others on both sides of it."""
        sizes = self.frequencies
        rim = np.minimum(np.maximum.accumulate(sizes), np.maximum.accumulate(sizes[::-1])[::-1])
        return bool((rim - sizes <= 2.5 * np.sqrt(rim + sizes)).all())

    @property
    def thins_out(self) -> bool:
        """Towards the top, as counts do. From 0 they may do so slowly."""
        sizes = self.frequencies
        return self.has_one_peak and bool(sizes[-1] <= sizes.max() / (2 if self.low == 0 else 5))

    @property
    def is_humped(self) -> bool:
        sizes = self.frequencies
        return self.has_one_peak and bool(max(sizes[0], sizes[-1]) < 0.6 * sizes.max())

    def has_levels(self, most: float) -> bool:
        return len(np.unique(self.glance)) <= most and len(self.level_sizes) <= most

    @cached_property
    def distinct(self) -> bool:
        is_possible = len(np.unique(self.glance)) == len(self.glance)
        return is_possible and len(self.level_sizes) == self.count

    @cached_property
    def rises(self) -> bool:
        return all((part[1:] >= part[:-1]).all() for part in self._in_turn())

    @property
    def cycles(self) -> bool:
        """Counts up and starts again, as the hours of each day or the steps of each batch do."""
        if self.low not in (0, 1) or self.span < 2 or self.count < 12:
            return False
        counts_on = np.diff(self.glance) == 1
        restarts = self.glance[1:] == self.low
        return bool(counts_on.mean() > 0.6 and (counts_on | restarts).mean() >= 0.95)

    def _in_turn(self) -> Iterator[Vector]:
        yield self.glance
        yield self.values

    @cached_property
    def evenly_spaced(self) -> bool:
        """Once sorted, and apart from a few holes."""
        steps = np.diff(np.unique(self.values))
        return len(steps) >= 11 and bool(np.isclose(steps, np.median(steps)).mean() >= 0.75)
