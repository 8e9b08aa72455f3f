"""Results as tables, and any table as CSV that is safe to open in a spreadsheet."""

import codecs
import io
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, BinaryIO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from pca_engine import Matrix
from pca_workbench.analysis.arrays import Rows, row_blocks
from pca_workbench.analysis.conventions import TOOLS
from pca_workbench.analysis.result import Result
from pca_workbench.analysis.rotation import Rotated, rotated
from pca_workbench.reading import Table

EXCEL_ROWS, EXCEL_COLUMNS = 1_048_576, 16_384
LEFT_OUT = "Left out"
ALL = slice(None)

_FORMULA = r"^[\t\r]|^\s*[-=+@－＝＋＠]"
_NEGATIVE_NUMBER = r"^-(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$"
_FIRST_EXPONENT = 1e10  # from here Arrow writes 1e+10, which would spoil an ID


def csv_bytes(frame: pd.DataFrame) -> bytes:
    stream = io.BytesIO()
    write_csv(frame, stream)
    return stream.getvalue()


def write_csv(frame: pd.DataFrame, stream: BinaryIO, *, for_excel: bool = True) -> None:
    """Without the byte order mark, Excel would read UTF-8 in the local encoding."""
    if for_excel:
        stream.write(codecs.BOM_UTF8)
    names = _inert(pa.array([str(name) for name in frame.columns], pa.string())).to_pylist()
    table = pa.table([_csv_column(column) for _, column in frame.items()], names=names)
    pyarrow.csv.write_csv(table, stream)


def _csv_column(column: pd.Series) -> pa.Array:
    if column.dtype.kind not in "fiub":
        return _inert(pa.array(column.astype("str"), from_pandas=True))
    if column.dtype.kind == "f":
        values = column.to_numpy(float, na_value=np.nan)
        largest = np.fmax.reduce(np.abs(values), initial=0)
        if _FIRST_EXPONENT <= largest <= 2**53 and not (values % 1 > 0).any():
            return pa.array(values, from_pandas=True).cast(pa.int64())
    return pa.array(column, from_pandas=True)


def _inert(texts: pa.Array) -> pa.Array:
    """With an apostrophe before any text that a spreadsheet would run as a formula."""
    risky = pc.match_substring_regex(texts, _FORMULA)
    if not pc.any(risky).as_py():
        return texts
    risky = pc.and_not(risky, pc.match_substring_regex(texts, _NEGATIVE_NUMBER))
    return pc.if_else(risky, pc.binary_replace_slice(texts, 0, 0, "'"), texts)


def rows_frame(
    table: Table, rows: Rows | slice = ALL, columns: Iterable[str] | None = None
) -> pd.DataFrame:
    """These rows of the table as the file has them. A slice copies no numbers."""
    names = table.columns if columns is None else columns
    return pd.DataFrame({name: _cells(table, name, rows) for name in names}, copy=False)


def _cells(table: Table, name: str, rows: Rows | slice) -> Any:
    if name in table.text:
        return pd.array(table.text[name].cells(rows), dtype="str")
    numbers = table.number(name)[rows]
    if not (strays := table.strays.get(name)):
        return numbers
    # A word among numbers, such as "n.d.", is part of the file too.
    chosen = np.arange(table.n_rows)[rows]
    found = np.isin(chosen, list(strays))
    if not found.any():
        return numbers
    words = pa.array([strays[row] for row in chosen[found].tolist()], pa.string())
    texts = pa.array(numbers, from_pandas=True).cast(pa.string())
    return pd.array(pc.replace_with_mask(texts, pa.array(found), words), dtype="str")


def beside(original: pd.DataFrame, added: Mapping[str, Any]) -> pd.DataFrame:
    """The file's columns and ours. Where names clash, the file's becomes `PC1 (original)`."""
    ours, taken = {name.casefold() for name in added}, {*original.columns, *added}
    renamed = {}
    for name in original.columns:
        if name.casefold() in ours:
            renamed[name] = f"{name} (original)"
            while renamed[name] in taken:
                renamed[name] += " (original)"
    parts = [original.rename(columns=renamed), pd.DataFrame(added, copy=False)]
    # Excel cuts off the last columns of a very wide table, so there ours go first.
    return pd.concat(parts[::-1] if len(taken) > EXCEL_COLUMNS else parts, axis=1)


