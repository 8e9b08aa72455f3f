"""A result that cannot name its rows, for a report that must not."""

from dataclasses import replace

from pca_workbench.analysis.cache import once
from pca_workbench.analysis.fitting.fit import Fit
from pca_workbench.analysis.result import Result
from pca_workbench.analysis.roles.reasons import Assignment
from pca_workbench.figures.view import NONE, View
from pca_workbench.notes import Note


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
    for name, (role, reason) in roles.items():
        column = fit.table.text.get(name)
        # Text that differs in most rows names them, whatever role it was given.
        naming = column is not None and len(column.levels) > 0.6 * fit.table.n_rows
        if role == "label" or naming or name in fit.naming[:1]:
            roles[name] = Assignment("ignore", reason)
    table = replace(fit.table, notes=tuple(map(_reading_note, fit.table.notes)))
    return replace(fit, table=table, selection=replace(fit.selection, roles=roles), anonymous=True)


def _reading_note(note: Note) -> Note:
    """One that does not say how it reads without cells is withheld, so a new one cannot leak."""
    withheld = f"A note on reading the file ({note.code}) is left out, since it may name rows."
    return replace(note, text=note.without_cells or withheld)
