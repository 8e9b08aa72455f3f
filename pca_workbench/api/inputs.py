"""What a caller may pass as data."""

import os
from pathlib import Path
from typing import TypeAlias

from pca_workbench.analysis.source import File, InMemory
from pca_workbench.notes import Refusal
from pca_workbench.reading import Frame

Data: TypeAlias = "str | os.PathLike[str] | Frame"


def as_input(data: Data) -> File | InMemory:
    if isinstance(data, str | os.PathLike):
        path = Path(data).expanduser()
        # A name in another encoding than the system's could not be written into the exports.
        return File(os.fsencode(path.name).decode(errors="replace"), path)
    if (kind := type(data).__name__) != "LazyFrame" and not hasattr(data, "columns"):
        raise Refusal(f"Give a file's path, or a pandas or polars DataFrame, not a {kind}.")
    return InMemory("Data frame", data)
