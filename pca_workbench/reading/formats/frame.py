"""A pandas or polars frame, read as its file would be, without writing it to text."""

from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
import polars as pl

from pca_workbench.notes import Note, Refusal
from pca_workbench.reading.formats.typed import INDEX, TypedColumns, index_labels

if TYPE_CHECKING:
    import pandas as pd

Frame: TypeAlias = "pd.DataFrame | pl.DataFrame | pl.LazyFrame"


def frame_columns(frame: Frame, notes: Sequence[Note] = ()) -> TypedColumns:
    """An index and a declared category stay text, whatever they look like."""
    if isinstance(frame, pl.DataFrame | pl.LazyFrame):
        whole = frame.lazy().collect()
        classes = (i for i, kind in enumerate(whole.dtypes) if kind in (pl.Categorical, pl.Enum))
        return TypedColumns.of(whole.columns, whole.get_columns(), frozenset(classes), notes)
    import pandas as pd

    if not isinstance(frame, pd.DataFrame):
        raise Refusal(
            f"This is not a table but of type {type(frame).__name__}; give a path, or a pandas or "
            "polars frame."
        )
    index = frame.index
    counts_rows = index.names == [None] and index.equals(pd.RangeIndex(len(index)))
    levels = [] if counts_rows else [index.get_level_values(i) for i in range(index.nlevels)]
    names = [INDEX if level.name is None else level.name for level in levels]
    kinds = enumerate(frame.dtypes, len(levels))
    classes = (place for place, kind in kinds if isinstance(kind, pd.CategoricalDtype))
    return TypedColumns.of(
        [_name(name) for name in (*names, *frame.columns)],
        [*map(_series, levels), *_columns(frame)],
        index_labels(names).union(classes),
        notes,
    )


def _name(name: Hashable) -> str:
    if isinstance(name, tuple):
        return " ".join(filter(None, map(_name, name)))
    return str(name).removesuffix(".0") if isinstance(name, float) else str(name)


def _columns(frame: "pd.DataFrame") -> list[pl.Series]:
    """Plain numbers leave pandas together: one by one, a wide frame would take seconds."""
    kinds = frame.dtypes.to_numpy()
    found: dict[int, pl.Series] = {}
    for kind in {kind for kind in set(kinds) if isinstance(kind, np.dtype) and kind.kind in "iuf"}:
        places = [place for place, other in enumerate(kinds) if other == kind]
        alike = frame if len(places) == len(kinds) else frame.iloc[:, places]
        values = alike.to_numpy(np.float64 if kind.itemsize > 8 else None)
        found.update(zip(places, map(pl.Series, values.T), strict=True))
    return [found[i] if i in found else _series(frame.iloc[:, i]) for i in range(len(kinds))]


def _series(cells: Any) -> pl.Series:
    import pandas as pd
    import pyarrow as pa

    from pca_workbench.reading.formats.arrow import from_arrow

    if isinstance(cells.dtype, pd.CategoricalDtype):
        codes = pl.Series(cells.array.codes)
        return _series(cells.dtype.categories)[codes.set(codes < 0, None).cast(pl.UInt32)]
    if isinstance(cells.dtype, pd.SparseDtype):
        return _series(cells.astype(cells.dtype.subtype))
    if not isinstance(cells.dtype, pd.PeriodDtype | pd.IntervalDtype):
        try:
            return from_arrow(pa.array(cells, from_pandas=True))
        except (pa.ArrowException, OverflowError, UnicodeError):
            pass  # Mixed types, as a column with one stray word has: judged as a file's cells are.
    written = [str(cell).encode(errors="replace").decode() for cell in cells]
    return pl.Series(written, dtype=pl.String).set(pl.Series(np.asarray(cells.isna())), None)
