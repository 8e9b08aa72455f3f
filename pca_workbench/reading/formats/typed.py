"""Tables whose columns come with names and types: frames, Parquet and statistical files."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import polars as pl

from pca_workbench.notes import Note, Refusal, counted, listed, remark
from pca_workbench.reading.cells.column_types import Evidence, Plan, examine
from pca_workbench.reading.cells.numerals import as_text
from pca_workbench.reading.layout.locate import Layout
from pca_workbench.reading.limits import Limits
from pca_workbench.reading.parsing.blocks import Block, block_of_columns
from pca_workbench.reading.parsing.pipeline import parse_grid
from pca_workbench.reading.table import ReadOptions, Table

_BLOCK_CELLS = 2_000_000
_SAMPLE_ROWS = 500
_EXACT_INTEGERS = 2**53
INDEX = "index"  # the name of a pandas index that has none


@dataclass(frozen=True, eq=False)
class TypedColumns:
    """Each column is numbers or strings. Strings may still turn out to hold numbers."""

    names: list[str]
    height: int
    batches: Callable[[int], Iterator[list[pl.Series]]]  # given the rows that each may have
    labels: frozenset[int] = frozenset()  # columns that stay text, whatever they look like
    notes: tuple[Note, ...] = ()
    held_bytes: int = 0
    is_whole: bool = False

    @classmethod
    def of(
        cls,
        names: Sequence[str],
        columns: Sequence[pl.Series],
        labels: frozenset[int] = frozenset(),
        notes: Sequence[Note] = (),
    ) -> Self:
        """From columns of any type that are already in memory."""
        kept = [place for place, column in enumerate(columns) if _is_plain(column.dtype)]
        nested = [names[place] for place in sorted({*range(len(names))} - {*kept})]
        plain = [numbers_or_strings(columns[place]) for place in kept]
        height = len(plain[0]) if plain else 0

        def batches(rows: int) -> Iterator[list[pl.Series]]:
            for start in range(0, height, rows):
                yield [cells if rows >= height else cells.slice(start, rows) for cells in plain]

        return cls(
            [names[place] for place in kept],
            height,
            batches,
            frozenset(new for new, old in enumerate(kept) if old in labels),
            (*notes, *nested_note(nested)),
        )

    def table(self, options: ReadOptions, limits: Limits) -> Table:
        if not self.names:
            raise Refusal("The table has no columns of single values; export a flat table.")
        limits.check_shape(self.height, len(self.names))
        layout = Layout(1, self.names, 0, notes=self.notes, is_declared=True, labels=self.labels)
        used = replace(options, sheet=None, encoding=None, separator=None, header_row=None)
        table = parse_grid(self, layout, self._evidence(), used, limits)
        return replace(table, assumed=replace(table.assumed, header_row=None))

    def working_bytes(self, plan: Plan) -> int:
        return self.held_bytes + 24 * min(_BLOCK_CELLS, self.height * plan.width)

    def blocks(self, layout: Layout, plan: Plan) -> Iterator[Block]:
        for columns in self.batches(max(_BLOCK_CELLS // plan.width, _SAMPLE_ROWS)):
            for place in np.flatnonzero(~plan.is_number):
                if columns[place].dtype != pl.String:
                    columns[place] = as_text(columns[place].to_numpy())
            yield block_of_columns(columns, plan)

    def _evidence(self) -> Evidence:
        """Typed numbers need no judging, but strings do."""
        width = len(self.names)
        columns = next(self.batches(_SAMPLE_ROWS), [])
        written = {i: cells for i, cells in enumerate(columns) if cells.dtype == pl.String}
        cells = np.full((len(columns[0]) if written else 0, width), "", dtype=object)
        for place, column in written.items():
            cells[:, place] = column.fill_null("").to_numpy()
        found = examine(pl.Series(cells.ravel().tolist(), dtype=pl.String), width)
        is_number = found.is_number.copy()
        is_number[list(written)] &= (cells[:, list(written)] != "").any(axis=0)
        is_number[list(self.labels)] = False
        return replace(found, is_number=is_number)


def numbers_or_strings(series: pl.Series) -> pl.Series:
    """Numbers as they are, if a float holds them exactly, and strings for the rest."""
    kind = series.dtype
    if kind == pl.Float64:
        return series
    if kind == pl.Duration:
        return series.dt.total_microseconds() / 1e6
    if kind == pl.Boolean:
        return series.replace_strict({True: "TRUE", False: "FALSE"}, return_dtype=pl.String)
    if kind == pl.Datetime:
        return _moments(series.dt.replace_time_zone(None))
    if not kind.is_numeric():
        return series.cast(pl.String)
    if not kind.is_integer():
        return series if kind == pl.Float32 else series.cast(pl.Float64)
    ends = series.to_numpy()
    inexact = (
        len(ends) and max(-float(np.fmin.reduce(ends)), np.fmax.reduce(ends)) >= _EXACT_INTEGERS
    )
    return series.cast(pl.String) if inexact else series


def index_labels(names: Sequence[object]) -> frozenset[int]:
    """The levels of a pandas index that become text: all but a panel's year, which is its time."""
    is_time = [len(names) > 1 and str(name).lower() == "year" for name in names]
    return frozenset(place for place in range(len(names)) if not is_time[place])


def nested_note(names: list[str]) -> list[Note]:
    text = (
        f"Left out {counted(len(names), 'column')} of lists, records or raw bytes: {listed(names)}."
    )
    return [remark("nested-columns", text)] if names else []


def _is_plain(kind: pl.DataType) -> bool:
    return not kind.is_nested() and kind not in (pl.Binary, pl.Object)


def _moments(series: pl.Series) -> pl.Series:
    """Written as a file would have them: no time of day or fraction that no row has."""
    if (series.dt.truncate("1d") == series).all():
        return series.dt.date().cast(pl.String)
    return series.dt.to_string("%Y-%m-%d %H:%M:%S%.f")
