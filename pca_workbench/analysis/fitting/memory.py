"""How much memory a fit needs beside its table, known before it starts."""

from pca_workbench.analysis.arrays import BLOCK_CELLS
from pca_workbench.analysis.data.profile import table_profile
from pca_workbench.analysis.fitting.categories import MOST_CELLS, MOST_VALUES, value_count
from pca_workbench.analysis.fitting.decomposition import LARGEST_COMPLETE
from pca_workbench.analysis.fitting.selection import columns_of, taking_part
from pca_workbench.analysis.gaps import learning_rows
from pca_workbench.analysis.settings import PREPARATION_FIELDS, Settings
from pca_workbench.reading import Table

SQUARES = 4  # that LAPACK needs to solve one
LEARNING_COPIES = 4  # of the rows from which a fill is learnt
BLOCKS = 3  # in hand at once


def bytes_to_fit(table: Table, settings: Settings) -> int:
    """A copy of the numbers for each stage that makes one, and room to solve a square."""
    _, numbers, worded = taking_part(table, settings)
    rows, width = table.n_rows, len(numbers)
    gappy = bool(table_profile(table).gaps[columns_of(table, numbers)].any())
    steps = (name for name in PREPARATION_FIELDS if name not in ("change", "scale"))
    changed = any(getattr(settings, name) != getattr(Settings, name) for name in steps)
    copies = (
        True,  # picking rows and columns
        settings.change != "none",
        changed or gappy,
        bool(worded) or settings.scale in ("robust", "pareto"),
        rows < 4 * width,  # the engine centres only a tall table on the fly
        rows < width,  # the axes are then as large as the table
        settings.solver == "full",
    )
    learning = gappy * LEARNING_COPIES * min(rows, learning_rows(width)) * width
    values = sum(min(value_count(table, name), MOST_VALUES) for name in worded)
    side = min(rows, width + values)
    square = min(side * (side + values), max(LARGEST_COMPLETE**2, MOST_CELLS))
    # A category's small codes, as learnt, stored and packed, take the room of one number.
    cells = rows * (sum(copies) * width + len(worded))
    return 8 * (cells + learning + SQUARES * square + BLOCKS * BLOCK_CELLS)
