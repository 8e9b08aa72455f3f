"""The command line. Each command imports only what it needs, to start quickly."""

import functools
import json
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, get_args

import click

from pca_engine import SOLVERS
from pca_workbench.analysis.result import Result
from pca_workbench.analysis.settings import Convention, Missing, Role, Rule, Scale, Settings
from pca_workbench.analysis.source import File, Source
from pca_workbench.notes import Refusal

LOOPBACK = ("127.0.0.1", "localhost", "::1")
SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " "}
INPUT = click.Path(exists=True, dir_okay=False, path_type=Path)


def main() -> None:
    """Run a command; bad input ends in one sentence on standard error."""
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    try:
        commands(standalone_mode=False)
    except click.ClickException as error:
        sys.exit(error.format_message())
    except click.Abort:
        sys.exit(130)
    except Refusal as refusal:
        sys.exit(str(refusal))
    except OSError as error:
        sys.exit(f"{error.filename or 'A file'} could not be used: {error.strerror}.")
    except MemoryError:
        sys.exit("This machine has not enough memory for the table; use fewer rows or columns.")


@click.group(invoke_without_command=True)
@click.option("--port", type=click.IntRange(1, 65535), help="Default: the first free from 8501.")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.version_option(package_name="pca-workbench")
@click.pass_context
def commands(context: click.Context, port: int | None, host: str) -> None:
    """Serve the PCA Workbench dashboard, or run a command."""
    if context.invoked_subcommand:
        return
    from streamlit.web.cli import main as streamlit

    from pca_workbench.reading import Limits

    package = Path(__file__).parent
    installed = package / "dashboard" / "app.py"
    app = installed if installed.exists() else package.parent / "app.py"
    megabytes = Limits.from_environment().max_file_mb
    flags = [f"--server.address={host}", f"--server.maxUploadSize={megabytes}"]
    if port:
        flags.append(f"--server.port={port}")
    if host not in (*LOOPBACK, "0.0.0.0", "::"):
        os.environ.setdefault("STREAMLIT_SERVER_ALLOWED_HOSTS", host)
        flags.append(f"--browser.serverAddress={host}")
    streamlit(["run", str(app), *flags], prog_name="streamlit")


def _roles(_: Any, __: Any, pairs: tuple[str, ...]) -> dict[str, str] | None:
    roles = {name: role for name, _, role in (pair.rpartition("=") for pair in pairs)}
    if not all(name and role in get_args(Role) for name, role in roles.items()):
        raise click.BadParameter(f"write COLUMN=ROLE, with one of {', '.join(get_args(Role))}.")
    return roles or None


def _components(_: Any, __: Any, text: str | None) -> int | float | str | None:
    if text is None or text in get_args(Rule):
        return text
    try:
        if text.isdecimal() and int(text) >= 1:
            return int(text)
        share = float(text[:-1]) / 100 if text.endswith("%") else float(text)
        if 0 < share <= 1:
            return share
    except ValueError:
        pass
    raise click.BadParameter(
        f"give a count such as 6, a share such as 0.85, or one of {', '.join(get_args(Rule))}."
    )


def _choice(flag: str, values: tuple[str, ...], words: str) -> Callable[[Any], Any]:
    return click.option(flag, type=click.Choice(values), help=f"{words} Default: {values[0]}.")


_switch = functools.partial(click.option, is_flag=True, default=None)


@commands.command()
@click.argument("file", type=INPUT)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object, not the summary.")
@click.option("--sheet", help="A workbook's sheet. Default: the first that can be analysed.")
@click.option("--encoding", help="Such as utf-8, cp1252 or gb18030.")
@click.option(
    "--separator",
    callback=lambda _, __, text: SEPARATOR_NAMES.get(text, text),
    help="One character, or the word tab or space.",
)
@click.option("--decimal", type=click.Choice([".", ","]), help="The decimal mark.")
@click.option("--header-row", type=click.IntRange(0), help="Counted from 1; 0 for no header.")
@_switch("--transpose", help="The file has its variables in rows.")
@click.option("--annotations", type=INPUT, help="A second file, joined to the rows by ID.")
@click.option(
    "--role",
    "roles",
    multiple=True,
    callback=_roles,
    metavar="COLUMN=ROLE",
    help=f"One of {', '.join(get_args(Role))}. Repeatable.",
)
@_choice("--scale", get_args(Scale), "How columns are made comparable.")
@_choice("--missing", get_args(Missing), "What to do with gaps.")
@_switch("--log", help="Take the logarithm of every feature.")
@click.option("--log-column", "log_columns", multiple=True, help="Log this feature. Repeatable.")
@_switch("--snv", help="Normalise each row, as for spectra.")
@click.option(
    "--exclude",
    multiple=True,
    type=click.IntRange(1),
    callback=lambda _, __, numbers: [number - 1 for number in numbers],
    metavar="ROW",
    help="Leave out this data row, counted from 1. Repeatable.",
)
@click.option(
    "--components",
    callback=_components,
    help=f"A count, a share of the variance, or {', '.join(get_args(Rule))}. Default: 0.85.",
)
@_choice("--convention", get_args(Convention), "Report as this tool does.")
@_choice("--solver", SOLVERS, "How the components are computed.")
def analyze(file: Path, as_json: bool, annotations: Path | None, **flags: Any) -> None:
    """Analyse FILE and print what was found."""
    from pca_workbench.analysis.fit import fit_table
    from pca_workbench.exports import summary

    given = {name: value for name, value in flags.items() if value not in (None, (), [])}
    settings = Settings().changed(**given)
    source = Source(
        File(file.name, file), File(annotations.name, annotations) if annotations else None
    )
    result = Result(fit_table(source.read(settings.reading), settings), settings)
    if as_json:
        click.echo(json.dumps(summary.facts(result), ensure_ascii=False, allow_nan=False))
    else:
        click.echo(summary.readable(result, source.name))
