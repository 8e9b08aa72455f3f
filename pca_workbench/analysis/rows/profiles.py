"""What sets some rows apart from the rest: a segment, a group or a lasso."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest

import numpy as np

from pca_engine import Matrix, Vector
from pca_workbench.analysis.arrays import Rows, blocks
from pca_workbench.analysis.cache import once
from pca_workbench.analysis.data.labels import categories
from pca_workbench.analysis.fitting.fit import Fit
from pca_workbench.notes import listed, shortened
from pca_workbench.reading import Text

WORTH_TELLING = 0.3  # standard deviations
# That of a value which one row in ten has. Rarer values would otherwise outrank everything.
LEAST_SHARE_DEVIATION = 0.3
NAME_WIDTH = 32


@dataclass(frozen=True)
class Trait:
    """One column in the chosen rows and in the rest. Only cells that the file fills count."""

    column: str
    value: str | None  # of a category, the value that is most over-represented; None for a number
    inside: float  # the mean in the file's units, or the share that has the value
    outside: float
    overall: float
    size: float  # the difference, in standard deviations
    known: int  # how many of the chosen rows have a cell here

    @property
    def name(self) -> str:
        column = shortened(self.column, NAME_WIDTH)
        return column if self.value is None else f"{column} = {shortened(self.value, NAME_WIDTH)}"

    @property
    def figures(self) -> tuple[str, str]:
        """The chosen rows' and the others', as text."""
        return self.text(self.inside), self.text(self.outside)

    def text(self, figure: float) -> str:
        """One of the three figures, with enough digits to tell it from the others."""
        if self.value is not None:
            return share_text(figure)
        return amount_text(figure, abs(self.inside - self.outside) / min(abs(self.size) or 1, 1))

    @property
    def brief(self) -> str:
        if self.value is not None:
            return self.name
        return f"{'higher' if self.size > 0 else 'lower'} {self.name}"

    @property
    def phrase(self) -> str:
        return f"{self.brief} ({' against '.join(self.figures)})"


@dataclass(frozen=True, eq=False)
class Profile:
    count: int
    traits: tuple[Trait, ...]  # strongest first; none where no row, or every row, is chosen

    def telling(self, most: int = 3) -> list[Trait]:
        """The strongest traits that are large enough, and known for enough rows, to state."""
        stated = (t for t in self.traits if 2 * t.known >= self.count)
        return [trait for trait in stated if abs(trait.size) >= WORTH_TELLING][:most]

    @property
    def sentence(self) -> str:
        if not self.traits:
            return "There are no other rows to compare these with."
        if not (phrases := [trait.phrase for trait in self.telling()]):
            return "Close to the rest in every column."
        return f"Compared with the rest: {'; '.join(phrases)}."

    @property
    def brief(self) -> str:
        """A few words, such as `higher tenure, lower charges`."""
        return ", ".join(trait.brief for trait in self.telling(2)) or "close to the average"


def share_text(share: float) -> str:
    """Never `0%` or `100%` unless it is so."""
    text = f"{share:.0%}"
    return {"0%": "<1%", "100%": ">99%"}.get(text, text) if 0 < share < 1 else text


def amount_text(amount: float, apart: float = np.inf) -> str:
    """Three digits, or as many as it takes to show a difference of `apart`."""
    if not 1e-4 <= abs(amount) < 1e12:
        return f"{amount:.3g}"
    decimals = 2 - np.floor(np.log10(min(abs(amount), 10 * apart or np.inf)))
    text = f"{amount:,.{int(np.clip(decimals, 0, 8))}f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


@dataclass(frozen=True, eq=False)
class _Totals:
    """All the rows used. The rest of any choice is these less the chosen."""

    numbers: tuple[str, ...]
    places: Rows  # of the numbers in the table
    known: Vector
    means: Vector
    deviations: Vector
    groups: Mapping[str, tuple[Text, Vector]]  # the table's column, and the size of each value


@once
def _totals(fit: Fit) -> _Totals:
    roles = fit.selection.roles
    columns = [name for name in roles if roles[name].role in ("feature", "group", "supplementary")]
    groups = {}
    for name in filter(fit.is_categorical, columns):
        text = categories(fit.table, name)
        groups[name] = text, _value_counts(text, fit.rows)
    numbers = tuple(name for name in columns if name not in groups)
    places = np.array([fit.table.number_index[name] for name in numbers], dtype=np.intp)
    known, means, deviations = np.zeros((3, len(numbers)))
    for block, cells in _cells(fit, places, fit.rows):
        known[block], means[block] = _known_means(cells)
        cells -= means[block, None]
        cells[np.isnan(cells)] = 0
        squares = np.einsum("ij,ij->i", cells, cells)
        deviations[block] = np.sqrt(squares / np.maximum(known[block] - 1, 1))
    return _Totals(numbers, places, known, means, deviations, groups)


def _value_counts(text: Text, rows: Rows) -> Vector:
    return np.bincount(text.codes[rows] + 1, minlength=len(text.levels) + 1)[1:].astype(float)


def _cells(fit: Fit, places: Rows, rows: Rows) -> Iterator[tuple[slice, Matrix]]:
    """Copies of the table's numbers, a line for each column, a few columns at a time."""
    lines = fit.table.numbers.T
    for block in blocks(len(places), fit.table.n_rows):
        wanted = places[block]
        some = lines[wanted] if len(wanted) > 1 else lines[wanted[0], None]
        yield block, some.take(rows, axis=1)


