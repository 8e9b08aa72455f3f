"""What an option accepts: a Python value, or the same typed on a command line.

Each function returns the value as the settings hold it, or raises `ValueError` with advice.
"""

from collections.abc import Callable, Iterable, Mapping
from numbers import Integral, Real
from typing import Any, get_args

from pca_workbench.analysis.settings import Components, Role, Rule, Share

Reader = Callable[[Any], Any]

SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " "}
MOST_COMPONENTS = 100_000


def one_of(choices: Iterable[str]) -> Reader:
    allowed = tuple(choices)

    def read(value: Any) -> str:
        if not isinstance(value, str) or value not in allowed:
            raise ValueError(f"choose one of {', '.join(allowed)}")
        return value

    return read


def whole(least: int, most: float = float("inf")) -> Reader:
    def read(value: Any) -> int:
        if not (_is_whole(value) and least <= int(value) <= most):
            limit = f"from {least} to {most}" if most < float("inf") else f"of {least} or more"
            raise ValueError(f"give a whole number {limit}")
        return int(value)

    return read


def _is_whole(value: Any) -> bool:
    if isinstance(value, str):
        return value.isdecimal() and len(value) < 19
    return isinstance(value, Integral) and not isinstance(value, bool)


def counted_from_1(value: Any) -> int:
    return int(whole(1)(value)) - 1


def switch(value: Any) -> bool:
    if not isinstance(value, bool):
        raise ValueError("give True or False")
    return value


def text(value: Any) -> str:
    if not isinstance(value, str | Real):
        raise ValueError("give text")
    return str(value)


def separator(value: Any) -> str:
    return SEPARATOR_NAMES.get(text(value), value)


def several(read: Reader) -> Reader:
    """One value will do for a list of one."""

    def read_each(values: Any) -> tuple[Any, ...]:
        is_list = isinstance(values, Iterable) and not isinstance(values, str)
        return tuple(map(read, values if is_list else [values]))

    return read_each


def components(value: Any) -> Components:
    if isinstance(value, str) and value in get_args(Rule):
        return value  # type: ignore[return-value]
    if _is_whole(value) and int(value) >= 1:
        return int(value)
    try:
        is_percent = isinstance(value, str) and value.endswith("%")
        share = float(value[:-1]) / 100 if is_percent else float(value)
    except (TypeError, ValueError):
        share = 0
    if isinstance(value, bool) or not 0 < share <= 1:
        raise ValueError(
            f"give a count such as 6, a share such as 0.85, or one of {', '.join(get_args(Rule))}"
        )
    return Share(share)


def segment_count(value: Any) -> int | str:
    if value is True or (isinstance(value, str) and value == "auto"):
        return "auto"
    if not (_is_whole(value) and int(value) >= 2):
        raise ValueError("give auto, or a count of 2 or more")
    return int(value)


def _pairs(values: Any, *, at_last: bool = False) -> list[tuple[Any, Any]]:
    """From a mapping, or from `KEY=VALUE` texts. A text without the sign has no value."""
    if isinstance(values, Mapping):
        return list(values.items())
    parts = [
        pair.rpartition("=") if at_last else pair.partition("=") for pair in several(text)(values)
    ]
    return [(key, value if sign else None) for key, sign, value in parts]


def roles(values: Any) -> dict[str, str]:
    pairs = {str(name): role for name, role in _pairs(values, at_last=True)}
    if not all(name and role in get_args(Role) for name, role in pairs.items()):
        raise ValueError(f"write COLUMN=ROLE, with one of {', '.join(get_args(Role))}")
    return pairs


def names(values: Any) -> dict[int, str]:
    """By their number, counted from 0 from here on."""
    named = {}
    for key, name in _pairs(values):
        number = str(key).upper().removeprefix("PC").removeprefix("RC")
        if not (isinstance(name, str) and _is_whole(number) and 0 < int(number) <= MOST_COMPONENTS):
            raise ValueError("write NUMBER=NAME, such as 1=Size")
        named[int(number) - 1] = name
    return named


def guesses(values: Any) -> tuple[tuple[str, bool], ...]:
    answers: dict[Any, bool] = {"yes": True, "no": False, True: True, False: False}
    pairs = _pairs(values)
    if not all(isinstance(answer, str | bool) and answer in answers for _, answer in pairs):
        raise ValueError("write CODE=yes or CODE=no")
    return tuple((str(code), answers[answer]) for code, answer in pairs)
