"""Is 1,234 a thousand or a fraction? The column's evidence decides, then the file's."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pca_workbench.notes import Fix, Note, Refusal, listed
from pca_workbench.reading.table import ReadOptions

_MARKS = {".": "point", ",": "comma"}


@dataclass(frozen=True, eq=False)
class Votes:
    """Counts of cells, for each column."""

    point: NDArray[np.intp]  # only a decimal point explains them: 0.5 or 1,234,567
    comma: NDArray[np.intp]
    open_point: NDArray[np.intp]  # either mark does: 1.234
    open_comma: NDArray[np.intp]  # 1,234

    def __add__(self, other: "Votes") -> "Votes":
        return Votes(
            self.point + other.point,
            self.comma + other.comma,
            self.open_point + other.open_point,
            self.open_comma + other.open_comma,
        )

    def shown_mark(self, columns: NDArray[np.bool_]) -> str | None:
        """The decimal mark that most of these columns show, if one leads."""
        lead = np.sign(self.comma - self.point)[columns].sum()
        return "," if lead > 0 else "." if lead < 0 else None

    def commas(self, mark: str) -> NDArray[np.bool_]:
        """The columns with a decimal comma, given the file's mark."""
        return np.where(self.comma == self.point, mark == ",", self.comma > self.point)


def tally(columns: NDArray[np.intp], width: int) -> NDArray[np.intp]:
    return np.bincount(columns, minlength=width)


def count_votes(parts: pl.DataFrame, columns: NDArray[np.intp], width: int) -> Votes:
    """The votes of dissected cells."""
    point, comma = np.abs(parts["point"].to_numpy()), np.abs(parts["comma"].to_numpy())
    by_point, by_comma = ~np.isnan(point), ~np.isnan(comma)
    kinds = (by_point & ~by_comma, by_comma & ~by_point, point < comma, point > comma)
    return Votes(*(tally(columns[kind], width) for kind in kinds))


def count_bare_votes(cells: pl.Series, columns: NDArray[np.intp], width: int) -> Votes:
    """The votes of bare numbers, which need no dissecting."""
    is_open = cells.str.contains(r"^\s*[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}\s*$").to_numpy()
    point, comma = (cells.str.contains(mark, literal=True).to_numpy() for mark in ".,")
    kinds = (point & ~is_open, comma & ~is_open, point & is_open, comma & is_open)
    return Votes(*(tally(columns[kind], width) for kind in kinds))


def decimal_mark(votes: Votes, is_number: NDArray[np.bool_], options: ReadOptions) -> str:
    if options.decimal not in (None, *_MARKS):
        raise Refusal(f"“{options.decimal}” is not a decimal mark; pick the point or the comma.")
    # Semicolons separate cells where the comma is taken.
    usual = "," if options.separator == ";" and votes.open_comma[is_number].any() else "."
    return options.decimal or votes.shown_mark(is_number) or usual


def decimal_notes(
    votes: Votes, is_number: NDArray[np.bool_], names: list[str], options: ReadOptions
) -> list[Note]:
    """Say what was assumed without evidence, and where the evidence disagrees."""
    notes = []
    mark = decimal_mark(votes, is_number, options)
    doubtful = votes.open_comma + votes.open_point * (options.separator == ";")
    unsure = is_number & (doubtful > 0) & (votes.point == votes.comma)
    if unsure.any() and not options.decimal and not votes.shown_mark(is_number):
        other = "," if mark == "." else "."
        written = "," if votes.open_comma[unsure].any() else "."
        text = (
            f"Numbers such as 1{written}234 in {listed([names[i] for i in np.flatnonzero(unsure)])}"
            f" can be read two ways; the {_MARKS[written]} was taken to mark "
            f"{'decimals' if written == mark else 'thousands'}."
        )
        fix = Fix(f"Read with a decimal {_MARKS[other]}", {"decimal": other})
        notes.append(Note("decimal-assumed", text, warning=True, fix=fix))
    mixed = np.flatnonzero(is_number & (votes.point > 0) & (votes.comma > 0))
    if len(mixed):
        text = (
            f"Both the point and the comma mark decimals in {listed([names[i] for i in mixed])}; "
            "each number was read with the mark that fits it."
        )
        notes.append(Note("mixed-decimals", text))
    return notes
