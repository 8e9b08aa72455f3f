"""Questions on the number columns, judged on the file's own cells."""

from collections.abc import Iterator

import numpy as np

from pca_workbench.analysis.arrays import sample_rows
from pca_workbench.analysis.data.profile import table_profile
from pca_workbench.analysis.fitting.fit import Fit
from pca_workbench.analysis.fitting.selection import columns_of
from pca_workbench.notes import Fix, Note, counted, listed, shortened

_MOST_COMPARED = 500  # columns with gaps
_SAMPLE_ROWS = 2_000


def column_questions(fit: Fit) -> Iterator[Note]:
    yield from _flags_outnumber(fit)
    yield from _never_together(fit)


def _flags_outnumber(fit: Fit) -> Iterator[Note]:
    names, table = fit.variables.numbers, fit.table
    columns, seen = columns_of(table, names), table_profile(table)
    spanning = np.flatnonzero((seen.low[columns] == 0) & (seen.high[columns] == 1))
    if 2 * len(spanning) <= len(names):
        return
    cells = table.numbers[np.ix_(fit.rows[sample_rows(fit.n_rows, 200)], columns[spanning])]
    chosen = dict(fit.settings.roles)
    flags = [names[index] for index in spanning[~(cells % 1 > 0).any(axis=0)]]
    flags = [name for name in flags if name not in chosen]
    others = len(names) - len(flags)
    if len(flags) > others >= 2:
        yield Note(
            "many-flags",
            f"{len(flags):,} columns hold only 0 and 1 ({listed(flags, 3)}), and outweigh the "
            f"{counted(others, 'measurement')}, so the components mostly describe those flags.",
            warning=True,
            fix=Fix(
                "Make the flags supplementary", {"roles": dict.fromkeys(flags, "supplementary")}
            ),
        )


def _never_together(fit: Fit) -> Iterator[Note]:
    """Nothing in the table says how two such columns are related."""
    names, table = fit.variables.numbers, fit.table
    if not fit.selection.gaps or fit.n_rows < 20:
        return
    columns = columns_of(table, names)
    gaps = table_profile(table).gaps[columns]
    # Two columns can miss each other only if their gaps cover all the rows between them.
    gappy = np.flatnonzero(gaps + gaps.max() >= fit.n_rows)[:_MOST_COMPARED]
    rows = fit.rows[sample_rows(fit.n_rows, _SAMPLE_ROWS)]
    filled = (~np.isnan(table.numbers[np.ix_(rows, columns[gappy])])).astype(np.float32)
    for first, second in gappy[np.argwhere(np.triu(filled.T @ filled == 0, 1))[:20]].tolist():
        if np.isnan(fit.numbers(names[first]) + fit.numbers(names[second])).all():
            emptier = names[first if gaps[first] > gaps[second] else second]
            yield Note(
                "never-together",
                f"{shortened(names[first])} and {shortened(names[second])} were never measured in "
                "the same row, so how they go together is estimated from the other columns alone.",
                warning=True,
                fix=Fix(f"Leave out {shortened(emptier, 25)}", {"roles": {emptier: "ignore"}}),
            )
            return
