"""Text columns: distinct values, gaps and dates."""

import re
import unicodedata
from collections.abc import Collection, Sequence

import numpy as np
import polars as pl

from pca_workbench.notes import Note, listed, shortened
from pca_workbench.reading.cells.numerals import CERTAIN_GAPS, plain_values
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
_DATE = rf"(?i)^(?:(?:{_DAY})(?:[ t,]+{_TIME})?|{_TIME})$"
_FEW_LEVELS = 1000
_MANY_NUMBERS = 12  # fewer different ones may be classes


def encode(name: str, cells: pl.Series, gaps: Collection[str]) -> tuple[Text, list[Note]]:
    """The cells as a `Text`. `gaps` are the ways in which the file writes a gap among numbers."""
    spellings = cells.drop_nulls().unique(maintain_order=True)
    is_tidy = not spellings.str.contains(_UNTIDY).any()
    shown = spellings if is_tidy else _tidied(spellings)
    kept = ~shown.is_in(_gap_spellings(shown, gaps))
    spellings, shown = spellings.filter(kept), shown.filter(kept)
    keys = shown if is_tidy else shown.str.normalize("NFKC")
    first = pl.repeat(True, len(keys), eager=True) if is_tidy else keys.is_first_distinct()
    levels = shown.filter(first)
    if len(levels) == len(cells):
        codes = np.arange(len(cells), dtype=np.int32)
    else:
        level_of = _positions(keys, keys.filter(first)) if not first.all() else None
        codes = _positions(cells, spellings, level_of).to_numpy()
    notes = [
        *_lookalike_note(name, levels, len(cells)),
        *_numbers_note(name, levels),
        *_codes_note(name, levels),
    ]
    if not first.all():
        # Spaces around a cell are layout, and need no note.
        respelt = ~first & spellings.str.strip_chars().is_first_distinct()
        notes = [*_merged_note(name, shown.filter(respelt)), *notes]
    is_date = len(levels) > 0 and float(levels[:200].str.contains(_DATE).to_numpy().mean()) >= 0.9
    return Text(codes, levels.to_numpy(), is_date), notes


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
    return names, [Note("repeated-names", text)] if renamed else []


def _tidied(cells: pl.Series) -> pl.Series:
    visible = cells.str.replace_all(_INVISIBLE, "").str.replace_all(r"\s\s+|[^\S ]", " ")
    return visible.str.strip_chars().str.normalize("NFC")


def _positions(cells: pl.Series, among: pl.Series, codes: pl.Series | None = None) -> pl.Series:
    if not len(among):
        return pl.Series(np.full(len(cells), -1, dtype=np.int32))
    new = pl.Series(np.arange(len(among), dtype=np.int32)) if codes is None else codes
    return cells.replace_strict(among, new, default=-1, return_dtype=pl.Int32)


def _gap_spellings(levels: pl.Series, gaps: Collection[str]) -> list[str]:
    """Among other short codes in capitals, NA is Namibia or North America."""
    spellings = {*CERTAIN_GAPS, *gaps} - {"None", "none"}
    if "NA" in spellings:
        others = levels[:_FEW_LEVELS].filter(~levels[:_FEW_LEVELS].is_in(list(spellings)))
        if (
            2 * others.str.contains(r"^[A-Z]{2,5}$").sum() > len(others)
            and (others.str.len_chars() == 2).any()
        ):
            spellings.remove("NA")
    return list(spellings)


def _merged_note(name: str, merged: pl.Series) -> list[Note]:
    if not len(merged):
        return []
    examples = listed(merged.unique(maintain_order=True).to_list(), 3)
    text = (
        f"In {shortened(name)}, values that differ only in spaces or Unicode form "
        f"were taken as one: {examples}."
    )
    return [Note("merged-values", text)]


def _lookalike_note(name: str, levels: pl.Series, rows: int) -> list[Note]:
    """Groups that differ only in capitals or a full stop may be meant, so they stay apart."""
    if len(levels) > min(_FEW_LEVELS, rows // 3):
        return []
    keys = levels.str.to_lowercase().str.strip_chars_end(".")
    alike = levels.filter(keys.is_duplicated() & (keys.str.len_chars() > 2))
    if not len(alike):
        return []
    quoted = [f"“{level}”" for level in alike]
    text = (
        f"In {shortened(name)}, {listed(quoted, 4)} differ only in capitals or a full stop and "
        "count as separate values; if they are the same, correct the file."
    )
    return [Note("similar-values", text, warning=True)]


def _numbers_note(name: str, levels: pl.Series) -> list[Note]:
    """A measurement with too many words in it would otherwise leave the PCA unremarked."""
    if len(levels) < _MANY_NUMBERS:
        return []
    seen = levels[:_FEW_LEVELS]
    words = seen.filter(np.isnan(plain_values(seen.str.replace(",", ".", literal=True))))
    if not len(words) or len(seen) - len(words) < max(_MANY_NUMBERS, len(words)):
        return []
    quoted = [f"“{shortened(word, 30)}”" for word in words[:3]]
    text = (
        f"{shortened(name)} holds many words among its numbers, such as {listed(quoted)}, and was "
        "read as text; to analyse it, correct or empty those cells."
    )
    return [Note("numbers-as-text", text)]


def _codes_note(name: str, levels: pl.Series) -> list[Note]:
    if not len(levels) or not levels[0].isdigit():
        return []
    if not levels[:_FEW_LEVELS].str.contains(r"^[0-9]+$").all():
        return []
    if not levels.str.contains(r"^0[0-9]|[0-9]{16}").any():
        return []
    text = (
        f"{shortened(name)} was read as codes, not numbers, because it has leading zeros or more "
        "digits than a number can hold."
    )
    return [Note("digit-codes", text)]
