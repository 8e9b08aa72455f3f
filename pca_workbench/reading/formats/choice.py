"""Which of a workbook's sheets, or of an archive's files, is the table."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from pca_workbench.notes import Fix, Note, Refusal, listed, shortened
from pca_workbench.reading.limits import OverLimit
from pca_workbench.reading.table import Table


def chosen_table(
    noun: str,
    names: Sequence[str],
    wanted: str | None,
    likely: Iterable[str],
    read: Callable[[str], Table],
    suits: Callable[[Table], bool],
) -> Table:
    """The one that is wanted, else the first likely one that suits, else the fullest."""
    best: tuple[str, Table] | None = None
    refusals = []
    for name in likely if wanted is None else [_named(noun, names, wanted)]:
        try:
            table = read(name)
        except OverLimit:
            raise
        except Refusal as refusal:
            refusals.append(refusal)
            continue
        if suits(table):
            return _among(table, noun, name, names)
        if best is None or _cells(table) > _cells(best[1]):
            best = name, table
    if best is None:
        raise refusals[0] if refusals else Refusal("This workbook has no sheet of cells; add one.")
    return _among(best[1], noun, best[0], names)


def asking_about(table: Table, other: str) -> Table:
    """The table, with its note on the other sheets made into a question about this one."""
    said, *notes = table.notes
    name = f"“{shortened(other)}”"
    fix = Fix(f"Read {name} instead", {"sheet": other})
    asked = replace(said, text=f"{said.text} The data may be in {name}.", warning=True, fix=fix)
    return replace(table, notes=(asked, *notes))


def _named(noun: str, names: Sequence[str], wanted: str) -> str:
    alike = [name for name in names if name.strip().lower() == wanted.strip().lower()]
    if not alike:
        raise Refusal(f"There is no {noun} “{wanted}”; pick from {listed(names, 10)}.")
    return wanted if wanted in alike else alike[0]


def _cells(table: Table) -> int:
    return table.n_rows * len(table.columns)


def _among(table: Table, noun: str, name: str, names: Sequence[str]) -> Table:
    notes = table.notes
    if others := [other for other in names if other != name]:
        quoted = [f"“{shortened(other)}”" for other in others]
        text = f"Read the {noun} “{shortened(name, 60)}”, and not {listed(quoted)}."
        fix = Fix(f"Read {quoted[0]} instead", {"sheet": others[0]})
        unnamed = f"One {noun} of {len(names):,} was read."
        notes = (
            Note("other-sheets", text, False, fix if len(others) == 1 else None, unnamed),
            *notes,
        )
    return replace(
        table, assumed=replace(table.assumed, sheet=name), sheets=tuple(names), notes=notes
    )
