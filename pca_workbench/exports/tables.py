"""Results as tables."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pca_workbench.analysis.arrays import Rows
from pca_workbench.analysis.conventions import TOOLS
from pca_workbench.analysis.fitting.mixed import take_rows
from pca_workbench.analysis.fitting.selection import EXCLUDED
from pca_workbench.analysis.result import Result
from pca_workbench.analysis.rows.derived import Derived, derived_columns
from pca_workbench.analysis.rows.new_rows import Projection, added_columns
from pca_workbench.analysis.validation.reconstruction import rebuild
from pca_workbench.cancelling import checkpoint
from pca_workbench.reading import Table

EXCEL_ROWS, EXCEL_COLUMNS = 1_048_576, 16_384
LEFT_OUT = "Left out"
EXCLUDED_FOR_READERS = "excluded by the analyst"
ALL = slice(None)
BLOCK_CELLS, LEAST_BLOCK_ROWS = 1_000_000, 128  # a frame costs time for each of its columns


def rows_frame(
    table: Table, rows: Rows | slice = ALL, columns: Iterable[str] | None = None
) -> pd.DataFrame:
    """These rows of the table as the file has them. A slice copies no numbers."""

    def shift_of(column: tuple[int, str]) -> int | None:
        """The same for neighbours in the matrix of numbers, which are taken as one block."""
        place, name = column
        is_plain = name not in table.text and name not in table.strays
        return table.number_index[name] - place if is_plain else None

    parts = []
    for shift, run in groupby(enumerate(table.columns if columns is None else columns), shift_of):
        places, names = zip(*run, strict=True)
        if shift is None:
            parts.append(pd.DataFrame({name: _cells(table, name, rows) for name in names}))
        else:
            block = table.numbers[rows, places[0] + shift : places[-1] + shift + 1]
            parts.append(pd.DataFrame(block, columns=list(names), copy=False))
    return pd.concat(parts, axis=1) if parts else pd.DataFrame()


def _cells(table: Table, name: str, rows: Rows | slice) -> Any:
    if name in table.text:
        return pd.array(table.text[name].cells(rows), dtype="str")
    numbers = table.number(name)[rows]
    if not (strays := table.strays.get(name)):
        return numbers
    # A word among numbers, such as "n.d.", is part of the file too.
    words = pa.array(strays.cells(np.arange(table.n_rows)[rows]), pa.string())
    if words.null_count == len(words):
        return numbers
    texts = pa.array(numbers, from_pandas=True).cast(pa.string())
    return pd.array(pc.coalesce(words, texts), dtype="str")


def beside(original: pd.DataFrame, added: Mapping[str, Any]) -> pd.DataFrame:
    """The file's columns and ours. Where names clash, the file's becomes `PC1 (original)`."""
    names = original.columns.tolist()
    ours, taken = {name.casefold() for name in added}, {*names, *added}
    renamed = {}
    for name in names:
        if name.casefold() in ours:
            renamed[name] = f"{name} (original)"
            while renamed[name] in taken:
                renamed[name] += " (original)"
    parts = [
        original.rename(columns=renamed) if renamed else original,
        pd.DataFrame(added, copy=False),
    ]
    # Excel cuts off the last columns of a very wide table, so there ours go first.
    return pd.concat(parts[::-1] if len(taken) > EXCEL_COLUMNS else parts, axis=1)


def _reasons_column(left_out: Mapping[str, Rows], n_rows: int) -> dict[str, Any]:
    """The column that says why a row has no scores; none where every row has them."""
    codes = np.full(n_rows, -1)
    for code, rows in enumerate(left_out.values()):
        codes[rows] = code
    reasons = [EXCLUDED_FOR_READERS if reason == EXCLUDED else reason for reason in left_out]
    return {LEFT_OUT: pd.Categorical.from_codes(codes, reasons)} if left_out else {}


def _spread_out(
    names: Sequence[str], values: np.ndarray, rows: Rows, n_rows: int
) -> dict[str, Any]:
    """Named columns for a whole table from values for some of its rows; the others are empty."""
    return dict(zip(names, _with_empty_rows(values, rows, n_rows).T, strict=True))


def _with_empty_rows(values: np.ndarray, rows: Rows, n_rows: int) -> np.ndarray:
    if len(rows) == n_rows:
        return values
    whole = np.full((n_rows, values.shape[1]), np.nan, order="F")
    whole[rows] = values
    return whole


def rotated_components(result: Result) -> range:
    return range(result.rotation.count if result.rotation else 0)


def rotated_titles(result: Result) -> list[str]:
    """`RC1 Size (varimax)`, and so on."""
    return [f"{result.name(c)} ({result.settings.rotation})" for c in rotated_components(result)]


def block_rows(result: Result) -> int:
    """How many rows of a large table are held at a time, on their way to a file."""
    width = len(result.fit.table.columns) + len(result.fit.features) + result.k
    return max(LEAST_BLOCK_ROWS, BLOCK_CELLS // width)


def _blocks(result: Result, size: int | None) -> Iterator[tuple[slice, slice, Rows]]:
    """Rows of the table, the positions of those that were used, and their places in the block."""
    fit = result.fit
    size = size or fit.table.n_rows
    for start in range(0, fit.table.n_rows, size):
        checkpoint()
        stop = min(start + size, fit.table.n_rows)
        positions = slice(*np.searchsorted(fit.rows, [start, stop]).tolist())
        yield slice(start, stop), positions, fit.rows[positions] - start


def scores_frame(
    result: Result, columns: Sequence[str] | None = None, most: int | None = None
) -> pd.DataFrame:
    """Every row of the file, in its order, with its columns and up to `most` scores."""
    return next(scores_blocks(result, None, columns, most))


def scores_blocks(
    result: Result, size: int | None, columns: Sequence[str] | None = None, most: int | None = None
) -> Iterator[pd.DataFrame]:
    fit = result.fit
    names = list(map(result.unrotated.name, result.kept[:most]))
    titles, turn = rotated_titles(result)[:most], result.rotation_matrix[:, :most]
    model, derived = fit.model.keep(max(len(names), len(turn))), derived_columns(result).values()
    reasons = _reasons_column(fit.selection.left_out, fit.table.n_rows)
    for rows, positions, places in _blocks(result, size):
        scores, count = np.empty((0, len(model.axes))), rows.stop - rows.start
        if len(places):
            scores = model.scores(take_rows(fit.values, positions))
        rotated = (scores[:, : len(turn)] * result.signs[: len(turn)]) @ turn
        shown = scores[:, : len(names)] * result.score_factors[: len(names)]
        added = _spread_out(names, shown, places, count)
        added |= _spread_out(titles, rotated, places, count)
        for column in derived:
            title = column.title
            while title in added or title in reasons:
                title += " (selection)"
            added[title] = _derived_cells(column, positions, places, count)
        added |= {title: cells[rows] for title, cells in reasons.items()}
        yield beside(rows_frame(fit.table, rows, columns), added)


def _derived_cells(column: Derived, positions: slice, places: Rows, count: int) -> Any:
    if column.is_categorical:
        return pd.array(_spread(column.values.cells(positions), places, count), dtype="str")
    return _spread(column.values[positions], places, count)


def _spread(values: Any, places: Rows, count: int) -> Any:
    """Values for some rows, as a column of all of them. Whole numbers stay whole."""
    if len(places) == count:
        return values
    column = pd.Series(values, index=places, dtype="Int64" if values.dtype.kind == "i" else None)
    return column.reindex(range(count)).array


def loadings_frame(result: Result, most: int | None = None) -> pd.DataFrame:
    """A row for each feature. Tools disagree on what a loading is, so each kind has its name."""
    kept, tool = result.kept[:most], TOOLS[result.settings.convention]
    plain = result.unrotated
    kinds = {"weight": plain.weights(kept), "correlation": plain.correlations(kept)}
    if not tool.loadings_are_weights:
        kinds[f"loading ({tool.name})"] = plain.loadings(kept)
    columns: dict[str, Any] = {"Feature": list(result.fit.features)}
    if (variables := result.fit.variables).categories:
        columns["Variable"] = [variables.names[place] for place in variables.of_feature]
        explained = variables.explained(kinds["correlation"])
        kinds["share explained by the variable"] = explained[variables.of_feature]
    for kind, values in kinds.items():
        columns |= {f"{plain.name(c)} {kind}": values[:, c] for c in kept}
    if rotated := rotated_components(result)[:most]:
        titles, pattern = rotated_titles(result), result.loadings(rotated)
        columns |= {f"{titles[c]} loading": pattern[:, c] for c in rotated}
    return pd.DataFrame(columns)


def variance_frame(result: Result) -> pd.DataFrame:
    """A row for each component computed. Shares run from 0 to 1."""
    fit = result.fit
    return pd.DataFrame(
        {
            "Component": list(map(result.unrotated.name, range(fit.rank))),
            "Eigenvalue": result.eigenvalues,
            "Share of variance": fit.ratios,
            "Cumulative share": np.cumsum(fit.ratios),
            "Kept": np.where(np.arange(fit.rank) < result.k, "yes", "no"),
        }
    )


def reconstructed_frame(result: Result) -> pd.DataFrame:
    """The file with each feature as the kept components rebuild it, in its own units."""
    return next(reconstructed_blocks(result, None))


def reconstructed_blocks(result: Result, size: int | None) -> Iterator[pd.DataFrame]:
    fit, table = result.fit, result.fit.table
    analysed = set(fit.inputs)
    others = [name for name in table.columns if name not in analysed]
    reasons = _reasons_column(fit.selection.left_out, table.n_rows)
    for rows, positions, places in _blocks(result, size):
        rebuilt = np.empty((0, len(fit.inputs)))
        if len(places):
            rebuilt = rebuild(fit, result.k, np.arange(positions.start, positions.stop)).rebuilt
        rebuilt = _with_empty_rows(rebuilt, places, rows.stop - rows.start)
        inputs = pd.DataFrame(rebuilt, columns=list(fit.inputs), copy=False)
        for category in fit.variables.categories:
            codes = np.nan_to_num(inputs[category.name], nan=-1).astype(int)
            inputs[category.name] = pd.array(np.array([*category.values, None])[codes], dtype="str")
        columns = pd.concat([inputs, rows_frame(table, rows, others)], axis=1)
        added = {title: cells[rows] for title, cells in reasons.items()}
        yield beside(columns[list(table.columns)], added)


def projection_frame(projection: Projection) -> pd.DataFrame:
    """Every row of a new file, in its order, with its scores, T², Q and what is to blame."""
    n_rows = projection.table.n_rows
    added = {
        name: _spread(values, projection.rows, n_rows)
        for name, values in added_columns(projection).items()
    }
    return beside(
        rows_frame(projection.table), added | _reasons_column(projection.left_out, n_rows)
    )
