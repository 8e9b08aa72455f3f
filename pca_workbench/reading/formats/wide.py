"""Very wide rows, parsed as one long column: polars spends time and memory on each column."""

import csv
import re
from collections.abc import Iterator

import numpy as np
import polars as pl

from pca_workbench.reading.cells.column_types import Plan
from pca_workbench.reading.parsing.blocks import NO_STRAYS, Block, no_habits, parse_cells

MANY_COLUMNS = 2_000
_NO_SEPARATOR = "\x1f"


def has_wide_run(plan: Plan) -> bool:
    """Many number columns side by side, with any text columns before or after them."""
    numbers = np.flatnonzero(plan.is_number)
    return len(numbers) >= MANY_COLUMNS and numbers[-1] - numbers[0] == len(numbers) - 1


def wide_block(chunk: bytes, separator: str, plan: Plan) -> Block | None:
    """None unless every line has exactly one cell for each column."""
    mark, lines = separator.encode(), list(_lines(chunk))
    codes, filled = np.frombuffer(chunk, dtype=np.uint8), re.compile(b'[^%b \t"]' % re.escape(mark))
    for line in lines:
        marks = np.count_nonzero(codes[line] == ord(mark))
        if marks != plan.width - 1 or not filled.search(chunk, line.start, line.stop):
            return None
    return (_run_of_numbers if has_wide_run(plan) else _mixed)(chunk, lines, mark, plan)


def _lines(chunk: bytes) -> Iterator[slice]:
    """Where each lies, without its end. Copying them would hold up the other threads."""
    start = 0
    while (end := chunk.find(b"\n", start)) >= 0:
        yield slice(start, end - chunk.endswith(b"\r", start, end))
        start = end + 1


def _joined(chunk: bytes, parts: list[slice], mark: bytes) -> bytes:
    view = memoryview(chunk)
    return mark.join([*(view[part] for part in parts), b""])


def _mixed(chunk: bytes, lines: list[slice], mark: bytes, plan: Plan) -> Block | None:
    shape = height, width = len(lines), plan.width
    cells = _cells(_joined(chunk, lines, mark), mark, pl.String(), shape, [])
    if cells is None:
        return None
    places = np.arange(len(cells)).reshape(shape).T
    words = cells[places[~plan.is_number].ravel()]
    text = [words.slice(start, height) for start in range(0, len(words), height)]
    columns, habits = np.flatnonzero(plan.is_number), no_habits(width)
    if not len(columns):
        return Block(np.empty((height, 0)), text, NO_STRAYS, habits)
    values, strays = parse_cells(cells[places[columns].ravel()], columns, plan, habits)
    return Block(values.reshape(height, len(columns), order="F"), text, strays, habits)


def _run_of_numbers(chunk: bytes, lines: list[slice], mark: bytes, plan: Plan) -> Block | None:
    columns = np.flatnonzero(plan.is_number)
    before, after = int(columns[0]), plan.width - 1 - int(columns[-1])
    middles, edges = [], []
    for line in lines:
        start, stop = line.start, line.stop
        for _ in range(before):
            start = chunk.index(mark, start) + 1
        for _ in range(after):
            stop = chunk.rindex(mark, start, stop)
        middles.append(slice(start, stop))
        left, right = chunk[line.start : start].split(mark), chunk[stop : line.stop].split(mark)
        edges.append(left[:-1] + right[1:])
    text = [_text_column(cells) for cells in zip(*edges, strict=True)]
    flat, shape = _joined(chunk, middles, mark), (len(lines), len(columns))
    if any(column is None or len(column) != shape[0] for column in text):
        return None
    habits, words = no_habits(plan.width), [column for column in text if column is not None]

    if not (plan.comma | plan.dressed)[columns].any():
        gaps = [gap for gap, _ in plan.gaps.most_common(1) if gap]
        if (cells := _cells(flat, mark, pl.Float64(), shape, gaps)) is not None:
            return Block(cells.to_numpy().reshape(shape), words, NO_STRAYS, habits)
    if (cells := _cells(flat, mark, pl.String(), shape, [])) is None:
        return None
    by_column = cells[np.arange(len(cells)).reshape(shape).T.ravel()]
    values, strays = parse_cells(by_column, columns, plan, habits)
    return Block(values.reshape(shape, order="F"), words, strays, habits)


def _text_column(cells: tuple[bytes, ...]) -> pl.Series | None:
    try:
        rows = csv.reader((cell.decode() for cell in cells), delimiter=_NO_SEPARATOR, strict=True)
        return pl.Series(["".join(row) or None for row in rows], dtype=pl.String)
    except (UnicodeDecodeError, csv.Error):
        return None


def _cells(
    flat: bytes, mark: bytes, kind: pl.DataType, shape: tuple[int, int], gaps: list[str]
) -> pl.Series | None:
    """To polars, each separator ends a line."""
    try:
        cells = pl.read_csv(
            flat,
            has_header=False,
            schema={"cell": kind},
            separator=_NO_SEPARATOR,
            eol_char=mark.decode(),
            quote_char='"' if b'"' in flat else None,
            null_values=gaps or None,
        ).to_series()
    except pl.exceptions.PolarsError:
        return None
    return cells if len(cells) == shape[0] * shape[1] else None
