"""What the product tells its user: notes on what it assumed, and refusals."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass


class Refusal(Exception):
    """The input cannot be analysed. The message is one sentence: what is wrong, and what to do."""


@dataclass(frozen=True)
class Fix:
    """A one-click change of settings; see `Settings.changed` for the keys."""

    label: str
    changes: Mapping[str, object]


@dataclass(frozen=True)
class Note:
    """Something assumed, dropped or doubted. The text is plain, never Markdown or HTML."""

    code: str
    text: str
    warning: bool = False
    fix: Fix | None = None


def counted(count: int, noun: str) -> str:
    """`1 row`, `1,200 rows`."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def shortened(text: str, width: int = 40) -> str:
    """The text on one line, cut to the width. Long names often differ only in their ends."""
    line = " ".join(text.split())
    if len(line) <= width:
        return line
    end = line[-max(1, width // 2 - 1) :]
    end = end[end.find(" ") :] if " " in end else end[-max(1, width // 4) :]
    return f"{line[: width - len(end) - 1].rstrip()}…{end}"


def listed(names: Sequence[str], most: int = 5) -> str:
    """`a, b and c`, or `a, b and 7 more` past the limit."""
    words = [shortened(name, 60) for name in names[:most]]
    if len(names) > most:
        words.append(f"{len(names) - most:,} more")
    return " and ".join([", ".join(words[:-1]), words[-1]]) if len(words) > 1 else "".join(words)


def printable(text: str) -> str:
    """On one line, and without control characters: a file's text must not steer a terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in text)
