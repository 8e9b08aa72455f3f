"""Categories as numbers: each value becomes a column of 0 and 1, after the number columns."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from pca_engine import Matrix, Vector
from pca_workbench.analysis.data.labels import MISSING_GROUP
from pca_workbench.analysis.preparation.recipe import Recipe
from pca_workbench.analysis.preparation.step import Names
from pca_workbench.notes import Note, counted, listed
from pca_workbench.reading import Text

Codes = NDArray[np.int16]  # each row's index into a category's values, or -1 for a gap

RARE = "(rare values)"
# A value is rare when it falls short of both.
FEW_ROWS, SMALL_SHARE = 5, 0.01


@dataclass(frozen=True, eq=False)
class Category:
    """A column's values among the fitted rows."""

    name: str
    values: Names
    shares: Vector  # of the rows that have a value
    rare: Names = ()  # pooled as the last value
    gap_is_value: bool = False  # the last one: in a column of ticks, an empty cell means no
    gaps: int = 0

    @property
    def features(self) -> Names:
        return tuple(f"{self.name} = {value}" for value in self.values)

    @property
    def indicators(self) -> Matrix:
        """Each code's row. The last, a gap's, is the average row, and so pulls nowhere."""
        return np.vstack([np.eye(len(self.values)), self.shares])

    def places(self, texts: Sequence[str]) -> Codes:
        """Each text's code, or -1 for one never seen. Case and spacing may differ."""
        known = {value: code for code, value in enumerate(self.values)}
        known |= dict.fromkeys(self.rare, len(self.values) - 1)
        loose = {_loosely(value): code for value, code in known.items()}
        found = [known.get(text, loose.get(_loosely(text), -1)) for text in texts]
        return np.array(found, dtype=np.int16)

    def codes(self, column: Text) -> Codes:
        gap = len(self.values) - 1 if self.gap_is_value else -1
        return np.append(self.places(column.levels.tolist()), np.int16(gap))[column.codes]


def _loosely(text: str) -> str:
    return " ".join(text.casefold().split())


def learn_category(name: str, column: Text) -> Category:
    tally = np.bincount(column.codes + 1, minlength=len(column.levels) + 1)
    gaps, counts = int(tally[0]), tally[1:]
    values, counts = column.levels[counts > 0], counts[counts > 0]
    if len(values) == 1 and gaps:
        shares = np.append(counts, gaps) / len(column.codes)
        return Category(name, (values[0], MISSING_GROUP), shares, gap_is_value=True)
    # Two rare values that meet in one row would make a component of that row.
    rare = counts < min(FEW_ROWS, SMALL_SHARE * counts.sum())
    if rare.sum() < 2:
        return Category(name, tuple(values), counts / max(counts.sum(), 1), gaps=gaps)
    shares = np.append(counts[~rare], counts[rare].sum()) / counts.sum()
    return Category(name, (*values[~rare], RARE), shares, tuple(values[rare]), gaps=gaps)


def side_by_side(numbers: Matrix, categories: Sequence[Category], codes: Codes) -> Matrix:
    """The rows' numbers, then their 0/1 columns."""
    start, rows = numbers.shape[1], np.arange(len(codes))
    values = np.zeros((len(codes), start + sum(len(each.values) for each in categories)), order="F")
    values[:, :start] = numbers
    for category, column in zip(categories, codes.T, strict=True):
        own = values[:, start : (start := start + len(category.values))]
        own[rows, column] = 1
        own[column < 0] = category.shares
    return values


@dataclass(frozen=True, eq=False)
class MixedRecipe(Recipe):
    """The last inputs are categories, as codes. The steps see only the inputs before them."""

    categories: tuple[Category, ...] = ()

    @cached_property
    def numbers(self) -> Recipe:
        return Recipe(self.inputs[: -len(self.categories)], self.steps)

    @cached_property
    def features(self) -> Names:
        return self.numbers.features + tuple(
            name for category in self.categories for name in category.features
        )

    def split(self, raw: Matrix) -> tuple[Matrix, Codes]:
        width = len(self.numbers.inputs)
        return raw[:, :width], np.nan_to_num(raw[:, width:], nan=-1).astype(np.int16)

    def apply(self, raw: Matrix) -> Matrix:
        numbers, codes = self.split(raw)
        return side_by_side(self.numbers.apply(numbers), self.categories, codes)

    def unloggable(self, raw: Matrix) -> NDArray[np.bool_]:
        numbers, codes = self.split(raw)
        return np.hstack([self.numbers.unloggable(numbers), np.zeros(codes.shape, dtype=bool)])

    @property
    def logged(self) -> list[str]:
        return self.numbers.logged

    def undo(self, prepared: Matrix, raw: Matrix) -> Matrix:
        """A category comes back as the code of its likeliest value."""
        ends = np.cumsum([len(self.numbers.features), *(len(c.values) for c in self.categories)])
        numbers, *blocks = np.split(prepared, ends[:-1], axis=1)
        undone = self.numbers.undo(numbers, self.split(raw)[0])
        return np.column_stack([undone, *(block.argmax(axis=1) for block in blocks)])

    def sentences(self) -> list[str]:
        method = (
            "factor analysis of mixed data (Pagès, 2004)"
            if self.numbers.inputs
            else "multiple correspondence analysis"
        )
        values = sum(len(category.values) for category in self.categories)
        sentences = [
            f"{counted(len(self.categories), 'categorical variable')} with {values:,} values took "
            f"part by {method}: each value's indicator was divided by the square root of its share."
        ]
        if any(category.rare for category in self.categories):
            sentences.append(
                f"Values held by fewer than {FEW_ROWS} observations and under {SMALL_SHARE:.0%} of "
                "them were pooled within their variable."
            )
        if any(category.gaps for category in self.categories):
            sentences.append("A missing category was placed at its variable's average.")
        return self.numbers.sentences() + sentences

    def notes(self) -> list[Note]:
        return [*self.numbers.notes(), *self._category_notes()]

    def _category_notes(self) -> Iterator[Note]:
        if pooled := [f"{c.name} ({len(c.rare):,})" for c in self.categories if c.rare]:
            yield Note(
                "rare-values",
                f"Values with fewer than {FEW_ROWS} rows count together as “{RARE}”, in "
                f"{listed(pooled)}.",
            )
        if gappy := [category for category in self.categories if category.gaps]:
            yield Note(
                "category-gaps",
                f"{counted(sum(category.gaps for category in gappy), 'empty cell')} in "
                f"{listed([category.name for category in gappy])}: a row without a value counts "
                "as average there.",
            )
        if ticks := [category.name for category in self.categories if category.gap_is_value]:
            yield Note(
                "empty-is-a-value",
                f"An empty cell counts as a value of its own in {listed(ticks)}, where every "
                "other cell is the same.",
            )
