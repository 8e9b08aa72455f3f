"""Options as flags. One that is not given is None or empty, and changes nothing."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from pca_workbench.api.options import Option

INPUT = click.Path(exists=True, dir_okay=False, path_type=Path)


def flags(*options: Option) -> Callable[[Any], Any]:
    def decorate(command: Any) -> Any:
        for option in reversed(options):
            command = _flag(option)(command)
        return command

    return decorate


def _flag(option: Option) -> Callable[[Any], Any]:
    if not option.is_switch:
        shape: dict[str, Any] = {"multiple": option.repeatable, "metavar": option.metavar}
        return click.option(option.flag, option.name, help=option.help, **shape)
    opposite = "" if option.name.startswith("no_") else f"/--no-{option.flag[2:]}"
    return click.option(
        option.flag + opposite, option.name, is_flag=True, default=None, help=option.help
    )
