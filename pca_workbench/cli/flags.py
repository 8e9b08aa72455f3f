"""Flags that stand for settings. One that is not given is None or empty, and changes nothing."""

from collections.abc import Callable, Mapping
from dataclasses import fields, replace
from pathlib import Path
from typing import Any, get_args

import click

from pca_engine import SOLVERS
from pca_workbench.analysis.settings import Convention, Missing, Role, Rotation, Rule, Scale, Share
from pca_workbench.reading import ReadOptions

Decorator = Callable[[Any], Any]

INPUT = click.Path(exists=True, dir_okay=False, path_type=Path)
SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " "}
MOST_COMPONENTS = 100_000


def split(flags: Mapping[str, Any], reading: ReadOptions) -> tuple[ReadOptions, dict[str, Any]]:
    """The reading with the flags on top, and the other flags that were given."""
    given = {name: value for name, value in flags.items() if value not in (None, (), [], {})}
    options = {
        field.name: given.pop(field.name) for field in fields(reading) if field.name in given
    }
    return replace(reading, **options), given


def _roles(_: Any, __: Any, pairs: tuple[str, ...]) -> dict[str, str]:
    roles = {name: role for name, _, role in (pair.rpartition("=") for pair in pairs)}
    if not all(name and role in get_args(Role) for name, role in roles.items()):
        raise click.BadParameter(f"write COLUMN=ROLE, with one of {', '.join(get_args(Role))}.")
    return roles


def _components(_: Any, __: Any, text: str | None) -> int | Share | str | None:
    if text is None or text in get_args(Rule):
        return text
    try:
        if text.isdecimal() and int(text) >= 1:
            return int(text)
        share = float(text[:-1]) / 100 if text.endswith("%") else float(text)
        if 0 < share <= 1:
            return Share(share)
    except ValueError:
        pass
    raise click.BadParameter(
        f"give a count such as 6, a share such as 0.85, or one of {', '.join(get_args(Rule))}."
    )


def _choice(flag: str, values: tuple[str, ...], words: str) -> Decorator:
    return click.option(flag, type=click.Choice(values), help=f"{words} Default: {values[0]}.")


def _names(_: Any, __: Any, pairs: tuple[str, ...]) -> dict[int, str]:
    names = {}
    for component, equals, name in (pair.partition("=") for pair in pairs):
        number = component.upper().removeprefix("PC")
        if not (equals and number.isdecimal() and 0 < int(number) <= MOST_COMPONENTS):
            raise click.BadParameter("write NUMBER=NAME, such as 1=Size.")
        names[int(number) - 1] = name
    return names


def _numbers(flag: str, metavar: str, words: str) -> Decorator:
    return click.option(
        flag,
        multiple=True,
        type=click.IntRange(1),
        callback=lambda _, __, numbers: [number - 1 for number in numbers],
        metavar=metavar,
        help=f"{words}, counted from 1. Repeatable.",
    )


def _switch(name: str, words: str) -> Decorator:
    return click.option(f"--{name}/--no-{name}", default=None, help=words)


def _together(*options: Decorator) -> Decorator:
    def decorate(command: Any) -> Any:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


reading_flags = _together(
    click.option("--sheet", help="A workbook's sheet. Default: the first that can be analysed."),
    click.option("--encoding", help="Such as utf-8, cp1252 or gb18030."),
    click.option(
        "--separator",
        callback=lambda _, __, text: SEPARATOR_NAMES.get(text, text),
        help="One character, or the word tab or space.",
    ),
    click.option("--decimal", type=click.Choice([".", ","]), help="The decimal mark."),
    click.option("--header-row", type=click.IntRange(0), help="Counted from 1; 0 for no header."),
    _switch("transpose", "The file has its variables in rows."),
)
analysis_flags = _together(
    click.option(
        "--role",
        "roles",
        multiple=True,
        callback=_roles,
        metavar="COLUMN=ROLE",
        help=f"One of {', '.join(get_args(Role))}. Repeatable.",
    ),
    _choice("--scale", get_args(Scale), "How columns are made comparable."),
    _choice("--missing", get_args(Missing), "What to do with gaps."),
    _switch("log", "Take the logarithm of every feature."),
    click.option(
        "--log-column", "log_columns", multiple=True, help="Log this feature. Repeatable."
    ),
    _switch("snv", "Normalise each row, as for spectra."),
    _numbers("--exclude", "ROW", "Leave out this data row"),
    click.option(
        "--components",
        callback=_components,
        help=f"A count, a share of the variance, or {', '.join(get_args(Rule))}. Default: 0.85.",
    ),
    _choice("--convention", get_args(Convention), "Report as this tool does."),
    _choice("--rotation", get_args(Rotation), "Add rotated components to the exports."),
    _numbers("--flip", "NUMBER", "Reverse this component's sign"),
    click.option(
        "--name",
        "names",
        multiple=True,
        callback=_names,
        metavar="NUMBER=NAME",
        help="Name a component, as in 1=Size. Repeatable.",
    ),
    _choice("--solver", SOLVERS, "How the components are computed."),
)
