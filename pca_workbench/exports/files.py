"""Every file that an analysis gives, by name. The browser and `--out` write the same ones."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import BinaryIO

from pca_workbench.analysis.result import Result
from pca_workbench.analysis.source import Source
from pca_workbench.exports import tables
from pca_workbench.exports.csv_file import CsvStyle, write_csv
from pca_workbench.exports.report import ReportOptions, report_html
from pca_workbench.exports.saved import write_analysis
from pca_workbench.exports.script import reproduce_script
from pca_workbench.exports.workbook import workbook_bytes
from pca_workbench.figures.view import View

RECONSTRUCTED = "reconstructed.csv"
NAMES = (
    *("scores.csv", "loadings.csv", "variance.csv", "results.xlsx"),
    *("report.html", "reproduce.py", "analysis.json"),
)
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
    style = CsvStyle.like(result.fit.table, options.semicolons)
    return {
        "scores.csv": lambda file: write_csv(tables.scores_frame(result), file, style),
        "loadings.csv": lambda file: write_csv(tables.loadings_frame(result), file, style),
        "variance.csv": lambda file: write_csv(tables.variance_frame(result), file, style),
        RECONSTRUCTED: lambda file: write_csv(tables.reconstructed_frame(result), file, style),
        "results.xlsx": lambda file: file.write(workbook_bytes(result, source.name)),
        "report.html": lambda file: file.write(report_html(result, view, source, options.report)),
        "reproduce.py": lambda file: file.write(reproduce_script(result, source)),
        "analysis.json": lambda file: write_analysis(result, view, source, file),
    }
