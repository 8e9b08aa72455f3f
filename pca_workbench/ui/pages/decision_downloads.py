"""The downloads of the Segments and Ranking pages."""

from collections.abc import Callable, Iterable
from typing import BinaryIO

import pandas as pd

from pca_workbench.analysis.result import Result
from pca_workbench.exports.csv_file import CsvStyle, write_csv
from pca_workbench.ui import downloads

MEMORY = 50_000_000  # bytes, for a small table or one block of a large one


def csv_download(
    label: str,
    file_name: str,
    result: Result,
    build: Callable[[], pd.DataFrame | Iterable[pd.DataFrame]],
) -> None:
    """Built on the click, in the style of the user's own file."""

    def write(stream: BinaryIO) -> None:
        write_csv(build(), stream, CsvStyle.like(result.fit.table))

    downloads.button(label, file_name, write, MEMORY)