def _known_means(cells: Matrix) -> tuple[Vector, Vector]:
    """Each line's count of filled cells, and their mean."""
    known, sums = np.full(len(cells), float(cells.shape[1])), cells.sum(axis=1)
    if np.isnan(sums).any():
        known, sums = known - np.isnan(cells).sum(axis=1), np.nansum(cells, axis=1)
    return known, sums / np.maximum(known, 1)


@dataclass(frozen=True, eq=False)
class Comparison:
    """The chosen rows against the rest, in every column."""

    count: int
    totals: _Totals
    known: Vector  # by number column
    inside: Vector
    outside: Vector
    sizes: Vector  # NaN where either side has no cell
    value_counts: Mapping[str, Vector]  # by category

    def trait(self, column: str, value: str | None = None) -> Trait | None:
        """None where either side has no cell. A category's value defaults to its strongest."""
        if column not in self.value_counts:
            return self._number_trait(self.totals.numbers.index(column))
        (text, everyone), chosen = self.totals.groups[column], self.value_counts[column]
        known = chosen.sum()
        if known in (0, everyone.sum()):
            return None
        inside, outside = chosen / known, (everyone - chosen) / (everyone.sum() - known)
        overall = everyone / everyone.sum()
        deviations = np.maximum(np.sqrt(overall * (1 - overall)), LEAST_SHARE_DEVIATION)
        sizes = (inside - outside) / deviations
        at = int(sizes.argmax() if value is None else np.argmax(text.levels == value))
        figures = float(inside[at]), float(outside[at]), float(overall[at]), float(sizes[at])
        return Trait(column, str(text.levels[at]), *figures, int(known))

    def has_many_values(self, column: str) -> bool:
        return len(self.value_counts.get(column, ())) > 2

    def _number_trait(self, at: int) -> Trait | None:
        if np.isnan(self.sizes[at]):
            return None
        lines = (self.inside, self.outside, self.totals.means, self.sizes)
        inside, outside, overall, size = (float(line[at]) for line in lines)
        column = self.totals.numbers[at]
        return Trait(column, None, inside, outside, overall, size, int(self.known[at]))

    def profile(self, most: int | None = 100) -> Profile:
        strengths = np.nan_to_num(np.abs(self.sizes), nan=-1) * np.sqrt(self.known)
        found = [self._number_trait(at) for at in np.argsort(-strengths, kind="stable")[:most]]
        traits = [trait for trait in (*found, *map(self.trait, self.value_counts)) if trait]
        # A column that few of the rows fill says less about them.
        traits.sort(key=lambda trait: -abs(trait.size) * np.sqrt(trait.known))
        return Profile(self.count, tuple(traits[:most]))


