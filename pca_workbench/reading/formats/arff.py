"""Weka's ARFF files: a list of attributes, then rows separated by commas or tabs.

scipy's reader refuses string attributes and any label that is not ASCII.
"""

import csv
import re
from itertools import takewhile

import polars as pl

from pca_workbench.notes import Refusal
from pca_workbench.reading.file_types import Source, library_errors
from pca_workbench.reading.formats.chunks import survey
from pca_workbench.reading.formats.decoding import detect_encoding, open_text
from pca_workbench.reading.formats.typed import TypedColumns
from pca_workbench.reading.limits import Limits
from pca_workbench.reading.table import ReadOptions

_ATTRIBUTE = re.compile(r"""(?i)@attribute\s+(?:'(.*?)'|"(.*?)"|([^\s{]+))\s*(.*)""")
_NUMBER_TYPES = ("numeric", "real", "integer")
_UNEVEN = (
    "The rows of this ARFF file do not each have one value for each attribute; "
    "save it again, not in sparse form, or save it as CSV."
)


def arff_columns(source: Source, options: ReadOptions, limits: Limits) -> TypedColumns:
    found = survey(source)
    with open_text(source, options.encoding or detect_encoding(found.telling)) as file:
        lines = (line for line in map(str.strip, file) if line and line[0] != "%")
        header = takewhile(lambda line: not line.lower().startswith("@data"), lines)
        attributes = [match.groups("") for line in header if (match := _ATTRIBUTE.match(line))]
        limits.check_shape(found.lines - len(attributes), len(attributes))
        body = [line.rstrip(",") for line in lines]
    quote = '"' if any(re.search(r'(?:^|,) *"', line) for line in body if '"' in line) else "'"
    with library_errors(_UNEVEN):
        mark = "," if "," in body[0] else "\t"
        rows = csv.reader(
            body, delimiter=mark, quotechar=quote, escapechar="\\", skipinitialspace=True
        )
        columns = [pl.Series(cells, dtype=pl.String) for cells in zip(*rows, strict=True)]
    if len(columns) != len(attributes) or any(line.startswith("{") for line in body):
        raise Refusal(_UNEVEN)
    labels = [not kind.lower().startswith(_NUMBER_TYPES) for *_, kind in attributes]
    return TypedColumns.of(
        ["".join(name) for *name, _ in attributes],
        [cells if label else _numbers(cells) for cells, label in zip(columns, labels, strict=True)],
        frozenset(place for place, label in enumerate(labels) if label),
    )


def _numbers(cells: pl.Series) -> pl.Series:
    """A column with a stray word stays as it is written, so that the word is named."""
    numbers = cells.cast(pl.Float64, strict=False)
    return numbers if numbers.null_count() == (cells == "?").sum() else cells
