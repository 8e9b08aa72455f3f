"""Which columns hold numbers, and how each writes them."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pca_workbench.reading.cells.decimals import Votes, count_bare_votes, count_votes, tally
from pca_workbench.reading.cells.head_sample import holds_words
from pca_workbench.reading.cells.numerals import ANSWER_WORDS, DASH_CELL, dissect, plain_values

_EXACT_DIGITS = 15
_STRAY_SHARE = 0.1
_STRAY_KINDS = 5
_MOST_DOSES = 8


@dataclass(frozen=True, eq=False)
class Plan:
    """How to parse each of the file's columns."""

    is_number: NDArray[np.bool_]
    comma: NDArray[np.bool_]  # has a decimal comma
    dressed: NDArray[np.bool_]  # has signs, units or thousands marks
    units: dict[int, str]  # the word that follows a column's numbers
    gaps: Counter[str]  # how gaps among numbers are written, dashes aside

    @property
    def width(self) -> int:
        return len(self.is_number)


@dataclass(frozen=True, eq=False)
class Evidence:
    """What a sample of cells says about their columns."""

    is_number: NDArray[np.bool_]
    votes: Votes
    bare: dict[str, NDArray[np.bool_]]  # for each decimal mark, the columns of bare numbers
    units: dict[int, str]
    gaps: Counter[str]
    points_group: bool = False  # the sizes of the numbers suggest that points mark thousands
    numbered_labels: tuple[int, ...] = ()  # "1. White" is no 1 in the unit White

    def plan(self, comma: NDArray[np.bool_]) -> Plan:
        dressed = np.where(comma, ~self.bare[","], ~self.bare["."])
        return Plan(self.is_number, comma, dressed, self.units, self.gaps)


def holds_numbers(numbers: NDArray[np.float64], words: pl.Series) -> bool:
    """Whether words among these numbers are strays, not signs of a text column."""
    if len(words) <= max(_STRAY_SHARE * (len(numbers) + len(words)), len(numbers) > 1):
        return True
    # "n.d." or "<0.05" may fill much of a measured column; "5more" beside 2, 3, 4 is a class.
    kinds = words.str.replace(r"^[<>≤≥].*", "<").n_unique()
    return kinds <= _STRAY_KINDS and len(np.unique(numbers)) > max(2 * kinds, 4)


