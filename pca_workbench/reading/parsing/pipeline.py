"""One grid to one table: plan from a sample, parse in one pass, and check the plan held."""

from dataclasses import replace
from itertools import compress

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pca_workbench.notes import Fix, Note, Refusal, listed, remark, shortened
from pca_workbench.reading.cells.column_types import Evidence, Plan, examine, holds_numbers
from pca_workbench.reading.cells.decimals import decimal_marks
from pca_workbench.reading.cells.head_sample import Row, flattened, holds_words
from pca_workbench.reading.cells.text_columns import unique_names
from pca_workbench.reading.guesses import MARKED_SIGNS, NUMBERED_LABELS, answers_note, takes_newer
from pca_workbench.reading.layout.locate import Layout, data_rows
from pca_workbench.reading.limits import Limits
from pca_workbench.reading.parsing.assembly import Draft, assemble
from pca_workbench.reading.parsing.blocks import Grid
from pca_workbench.reading.parsing.drop_rows import trimmed
from pca_workbench.reading.parsing.parsed_rows import Body, gather
from pca_workbench.reading.parsing.transposing import transposed, turning_note
from pca_workbench.reading.recoding.marked_numbers import SIGN_WORDS
from pca_workbench.reading.table import Learnt, ReadOptions, Table

_SAMPLE_CELLS = 60_000
_RECHECKED_ROWS = 500
_LEAST_RECHECKED_ROWS = 20
_TEXT_CELL_BYTES = 40


