"""New rows are read exactly as the fitted ones were."""

from dataclasses import replace

from pca_workbench.analysis.data.column_matching import read_alike
from pca_workbench.analysis.rows.new_rows import Reference
from pca_workbench.analysis.source import File, InMemory
from pca_workbench.reading import ReadOptions, Table, read_frame, read_table


def read_new_rows(data: File | InMemory, fitted: Reference, reading: ReadOptions) -> Table:
    """`reading` is the analysis's own, or that with the user's changes, which then hold."""
    learnt = fitted.learnt
    if isinstance(data, File) and reading == fitted.settings.reading:
        return read_alike(data.path, fitted.model.inputs, reading, learnt=learnt)
    if learnt and reading.transpose is None:
        reading = replace(reading, transpose=learnt.transposed)
    reading = replace(reading, learnt=learnt)
    return (
        read_table(data.path, reading)
        if isinstance(data, File)
        else read_frame(data.frame, reading)
    )
