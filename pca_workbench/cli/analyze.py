"""pca-workbench analyze"""

import json
from pathlib import Path
from typing import Any

import click

from pca_workbench import api
from pca_workbench.api.options import ANALYSIS, ANNOTATION_READING, EXPORT, READING
from pca_workbench.cli import summary
from pca_workbench.cli.flags import INPUT, flags
from pca_workbench.notes import Refusal, printable


@click.command()
@click.argument("file", type=INPUT)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object, not the summary.")
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="Write the report, tables, script and saved analysis to this folder.",
)
@click.option(
    "--settings",
    type=INPUT,
    help="Start from the settings of this analysis.json; other flags override them.",
)
@flags(*READING)
@click.option("--annotations", type=INPUT, help="A second file, joined to the rows by ID.")
@flags(*ANNOTATION_READING, *ANALYSIS, *EXPORT)
def analyze(file: Path, as_json: bool, out: Path | None, **options: Any) -> None:
    """Analyse FILE and print what was found."""
    if out:
        from pca_workbench.exports.files import file_names
        from pca_workbench.exports.folder import check_folder

        inputs = [path for path in (file, options["settings"], options["annotations"]) if path]
        check_folder(out, file_names(bool(options["reconstructed"])), inputs)
    elif asked := [option.flag for option in EXPORT if options[option.name]]:
        raise Refusal(f"Flags such as {asked[0]} need --out FOLDER.")
    found = api.analyze(file, **options)
    written = found.save(out) if out else []
    if out:
        from pca_workbench.exports.workbook import sheets

        for shortfall in filter(None, (sheet.shortfall for sheet in sheets(found.result))):
            click.echo(f"results.xlsx: {shortfall}", err=True)
    if as_json:
        click.echo(json.dumps(summary.facts(found.result), ensure_ascii=False, allow_nan=False))
        return
    click.echo(summary.readable(found.result, found.source.name))
    if out:
        names = ", ".join(path.name for path in written)
        click.echo(f"\nWritten to {printable(str(out))}: {names}")
