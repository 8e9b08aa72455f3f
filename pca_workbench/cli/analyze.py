"""pca-workbench analyze"""

import json
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from pca_workbench.analysis.fitting.fit import fit_table
from pca_workbench.analysis.result import Result
from pca_workbench.analysis.settings import Settings
from pca_workbench.analysis.source import File, Source
from pca_workbench.cli.flags import INPUT, analysis_flags, reading_flags, split
from pca_workbench.exports import summary
from pca_workbench.notes import Refusal, listed, printable
from pca_workbench.reading import ReadOptions

if TYPE_CHECKING:
    from pca_workbench.exports.saved import Saved

REPORT_FLAGS = ("title", "remarks", "no_labels")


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
    "analysis",
    type=INPUT,
    help="Start from the settings of this analysis.json; other flags override them.",
)
@reading_flags
@click.option("--annotations", type=INPUT, help="A second file, joined to the rows by ID.")
@analysis_flags
@click.option("--title", default="", help="The report's title.")
@click.option("--remarks", default="", help="Your own words, at the top of the report.")
@click.option("--no-labels", is_flag=True, help="Keep the rows' labels out of the report.")
@click.option("--reconstructed", is_flag=True, help="Also write reconstructed.csv.")
def analyze(
    file: Path,
    as_json: bool,
    out: Path | None,
    analysis: Path | None,
    annotations: Path | None,
    reconstructed: bool,
    **flags: Any,
) -> None:
    """Analyse FILE and print what was found."""
    report = {name: flags.pop(name) for name in REPORT_FLAGS}
    if out:
        from pca_workbench.exports.folder import NAMES, RECONSTRUCTED, check_folder

        names = [*NAMES, RECONSTRUCTED] if reconstructed else list(NAMES)
        check_folder(out, names, [path for path in (file, analysis, annotations) if path])
    elif reconstructed or any(report.values()):
        raise Refusal("--title, --remarks, --no-labels and --reconstructed need --out FOLDER.")
    source = Source(_file(file), _file(annotations) if annotations else None)
    saved = _load(analysis) if analysis else None
    result = _result(source, saved, flags)
    if out:
        _write(out, names, result, source, saved, **report)
    if as_json:
        click.echo(json.dumps(summary.facts(result), ensure_ascii=False, allow_nan=False))
        return
    click.echo(summary.readable(result, source.name))
    if out:
        click.echo(f"\nWritten to {printable(str(out))}: {', '.join(names)}")


def _file(path: Path) -> File:
    """A name in another encoding than the system's could not be written into the exports."""
    return File(click.format_filename(path.name), path)


def _load(analysis: Path) -> "Saved":
    from pca_workbench.exports.saved import load_analysis

    return load_analysis(analysis)


def _result(source: Source, saved: "Saved | None", flags: dict[str, Any]) -> Result:
    reading, changes = split(flags, saved.reference.settings.reading if saved else ReadOptions())
    flips, names = changes.pop("flip", ()), changes.pop("names", {})
    table = source.read(reading)
    if unknown := [name for name in changes.get("log_columns", ()) if name not in table.columns]:
        raise Refusal(f"The table has no column named {listed(unknown)} to take the logarithm of.")
    if saved:
        from pca_workbench.exports.restoring import restore

        result = restore(saved, table, reading, partial(fit_table, table), **changes)
    else:
        settings = Settings(reading).changed(**changes)
        result = Result(fit_table(table, settings), settings)
    return _restated(result, set(flips), names)


def _restated(result: Result, flips: set[int], names: dict[int, str]) -> Result:
    """With these flips and names on top of any that were saved."""
    if (last := max([*flips, *names], default=-1)) >= result.fit.rank:
        raise Refusal(f"There is no PC{last + 1}: the table has {result.fit.rank:,} components.")
    count = max(len(result.settings.names), max(names, default=-1) + 1)
    settings = replace(
        result.settings,
        flipped=tuple(sorted(flips | set(result.settings.flipped))),
        names=tuple(names.get(c, result.given_name(c)) for c in range(count)),
    )
    return replace(result, settings=settings)


def _write(
    out: Path,
    names: list[str],
    result: Result,
    source: Source,
    saved: "Saved | None",
    title: str,
    remarks: str,
    no_labels: bool,
) -> None:
    from pca_workbench.exports.folder import write_folder, writers
    from pca_workbench.exports.report import ReportOptions
    from pca_workbench.exports.workbook import sheets
    from pca_workbench.figures.view import View

    options = ReportOptions(title, remarks, labels=not no_labels)
    files = writers(result, saved.view if saved else View(), source, options, out)
    write_folder(out, {name: files[name] for name in names})
    for sheet in sheets(result):
        if sheet.shortfall:
            click.echo(f"results.xlsx: {sheet.shortfall}", err=True)
