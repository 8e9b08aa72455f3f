"""Every export of an analysis, written to a folder: all of them whole, or none."""

import tempfile
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from pca_workbench.analysis.result import Result
from pca_workbench.analysis.source import Source
from pca_workbench.exports import tables
from pca_workbench.exports.csv_file import write_csv
from pca_workbench.exports.report import ReportOptions, report_html
from pca_workbench.exports.saved import analysis_json
from pca_workbench.exports.script import reproduce_script
from pca_workbench.exports.workbook import workbook_bytes
from pca_workbench.figures.view import View
from pca_workbench.notes import Refusal

RECONSTRUCTED = "reconstructed.csv"
NAMES = (
    *("scores.csv", "loadings.csv", "variance.csv", "results.xlsx"),
    *("report.html", "reproduce.py", "analysis.json"),
)
Writer = Callable[[BinaryIO], object]


def writers(
    result: Result,
    view: View,
    source: Source,
    report: ReportOptions | None = None,
    folder: Path | None = None,
) -> dict[str, Writer]:
    """By file name. Nothing is built until a writer is called."""
    options = report or ReportOptions()
    return {
        "scores.csv": lambda file: write_csv(tables.scores_frame(result), file),
        "loadings.csv": lambda file: write_csv(tables.loadings_frame(result), file),
        "variance.csv": lambda file: write_csv(tables.variance_frame(result), file),
        RECONSTRUCTED: lambda file: write_csv(tables.reconstructed_frame(result), file),
        "results.xlsx": lambda file: file.write(workbook_bytes(result, source.name)),
        "report.html": lambda file: file.write(report_html(result, view, source, options)),
        "reproduce.py": lambda file: file.write(reproduce_script(result, source, folder)),
        "analysis.json": lambda file: file.write(analysis_json(result, view, source.name)),
    }


def check_folder(folder: Path, names: Iterable[str], inputs: list[Path]) -> None:
    """Refuse, before any work, a folder in which writing would fail or destroy an input."""
    for target in (folder / name for name in names):
        if target.is_dir():
            raise Refusal(f"{target} is a folder and cannot be written; choose another --out.")
        if target.exists() and any(target.samefile(path) for path in inputs):
            raise Refusal(f"Writing {target} would overwrite an input; choose another --out.")


def write_folder(folder: Path, files: Mapping[str, Writer]) -> None:
    """Each file takes its name only once all are complete."""
    made = [path for path in (folder, *folder.parents) if not path.exists()]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".writing-", dir=folder) as draft:
            for name, write in files.items():
                with Path(draft, name).open("wb") as file:
                    write(file)
            for name in files:
                Path(draft, name).replace(folder / name)
    except BaseException:
        with suppress(OSError):
            for path in made:
                path.rmdir()
        raise
