"""Delimited text, parsed in chunks. Each chunk takes the fastest route that reads it rightly."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, islice, repeat
from typing import Self

import numpy as np
import polars as pl

from pca_workbench.notes import Refusal
from pca_workbench.parallel import in_parallel
from pca_workbench.reading.cells.column_types import Plan
from pca_workbench.reading.cells.head_sample import Row
from pca_workbench.reading.file_types import Source, size_of
from pca_workbench.reading.formats.chunks import Survey, chunks, count_byte, survey
from pca_workbench.reading.formats.decoding import detect_encoding
from pca_workbench.reading.formats.dialect import (
    Dialect,
    declared_separator,
    find_dialect,
    lines_of,
)
from pca_workbench.reading.formats.wide import MANY_COLUMNS, has_wide_run, wide_block
from pca_workbench.reading.layout.locate import Layout
from pca_workbench.reading.limits import MEGABYTE, Limits
from pca_workbench.reading.parsing.blocks import (
    NO_STRAYS,
    Block,
    block_of_columns,
    block_of_rows,
    no_habits,
)
from pca_workbench.reading.table import ReadOptions

HEAD_BYTES = 1 << 17
CHUNK_BYTES = 8 * MEGABYTE
_HEAD_LINES = 12
_CONTROL = re.compile("[\x01-\x08\x0e-\x19\x1c-\x1f]")


@dataclass(frozen=True, eq=False)
class DelimitedText:
    source: Source
    encoding: str
    dialect: Dialect
    head: list[Row]
    head_ends: list[int]  # the count of lines up to the end of each row of the head
    head_chunks: int
    is_whole: bool
    found: Survey
    quotes_after_spaces: bool  # `1, "a, b"`, which polars would split

    @classmethod
    def open(cls, source: Source, options: ReadOptions, limits: Limits) -> Self:
        found = survey(source)
        limits.check_line(found.longest_line)
        encoding = options.encoding or detect_encoding(found.telling)
        pieces = chunks(source, encoding, found, repeat(HEAD_BYTES))
        lines, count, is_whole = _head_lines(pieces, options, limits)
        declared = declared_separator(lines[0])
        if declared:
            lines[0] = "\n"
        dialect = find_dialect(lines, options.separator or declared)
        rows, ends = zip(*dialect.split(lines), strict=True)
        spaced = dialect.separator != " " and any(f'{dialect.separator} "' in x for x in lines)
        return cls(
            source, encoding, dialect, list(rows), list(ends), count, is_whole, found, spaced
        )

    @property
    def height(self) -> int:
        return self.found.lines

    def working_bytes(self, plan: Plan) -> int:
        size = size_of(self.source)
        text_share = np.mean(~plan.is_number)
        return int(12 * min(size, _chunk_bytes(plan)) + 2 * size * text_share)

    def blocks(self, layout: Layout, plan: Plan) -> Iterator[Block]:
        if self.is_whole or layout.stop is not None:
            rows = self.head[layout.start : layout.stop]
            garbled = any("\ufffd" in cell for row in rows for cell in row)
            yield replace(block_of_rows(rows, plan, layout.least_cells), garbled=garbled)
            return
        parser = _Parser(self.dialect, plan, layout.least_cells, self.quotes_after_spaces)
        # The head is cut as before, so that its lines are counted as before.
        sizes = chain(repeat(HEAD_BYTES, self.head_chunks), repeat(_chunk_bytes(plan)))
        rest = chunks(self.source, self.encoding, self.found, sizes)
        pieces = chain([b"".join(islice(rest, self.head_chunks + 1))], rest)
        skipped = self.head_ends[layout.start - 1] if layout.start else 0
        yield from in_parallel(parser.parse, _after_lines(pieces, skipped))


def _head_lines(
    pieces: Iterable[bytes], options: ReadOptions, limits: Limits
) -> tuple[list[str], int, bool]:
    """The first lines, the count of chunks that they took, and whether they are all."""
    lines: list[str] = []
    size = count = 0
    for chunk in pieces:
        if size >= HEAD_BYTES and len(lines) >= _HEAD_LINES + (options.header_row or 0):
            return lines, count, False
        text = chunk.decode(errors="replace")
        if len(_CONTROL.findall(text, 0, 4096)) > max(2, len(text[:4096]) / 50):
            raise Refusal("This file is not readable text; save the table as CSV or xlsx.")
        lines += lines_of(text)
        _refuse_if_far_too_wide(lines[-1], limits)
        size, count = size + len(chunk), count + 1
    return lines or ["\n"], count, True


def _refuse_if_far_too_wide(line: str, limits: Limits) -> None:
    """Before splitting takes the memory. Thousands marks explain a few separators a column."""
    if len(line) > HEAD_BYTES:
        cells = 1 + max(map(line.count, ",;\t|"))
        if cells > 4 * limits.max_columns:
            limits.check_shape(0, cells)


def _chunk_bytes(plan: Plan) -> int:
    """Parsed by column, a chunk has a cost for each, so many columns take larger chunks."""
    if has_wide_run(plan):
        return CHUNK_BYTES // 2
    return min(max(CHUNK_BYTES, plan.width * CHUNK_BYTES // 3000), 5 * CHUNK_BYTES)


def _after_lines(pieces: Iterable[bytes], count: int) -> Iterator[bytes]:
    for piece in pieces:
        start = 0
        while count and start < len(piece):
            start, count = piece.find(b"\n", start) + 1 or len(piece), count - 1
        if start < len(piece):
            yield piece[start:]


@dataclass(frozen=True, eq=False)
class _Parser:
    dialect: Dialect
    plan: Plan
    least_cells: int
    quotes_after_spaces: bool

    def parse(self, chunk: bytes) -> Block:
        if not (self.dialect.edges or self.quotes_after_spaces):
            tight = _single_spaced(chunk) if self.dialect.separator == " " else chunk
            if self.plan.width >= MANY_COLUMNS and (
                block := wide_block(tight, self.dialect.separator, self.plan)
            ):
                return block
            block = self._as_numbers(tight) or self._as_strings(tight)
            if block and (block := self._with_odd_rows(block, tight)):
                return block
        text = chunk.decode(errors="replace")
        rows = [row for row, _ in self.dialect.split(lines_of(text))]
        return replace(block_of_rows(rows, self.plan, self.least_cells), garbled="\ufffd" in text)

    @cached_property
    def _comma(self) -> bool:
        return bool(2 * (self.plan.comma & self.plan.is_number).sum() > self.plan.is_number.sum())

    @cached_property
    def _bare(self) -> list[bool]:
        """The columns that polars can turn into numbers itself."""
        plan = self.plan
        return list((plan.is_number & ~plan.dressed & (plan.comma == self._comma)).tolist())

    @cached_property
    def _schema(self) -> dict[str, pl.DataType]:
        number, string = pl.Float64(), pl.String()
        return {str(i): number if bare else string for i, bare in enumerate(self._bare)}

    def _read(self, chunk: bytes, schema: dict[str, pl.DataType], gap: str) -> pl.DataFrame | None:
        try:
            return pl.read_csv(
                chunk,
                has_header=False,
                schema=schema,
                separator=self.dialect.separator,
                quote_char='"' if b'"' in chunk else None,
                decimal_comma=self._comma,
                null_values={name: gap for name, kind in schema.items() if kind.is_float()}
                if gap
                else None,
                missing_columns="insert",
                raise_if_empty=False,
            )
        except pl.exceptions.PolarsError:
            return None

    def _as_numbers(self, chunk: bytes) -> Block | None:
        if not any(self._bare):
            return None
        gaps = self.plan.gaps.most_common(1)
        frame = self._read(chunk, self._schema, gaps[0][0] if gaps else "")
        if frame is None:
            return None
        written = [frame.to_series(i) for i, bare in enumerate(self._bare) if not bare]
        # Under a decimal comma, polars still reads 1.234 as a fraction.
        points = self._comma and count_byte(chunk, ".")
        if points and points > sum(s.str.count_matches(".", literal=True).sum() for s in written):
            return None
        if len(written) > np.count_nonzero(~self.plan.is_number):
            return block_of_columns(frame.get_columns(), self.plan)
        for column in written:
            frame.drop_in_place(column.name)
        return Block(
            frame.to_numpy(order="fortran"), written, NO_STRAYS, no_habits(self.plan.width)
        )

    def _as_strings(self, chunk: bytes) -> Block | None:
        frame = self._read(chunk, dict.fromkeys(self._schema, pl.String()), "")
        return None if frame is None else block_of_columns(frame.get_columns(), self.plan)

    def _with_odd_rows(self, block: Block, chunk: bytes) -> Block | None:
        """Find the blank and short rows, which polars fills with gaps; None if it is unclear."""
        separator, height = self.dialect.separator, len(block.numbers)
        needed = self.plan.is_number[: self.least_cells]
        if needed[-1]:
            open_ended = np.isnan(block.numbers[:, needed.sum() - 1])
        else:
            last = block.text[np.count_nonzero(~needed) - 1]
            open_ended = (last.str.strip_chars().fill_null("") == "").to_numpy()
        rows = np.flatnonzero(open_ended)
        if not len(rows):
            return block
        if count_byte(chunk, separator) / height + 1 in (self.plan.width, self.least_cells):
            rows = rows[np.isnan(block.numbers[rows, :3]).all(axis=1)]
            if not len(rows):
                return block
        ends = _row_ends(chunk)
        if len(ends) != height + 1:
            return None
        lines = [chunk[ends[row] : ends[row + 1]] for row in rows.tolist()]
        nothing = f'{separator} \t\r\n"'.encode()
        blank = np.array([not line.strip(nothing) for line in lines])
        short = np.array([line.count(separator.encode()) < len(needed) - 1 for line in lines])
        return replace(block, blank=rows[blank], short=rows[short & ~blank])


def _row_ends(chunk: bytes) -> list[int]:
    """The offset of each row, and of the chunk's end."""
    codes = np.frombuffer(chunk, dtype=np.uint8)
    ends = np.flatnonzero(codes == 10)
    if b'"' in chunk:
        ends = ends[np.searchsorted(np.flatnonzero(codes == 34), ends) % 2 == 0]
    return [0, *(ends + 1).tolist()]


def _single_spaced(chunk: bytes) -> bytes:
    """Runs of spaces and tabs as one space, and none at either end of a line."""
    codes = np.frombuffer(chunk.replace(b"\t", b" ").replace(b"\r", b""), dtype=np.uint8)
    spare = codes == 32
    spare[:-1] &= (codes[1:] == 32) | (codes[1:] == 10)
    codes = codes[~spare]
    spare = codes == 32
    spare[1:] &= codes[:-1] == 10
    return codes[~spare].tobytes()
