"""How much memory a fit needs beside its table, known before it starts."""

from pca_workbench.analysis.data.profile import table_profile
from pca_workbench.analysis.fitting.categories import MOST_CELLS, MOST_VALUES
from pca_workbench.analysis.fitting.model import LARGEST_COMPLETE
from pca_workbench.analysis.fitting.selection import taking_part
from pca_workbench.analysis.settings import PREPARATION_FIELDS, Settings
from pca_workbench.reading import Table

SQUARES = 4  # that LAPACK needs to solve one
CODE_BYTES = 8  # a category's cell: its code as learnt, stored and packed


def bytes_to_fit(table: Table, settings: Settings) -> int:
    """A copy of the numbers for each stage that makes one, and room to solve a square."""
    _, numbers, worded = taking_part(table, settings)
    rows = table.n_rows
    values = sum(
        min(len(table.text[name].levels) if name in table.text else rows, MOST_VALUES)
        for name in worded
    )
    steps = (name for name in PREPARATION_FIELDS if name not in ("change", "scale"))
    changed = any(getattr(settings, name) != getattr(Settings, name) for name in steps)
    copies = (
        True,  # picking rows and columns
        settings.change != "none",
        bool(changed or table_profile(table).gaps.any()),
        bool(worded) or settings.scale in ("robust", "pareto"),
        rows < 4 * len(numbers),  # the engine centres only a tall table on the fly
        settings.solver == "full",
    )
    side = min(rows, len(numbers) + values)
    square = min(side * (side + values), max(LARGEST_COMPLETE**2, MOST_CELLS))
    return rows * (8 * sum(copies) * len(numbers) + CODE_BYTES * len(worded)) + 8 * SQUARES * square
