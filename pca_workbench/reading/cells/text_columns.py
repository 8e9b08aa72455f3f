"""Text columns: distinct values, gaps and dates."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import filterfalse, islice
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pca_workbench.notes import Note, listed, remark, shortened
from pca_workbench.reading.cells.numerals import CERTAIN_GAPS
from pca_workbench.reading.table import Text

_INVISIBLE = "[\0\u200b\ufeff]"
_UNTIDY = "[^ -~]|  |^ | $"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_TIME = r"\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]m)?(?: ?(?:z|utc|[+-]\d\d:?\d\d))?"
_DAY = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:\d\d|\d{4})|\d{4}年\d\d?月(?:\d\d?日)?"
    rf"|(?:\d\d?[-/ ]?)?{_MONTH}[-/ ]?(?:\d\d?,? )?(?:\d\d|\d{{4}})"
    r"|(?:19|20)\d\d(?:[-/m]\d\d|[- ]?q[1-4]|-?w\d\d)|\d\d?/(?:19|20)\d\d|q[1-4][- ]\d{4}"
)
_DATE = re.compile(rf"(?i)(?:{_DAY})(?:[ t,]+{_TIME})?|{_TIME}")
_SHORT_CODE = re.compile("[A-Z]{2,5}")
_CELLS_AT_ONCE = 500_000
_SHORT_COLUMN = 10_000
_FEW_LEVELS = 1000


def encode_columns(
    columns: Mapping[str, pl.Series], gaps: Collection[str]
) -> Iterator[tuple[str, Text, list[Note]]]:
    """Equally long columns as `Text`. `gaps` are how the file writes a gap among numbers."""
    names = list(columns)
    height = len(columns[names[0]]) if names else 0
    # Each call into polars has a cost, so short columns go through it together.
    step = _CELLS_AT_ONCE // height if 0 < height <= _SHORT_COLUMN else 1
    for first in range(0, len(names), step):
        batch = names[first : first + step]
        words = _Spellings.of(pl.concat([columns[name] for name in batch], rechunk=True), gaps)
        spelt = words.spelt.reshape(len(batch), height)
        for name, own, used in zip(batch, spelt, words.used_in(spelt), strict=True):
            yield name, *_encoded(name, own, used, words)


@dataclass(frozen=True, eq=False)
class _Spellings:
    """The different ways in which some cells are written."""

    spelt: NDArray[np.int32]  # each cell's spelling, or -1
    written: pl.Series
    shown: NDArray[np.object_]
    is_gap: NDArray[np.bool_]
    value: NDArray[np.int32] | None  # the same for spellings of one value; None if all differ
    level: NDArray[np.int32]  # room for each spelling's level in one column, and -1 last

    @classmethod
    def of(cls, cells: pl.Series, gaps: Collection[str]) -> Self:
        written = shown = cells.drop_nulls().unique(maintain_order=True)
        value = None
        if written.str.contains(_UNTIDY).any():
            shown = _tidied(written)
            keys = shown.str.normalize("NFKC")
            value = _positions(keys, keys.unique())
        is_gap = shown.is_in(list({*CERTAIN_GAPS, *gaps} - {"None", "none"})).to_numpy()
        level = np.full(len(written) + 1, -1, dtype=np.int32)
        return cls(_positions(cells, written), written, shown.to_numpy(), is_gap, value, level)

    @cached_property
    def has_gaps(self) -> bool:
        return bool(self.is_gap.any())

    def used_in(self, spelt: NDArray[np.int32]) -> Iterable[NDArray[np.integer]]:
        """Each column's spellings, in order of appearance. `spelt` has a line for each column."""
        if len(spelt) == 1:
            return [np.arange(len(self.written))]
        pairs = spelt + len(self.level) * np.arange(len(spelt))[:, None]
        is_first = pl.Series(pairs.ravel()).is_first_distinct().to_numpy().reshape(spelt.shape)
        is_first &= spelt >= 0
        return (own[first] for own, first in zip(spelt, is_first, strict=True))


