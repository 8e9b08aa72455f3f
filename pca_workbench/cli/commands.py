"""The commands. Each imports only what it needs, to start quickly."""

import math
import os
from pathlib import Path

import click

from pca_workbench.cli.analyze import analyze
from pca_workbench.cli.project import project
from pca_workbench.container import keep_to_core_limit

LOOPBACK = ("127.0.0.1", "localhost", "::1")


@click.group(invoke_without_command=True, commands=[analyze, project])
@click.option("--port", type=click.IntRange(1, 65535), help="Default: the first free from 8501.")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.version_option(package_name="pca-workbench")
@click.pass_context
def commands(context: click.Context, port: int | None, host: str) -> None:
    """Serve the PCA Workbench dashboard, or run a command."""
    if context.invoked_subcommand:
        keep_to_core_limit()
        return
    from streamlit.web.cli import main as streamlit

    from pca_workbench.reading.limits import MEGABYTE, Limits

    package = Path(__file__).parents[1]
    installed = package / "dashboard" / "app.py"
    app = installed if installed.exists() else package.parent / "app.py"
    # Outside Windows, the upload box counts in decimal megabytes.
    megabytes = math.ceil(Limits.from_environment().max_file_mb * MEGABYTE / 1e6)
    flags = [f"--server.address={host}", f"--server.maxUploadSize={megabytes}"]
    if port:
        flags.append(f"--server.port={port}")
    if host not in (*LOOPBACK, "0.0.0.0", "::"):
        os.environ.setdefault("STREAMLIT_SERVER_ALLOWED_HOSTS", host)
        flags.append(f"--browser.serverAddress={host}")
    streamlit(["run", str(app), *flags], prog_name="streamlit")
