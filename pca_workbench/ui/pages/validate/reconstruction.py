"""What the kept components lose and save, overall, by feature and for one row."""

import numpy as np
import pandas as pd
import streamlit as st

from pca_workbench.analysis.components.contributions import communalities
from pca_workbench.analysis.diagnostics.images import Grid, pixel_grid
from pca_workbench.analysis.preparation.differencing import differencing
from pca_workbench.analysis.result import Result
from pca_workbench.analysis.validation.reconstruction import (
    example_rows,
    feature_errors,
    memory,
    rebuild_features,
    verdict,
)
from pca_workbench.figures import reconstruction as figures
from pca_workbench.figures.points import group_name
from pca_workbench.notes import shortened
from pca_workbench.ui import controls, session, show
from pca_workbench.ui.pages.validate.heavy import heavy

EXAMPLE_PICTURES = 10
MOST_LISTED_ROWS = 1_000
HELPS = {
    "Kept": "The share of the feature's variance, over all rows, that the components hold.",
    "Typical error": "The root mean square gap between original and rebuilt values, over all rows.",
}


def draw(result: Result) -> None:
    show.lead(verdict(result.fit, result.k))
    grid = _controls(result)
    if grid:
        _pictures(result, grid)
    left, right = st.columns(2, gap="medium")
    with left:
        show.figure(figures.error_curve(result), "error")
    with right:
        show.figure(figures.kept_bars(result), "kept")
    st.subheader("One row beside its reconstruction", anchor=False)
    if (position := _choose_row(result)) is not None:
        _one_row(result, position, grid)


def _controls(result: Result) -> Grid | None:
    """Returns the grid where rows are to be shown as pictures."""
    grid = pixel_grid(result.fit)
    with st.container(horizontal=True, vertical_alignment="center", gap="large"):
        if result.fit.rank > 1:
            st.slider(
                "Components to rebuild from",
                1,
                result.fit.rank,
                help="A reconstruction is a row worked out again from its scores alone. This is "
                "the number kept on every page.",
                **controls.bound("rebuilt", result.k, lambda k: session.change(components=k)),
            )
        if grid:
            st.toggle(
                f"Rows are {grid.side} × {grid.side} pictures",
                help="Reads the columns as pixels, line by line from the top left.",
                **controls.setting("images"),
            )
    if result.settings.images and not grid:
        show.notice(
            "Pictures need a square number of pixel columns. Make every pixel a feature on the "
            "Data page to see them."
        )
    return grid if result.settings.images else None


def _pictures(result: Result, grid: Grid) -> None:
    fit, colour = result.fit, session.view(result).colour
    column = colour if colour and fit.is_categorical(colour) else ""
    positions = example_rows(fit, column, EXAMPLE_PICTURES)
    titles = fit.labels(positions)
    if column:
        groups = fit.groups(column)
        titles = [group_name(groups, code) for code in groups.codes[positions]]
    rows = rebuild_features(fit, result.k, positions)
    show.figure(figures.rebuilt_pictures(grid, rows, titles), "pictures")


def _choose_row(result: Result) -> int | None:
    fit = result.fit
    listed = np.arange(min(fit.n_rows, MOST_LISTED_ROWS))
    # Labels may repeat, so each gets its row's number.
    names = [
        f"{shortened(label, 80)} (row {row + 1})" if fit.naming else label
        for label, row in zip(fit.labels(listed), fit.rows[listed].tolist(), strict=True)
    ]
    name = st.selectbox(
        "Row",
        names,
        accept_new_options=fit.n_rows > len(names),
        help="Type to search. For a row that is not listed, type its name or number and press "
        "Enter.",
        width=360,
        **controls.local("rebuilt-row"),
    )
    if name in names:
        return names.index(name)
    if not len(found := fit.find(name or "")):
        show.notice(f"None of the rows used is called “{shortened(name or '')}”.")
        return None
    show.caption(f"Showing {shortened(fit.labels(found[:1])[0], 80)}.")
    return int(found[0])


def _one_row(result: Result, position: int, grid: Grid | None) -> None:
    fit = result.fit
    row = rebuild_features(fit, result.k, np.array([position]))
    chart = (
        figures.rebuilt_pictures(grid, row, fit.labels([position]))
        if grid
        else figures.row_profile(result, row)
    )
    show.figure(chart, "row")
    with heavy("Rebuilding the rows…", memory(fit)):
        errors, measured = feature_errors(fit, result.k)
    frame = pd.DataFrame(
        {
            "Feature": fit.features,
            "Original": row.original[0],
            "Rebuilt": row.rebuilt[0],
            "Difference": row.rebuilt[0] - row.original[0],
            "Typical error": errors,
            "Kept": 100 * communalities(result),
        }
    )
    formats = {"Original": "%.6g", "Rebuilt": "%.6g", "Difference": "%.3g", "Typical error": "%.3g"}
    show.table(frame, formats | {"Kept": "%.1f%%"}, HELPS)
    how = differencing(fit.table, fit.settings)
    words = [f"The table holds {how.label()}." if how else "The table is in the file's own units."]
    if fit.variables.categories:
        words.append("A category's value is 1 where the row has it, and is rebuilt as a share.")
    if np.isnan(row.original).any():
        words.append("An empty original is a gap in the file.")
    if measured < fit.n_rows:
        words.append(f"Typical errors come from a random sample of {measured:,} rows.")
    show.caption(" ".join(words))