def _encoded(
    name: str, spelt: NDArray[np.int32], used: NDArray[np.integer], words: _Spellings
) -> tuple[Text, list[Note]]:
    if words.has_gaps:
        words.level[used] = -1
        used = used[~_gaps_among(words.shown[used], words.is_gap[used])]
    firsts, notes = used, []
    if words.value is not None and len(firsts := used[_first_places(words.value[used])]) < len(
        used
    ):
        order = np.argsort(words.value[firsts])
        places = np.searchsorted(words.value[firsts], words.value[used], sorter=order)
        words.level[used] = order[places]
        notes += _merged_note(name, words, used, firsts)
    else:
        words.level[used] = np.arange(len(used))
    levels = words.shown[firsts]
    seen = levels[:_FEW_LEVELS].tolist()
    if len(levels) <= min(_FEW_LEVELS, len(spelt) // 3):
        notes += _lookalike_note(name, seen)
    return Text(words.level.take(spelt), levels, _are_dates(seen[:200])), notes


def tidy_name(name: str) -> str:
    if name.isascii() and name.isalnum():
        return name
    return unicodedata.normalize("NFC", " ".join(re.sub(_INVISIBLE, "", name).split()))


def unique_names(given: Sequence[str]) -> tuple[list[str], list[Note]]:
    """Names for all columns: `column_3` for a missing one, `x_2` for a second `x`."""
    tidy = [tidy_name(name) for name in given]
    taken, names, renamed = set(tidy), [], []
    uses: dict[str, int] = {}
    for place, wanted in enumerate(tidy):
        name = stem = wanted or f"column_{place + 1}"
        if stem in uses or (not wanted and stem in taken):
            while name in taken:
                uses[stem] = uses.get(stem, 1) + 1
                name = f"{stem}_{uses[stem]}"
            renamed.append(name)
        uses.setdefault(wanted, 1)
        taken.add(name)
        names.append(name)
    text = f"Repeated column names were numbered: {listed(renamed)}."
    return names, [remark("repeated-names", text)] if renamed else []


def _tidied(cells: pl.Series) -> pl.Series:
    visible = cells.str.replace_all(_INVISIBLE, "").str.replace_all(r"\s\s+|[^\S ]", " ")
    return visible.str.strip_chars().str.normalize("NFC")


def _positions(cells: pl.Series, among: pl.Series) -> NDArray[np.int32]:
    places = np.arange(len(among), dtype=np.int32)
    if not len(among):
        return np.full(len(cells), -1, dtype=np.int32)
    if len(among) == len(cells) and among.equals(cells):
        return places
    if len(among) <= _FEW_LEVELS:
        codes = cells.cast(pl.Enum(among), strict=False).to_physical()
        return codes.cast(pl.Int32).fill_null(-1).to_numpy()
    return cells.replace_strict(among, places, default=-1, return_dtype=pl.Int32).to_numpy()


def _first_places(codes: NDArray[np.int32]) -> NDArray[np.intp]:
    """Where each code first appears, ascending."""
    return np.sort(np.unique(codes, return_index=True)[1])


def _are_dates(texts: list[str]) -> bool:
    """Whether nine in ten are. Stops once that cannot be."""
    misses = filterfalse(_DATE.fullmatch, texts)
    return bool(texts) and next(islice(misses, len(texts) // 10, None), None) is None


def _gaps_among(shown: NDArray[np.object_], is_gap: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Among other short codes in capitals, NA is Namibia or North America."""
    if "NA" not in shown[is_gap].tolist():
        return is_gap
    others = shown[:_FEW_LEVELS][~is_gap[:_FEW_LEVELS]].tolist()
    are_codes = 2 * sum(map(bool, map(_SHORT_CODE.fullmatch, others))) > len(others)
    return is_gap & (shown != "NA") if are_codes and 2 in map(len, others) else is_gap


def _merged_note(
    name: str, words: _Spellings, used: NDArray[np.integer], firsts: NDArray[np.integer]
) -> list[Note]:
    # Spaces around a cell are layout, and need no note.
    is_new = words.written[used].str.strip_chars().is_first_distinct().to_numpy()
    merged = list(dict.fromkeys(words.shown[used[is_new & ~np.isin(used, firsts)]]))
    said = "values that differ only in spaces or Unicode form were taken as one"
    text = f"In {shortened(name)}, {said}"
    note = Note("merged-values", f"{text}: {listed(merged, 3)}.", without_cells=f"{text}.")
    return [note] if merged else []


def _lookalike_note(name: str, levels: list[str]) -> list[Note]:
    """Groups that differ only in capitals or a full stop may be meant, so they stay apart."""
    keys = [level.lower().rstrip(".") for level in levels]
    if len(set(keys)) == len(keys):
        return []
    uses = Counter(key for key in keys if len(key) > 2)
    alike = [f"“{level}”" for level, key in zip(levels, keys, strict=True) if uses[key] > 1]
    said = "differ only in capitals or a full stop and count as separate values"
    text = (
        f"In {shortened(name)}, {listed(alike, 4)} {said}; if they are the same, correct the file."
    )
    unquoted = f"In {shortened(name)}, some values {said}."
    return [Note("similar-values", text, warning=True, without_cells=unquoted)] if alike else []
