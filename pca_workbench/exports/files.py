"""Every file that an analysis gives, by name. The browser and `--out` write the same ones."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import BinaryIO

from pca_workbench.analysis.result import Result
from pca_workbench.analysis.source import Source
from pca_workbench.exports import tables
from pca_workbench.exports.csv_file import TEXT_CELLS, CsvStyle, write_csv
from pca_workbench.exports.report import report_html
from pca_workbench.exports.report_options import ReportOptions
from pca_workbench.exports.saved import write_analysis
from pca_workbench.exports.script import (
    NUMBERS,
    SCRIPT,
    script_files,
    write_zipped_script,
)
from pca_workbench.exports.workbook import MOST_NARROWED_CELLS, workbook_bytes
from pca_workbench.figures.view import View
from pca_workbench.parallel import WORKERS

RECONSTRUCTED, SCRIPT_ZIP = "reconstructed.csv", "reproduce.zip"
NAMES = (
    *("scores.csv", "loadings.csv", "variance.csv", "results.xlsx"),
    *("report.html", SCRIPT, NUMBERS, "analysis.json"),
)
# Bytes of memory while a file is built.
TEXT_CELL, FRAME_COLUMN, WORKBOOK_CELL, REPORT = 160, 4_000, 60, 60 << 20
BLOCK_CELL = {"scores.csv": 16, RECONSTRUCTED: 64}
Writer = Callable[[BinaryIO], object]


@dataclass(frozen=True)
class ExportOptions:
    report: ReportOptions = field(default_factory=ReportOptions)
    semicolons: bool | None = None  # and decimal commas; None follows the input
    reconstructed: bool = False  # in a folder: it is as large as the data, and seldom wanted


def file_names(reconstructed: bool = False) -> list[str]:
    return [*NAMES, RECONSTRUCTED] if reconstructed else list(NAMES)


def writers(
    result: Result, view: View, source: Source, options: ExportOptions
) -> dict[str, Writer]:
    """Nothing is built until a writer is called."""
    style, size = CsvStyle.like(result.fit.table, options.semicolons), tables.block_rows(result)
    return {
        "scores.csv": lambda file: write_csv(tables.scores_blocks(result, size), file, style),
        "loadings.csv": lambda file: write_csv(tables.loadings_frame(result), file, style),
        "variance.csv": lambda file: write_csv(tables.variance_frame(result), file, style),
        RECONSTRUCTED: lambda file: write_csv(
            tables.reconstructed_blocks(result, size), file, style
        ),
        "results.xlsx": lambda file: file.write(workbook_bytes(result, source.name)),
        "report.html": lambda file: file.write(report_html(result, view, source, options.report)),
        **script_files(result),
        SCRIPT_ZIP: lambda file: write_zipped_script(result, file),
        "analysis.json": lambda file: write_analysis(result, view, source, file),
    }


def memory_to_write(result: Result, name: str) -> int:
    """At most so many bytes are held, beyond the fit, while the file is built."""
    fit, k = result.fit, result.k
    columns, axes = len(fit.table.columns) + k, 8 * k * len(fit.features)
    by_row = 8 * fit.table.n_rows
    held = columns * min(tables.block_rows(result), fit.table.n_rows)
    spelled = min((WORKERS + 1) * max(TEXT_CELLS, columns), columns * fit.table.n_rows)
    block = BLOCK_CELL.get(name, 32) * held + TEXT_CELL * spelled + FRAME_COLUMN * columns
    derived = by_row * 12 * bool(result.settings.segments or result.settings.rank)
    # Limits for new rows come from refits, and gaps in new rows need a model of their own.
    refits = 8 * min(2 * fit.n_rows * len(fit.inputs), 20_000_000 + fit.n_rows * len(fit.inputs))
    workbook = WORKBOOK_CELL * min(fit.table.n_rows * columns + axes, MOST_NARROWED_CELLS)
    return {
        "variance.csv": 0,
        "loadings.csv": 5 * axes,
        "results.xlsx": workbook
        + derived
        + 2 * axes
        + FRAME_COLUMN * min(columns, tables.EXCEL_COLUMNS),
        "report.html": REPORT + 16 * by_row + derived + 2 * axes,
        "analysis.json": refits + derived + 4 * axes,
    }.get(name, block + 2 * by_row + derived + 2 * axes)