def sample_evidence(head: list[Row], layout: Layout, is_whole: bool) -> Evidence:
    width = len(layout.names)
    rows = data_rows(head, layout, is_whole)
    if not is_whole and len(rows) * width > _SAMPLE_CELLS:
        rows = rows[-max(4, _SAMPLE_CELLS // width) :]
    return examine(flattened(rows, width), width)


def parse_grid(
    grid: Grid, layout: Layout, evidence: Evidence, options: ReadOptions, limits: Limits
) -> Table:
    """`options.separator` is the one in use, if the format has one."""
    if options.learnt and options.transpose is None:
        options = replace(options, transpose=options.learnt.transposed)
    answers = answers_note(options)
    draft, notes, learnt = _parsed(grid, layout, evidence, options, limits)
    may_turn = options.transpose is None and draft.body.height < limits.max_columns
    if may_turn and (turning := turning_note(draft)):
        options = replace(options, transpose=True)
        if layout.second_headers:
            layout = layout.without_second_headers()
            draft, notes, learnt = _parsed(grid, layout, evidence, options, limits)
        limits.check_memory(2 * draft.body.numbers.nbytes)
        notes.append(turning)
    if options.transpose:
        draft, turning_notes = transposed(draft, options)
        notes += turning_notes
        if not draft.body.height:
            raise Refusal(
                "The table has no column of numbers to become a row; do not transpose it."
            )
    turned = bool(options.transpose)
    table = assemble(draft, options, replace(learnt, transposed=turned))
    assumed = replace(
        options, decimal=learnt.decimal, header_row=layout.header_row, transpose=turned, learnt=None
    )
    return replace(table, assumed=assumed, notes=(*layout.notes, *notes, *table.notes, *answers))


def _parsed(
    grid: Grid, layout: Layout, evidence: Evidence, options: ReadOptions, limits: Limits
) -> tuple[Draft, list[Note], Learnt]:
    names, _ = unique_names(layout.names)
    votes = evidence.votes
    marks = decimal_marks(votes, evidence.is_number, names, options, evidence.points_group)
    is_label = np.isin(np.arange(len(names)), evidence.numbered_labels)
    is_label &= NUMBERED_LABELS.allowed(options)
    overruled = is_label & evidence.is_number
    plan = replace(evidence.plan(marks.comma), is_number=evidence.is_number & ~is_label)
    if MARKED_SIGNS.allowed(options):
        units = {column: unit for column, unit in plan.units.items() if unit not in SIGN_WORDS}
        plan = replace(plan, units=units)
    body, notes = _read(grid, layout, plan, options, limits)
    if not grid.is_whole:
        later = body.habits.votes
        votes = votes.completed_by(later) if takes_newer(options) else votes + later
        is_number = _number_columns(body, plan)
        is_number[list(layout.labels)] = False
        overruled |= is_label & is_number
        is_number &= ~is_label
        marks = decimal_marks(votes, is_number, names, options, evidence.points_group)
        misread = (marks.comma != plan.comma) & (votes.open_point + votes.open_comma > 0)
        if (misread & is_number).any() or (is_number != plan.is_number).any():
            del body
            plan = replace(plan, is_number=is_number, comma=marks.comma)
            body, notes = _read(grid, layout, plan, options, limits)
    if not body.height:
        raise Refusal("The file has a header but no rows; check that the export finished.")
    differs = marks.comma != (marks.usual == ",")
    other = () if options.transpose else tuple(compress(names, differs))
    learnt = Learnt(decimal=marks.usual, other_decimal=other, second_headers=layout.second_headers)
    gaps = {*plan.gaps, *body.habits.gaps}
    draft = Draft(body, layout.names, gaps, labels=layout.labels, units=_sole_units(body, plan))
    if overruled.any():
        text = f"Read as labels, not as numbers: {listed(list(compress(names, overruled)))}."
        notes.append(NUMBERED_LABELS.taken(options, text))
    return draft, [*notes, *marks.notes, *_affix_note(body, names, bool(options.transpose))], learnt


def _read(
    grid: Grid, layout: Layout, plan: Plan, options: ReadOptions, limits: Limits
) -> tuple[Body, list[Note]]:
    height = max((layout.stop or grid.height) - layout.start, 0)
    limits.check_shape(height, plan.width)
    numbers = int(plan.is_number.sum())
    row_bytes = 8 * numbers * (1 + bool(options.transpose)) + _TEXT_CELL_BYTES * (
        plan.width - numbers
    )
    limits.check_memory(height * row_bytes + grid.working_bytes(plan))
    if options.transpose:
        limits.check_shape(plan.width, height)
    body = gather(grid.blocks(layout, plan), plan, height, limits)
    return (body, []) if layout.is_declared else trimmed(body, layout.names, options)


def _number_columns(body: Body, plan: Plan) -> NDArray[np.bool_]:
    """Which columns hold numbers, now that all rows are known."""
    is_number = plan.is_number.copy()
    if body.text:
        cells, filled = _spread(list(body.text.values()))
        is_number[list(body.text)] = examine(cells, len(filled)).is_number & filled
    rows, counts = np.unique(body.strays["row"].to_numpy(), return_counts=True)
    suspects = np.flatnonzero(body.stray_counts[body.number_columns] > 1)
    if len(suspects):
        numbers = (~np.isnan(body.numbers[rows[:10_000]])).sum(axis=1)
        worded = rows[:10_000][holds_words(counts[:10_000], numbers)]
        strays = body.strays.filter(~pl.col("row").is_in(worded.tolist()))
        for (column,), words in strays.partition_by("column", as_dict=True).items():
            values = body.numbers[:, np.searchsorted(body.number_columns, column)]
            is_number[column] = holds_numbers(values[~np.isnan(values)], words["word"])
    return is_number


def _spread(columns: list[pl.Series]) -> tuple[pl.Series, NDArray[np.bool_]]:
    """Filled cells from all along each column, row after row, and which columns have any."""
    count = min(_RECHECKED_ROWS, max(_LEAST_RECHECKED_ROWS, _SAMPLE_CELLS // len(columns)))
    sizes = np.array([cells.count() for cells in columns])
    places = np.cumsum(sizes) - sizes + np.linspace(0, sizes - 1, count).astype(np.intp)
    filled = pl.concat([*columns, pl.Series([""])]).drop_nulls()
    return filled[np.where(sizes > 0, places, len(filled) - 1).ravel()], sizes > 0


def _is_on_all(body: Body, column: int, count: int) -> bool:
    values = body.numbers[:, np.searchsorted(body.number_columns, column)]
    return bool(count >= np.count_nonzero(~np.isnan(values) & (values != 0)))


def _sole_units(body: Body, plan: Plan) -> dict[int, str]:
    """Of the columns in which every number had the usual unit."""
    return {
        column: unit
        for column, unit in plan.units.items()
        if plan.is_number[column] and _is_on_all(body, column, body.habits.affixes[column, unit])
    }


def _affix_note(body: Body, names: Row, turned: bool) -> list[Note]:
    """A sign or unit on every number is a format. On only some, it may change their meaning."""
    uneven: dict[str, str] = {}
    for (column, affix), count in sorted(body.habits.affixes.items()):
        if not _is_on_all(body, column, count):
            uneven.setdefault(names[column], f"“{affix}” in {shortened(names[column])}")
    text = (
        "Some numbers carry a sign or mark that others in their column lack, and were read "
        f"without it: {listed(list(uneven.values()))}; check that each column has one unit."
    )
    # Once turned, these columns are rows, which have no role.
    fix = None if turned else Fix("Leave them out", {"roles": dict.fromkeys(uneven, "ignore")})
    note = remark("mixed-units", "A column's values carry different units.", warning=True, fix=fix)
    return [note.quoting(text)] if uneven else []
