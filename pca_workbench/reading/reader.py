"""Any supported file or frame to a table."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from pca_workbench.notes import Refusal
from pca_workbench.reading.file_types import Source, format_of, size_of
from pca_workbench.reading.formats.any_file import (
    Wish,
    names_inside,
    read_closed_up,
    read_file,
    read_text,
)
from pca_workbench.reading.formats.frame import Frame, frame_columns
from pca_workbench.reading.limits import Limits, OverLimit, TooSlow
from pca_workbench.reading.table import ReadOptions, Table

_WORK_IT_OUT = ReadOptions()
Value = TypeVar("Value")


def read_table(
    source: Source, options: ReadOptions = _WORK_IT_OUT, limits: Limits | None = None
) -> Table:
    """Read a file of any format, told apart by content. Raises only `Refusal`."""
    table = read_any(source, Wish(options), limits or Limits.from_environment())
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


def read_any(source: Source, wish: Wish, limits: Limits) -> Table:
    """Plain text costs what its size says, and is read here. All else is contained."""
    with _system_errors():
        limits.check_file(size_of(source))
        kind = format_of(source)
        if kind == "text":
            return read_text(source, wish, limits)
        try:
            return _contained(read_file, source, limits, wish)
        except OverLimit as refusal:
            if kind == "zip" and not isinstance(refusal, TooSlow):
                with suppress(OverLimit):
                    if table := _contained(read_closed_up, source, limits, wish):
                        return table
            raise


def sheet_names(source: Source) -> tuple[str, ...]:
    """What there is to pick from, also where the sheet in use is refused."""
    with suppress(Refusal), _system_errors():
        if format_of(source) in ("zip", "workbook"):
            return _contained(names_inside, source, Limits.from_environment())
    return ()


def _contained(read: Callable[..., Value], source: Source, limits: Limits, *more: object) -> Value:
    from pca_workbench.reading.containment import contained

    source = source.resolve() if isinstance(source, Path) else source
    return contained(read, size_of(source), limits, source, *more)


@contextmanager
def _system_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        reason = (error.strerror or "it cannot be read").lower()
        raise Refusal(f"The file could not be opened ({reason}); check it and try again.") from None
    except MemoryError:
        raise OverLimit("There is not enough free memory; try a smaller file.") from None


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