@np.errstate(all="ignore")  # an empty side, or a number too large to square, gives no trait
def compared(fit: Fit, positions: Rows | Sequence[int]) -> Comparison:
    """`positions` must not repeat."""
    rows, totals = fit.rows[np.asarray(positions, dtype=np.intp)], _totals(fit)
    known, inside = np.zeros((2, len(totals.numbers)))
    for block, cells in _cells(fit, totals.places, rows):
        known[block], inside[block] = _known_means(cells)
    others = totals.known - known
    outside = totals.means - (inside - totals.means) * known / others
    # What is left of a mean of exactly 0, after rounding.
    outside[np.abs(outside) < 1e-9 * totals.deviations] = 0
    varies = np.isfinite(totals.deviations) & (totals.deviations > 1e-14 * np.abs(totals.means))
    usable = varies & (known > 0) & (others > 0)
    sizes = np.where(usable, (inside - outside) / totals.deviations, np.nan)
    counts = {name: _value_counts(text, rows) for name, (text, _) in totals.groups.items()}
    return Comparison(len(rows), totals, known, inside, outside, sizes, counts)


def profile(fit: Fit, positions: Rows | Sequence[int], most: int | None = 100) -> Profile:
    """The `most` strongest differences among the features, groups and supplementary columns."""
    return compared(fit, positions).profile(most)


def side_by_side(comparisons: Sequence[Comparison], most: int) -> list[list[Trait | None]]:
    """A line for each telling trait, with a cell for each set of rows.

    The sets take turns to name their strongest, so that none goes undescribed.
    """
    profiles = [comparison.profile(most).traits for comparison in comparisons]
    chosen: dict[tuple[str, str | None], list[Trait | None]] = {}
    for trait in filter(None, chain.from_iterable(zip_longest(*profiles))):
        key = trait.column, trait.value
        is_new = all(column != trait.column for column, _ in chosen)
        # A second value of a category must say something that the first does not.
        adds = trait.size >= WORTH_TELLING and comparisons[0].has_many_values(trait.column)
        if len(chosen) < most and key not in chosen and (is_new or adds):
            chosen[key] = [comparison.trait(*key) for comparison in comparisons]
    return sorted(chosen.values(), key=_place_in_grid)


def _place_in_grid(line: list[Trait | None]) -> tuple[int, float]:
    """By the set in which the trait is highest, which puts each set's traits together."""
    sizes = [trait.size if trait else -np.inf for trait in line]
    return int(np.argmax(sizes)), -max(sizes)


def highest_and_lowest(groups: Text, scores: Vector) -> str:
    """`highest for a and b, lowest for c`: which groups lie at each end of some scores."""
    known = groups.codes >= 0
    codes = groups.codes[known]
    sizes = np.bincount(codes)
    present = np.flatnonzero(sizes >= min(3, np.median(sizes[sizes > 0])))
    means = (np.bincount(codes, scores[known] - scores[known].mean()) / sizes.clip(1))[present]
    order, each = np.argsort(-means, kind="stable"), min(2, max(1, len(present) // 2))
    top = [at for at in order[:each] if at == order[0] or means[at] > means.max() / 2]
    bottom = [at for at in order[::-1][:each] if at == order[-1] or means[at] < means.min() / 2]
    high, low = (
        listed([shortened(str(groups.levels[present[at]]), NAME_WIDTH) for at in end])
        for end in (top, bottom)
    )
    return f"highest for {high}, lowest for {low}"
