"""Very wide rows, parsed as one long column: polars spends time and memory on each column."""

import csv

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
    mark, lines = separator.encode(), chunk.splitlines()
    if any(line.count(mark) != plan.width - 1 or not line.strip(mark + b' \t"') for line in lines):
        return None
    return _run_of_numbers(lines, mark, plan) if has_wide_run(plan) else _mixed(lines, mark, plan)


def _mixed(lines: list[bytes], mark: bytes, plan: Plan) -> Block | None:
    shape = height, width = len(lines), plan.width
    cells = _cells(b"\n".join([*lines, b""]).replace(mark, b"\n"), pl.String(), shape, [])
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


def _run_of_numbers(lines: list[bytes], mark: bytes, plan: Plan) -> Block | None:
    columns = np.flatnonzero(plan.is_number)
    before, after = int(columns[0]), plan.width - 1 - int(columns[-1])
    middles, edges = [], []
    for line in lines:
        *left, rest = line.split(mark, before)
        middle, *right = rest.rsplit(mark, after)
        middles.append(middle.replace(mark, b"\n"))
        edges.append(left + right)
    text = [_text_column(cells) for cells in zip(*edges, strict=True)]
    flat = b"\n".join([*middles, b""])
    shape = (len(middles), len(columns))
    middles.clear()
    if any(column is None or len(column) != shape[0] for column in text):
        return None
    habits, words = no_habits(plan.width), [column for column in text if column is not None]

    if not (plan.comma | plan.dressed)[columns].any():
        gaps = [gap for gap, _ in plan.gaps.most_common(1) if gap]
        if (cells := _cells(flat, pl.Float64(), shape, gaps)) is not None:
            return Block(cells.to_numpy().reshape(shape), words, NO_STRAYS, habits)
    if (cells := _cells(flat, pl.String(), shape, [])) is None:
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
    flat: bytes, kind: pl.DataType, shape: tuple[int, int], gaps: list[str]
) -> pl.Series | None:
    try:
        cells = pl.read_csv(
            flat,
            has_header=False,
            schema={"cell": kind},
            separator=_NO_SEPARATOR,
            quote_char='"' if b'"' in flat else None,
            null_values=gaps or None,
        ).to_series()
    except pl.exceptions.PolarsError:
        return None
    return cells if len(cells) == shape[0] * shape[1] else None
