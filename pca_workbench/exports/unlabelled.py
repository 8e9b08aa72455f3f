"""A result that cannot name its rows, for a report that must not."""

from dataclasses import replace

from pca_workbench.analysis.cache import once
from pca_workbench.analysis.fitting.fit import Fit
from pca_workbench.analysis.result import Result
from pca_workbench.analysis.roles.reasons import Assignment
from pca_workbench.figures.view import NONE, View
from pca_workbench.notes import Note

# The reader's notes that quote no cell. Any other is reworded, so that a new one cannot leak.
_QUOTING_NO_CELL = frozenset(
    {
        *("variable-descriptions", "uneven-rows", "joined", "repeated-names"),
        *("no-header", "other-table", "nested-columns", "repeated-header", "empty-columns"),
        *("infinities", "long-rows", "short-rows", "unreadable-characters", "digit-codes"),
    }
)
_WITHOUT_CELLS = {
    "totals-row": "Rows that sum up the others were set aside.",
    "stray-words": "Words among numbers were taken as missing.",
    "second-header": "Rows of units or further names under the header were left out.",
    "lines-above": "Lines above the table were left out.",
    "lines-below": "Lines below the table were left out.",
    "decimal-assumed": "The file does not settle its decimal mark, so one was assumed.",
    "mixed-decimals": "Both the point and the comma mark decimals in the file.",
    "numbers-as-text": "A column with many words among its numbers was read as text.",
    "mixed-units": "A column's values carry different units.",
    "merged-values": "Values that differ only in spaces or Unicode form were taken as one.",
    "similar-values": "Values that differ only in capitals or a full stop count as separate.",
    "unmatched-ids": "Some rows have no annotation.",
    "unused-ids": "Some annotations match no row.",
    "repeated-ids": "The annotations repeat IDs, and the first row of each was used.",
    "shared-ids": "Some rows share an ID, and so its annotations.",
}


def without_labels(result: Result, view: View) -> tuple[Result, View]:
    """Rows go by their number. Groups keep their names, which the legends need."""
    fit = _unlabelled(result.fit)
    shown = {NONE, *fit.features, *fit.columns("group"), *fit.columns("supplementary")}
    view = view.fitted_to(result)
    view = replace(
        view,
        colour=view.colour if view.colour in shown else NONE,
        symbol=view.symbol if view.symbol in shown else NONE,
        size=view.size if view.size in shown else NONE,
        find="",
        point_labels=False,
    )
    return replace(result, fit=fit), view


@once
def _unlabelled(fit: Fit) -> Fit:
    roles = dict(fit.selection.roles)
    for name, (role, _) in roles.items():
        column = fit.table.text.get(name)
        # Text that differs in most rows names them, whatever role it was given.
        naming = column is not None and len(column.levels) > 0.6 * fit.table.n_rows
        if role == "label" or naming:
            roles[name] = Assignment("ignore", roles[name].reason)
    table = replace(fit.table, notes=tuple(map(_reworded, fit.table.notes)))
    return replace(fit, table=table, selection=replace(fit.selection, roles=roles))


def _reworded(note: Note) -> Note:
    if note.code in _QUOTING_NO_CELL:
        return note
    other = f"A note on reading the file ({note.code}) is left out, since it may name rows."
    return replace(note, text=_WITHOUT_CELLS.get(note.code, other))
