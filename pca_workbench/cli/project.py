"""pca-workbench project"""

import sys
from pathlib import Path
from typing import Any

import click

from pca_workbench.cli.flags import INPUT, reading_flags, split
from pca_workbench.notes import printable
from pca_workbench.reading import read_table


@click.command()
@click.argument("analysis", type=INPUT)
@click.argument("file", type=INPUT)
@reading_flags
def project(analysis: Path, file: Path, **flags: Any) -> None:
    """Print FILE's rows as CSV, with their scores, T2 and Q in a saved ANALYSIS."""
    from pca_workbench.analysis.data.column_matching import read_alike
    from pca_workbench.analysis.rows import new_rows
    from pca_workbench.exports.csv_file import write_csv
    from pca_workbench.exports.saved import load_analysis
    from pca_workbench.exports.tables import projection_frame

    fitted = load_analysis(analysis).reference
    reading, _ = split(flags, fitted.settings.reading)
    if any(value is not None for value in flags.values()):
        table = read_table(file, reading)
    else:
        table = read_alike(file, fitted.model.features, reading)
    projected = new_rows.project(fitted, table)
    write_csv(projection_frame(projected), sys.stdout.buffer, always_mark=False)
    sys.stdout.flush()
    for sentence in (projected.verdict, *(note.text for note in projected.notes)):
        click.echo(printable(sentence), err=True)