def examine(cells: pl.Series, width: int) -> Evidence:
    """Judge columns from whole rows of their cells, given row after row."""
    cells = cells.fill_null("")
    column = np.tile(np.arange(width), len(cells) // width)
    by_point, by_comma = plain_values(cells), plain_values(cells, comma=True)
    values = np.fmax(by_point, by_comma)
    is_bare = ~np.isnan(values)
    rest = np.flatnonzero(~is_bare)
    parts = dissect(cells[rest])
    gap = np.zeros_like(is_bare)
    gap[rest] = parts["gap"].to_numpy()
    units = _usual_units(parts, column[rest], tally(column[~gap], width))
    fits = fits_unit(parts, column[rest], units)
    values[rest] = np.where(fits, parts["point"].fill_null(parts["comma"]), np.nan)
    votes = count_votes(parts.filter(fits), column[rest[fits]], width)
    votes += count_bare_votes(cells.filter(is_bare), column[is_bare], width)
    is_number = _number_columns(cells, values.reshape(-1, width), gap.reshape(-1, width))
    number, spaced = ~np.isnan(values), cells.str.ends_with(" ").to_numpy()
    bare = {
        mark: tally(column[number & (spaced | np.isnan(read))], width) == 0
        for mark, read in ((".", by_point), (",", by_comma))
    }
    written = cells.filter(gap & is_number[column]).str.strip_chars()
    gaps = Counter(written.filter(~written.str.contains(DASH_CELL)))
    del gaps[""]
    rounded = _rounded_beside_points(by_point.reshape(-1, width)[:, votes.open_point > 0])
    is_none = (cells[rest].str.to_lowercase() == "none").to_numpy()
    suspects = sorted({*units, *column[rest[is_none]].tolist()})
    labels = tuple(c for c in suspects if _are_numbered_labels(cells[c::width]))
    return Evidence(is_number, votes, bare, units, gaps, rounded, labels)


def _are_numbered_labels(cells: pl.Series) -> bool:
    """Items counted off, or a few doses beside "none", which would be a gap among numbers."""
    filled = cells.filter(cells != "").str.strip_chars().str.to_lowercase()
    if filled.str.contains(r"^[0-9]+\. \p{L}").to_numpy().mean() > 0.5:
        return True
    is_few = filled.n_unique() <= min(_MOST_DOSES, len(filled) / 2)
    is_dose = filled.str.contains(r"^(?:none|[0-9.,]+ ?[\p{L}%][\p{L}/]*)$")
    return is_few and "none" in filled and is_dose.all()


def _rounded_beside_points(values: NDArray[np.float64]) -> bool:
    """848 beside 1.675: the whole numbers would dwarf the others if points marked decimals."""
    sizes = np.abs(values[np.isfinite(values) & (values != 0)]).clip(max=1e300)
    whole, pointed = sizes[sizes % 1 == 0], sizes[sizes % 1 != 0]
    return len(whole) > 0 and len(pointed) > 0 and bool(np.median(whole) > 5 * np.median(pointed))


def fits_unit(
    parts: pl.DataFrame, columns: NDArray[np.intp], units: dict[int, str]
) -> NDArray[np.bool_]:
    """Which dissected cells have no word after the number but their column's unit."""
    usual = pl.Series(columns).replace_strict(units, default=None, return_dtype=pl.String)
    return (~parts["is_unit"] | parts["affix"].eq_missing(usual)).to_numpy()


def _usual_units(
    parts: pl.DataFrame, columns: NDArray[np.intp], filled: NDArray[np.intp]
) -> dict[int, str]:
    numbers = pl.col("point").is_not_null() | pl.col("comma").is_not_null()
    # Known answers vouch for the other words of their scale; "1 - Control" has none beside it.
    vouches = pl.col("is_unit") != (pl.col("affix") == ANSWER_WORDS)
    counts = parts.with_columns(column=columns).filter(vouches, numbers).group_by("column", "affix")
    return {
        column: unit
        for column, unit, count in counts.len().rows()
        if (5 if unit == ANSWER_WORDS else 2) * count > filled[column]
    }


def _number_columns(
    cells: pl.Series, values: NDArray[np.float64], gap: NDArray[np.bool_]
) -> NDArray[np.bool_]:
    number = ~np.isnan(values)
    word = ~number & ~gap
    is_number = ~_codes(cells, number)
    # Rows of words, such as annotations above variables, say nothing about the columns.
    rich = number[number.sum(axis=1) >= number.sum(axis=1).max(initial=0) / 2]
    numeric = 2 * rich.sum(axis=0) > len(rich)
    worded = holds_words(word[:, numeric].sum(axis=1), number[:, numeric].sum(axis=1))
    word[np.ix_(worded, numeric)] = False
    is_number &= number.any(axis=0) | ~word.any(axis=0)
    for column in np.flatnonzero(word.any(axis=0) & is_number):
        words = cells[np.flatnonzero(word[:, column]) * values.shape[1] + column]
        is_number[column] = holds_numbers(values[number[:, column], column], words)
    return is_number


def _codes(cells: pl.Series, number: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Columns of digits that a number would damage: 007, or more digits than it can hold."""
    bare = cells.str.strip_chars()
    digits = bare.str.contains(r"^[0-9]{2,}$").to_numpy().reshape(number.shape)
    zero = bare.str.starts_with("0").to_numpy().reshape(number.shape)
    long = (bare.str.len_bytes() > _EXACT_DIGITS).to_numpy().reshape(number.shape)
    damaged = (digits & zero).any(axis=0) | (2 * (digits & long).sum(axis=0) > digits.sum(axis=0))
    return np.asarray(damaged & (digits == number).all(axis=0))
