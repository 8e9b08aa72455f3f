"""results.xlsx: the tables and settings as one formatted workbook."""

import io
import math
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, BinaryIO

import pandas as pd
import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from pca_workbench.analysis.result import Result
from pca_workbench.analysis.rows.derived import (
    asked_ranking,
    asked_segments,
    derived_columns,
    derived_notes,
)
from pca_workbench.analysis.rows.rank_intervals import MOST_COMPARED
from pca_workbench.exports import decision_tables, tables
from pca_workbench.exports.methods import methods_paragraph, settings_list
from pca_workbench.exports.tables import EXCEL_COLUMNS, EXCEL_ROWS
from pca_workbench.notes import breadth

# A cell takes some microseconds to write, so a large sheet keeps only what matters most.
MOST_CELLS = 600_000
MOST_NARROWED_CELLS = 1_000_000
WORDS_WIDTH = 110
SHARES = {
    "Variance": ("Share of variance", "Cumulative share"),
    "Segments": ("Share", "Kept when resampled"),
    "Weights": ("Weight",),
}
ABOUT = {
    "Scores": "Where each row of the file lies on each component.",
    "Loadings": "A weight is a feature's coefficient in a component. A correlation, from −1 to 1, "
    "is how closely the feature follows that component.",
    "Variance": "How much of the variation in the data each component carries.",
    "Segments": "Each segment's size, what sets it apart, and its most typical rows.",
    "Profiles": "Each segment's mean in the file's units, or its share of a category's value.",
    "Ranking": f"The first rows by the index, up to {MOST_COMPARED:,}, with the range of ranks "
    "that other rows or weights could give them. Every row's rank is with its scores.",
    "Weights": "Each indicator's say in the index. A negative one counts the wrong way.",
    "Reconstructed": "The features as the kept components alone rebuild them.",
}


@dataclass(frozen=True)
class Sheet:
    name: str
    build: Callable[[], pd.DataFrame] | None  # None where the sheet only points to the CSV
    shortfall: str = ""  # what it lacks, and where that is


def sheets(result: Result) -> list[Sheet]:
    """The result's tables. Cheap: nothing is built yet."""
    found = [_scores(result), _loadings(result)]
    found.append(Sheet("Variance", partial(tables.variance_frame, result)))
    if divided := asked_segments(result):
        found.append(Sheet("Segments", partial(decision_tables.segments_frame, divided)))
        found.append(Sheet("Profiles", partial(decision_tables.profiles_frame, divided)))
    if ranked := asked_ranking(result):
        found.append(Sheet("Ranking", partial(decision_tables.ranking_frame, ranked)))
        found.append(Sheet("Weights", partial(decision_tables.weights_frame, ranked)))
    return [*found, _reconstructed(result)]


def _past_excel(rows: int, columns: int) -> str:
    if rows >= EXCEL_ROWS:
        return f"{rows:,} rows and a header are past Excel's limit of {EXCEL_ROWS:,} rows"
    if columns > EXCEL_COLUMNS:
        return f"{columns:,} columns are past Excel's limit of {EXCEL_COLUMNS:,} columns"
    return ""


def _too_large(rows: int, columns: int) -> str:
    slow = f"{rows:,} rows by {columns:,} columns would make a slow workbook"
    return _past_excel(rows, columns) or (slow if rows * columns > MOST_CELLS else "")


def _first(count: int, result: Result) -> str:
    return f"the first {count:,} of {result.k:,} components" if count < result.k else "the scores"


