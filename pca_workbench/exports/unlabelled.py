"""A result that cannot name its rows, for a report that must not."""

from dataclasses import replace

from pca_workbench.analysis.cache import once
from pca_workbench.analysis.fitting.fit import Fit
from pca_workbench.analysis.preparation.filters import filter_words
from pca_workbench.analysis.result import Result
from pca_workbench.analysis.roles.reasons import Assignment
from pca_workbench.analysis.rows.derived import with_derived
from pca_workbench.exports.methods import filter_text
from pca_workbench.figures.view import NONE, View
from pca_workbench.notes import Note


class _Unlabelled(Result):
    @property
    def basis(self) -> str:
        words = filter_words(self.fit.table, self.settings.where)
        return super().basis.replace(words, filter_text(self)) if words else super().basis

    @property
    def notes(self) -> tuple[Note, ...]:
        table = self.fit.table
        # The others name rows through the fit, which has no names to give.
        quoting = {id(note) for note in (*table.notes, *self.origin_notes)}
        # In a turned file even a column's name is a row's.
        return tuple(
            _without_cells(note, id(note) in quoting, bool(table.assumed.transpose))
            for note in super().notes
        )


def _without_cells(note: Note, on_file: bool, turned: bool) -> Note:
    """A note on the file is withheld unless it says how, so that a new one cannot leak."""
    if on_file and (turned or not note.without_cells):
        text = f"A note on the file ({note.code}) is left out, since it may name rows."
        return replace(note, text=text)
    return replace(note, text=note.without_cells or note.text)


def without_labels(result: Result, view: View) -> tuple[Result, View]:
    """Rows go by their number. Groups keep their names, which the legends need."""
    fit = _unlabelled(result.fit)
    result = with_derived(_Unlabelled(fit, result.settings, result.origin_notes))
    roles = fit.selection.roles
    hidden = {name for name in roles if roles[name].role == "ignore"}
    view = view.fitted_to(result)
    view = replace(
        view,
        colour=NONE if view.colour in hidden else view.colour,
        symbol=NONE if view.symbol in hidden else view.symbol,
        size=NONE if view.size in hidden else view.size,
        find="",
        point_labels=False,
    )
    return result, view


@once
def _unlabelled(fit: Fit) -> Fit:
    roles = dict(fit.selection.roles)
    for name, (role, reason) in roles.items():
        column = fit.table.text.get(name)
        # Text that differs in most rows names them, whatever role it was given.
        naming = column is not None and len(column.levels) > 0.6 * fit.table.n_rows
        if role != "feature" and (role == "label" or naming or name in fit.naming[:1]):
            roles[name] = Assignment("ignore", reason)
    return replace(fit, selection=replace(fit.selection, roles=roles), anonymous=True)
