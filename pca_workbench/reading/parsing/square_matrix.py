"""Tables that compare their columns with one another, and so have no rows to analyse."""

import numpy as np

from pca_workbench.notes import Note, remark
from pca_workbench.reading.guesses import CORRELATION_MATRIX
from pca_workbench.reading.table import ReadOptions, Table

_MOST_BESIDE = 3  # papers print each variable's mean, deviation and count beside its correlations


@np.errstate(over="ignore")
def square_matrix_notes(table: Table, options: ReadOptions) -> list[Note]:
    """Refuses correlations. Covariances and distances get a warning."""
    values, size = table.numbers, table.n_rows
    if size < 3 or not size <= values.shape[1] <= size + _MOST_BESIDE or options.learnt:
        return []
    if values.shape[1] > size:
        within = np.flatnonzero(np.fmax.reduce(np.abs(values[:200])) <= 1)
        if len(within) != size:
            return []
        values = values[:200, within]
    corner = values[:200, :200]
    # Often only one triangle is printed.
    full = np.where(np.isnan(corner), corner.T, corner)
    if np.isnan(full.diagonal()).all():
        np.fill_diagonal(full, 1)
    if not np.allclose(full, full.T, rtol=1e-3, atol=0):
        return []
    is_correlation = np.allclose(full.diagonal(), 1) and np.abs(full).max() <= 1 + 1e-9
    if is_correlation and (full % 1).any() and CORRELATION_MATRIX.allowed(options):
        raise CORRELATION_MATRIX.objection(
            options,
            "This is a correlation matrix, not a table of rows; use the data that it was computed "
            f"from (or, to analyse it as it stands, --guess {CORRELATION_MATRIX.code}=no).",
        )
    text = (
        "This table is symmetric, as covariances and distances are, but was analysed as rows of "
        "measurements; use the data that it was computed from, if you have them."
    )
    return [remark("square-matrix", text, warning=True)]
