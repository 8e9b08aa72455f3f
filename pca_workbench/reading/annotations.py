"""Sample annotations from a second file, joined by ID."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pca_workbench.notes import Fix, Note, Refusal, counted, listed, remark, shortened
from pca_workbench.reading.cells.numerals import as_text
from pca_workbench.reading.cells.text_columns import unique_names
from pca_workbench.reading.file_types import Source
from pca_workbench.reading.formats.any_file import Wish
from pca_workbench.reading.formats.frame import Frame
from pca_workbench.reading.guesses import ANY_CASE_IDS
from pca_workbench.reading.limits import Limits
from pca_workbench.reading.reader import read_any, read_frame
from pca_workbench.reading.table import ReadOptions, Table, Text

_CANDIDATES = 12  # of each kind of column, in each file


@dataclass(frozen=True, eq=False)
class _Ids:
    name: str
    shown: pl.Series
    keys: pl.Series  # comparable across files; null for a gap
    distinct: pl.Series
    is_text: bool

    @cached_property
    def in_any_case(self) -> "_Ids | None":
        """None where capitals tell IDs apart."""
        distinct = self.distinct.str.to_lowercase()
        if distinct.n_unique() < len(distinct):
            return None
        return replace(self, keys=self.keys.str.to_lowercase(), distinct=distinct)


def read_annotations(source: "Source | Frame", options: ReadOptions, limits: Limits) -> Table:
    """One row for each sample, so they are turned only when asked."""
    options = replace(options, transpose=bool(options.transpose))
    if not isinstance(source, Source):
        return read_frame(source, options, limits)
    return read_any(source, Wish(options, wants_numbers=False), limits)


def join_annotations(
    table: Table,
    source: "Source | Frame",
    limits: Limits | None = None,
    options: ReadOptions | None = None,
) -> Table:
    """The table with the columns of a second file or frame."""
    limits = limits or Limits.from_environment()
    options = options or ReadOptions()
    other = read_annotations(source, options, limits)
    ours, theirs, in_any_case = _matching_ids(table, other, ANY_CASE_IDS.allowed(options))
    added = [name for name in other.columns if name != theirs.name]
    if not added:
        raise Refusal("The annotation file holds only IDs; add the columns that describe them.")
    limits.check_shape(table.n_rows, len(table.columns) + len(added))
    limits.check_memory(table.numbers.nbytes + 8 * table.n_rows * len(added))
    first = (theirs.keys.is_first_distinct() & theirs.keys.is_not_null()).arg_true()
    rows = ours.keys.replace_strict(theirs.keys[first], first, default=-1, return_dtype=pl.Int64)
    names, renamed = unique_names([*table.columns, *added])
    joined = _with_columns(
        table, other, dict(zip(added, names[len(table.columns) :], strict=True)), rows.to_numpy()
    )
    text = "IDs that differ only in capitals were matched."
    guessed = [*other.notes, *[ANY_CASE_IDS.taken(options, text)] * in_any_case]
    read = [_about_annotations(note, options) for note in guessed]
    return replace(joined, notes=(*table.notes, *read, *renamed, *_join_notes(ours, theirs)))


def _about_annotations(note: Note, options: ReadOptions) -> Note:
    """The note on reading, with a button that changes the annotations and not the data."""
    changes: dict[str, Any] = dict(note.fix.changes) if note.fix else {}
    fix = None
    if note.fix and changes.keys() <= vars(options).keys():
        start = ReadOptions() if "sheet" in changes else options
        fix = Fix(note.fix.label, {"annotation_reading": replace(start, **changes)})
    unquoted = note.without_cells and f"Annotations: {note.without_cells}"
    return replace(note, text=f"Annotations: {note.text}", fix=fix, without_cells=unquoted)


def _ids(table: Table, name: str) -> _Ids:
    if name in table.text:
        shown = pl.Series(table.text[name].cells().tolist(), dtype=pl.String)
    else:
        shown = as_text(table.number(name))
    keys = shown.str.normalize("NFKC")
    # A spreadsheet turns 007 into 7, so zeros in front count only where they tell IDs apart.
    unpadded = keys.str.replace(r"^0+([0-9]+)$", "$1")
    distinct = unpadded.drop_nulls().unique()
    if not unpadded.equals(keys) and len(distinct) < keys.drop_nulls().n_unique():
        unpadded, distinct = keys, keys.drop_nulls().unique()
    return _Ids(name, shown, unpadded, distinct, name in table.text)


def _candidates(table: Table, named: tuple[str, ...]) -> list[_Ids]:
    """Columns that may hold IDs: text, whole numbers, and any that both files have."""
    leading = table.number_columns[:_CANDIDATES]
    whole = [n for n in leading if not np.nansum(table.number(n) % 1) or n == table.columns[0]]
    both = set(named)
    shared = [name for name in table.columns if name in both]
    names = {*list(table.text)[:_CANDIDATES], *whole, *shared[:_CANDIDATES]}
    return [_ids(table, name) for name in table.columns if name in names]


def _matching_ids(table: Table, other: Table, any_case: bool) -> tuple[_Ids, _Ids, bool]:
    """The best pair of columns, and whether it needs capitals to be ignored."""
    keys = _candidates(other, table.columns)
    pairs = [(a, b, False) for a in _candidates(table, other.columns) for b in keys]
    if any_case:
        # Last, so that they win only by matching more.
        pairs += [
            (a.in_any_case, b.in_any_case, True)
            for a, b, _ in pairs
            if a.is_text and b.is_text and a.in_any_case and b.in_any_case
        ]
    fits = [_fit(ours, theirs) for ours, theirs, _ in pairs]
    if not any(fits):
        raise Refusal(
            "No column of the annotation file matches the table's IDs; "
            "give both files a column with the same sample names, or remove the annotations."
        )
    return pairs[int(np.argmax(fits))]


def _fit(ours: _Ids, theirs: _Ids) -> float:
    """How surely two columns are the same IDs; 0 if they are not."""
    shared = int(ours.distinct.is_in(theirs.distinct.implode()).sum())
    uniqueness = len(theirs.distinct) / max(theirs.keys.count(), 1)
    if not shared or uniqueness < 0.5:
        return 0.0
    overlap = shared / min(len(ours.distinct), len(theirs.distinct))
    same_name = ours.name.lower() == theirs.name.lower() and not ours.name.startswith("column_")
    words = ours.is_text and theirs.is_text
    # Small whole numbers meet by chance, as ages do row numbers.
    identifies = len(ours.distinct) > 0.9 * ours.keys.count() and uniqueness > 0.8 and overlap > 0.5
    if not (words or same_name or identifies):
        return 0.0
    return shared * overlap * uniqueness * (1 + 2 * words + same_name)


def _with_columns(
    table: Table, other: Table, names: dict[str, str], rows: NDArray[np.int64]
) -> Table:
    """`rows` gives, for each of the table's rows, the other's row, or -1."""
    text = dict(table.text)
    for name, column in other.text.items():
        if name in names:
            text[names[name]] = _taken(column, rows)
    added = [name for name in other.number_columns if name in names]
    numbers = table.numbers
    if added:
        width = numbers.shape[1]
        numbers = np.empty((table.n_rows, width + len(added)), order="F")
        numbers[:, :width] = table.numbers
        for place, name in enumerate(added, width):
            numbers[:, place] = np.where(rows >= 0, other.number(name)[rows], np.nan)
    return replace(
        table,
        columns=(*table.columns, *names.values()),
        numbers=numbers,
        number_columns=(*table.number_columns, *(names[name] for name in added)),
        text=text,
        annotations=table.annotations | set(names.values()),
    )


def _taken(column: Text, rows: NDArray[np.int64]) -> Text:
    """The column at these rows, without the values that none of them has."""
    used, codes = np.unique(np.where(rows >= 0, column.codes[rows], -1), return_inverse=True)
    gap = int(used[0] < 0)
    return Text((codes - gap).astype(np.int32), column.levels[used[gap:]], column.is_date)


def _join_notes(ours: _Ids, theirs: _Ids) -> list[Note]:
    def named(ids: _Ids, rows: pl.Series) -> str:
        return listed(
            ids.shown.filter(rows).fill_null("(no ID)").unique(maintain_order=True).to_list()
        )

    bare = ~ours.keys.is_in(theirs.distinct.implode()).fill_null(False)
    unused = ~theirs.keys.is_in(ours.distinct.implode()).fill_null(False)
    repeated = theirs.keys.is_duplicated() & theirs.keys.is_not_null()
    shared = ours.keys.is_duplicated() & ~bare
    doubts = (
        ("unmatched-ids", ours, bare, "No annotation was found for {rows}"),
        ("unused-ids", theirs, unused, "The table has no match for {rows} of annotations"),
        ("repeated-ids", theirs, repeated, "The annotations repeat IDs, and the first row of each "
         "was used"),
        ("shared-ids", ours, shared, "{rows} of the table share an ID, and so its annotations"),
    )  # fmt: skip
    text = (
        f"Joined the annotations' {shortened(theirs.name)} to the table's {shortened(ours.name)}."
    )
    notes = [remark("joined", text)]
    for code, ids, rows, doubt in doubts:
        if rows.any():
            said = doubt.format(rows=counted(int(rows.sum()), "row"))
            notes.append(Note(code, f"{said}: {named(ids, rows)}.", True, None, f"{said}."))
    return notes