def _scores(result: Result) -> Sheet:
    fit, rows = result.fit, result.fit.table.n_rows
    each, derived = 2 if result.rotation else 1, len(derived_columns(result))
    if not (cause := _too_large(rows, len(fit.table.columns) + each * result.k + derived + 1)):
        return Sheet("Scores", partial(tables.scores_frame, result))
    names = [*fit.columns("label"), *fit.columns("group"), *fit.columns("supplementary")]
    room = min(MOST_NARROWED_CELLS // rows, EXCEL_COLUMNS - 1) - derived
    names = names[: max(1, room // 3)]
    most = (room - len(names)) // each
    if most < min(2, result.k) or _past_excel(rows, 0):
        return Sheet("Scores", None, f"The scores are only in scores.csv (CSV): {cause}.")
    return Sheet(
        "Scores",
        partial(tables.scores_frame, result, names, most),
        f"The Scores sheet has every row with {_first(most, result)}, but not all original "
        f"columns: {cause}. Everything is in scores.csv (CSV).",
    )


def _loadings(result: Result) -> Sheet:
    rows, each = len(result.fit.features), tables.loadings_frame(result, 1).shape[1] - 1
    most = max(2, min(MOST_CELLS // rows, EXCEL_COLUMNS - 1) // each)
    shortfall = f"The Loadings sheet has {_first(most, result)}; all are in loadings.csv (CSV)."
    build = partial(tables.loadings_frame, result, most)
    return Sheet("Loadings", build, shortfall if most < result.k else "")


def _reconstructed(result: Result) -> Sheet:
    table = result.fit.table
    if cause := _too_large(table.n_rows, len(table.columns) + 1):
        where = "reconstructed.csv (CSV), from the Export page or with --reconstructed"
        return Sheet("Reconstructed", None, f"The reconstructed data is only in {where}: {cause}.")
    return Sheet("Reconstructed", partial(tables.reconstructed_frame, result))


@contextmanager
def _workbook(stream: BinaryIO) -> Iterator[Any]:
    """Finished only if all went well. A full disk is an `OSError`, as for any other file."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        book = xlsxwriter.Workbook(stream, {"constant_memory": True, "tmpdir": folder})
        yield book
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None


def workbook_bytes(result: Result, data_name: str) -> bytes:
    stream, planned = io.BytesIO(), sheets(result)
    with _workbook(stream) as book:
        writer = _Writer(book, result)
        writer.words("Summary", list(_summary(result, planned, data_name)))
        for sheet in planned:
            if sheet.build:
                writer.table(sheet.name, sheet.build())
            else:
                writer.words(sheet.name, [("Not included", sheet.shortfall)])
        roles = [(name, *given) for name, given in result.fit.selection.roles.items()]
        writer.table("Columns", pd.DataFrame(roles, columns=["Column", "Role", "Why"]))
        writer.words("Settings", settings_list(result, data_name))
    return stream.getvalue()


def _summary(result: Result, planned: list[Sheet], data_name: str) -> Iterator[tuple[str, str]]:
    yield "Data", f"{data_name}: {result.basis}"
    yield from (("Too large", sheet.shortfall) for sheet in planned if sheet.shortfall)
    yield "Methods", methods_paragraph(result)
    yield from ((sheet.name, ABOUT[sheet.name]) for sheet in planned)
    notes = (*result.notes, *derived_notes(result))
    yield from (("Warning" if note.warning else "Note", note.text) for note in notes)


class _Writer:
    def __init__(self, book: Any, result: Result) -> None:
        self._book, self._table = book, result.fit.table
        heading = {"bold": True, "valign": "top"}
        self._key = book.add_format(heading | {"font_color": "#1668A5"})
        self._header = book.add_format(heading | {"font_color": "white", "bg_color": "#1668A5"})
        self._wrapped = book.add_format({"text_wrap": True, "valign": "top"})
        self._decimal = book.add_format({"num_format": "0.000"})
        self._percent = book.add_format({"num_format": "0.0%"})

    def words(self, name: str, pairs: list[tuple[str, str]]) -> None:
        sheet = self._book.add_worksheet(name)
        sheet.hide_gridlines(2)
        sheet.set_column(0, 0, 24, self._key)
        sheet.set_column(1, 1, WORDS_WIDTH, self._wrapped)
        for row, (key, text) in enumerate(pairs):
            sheet.set_row(row, min(400, 6 + 15 * math.ceil(breadth(text) / WORDS_WIDTH)))
            _write_text(sheet, row, 0, key)
            _write_text(sheet, row, 1, text)

    def table(self, name: str, frame: pd.DataFrame) -> None:
        sheet, columns = self._book.add_worksheet(name), []
        for index, (title, column) in enumerate(frame.items()):
            cells = self._cells(str(title), column)
            widest = max(breadth(cell) if isinstance(cell, str) else 10 for cell in cells[:200])
            width = min(45, max(widest, breadth(str(title)) + 3) + 2)
            sheet.set_column(index, index, width, self._style(name, str(title), column))
            _write_text(sheet, 0, index, str(title), self._header)
            columns.append(cells)
        for row, cells in enumerate(zip(*columns, strict=True), start=1):
            for index, cell in enumerate(cells):
                if isinstance(cell, str):
                    _write_text(sheet, row, index, cell)
                elif cell is not pd.NA and math.isfinite(cell):
                    sheet.write_number(row, index, cell)
        sheet.freeze_panes(1, 1)
        sheet.autofilter(0, 0, len(frame), frame.shape[1] - 1)

    def _cells(self, title: str, column: pd.Series) -> Any:
        cells = column.tolist()
        if title in self._table.strays and column.dtype.kind != "f":
            # The frame holds this column as text for the sake of a few words in it.
            worded = set(self._table.strays[title].rows.tolist())
            for row, cell in enumerate(cells):
                if row not in worded:
                    with suppress(ValueError):
                        cells[row] = float(cell)
        return cells

    def _style(self, sheet: str, title: str, column: pd.Series) -> Any:
        if title in SHARES.get(sheet, ()):
            return self._percent
        if column.dtype.kind != "f" or title in self._table.number_index:
            return None
        return self._decimal if column.abs().max() >= 0.05 else None


def _write_text(sheet: Any, row: int, column: int, text: str, *style: Any) -> None:
    """Never a formula or a link, as XlsxWriter's plain `write` might make it."""
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would take this for its own markup, and pass it on unescaped.
        sheet.write_rich_string(row, column, text[0], text[1], text[2:], *style)
    else:
        sheet.write_string(row, column, text, *style)
