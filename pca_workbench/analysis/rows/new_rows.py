"""New rows, placed on the components of an analysis that does not change."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from pca_engine import Matrix, Vector
from pca_workbench.analysis.arrays import Rows, blocks, row_blocks
from pca_workbench.analysis.cache import once
from pca_workbench.analysis.components.rotation import rotated
from pca_workbench.analysis.data.column_matching import matched_columns, namesake
from pca_workbench.analysis.data.labels import row_labels
from pca_workbench.analysis.diagnostics.spectra import measured_places, spread_cause
from pca_workbench.analysis.fitting.fit import Fit
from pca_workbench.analysis.fitting.model import Model
from pca_workbench.analysis.fitting.selection import EMPTY, rows_without, set_aside_rows
from pca_workbench.analysis.preparation.logarithm import Logarithm
from pca_workbench.analysis.result import Result, component_name, component_title
from pca_workbench.analysis.roles.assign import suggested_roles
from pca_workbench.analysis.rows.control_limits import ControlLimits
from pca_workbench.analysis.rows.outliers import (
    STANDS_OUT,
    Blame,
    blame,
    chance_rate,
    distances,
    led_by_q,
    new_row_limits,
    past_limits,
)
from pca_workbench.analysis.settings import Settings
from pca_workbench.notes import Note, Refusal, counted, listed
from pca_workbench.reading import Table

_OVERFLOWING = 1e100


@dataclass(frozen=True, eq=False)
class Reference:
    """All that new rows need from an analysis, and none of its rows."""

    settings: Settings
    model: Model  # the kept components, with their signs
    score_factors: Vector  # (k,), for the chosen tool's scale
    rotation: Matrix | None  # (r, r), from the model's first r scores to rotated ones
    limits: ControlLimits
    label_column: str | None

    @property
    def k(self) -> int:
        return len(self.model.axes)

    def name(self, component: int) -> str:
        return component_name(self.settings, component)

    def axis_title(self, component: int) -> str:
        return component_title(self.settings, self.model, component)


def reference(result: Result) -> Reference:
    return _reference(result.fit, result.settings, result.k)


@once
def _reference(fit: Fit, settings: Settings, k: int) -> Reference:
    result = Result(fit, settings)
    turned = rotated(result)
    return Reference(
        settings,
        result.model,
        np.abs(result.score_factors[:k]),
        turned.from_signed_scores if turned else None,
        new_row_limits(fit, k),
        fit.label_column,
    )


@dataclass(frozen=True, eq=False)
class Projection:
    """A *position* counts the rows projected, from 0; `rows[position]` is that row in the table."""

    reference: Reference
    table: Table
    columns: tuple[str, ...]  # the table's, in the order of the features
    rows: Rows
    left_out: Mapping[str, Rows]
    scores: Matrix  # (n, k), in the chosen tool's scale
    t2: Vector
    q: Vector
    gaps: Rows  # how many cells were filled in each row
    notes: tuple[Note, ...]

    @cached_property
    def ranked(self) -> Rows:
        """The positions past a 99% limit, worst first."""
        return past_limits(self.t2, self.q, self.reference.limits)

    @property
    def past_t2(self) -> np.ndarray:
        return self.t2 > self.reference.limits.t2_99

    @property
    def past_q(self) -> np.ndarray:
        return self.q > (self.reference.limits.q_99 or np.inf)

    @cached_property
    def led_by_q(self) -> np.ndarray:
        return led_by_q(self.t2, self.q, self.reference.limits)

    @property
    def rotated_scores(self) -> Matrix | None:
        if (turn := self.reference.rotation) is None:
            return None
        return self.scores[:, : len(turn)] @ (
            turn / self.reference.score_factors[: len(turn), None]
        )

    def labels(self, positions: Rows) -> list[str]:
        return row_labels(self.table, self._label_column, self.rows[positions])

    @cached_property
    def _label_column(self) -> str | None:
        if column := namesake(self.reference.label_column, self.table):
            return column
        if not (extra := set(self.table.columns) - set(self.columns)):
            return None
        roles = suggested_roles(self.table)
        return next((n for n in roles if n in extra and roles[n].role == "label"), None)

    def raw(self, positions: Rows) -> Matrix:
        return _raw(self.table, self._places, self.rows[positions])

    @cached_property
    def _places(self) -> Rows:
        return _places(self.table, self.columns)

    def blame(self, positions: Rows) -> Blame:
        model = self.reference.model
        return blame(model, model.recipe.apply(self.raw(positions)))

    def causes(self, positions: Rows) -> tuple[Rows, Vector]:
        """For each row, the feature that adds most to its worse distance, and its share of it."""
        features, shares = np.empty(len(positions), dtype=np.intp), np.empty(len(positions))
        for block in blocks(len(positions), len(self.columns)):
            parts = self.blame(positions[block])
            worse = np.where(self.led_by_q[positions[block], None], parts.q, parts.t2.clip(0))
            features[block] = worse.argmax(axis=1)
            shares[block] = worse.max(axis=1) / np.maximum(worse.sum(axis=1), np.finfo(float).tiny)
        return features, shares

    def _cause(self, position: Rows) -> str:
        (feature,), (share,) = self.causes(position)
        features, distance = self.reference.model.features, "Q" if self.led_by_q[position] else "T²"
        if share >= STANDS_OUT:
            return f"{share:.0%} of its {distance} comes from {listed([features[feature]])}"
        parts, _ = self.blame(position).of(distance)
        return f"its {distance} comes mostly from {spread_cause(measured_places(features), parts)}"

    @property
    def verdict(self) -> str:
        count, unusual = len(self.rows), len(self.ranked)
        if not unusual:
            subject = "The new row is" if count == 1 else f"All {count:,} new rows are"
            return f"{subject} within the 99% limits of the analysis."
        cause = self._cause(self.ranked[:1])
        if count == 1:
            return f"The new row is past a 99% limit: {cause}."
        expected = count * chance_rate(self.reference.limits)
        by_chance = f"about {expected:,.0f}" if expected >= 1 else "fewer than one"
        return (
            f"{unusual:,} of {count:,} new rows {'is' if unusual == 1 else 'are'} past a 99% "
            f"limit, where chance would give {by_chance}. {'It' if unusual == 1 else 'The worst'} "
            f"is {listed(self.labels(self.ranked[:1]))}: {cause}."
        )


def project(reference: Reference, table: Table) -> Projection:
    model = reference.model
    columns = matched_columns(model.inputs, table)
    logarithm = model.recipe.step(Logarithm)
    places, everyone = _places(table, columns), np.arange(table.n_rows)
    scores = np.empty((table.n_rows, reference.k), order="F")
    t2, q = np.empty((2, table.n_rows))
    gaps, unloggable = np.empty(table.n_rows, dtype=np.intp), np.zeros(len(columns), dtype=np.intp)
    for block in row_blocks(table.numbers):
        raw = _raw(table, places, everyone[block])
        if (np.abs(raw) > _OVERFLOWING).any():
            name = listed([columns[np.argmax((np.abs(raw) > _OVERFLOWING).any(axis=0))]])
            raise Refusal(f"Column {name} holds a number too large to compute with; correct it.")
        too_low = raw + (logarithm.offsets if logarithm else np.nan) <= 0
        gaps[block] = np.count_nonzero(np.isnan(raw) | too_low, axis=1)
        unloggable += np.count_nonzero(too_low, axis=0)
        values = model.recipe.apply(raw)
        scores[block] = model.scores(values) * reference.score_factors
        t2[block], q[block] = distances(model, values)
    causes = {**set_aside_rows(table), EMPTY: np.flatnonzero(gaps == len(columns))}
    rows, left_out = rows_without(table, causes)
    if not len(rows):
        raise Refusal("No row of the file holds a measurement of the analysis's features.")
    kept = rows if left_out else slice(None)
    notes = tuple(_notes(table, columns, left_out, gaps[kept], unloggable))
    return Projection(
        reference,
        table,
        columns,
        rows,
        left_out,
        scores[kept],
        t2[kept],
        q[kept],
        gaps[kept],
        notes,
    )


def _places(table: Table, columns: tuple[str, ...]) -> Rows:
    """Where the columns are among the table's numbers; -1 for an empty one."""
    return np.array([table.number_index.get(name, -1) for name in columns], dtype=np.intp)


