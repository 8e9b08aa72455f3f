"""Is 1,234 a thousand or a fraction? The column's evidence decides, then the file's."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pca_workbench.notes import Fix, Note, Refusal, listed, remark
from pca_workbench.reading.guesses import POINT_THOUSANDS
from pca_workbench.reading.table import ReadOptions, name_key

_MARKS = {".": "point", ",": "comma"}
_PROOF = 20  # so many decimals would not all have three digits beside numbers that have none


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

    def completed_by(self, later: "Votes") -> "Votes":
        """These are a sample's. Later cells cannot outvote it: only the odd ones are counted."""
        has_votes = self.point + self.comma > 0
        against = np.where(self.point >= self.comma, later.comma, later.point)
        point, comma = (np.where(has_votes, against, cells) for cells in (later.point, later.comma))
        return self + Votes(point, comma, later.open_point, later.open_comma)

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


@dataclass(frozen=True, eq=False)
class Marks:
    usual: str
    comma: NDArray[np.bool_]  # for each column
    notes: list[Note]


def decimal_marks(
    votes: Votes,
    is_number: NDArray[np.bool_],
    names: list[str],
    options: ReadOptions,
    points_group: bool,
) -> Marks:
    """A column's own cells decide; then the user, the fitted file, and the other columns."""
    if options.decimal not in (None, *_MARKS):
        raise Refusal(f"“{options.decimal}” is not a decimal mark; pick the point or the comma.")
    mixed = _mixed_note(votes, is_number, names)
    if options.decimal:
        return Marks(options.decimal, votes.commas(options.decimal), mixed)
    if options.learnt:
        other = set(map(name_key, options.learnt.other_decimal))
        known = np.array([name_key(name) in other for name in names], dtype=bool)
        known ^= options.learnt.decimal == ","
        shown = np.sign(votes.comma - votes.point) * is_number
        if shown @ np.where(known, 1, -1) >= 0:  # or else the new rows come from another locale
            return Marks(options.learnt.decimal, np.where(shown == 0, known, shown > 0), mixed)
    if mark := votes.shown_mark(is_number):
        return Marks(mark, votes.commas(mark), mixed)
    has_commas = votes.open_comma[is_number].any()
    if points_group and options.separator and not has_commas and POINT_THOUSANDS.allowed(options):
        where = listed([names[i] for i in np.flatnonzero(is_number & (votes.open_point > 0))])
        text = (
            f"Took the point to mark thousands in {where}, since three digits always follow it "
            "and the numbers without it are in the hundreds."
        )
        note = POINT_THOUSANDS.taken(options, text, sure=bool(votes.open_point.sum() >= _PROOF))
        return Marks(",", votes.commas(","), [note, *mixed])
    # Semicolons separate cells where the comma is taken.
    mark = "," if options.separator == ";" and has_commas else "."
    assumed = _assumed_note(votes, is_number, names, mark, options.separator)
    return Marks(mark, votes.commas(mark), [*assumed, *mixed])


def _assumed_note(
    votes: Votes, is_number: NDArray[np.bool_], names: list[str], mark: str, separator: str | None
) -> list[Note]:
    doubtful = votes.open_comma + votes.open_point * (separator == ";")
    unsure = is_number & (doubtful > 0) & (votes.point == votes.comma)
    if not unsure.any():
        return []
    other = "," if mark == "." else "."
    written = "," if votes.open_comma[unsure].any() else "."
    text = (
        f"Numbers such as 1{written}234 in {listed([names[i] for i in np.flatnonzero(unsure)])}"
        f" can be read two ways; the {_MARKS[written]} was taken to mark "
        f"{'decimals' if written == mark else 'thousands'}."
    )
    fix = Fix(f"Read with a decimal {_MARKS[other]}", {"decimal": other})
    return [remark("decimal-assumed", text, warning=True, fix=fix)]


def _mixed_note(votes: Votes, is_number: NDArray[np.bool_], names: list[str]) -> list[Note]:
    mixed = [names[i] for i in np.flatnonzero(is_number & (votes.point > 0) & (votes.comma > 0))]
    text = (
        f"Both the point and the comma mark decimals in {listed(mixed)}; "
        "each number was read with the mark that fits it."
    )
    return [remark("mixed-decimals", text)] if mixed else []
