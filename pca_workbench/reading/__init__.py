"""Bytes to a table, with notes on what was assumed."""

from pathlib import Path

import numpy as np
import polars as pl

from pca_workbench.notes import Refusal
from pca_workbench.reading.limits import Limits
from pca_workbench.reading.table import ReadOptions, Table, Text

__all__ = ["ENCODINGS", "SEPARATORS", "Limits", "ReadOptions", "Table", "Text", "read_table"]

ENCODINGS = ("utf-8",)
SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar", " ": "spaces"}


def read_table(
    source: Path | bytes,
    options: ReadOptions = ReadOptions(),  # noqa: B008
    limits: Limits | None = None,
) -> Table:
    separator = options.separator or ","
    try:
        frame = pl.read_csv(source, separator=separator, null_values="NA", infer_schema_length=None)
    except pl.exceptions.PolarsError as error:
        raise Refusal("The file is not a table; save it as CSV.") from error
    names = tuple(name for name, kind in frame.schema.items() if kind.is_numeric())
    numbers = np.asfortranarray(frame.select(names).to_numpy(), dtype=np.float64)
    text = {c.name: Text.of(c.cast(pl.String)) for c in frame if not c.dtype.is_numeric()}
    assumed = ReadOptions(encoding="utf-8", separator=separator, decimal=".", header_row=1)
    return Table(tuple(frame.columns), numbers, names, text, assumed)
