"""The command line."""

import gc
import sys

import click

from pca_workbench.notes import Refusal, printable


def main() -> None:
    """Run a command; bad input ends in one sentence on standard error."""
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    # Loading modules makes no garbage, and searching them for some takes a tenth of a small run.
    gc.disable()
    from pca_workbench.cli.commands import commands

    gc.freeze()
    gc.enable()
    try:
        commands(standalone_mode=False)
    except click.ClickException as error:
        sys.exit(error.format_message())
    except click.Abort:
        sys.exit(130)
    except Refusal as refusal:
        sys.exit(printable(str(refusal)))
    except OSError as error:
        sys.exit(f"{error.filename or 'A file'} could not be used: {error.strerror}.")
    except MemoryError:
        sys.exit("This machine has not enough memory for the table; use fewer rows or columns.")