def reasons_column(left_out: Mapping[str, Rows], n_rows: int) -> dict[str, Any]:
    """The column that says why a row has no scores; none where every row has them."""
    codes = np.full(n_rows, -1)
    for code, rows in enumerate(left_out.values()):
        codes[rows] = code
    return {LEFT_OUT: pd.Categorical.from_codes(codes, list(left_out))} if left_out else {}


def spread_out(names: Sequence[str], values: Matrix, rows: Rows, n_rows: int) -> dict[str, Any]:
    """Named columns for a whole table from values for some of its rows; the others are empty."""
    if len(rows) < n_rows:
        values, known = np.full((n_rows, len(names)), np.nan, order="F"), values
        values[rows] = known
    return dict(zip(names, values.T, strict=True))


def rotated_names(turned: Rotated) -> list[str]:
    return [f"{name} ({turned.method})" for name in turned.names]


def scores_frame(result: Result, columns: Iterable[str] | None = None) -> pd.DataFrame:
    """Every row of the file, in its order, with all or some of its columns and its scores."""
    fit, n_rows = result.fit, result.fit.table.n_rows
    names = [result.name(component) for component in result.kept]
    added = spread_out(names, result.scores(result.kept), fit.rows, n_rows)
    if turned := rotated(result):
        added |= spread_out(rotated_names(turned), turned.scores, fit.rows, n_rows)
    added |= reasons_column(fit.selection.left_out, n_rows)
    return beside(rows_frame(fit.table, columns=columns), added)


def loadings_frame(result: Result) -> pd.DataFrame:
    """A row for each feature. Tools disagree on what a loading is, so each kind has its name."""
    kept, tool = result.kept, TOOLS[result.settings.convention]
    kinds = {"weight": result.weights(kept), "correlation": result.correlations(kept)}
    if not tool.loadings_are_weights:
        kinds[f"loading ({tool.name})"] = result.loadings(kept)
    columns: dict[str, Any] = {"Feature": list(result.fit.features)}
    for kind, values in kinds.items():
        columns |= {f"{result.name(c)} {kind}": values[:, c] for c in kept}
    if turned := rotated(result):
        names = [f"{name} loading" for name in rotated_names(turned)]
        columns |= dict(zip(names, turned.loadings.T, strict=True))
    return pd.DataFrame(columns)


def variance_frame(result: Result) -> pd.DataFrame:
    """A row for each component computed. Shares run from 0 to 1."""
    fit = result.fit
    return pd.DataFrame(
        {
            "Component": [result.name(component) for component in range(fit.rank)],
            "Eigenvalue": result.eigenvalues,
            "Share of variance": fit.ratios,
            "Cumulative share": np.cumsum(fit.ratios),
            "Kept": np.where(np.arange(fit.rank) < result.k, "yes", "no"),
        }
    )


def reconstructed_frame(result: Result) -> pd.DataFrame:
    """The file with each feature as the kept components rebuild it, in its own units."""
    fit, model, table = result.fit, result.fit.model.keep(result.k), result.fit.table
    rebuilt = np.full((table.n_rows, len(fit.features)), np.nan, order="F")
    for block in row_blocks(fit.values):
        raw = fit.raw(np.arange(block.start, block.stop))
        rebuilt[fit.rows[block]] = model.recipe.undo(model.rebuilt(fit.values[block]), raw)
    features = dict(zip(fit.features, rebuilt.T, strict=True))
    columns = {
        name: features[name] if name in features else _cells(table, name, ALL)
        for name in table.columns
    }
    frame = pd.DataFrame(columns, copy=False)
    return beside(frame, reasons_column(fit.selection.left_out, table.n_rows))
