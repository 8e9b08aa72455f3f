"""A profile of some rows, and the words for it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from pca_workbench.notes import shortened

WORTH_TELLING = 0.3  # standard deviations
_PLACE = re.compile(r"\d+([.,]\d+)?")  # a column named for a wavelength or a year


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
    is_fitted: bool  # the column takes part in the PCA
    is_change: bool = False  # the figures are of changes over time
    is_adjusted: bool = False  # the size allows for each row's overall level; the figures do not
    is_derived: bool = False  # the analysis added the column, so it explains nothing

    @property
    def name(self) -> str:
        column = shortened(self.column)
        if self.value is not None:
            return f"{column} = {shortened(self.value)}"
        return f"change in {column}" if self.is_change else column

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
        way = "higher" if self.size > 0 else "lower"
        at = "at " if _PLACE.fullmatch(self.name) else ""
        return f"{'relatively ' * self.is_adjusted}{way} {at}{self.name}"

    @property
    def phrase(self) -> str:
        if (self.inside - self.outside) * self.size <= 0:
            return self.brief
        figures = " against ".join(self.figures)
        return (
            f"{self.brief}, {figures}" if self.name.endswith(")") else f"{self.brief} ({figures})"
        )


@dataclass(frozen=True, eq=False)
class Profile:
    count: int
    traits: tuple[Trait, ...]  # strongest first; none where no row, or every row, is chosen

    def telling(self, most: int = 3) -> list[Trait]:
        """The strongest traits that are large enough, and known for enough rows, to state."""
        known = (t for t in self.traits if 2 * t.known >= self.count and not t.is_derived)
        return [trait for trait in _distinct(known) if abs(trait.size) >= WORTH_TELLING][:most]

    @property
    def stated(self) -> list[Trait]:
        """The three strongest and, since they did not shape the map, two other columns."""
        telling = self.telling(len(self.traits))
        others = [trait for trait in telling if not trait.is_fitted][:2]
        return [trait for place, trait in enumerate(telling) if place < 3 or trait in others]

    @property
    def sentence(self) -> str:
        if not self.traits:
            return "There are no other rows to compare these with."
        if not (phrases := [trait.phrase for trait in self.stated]):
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


def _distinct(traits: Iterable[Trait]) -> Iterator[Trait]:
    """Columns often restate one fact, as `no internet` does in every column on a service."""
    seen = set()
    for trait in traits:
        if trait.value is None or (trait.inside, trait.outside) not in seen:
            seen.add((trait.inside, trait.outside))
            yield trait