def _raw(table: Table, places: Rows, rows: Rows) -> Matrix:
    raw = np.full((len(rows), len(places)), np.nan, order="F")
    raw.T[places >= 0] = table.numbers.T[np.ix_(places[places >= 0], rows)]
    return raw


def _notes(
    table: Table,
    columns: tuple[str, ...],
    left_out: Mapping[str, Rows],
    gaps: Rows,
    unloggable: Rows,
) -> Iterator[Note]:
    # A fix would change the analysis, and not how this file is read.
    yield from (replace(note, fix=None) for note in table.notes if note.code != "empty-columns")
    if empty := [name for name in columns if name not in table.number_index]:
        text = f"Empty in every row, and so filled from the fitted model: {listed(empty)}."
        yield Note("empty-columns", text, warning=True)
    if unloggable.any():
        names = listed([columns[index] for index in np.flatnonzero(unloggable)])
        text = (
            f"Treated as gaps: {counted(int(unloggable.sum()), 'value')} too low to have a "
            f"logarithm, in {names}."
        )
        yield Note("no-logarithm", text, warning=True)
    if gaps.any():
        text = (
            f"Filled {counted(int(gaps.sum()), 'gap')} in "
            f"{counted(int(np.count_nonzero(gaps)), 'row')} from the fitted model. Such rows can "
            "look more ordinary than they are."
        )
        yield Note("filled-gaps", text, warning=bool(2 * gaps.max() > len(columns)))
    if EMPTY in left_out:
        text = f"Not projected: {counted(len(left_out[EMPTY]), 'row')} with no measurement."
        yield Note("empty-rows", text)
    used = set(columns)
    if unused := [name for name in table.empty_columns if name not in used]:
        yield Note("empty-columns", f"Left out, having no values: {listed(unused)}.")
    if extra := [name for name in table.columns if name not in used]:
        yield Note("extra-columns", f"Carried along, but not used: {listed(extra, 8)}.")
