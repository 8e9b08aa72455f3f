"""Any supported file to a table."""

from collections.abc import Callable
from dataclasses import replace

from pca_workbench.notes import Refusal
from pca_workbench.reading.cells.head_sample import Row
from pca_workbench.reading.file_types import Source, format_of, size_of
from pca_workbench.reading.formats.delimited import DelimitedText
from pca_workbench.reading.formats.frame import Frame, frame_columns
from pca_workbench.reading.layout.locate import find_layout
from pca_workbench.reading.limits import Limits, OverLimit
from pca_workbench.reading.parsing.blocks import Grid
from pca_workbench.reading.parsing.pipeline import parse_grid, sample_evidence
from pca_workbench.reading.table import ReadOptions, Table

_WORK_IT_OUT = ReadOptions()


def read_table(
    source: Source, options: ReadOptions = _WORK_IT_OUT, limits: Limits | None = None
) -> Table:
    """Read delimited text, a workbook or Parquet, told apart by content. Raises only `Refusal`."""
    table = read_any(source, options, limits or Limits.from_environment(), _can_be_analysed)
    if not table.number_columns and len(table.columns) < 2:
        raise Refusal(_why_no_numbers(table, options))
    return table


def read_frame(
    frame: Frame, options: ReadOptions = _WORK_IT_OUT, limits: Limits | None = None
) -> Table:
    """Read a pandas or polars frame, which is left as it is. Raises only `Refusal`.

    Row i of the table is row i of the frame, unless `assumed.transpose` says that it was turned.
    A pandas index comes first, as text, unless it only counts the rows from 0.
    """
    return frame_columns(frame).table(options, limits or Limits.from_environment())


def read_any(
    source: Source, options: ReadOptions, limits: Limits, suits: Callable[[Table], bool]
) -> Table:
    """A table, with or without numbers. Of a workbook, the first sheet that suits."""
    try:
        limits.check_file(size_of(source))
        match format_of(source):
            case "workbook":
                return _read_workbook(source, options, limits, suits)
            case "parquet":
                return _read_parquet(source, options, limits)
            case "text":
                return _read_text(source, options, limits)
    except OSError as error:
        reason = (error.strerror or "it cannot be read").lower()
        raise Refusal(f"The file could not be opened ({reason}); check it and try again.") from None
    except MemoryError:
        raise OverLimit("The server has not enough free memory; try a smaller file.") from None


def _why_no_numbers(table: Table, options: ReadOptions) -> str:
    place = f"The sheet “{table.assumed.sheet}”" if table.sheets else "The table"
    if len(table.columns) == 1 and any(mark in table.columns[0] for mark in ",;|"):
        return (
            f"{place} holds each whole row in one cell; open the original CSV file, "
            "or split the cells with your spreadsheet's Text to Columns."
        )
    advice = "check the separator and header row, or use a table that has them"
    if table.sheets:
        advice = "pick a sheet that has them" if options.sheet else "use a workbook that has them"
    return f"{place} has no column of numbers, which PCA needs; {advice}."


def _can_be_analysed(table: Table) -> bool:
    return len(table.number_columns) >= 2 and table.n_rows >= 3


def _read_rows(grid: Grid, head: list[Row], options: ReadOptions, limits: Limits) -> Table:
    layout = find_layout(head, options)
    if not layout.names:
        raise Refusal("No table was found in the file; check the separator and the header row.")
    limits.check_shape(0, len(layout.names))
    return parse_grid(grid, layout, sample_evidence(head, layout, grid.is_whole), options, limits)


def _read_text(source: Source, options: ReadOptions, limits: Limits) -> Table:
    text = DelimitedText.open(source, options, limits)
    found = replace(options, sheet=None, encoding=text.encoding, separator=text.dialect.separator)
    return _read_rows(text, text.head, found, limits)


def _read_parquet(source: Source, options: ReadOptions, limits: Limits) -> Table:
    from pca_workbench.reading.formats.parquet import parquet_columns

    columns = parquet_columns(source)
    limits.check_unpacked(columns.held_bytes // 2)
    return columns.table(options, limits)


def _read_workbook(
    source: Source, options: ReadOptions, limits: Limits, suits: Callable[[Table], bool]
) -> Table:
    from pca_workbench.reading.formats.workbook import Workbook

    book = Workbook(source, limits)
    best: Table | None = None
    refusals = []
    for name in book.candidates(options.sheet):
        used = replace(options, sheet=name, encoding=None, separator=None)
        try:
            sheet = book.sheet(name, options.header_row)
            table = replace(_read_rows(sheet, sheet.head, used, limits), sheets=book.names)
        except OverLimit:
            raise
        except Refusal as refusal:
            refusals.append(refusal)
            continue
        if suits(table):
            return table
        if best is None or table.numbers.size > best.numbers.size:
            best = table
    if best is None:
        raise refusals[0] if refusals else Refusal("This workbook has no sheet of cells; add one.")
    return best
