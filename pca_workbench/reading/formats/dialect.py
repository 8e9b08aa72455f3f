"""How lines of text divide into cells."""

import csv
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from pca_workbench.notes import Refusal
from pca_workbench.reading.cells.head_sample import Row

SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar", " ": "spaces"}
_PREFERENCE = "\t;|, "
_TRIAL_CHARACTERS = 60_000
_NUMBER = re.compile(
    r"[^\d;|\t,]{0,4}(?:\d+(?::\d\d){0,2}|\d{1,3}(?:[., \u00a0\u202f\u2009'’]\d{3})+)"
    r"(?:[.,]\d+)?"
    r"(?:[a-h ]*(?:±|\+/?-) ?\d+(?:[.,]\d+)?| ?[(\[][-–±\d., ]+[)\]])?[^;|\t,\d]*"
)
_UNSPLIT = re.compile(r"[;|\t]|\d,|,\d|\d +[-+.]?\d(?!\d?:\d)|^,|,$")
_TOKEN = re.compile(r'"[^"]*"|\S+')

csv.field_size_limit(2**31 - 1)


@dataclass(frozen=True)
class Dialect:
    separator: str
    # For columns aligned by spaces whose cells hold spaces or nothing: where each column ends.
    edges: tuple[int, ...] = ()

    def split(self, lines: list[str]) -> Iterator[tuple[Row, int]]:
        """Each row, with the count of lines read so far."""
        if self.edges:
            return ((_aligned(line, self.edges), at + 1) for at, line in enumerate(lines))
        if self.separator == " ":
            lines = [line.replace("\t", " ").strip().removeprefix("# ") + "\n" for line in lines]
        return _rows(lines, self.separator)


def lines_of(text: str) -> list[str]:
    lines = text.split("\n")
    return [line + "\n" for line in (lines if lines[-1] else lines[:-1])]


def declared_separator(line: str) -> str | None:
    """The separator in Excel's `sep=;` line."""
    match = re.fullmatch(r'(?i)"?sep=(.)"?[,;\t]*\r?\n?', line)
    return match[1] if match else None


def find_dialect(lines: list[str], separator: str | None) -> Dialect:
    if separator is None:
        separator = _best_separator(_trial_lines(lines))
    if len(separator) != 1 or not separator.isascii() or separator in '"\r\n\0':
        raise Refusal(f"“{separator}” cannot separate cells; pick one character, such as a comma.")
    return Dialect(separator, _aligned_edges(lines) if separator == " " else ())


def _rows(lines: list[str], separator: str) -> Iterator[tuple[Row, int]]:
    done = 0
    while done < len(lines):
        first = done
        rest = map(lines.__getitem__, range(first, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            for row in reader:
                done = first + reader.line_num
                yield row, done
        except csv.Error:
            # A quote that never closes properly must not swallow the rows below.
            done += 1
            yield _lone_row(lines[done - 1].rstrip("\r\n"), separator), done


def _lone_row(line: str, separator: str) -> Row:
    if line.count('"') % 2:
        return [cell.strip('"') for cell in line.split(separator)]
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True))


def _trial_lines(lines: list[str]) -> list[str]:
    """Enough lines to try separators on, from the top and past any long preamble."""
    ends = np.cumsum([len(line) for line in lines])
    count = max(4, int(np.searchsorted(ends, _TRIAL_CHARACTERS)))
    return lines[: min(count, 400)]


def _best_separator(lines: list[str]) -> str:
    text = "".join(lines)
    fits = {mark: _fit(lines, mark) for mark in _PREFERENCE if mark in text or mark == " "}
    scores = {mark: score for mark, (score, _) in fits.items()}
    # Any prose splits at spaces, so they must fit clearly better, unless they pad or mix with tabs.
    padded = "\t\t" in text and fits["\t"][1] == fits[" "][1]
    mixed = (
        "\t" in fits and scores["\t"] < 0.9 and scores[" "] >= 1 and fits[" "][1] > fits["\t"][1]
    )
    if not (padded or mixed):
        scores[" "] *= 0.7
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] > 0.1 or (scores[best] and best != " ") else ","


def _fit(lines: list[str], separator: str) -> tuple[float, int]:
    """How evenly and cleanly the separator divides the lines, and into how many cells."""
    if separator == " " and len(max(lines, key=len)) > _TRIAL_CHARACTERS:
        lines = [line for line in lines if " " in line or "\t" in line]
    dialect = Dialect(separator, _aligned_edges(lines) if separator == " " else ())
    rows = [row for row, _ in dialect.split(lines) if any(row)]
    # Rows weigh by their digits, so that a long preamble does not outvote the table.
    weights: Counter[int] = Counter()
    for row in rows:
        start = "".join(row[:100])[:100]
        weights[len(row)] += 1 + sum(map(start.count, "0123456789"))
    width = max((n for n in weights if n > 1), key=weights.__getitem__, default=1)
    if width == 1 or (separator == " " and weights[1] > weights[width]):
        return 0.0, 1
    usual = islice((row for row in reversed(rows) if len(row) == width), 30)
    cells = [cell.strip() for row in usual for cell in row[:30]]
    clean = sum(not _UNSPLIT.search(cell) or bool(_NUMBER.fullmatch(cell)) for cell in cells)
    evenness = weights[width] / weights.total()
    split = 1 - weights[1] / weights.total()
    return (evenness + split) / 2 * (0.01 + clean / len(cells)), width


def _aligned_edges(lines: list[str]) -> tuple[int, ...]:
    """Column ends, for lines that align but do not all split into as many words."""
    body = [line.rstrip() for line in lines if line.strip()]
    body = [line for line in body[len(body) // 10 :] if not line.startswith("#")][1:]
    counts = {len(_TOKEN.findall(line)) for line in body}
    if not any("  " in line for line in body) or any("\t" in line for line in body):
        return ()
    if len(counts) == 1:
        return ()
    ink = np.zeros(max(map(len, body)) + 2, dtype=np.intp)
    for line in body:
        ink[: len(line)] += np.frombuffer(line.encode("utf-32-le"), dtype=np.uint32) != 32
    ends = np.flatnonzero((ink[:-1] > 0) & (ink[1:] == 0)) + 1
    # One space before letters that few lines have is a space inside a name.
    edges = [
        end
        for end in ends.tolist()
        if not 0 < sum(line[end + 1 : end + 2].isalpha() for line in body) == ink[end + 1]
        or 2 * ink[end + 1] > len(body)
    ]
    return tuple(edges) if len(edges) >= max(2, min(counts)) else ()


def _aligned(line: str, edges: tuple[int, ...]) -> Row:
    row = [""] * len(edges)
    for token in _TOKEN.finditer(line):
        column = min(bisect_left(edges, (token.start() + token.end() + 1) // 2), len(edges) - 1)
        row[column] = f"{row[column]} {token[0].strip(chr(34))}".lstrip()
    return row
