"""Bytes to a table, with notes on what was assumed."""

from pca_workbench.reading.annotations import join_annotations, read_annotations
from pca_workbench.reading.formats.decoding import ENCODINGS
from pca_workbench.reading.formats.dialect import SEPARATORS
from pca_workbench.reading.formats.frame import Frame
from pca_workbench.reading.limits import Limits
from pca_workbench.reading.reader import read_frame, read_table, sheet_names
from pca_workbench.reading.table import ReadOptions, Table, Text

__all__ = [
    "ENCODINGS",
    "SEPARATORS",
    "Frame",
    "Limits",
    "ReadOptions",
    "Table",
    "Text",
    "join_annotations",
    "read_annotations",
    "read_frame",
    "read_table",
    "sheet_names",
]
