"""What the product tells its user: notes on what it assumed, and refusals."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from os.path import commonprefix
from unicodedata import east_asian_width

NAME_WIDTH = 40  # of a name in a sentence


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
    # For a report that must not name rows. A note on reading that has none is withheld there.
    without_cells: str | None = None

    def quoting(self, text: str) -> "Note":
        """The note in fuller words, which quote cells."""
        return replace(self, text=text, without_cells=self.without_cells or self.text)


def remark(code: str, text: str, warning: bool = False, fix: Fix | None = None) -> Note:
    """A note that quotes no cell."""
    return Note(code, text, warning, fix, without_cells=text)


def counted(count: int, noun: str) -> str:
    """`1 row`, `1,200 rows`."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def breadth(text: str) -> int:
    """The room that text takes, in Latin letters. A Chinese character takes two."""
    return len(text) if text.isascii() else sum(1 + (east_asian_width(c) in "WF") for c in text)


def shortened(text: str, width: int = NAME_WIDTH) -> str:
    """The text on one line, cut to the width. Long names often differ only in their ends."""
    line = " ".join(text.split())
    if breadth(line) <= width:
        return line
    width = max(3, width * len(line) // breadth(line))
    end = line[-max(1, width // 2 - 1) :]
    end = end[end.find(" ") :] if " " in end else end[-max(1, width // 4) :]
    return f"{line[: width - len(end) - 1].rstrip()}…{end}"


def shortened_apart(names: Sequence[str], width: int = NAME_WIDTH) -> list[str]:
    """Each name shortened. Those that would then look alike show the part in which they differ."""
    short = [shortened(name, width) for name in names]
    alike: dict[str, list[int]] = {}
    for index, text in enumerate(short):
        alike.setdefault(text, []).append(index)
    for members in alike.values():
        if len({names[index] for index in members}) > 1:
            shared = commonprefix([names[index] for index in members])  # noqa: RUF071
            start = shared.rfind(" ") + 1 or len(shared)
            for index in members:
                short[index] = "…" + shortened(names[index][start:], width - 1)
    return short


def listed(names: Sequence[str], most: int = 5) -> str:
    """`a, b and c`, or `a, b and 7 more` past the limit."""
    words = [shortened(name, 60) for name in names[:most]]
    if len(names) > most:
        words.append(f"{len(names) - most:,} more")
    return " and ".join([", ".join(words[:-1]), words[-1]]) if len(words) > 1 else "".join(words)


def printable(text: str) -> str:
    """On one line, and without control characters: a file's text must not steer a terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in text)
