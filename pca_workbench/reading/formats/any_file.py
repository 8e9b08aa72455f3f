"""From a file's kind to its reader. Each format's library is loaded only for a file of its own."""

from dataclasses import dataclass, replace

from pca_workbench.notes import Refusal
from pca_workbench.reading.cells.head_sample import Row
from pca_workbench.reading.file_types import Format, Source, format_of, is_workbook
from pca_workbench.reading.formats.choice import asking_about, chosen_table
from pca_workbench.reading.formats.delimited import DelimitedText
from pca_workbench.reading.formats.packed import (
    COMPRESSIONS,
    decompressed,
    member,
    member_names,
    open_archive,
)
from pca_workbench.reading.formats.sheet_order import rival
from pca_workbench.reading.formats.typed import TypedColumns
from pca_workbench.reading.guesses import ARFF_HEADER, takes_newer
from pca_workbench.reading.layout.locate import Layout, find_layout
from pca_workbench.reading.limits import Limits
from pca_workbench.reading.parsing.blocks import Grid
from pca_workbench.reading.parsing.pipeline import parse_grid, sample_evidence
from pca_workbench.reading.table import ReadOptions, Table


@dataclass(frozen=True)
class Wish:
    """How to read, and what to look for among several sheets or files."""

    options: ReadOptions
    wants_numbers: bool = True

    def suits(self, table: Table) -> bool:
        if self.wants_numbers:
            return len(table.number_columns) >= 2 and table.n_rows >= 3
        return len(table.columns) >= 2 and table.n_rows >= 2


def read_file(source: Source, wish: Wish, limits: Limits) -> Table:
    """The file itself, or the one that is packed in it."""
    kind = _kind(source)
    if kind == "zip":
        table = _read_archive(source, wish, limits)
    elif kind in COMPRESSIONS:
        table = _read_unpacked(decompressed(source, kind, limits), wish, limits)
    else:
        table = _read_unpacked(source, wish, limits)
    limits.check_memory(2 * table.numbers.nbytes)  # it is held twice while it is handed over
    return table


def read_closed_up(source: Source, wish: Wish, limits: Limits) -> Table | None:
    """A workbook once more, with its far cells moved up. None if it has none."""
    from pca_workbench.reading.formats.far_cells import closed_up

    closer = closed_up(source, limits)
    return _read_workbook(closer, wish, limits) if closer else None


def names_inside(source: Source, limits: Limits) -> tuple[str, ...]:
    from pca_workbench.reading.formats.workbook import open_workbook

    if _kind(source) == "zip":
        with open_archive(source) as archive:
            names = member_names(archive)
        if len(names) > 1:
            return tuple(names)
        source = member(source, names[0], limits)
    with open_workbook(source, limits) as book:
        return book.names


def read_text(source: Source, wish: Wish, limits: Limits) -> Table:
    options = wish.options
    text = DelimitedText.open(source, options, limits)
    found = replace(options, sheet=None, encoding=text.encoding, separator=text.dialect.separator)
    return _read_rows(text, text.head, _layout(text.head, wish, limits), found, limits)


def _kind(source: Source) -> Format:
    kind = format_of(source)
    if kind != "zip":
        return kind
    with open_archive(source) as archive:
        return "workbook" if is_workbook(archive) else "zip"


def _read_unpacked(source: Source, wish: Wish, limits: Limits) -> Table:
    kind, options = _kind(source), wish.options
    if kind == "zip" or kind in COMPRESSIONS:
        raise Refusal("This file is packed twice; unpack it and open the table inside.")
    if kind == "workbook":
        return _read_workbook(source, wish, limits)
    if kind == "text" or (kind == "arff" and not ARFF_HEADER.allowed(options)):
        return read_text(source, wish, limits)
    return _typed_columns(source, kind, options, limits).table(options, limits)


def _typed_columns(
    source: Source, kind: Format, options: ReadOptions, limits: Limits
) -> TypedColumns:
    if kind == "parquet":
        from pca_workbench.reading.formats.parquet import parquet_columns

        return parquet_columns(source, options, limits)
    if kind == "json":
        from pca_workbench.reading.formats.records import json_columns

        return json_columns(source, options)
    if kind == "arff":
        from pca_workbench.reading.formats.arff import arff_columns

        return arff_columns(source, options, limits)
    from pca_workbench.reading.formats.statistical import statistical_columns

    return statistical_columns(source, kind, options, limits)


def _read_archive(source: Source, wish: Wish, limits: Limits) -> Table:
    """Several files are chosen from as sheets are."""
    with open_archive(source) as archive:
        names = member_names(archive)
    if len(names) == 1:
        return _read_unpacked(member(source, names[0], limits), wish, limits)
    inner = replace(wish, options=replace(wish.options, sheet=None))

    def read(name: str) -> Table:
        table = _read_unpacked(member(source, name, limits), inner, limits)
        # A button for another sheet would be taken for the name of another file.
        notes = (replace(n, fix=None) if n.code == "other-sheets" else n for n in table.notes)
        return replace(table, notes=tuple(notes))

    return chosen_table("file", names, wish.options.sheet, names, read, wish.suits)


def _read_workbook(source: Source, wish: Wish, limits: Limits) -> Table:
    from pca_workbench.reading.formats.workbook import open_workbook

    options = replace(wish.options, encoding=None, separator=None)
    with open_workbook(source, limits) as book:

        def read(name: str) -> Table:
            sheet = book.sheet(name, options.header_row)
            sheet, layout = sheet.laid_out(_layout(sheet.head, wish, limits), options)
            return _read_rows(sheet, sheet.head, layout, options, limits)

        by_size = wish.wants_numbers and options.sheet is None and takes_newer(options)
        likely = book.likely_sheets(wish.wants_numbers, by_size)
        table = chosen_table("sheet", book.names, options.sheet, likely, read, wish.suits)
        other = rival(book.sizes, table.assumed.sheet or "") if by_size else None
        return asking_about(table, other) if other else table


def _layout(head: list[Row], wish: Wish, limits: Limits) -> Layout:
    layout = find_layout(head, wish.options)
    if not wish.wants_numbers and wish.options.header_row is None and len(layout.names) == 2:
        # Above two columns of numbers, pairs of words are details; among annotations they are rows.
        first = layout.header_row
        while first > 1 and sum(map(bool, head[first - 2])) == 2:
            first -= 1
        if first < layout.header_row:
            layout = find_layout(head, replace(wish.options, header_row=first))
    if not layout.names:
        raise Refusal("No table was found in the file; check the separator and the header row.")
    limits.check_shape(0, len(layout.names))
    return layout


def _read_rows(
    grid: Grid, head: list[Row], layout: Layout, options: ReadOptions, limits: Limits
) -> Table:
    return parse_grid(grid, layout, sample_evidence(head, layout, grid.is_whole), options, limits)
