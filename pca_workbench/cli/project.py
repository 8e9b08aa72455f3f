"""pca-workbench project"""

import sys
from pathlib import Path
from typing import Any

import click

from pca_workbench.api.options import READING, checked, reading_with
from pca_workbench.cli.flags import INPUT, flags
from pca_workbench.notes import printable


@click.command()
@click.argument("analysis", type=INPUT)
@click.argument("file", type=INPUT)
@flags(*READING)
@click.option(
    "--semicolons/--no-semicolons",
    default=None,
    help="Write semicolons and decimal commas. Default: where FILE has them.",
)
def project(analysis: Path, file: Path, semicolons: bool | None, **given: Any) -> None:
    """Print FILE's rows as CSV, with their scores, T2 and Q in a saved ANALYSIS."""
    from pca_workbench.analysis.rows import new_rows
    from pca_workbench.analysis.rows.reading_alike import read_new_rows
    from pca_workbench.api.inputs import as_input
    from pca_workbench.exports.csv_file import CsvStyle, write_csv
    from pca_workbench.exports.saved import load_analysis
    from pca_workbench.exports.tables import projection_frame

    fitted = load_analysis(analysis).reference
    reading = reading_with(fitted.settings.reading, checked(given, READING))
    projected = new_rows.project(fitted, read_new_rows(as_input(file), fitted, reading))
    style = CsvStyle.like(projected.table, semicolons)
    write_csv(projection_frame(projected), sys.stdout.buffer, style, always_mark=False)
    sys.stdout.flush()
    for sentence in (projected.verdict, *(note.text for note in projected.notes)):
        click.echo(printable(sentence), err=True)
