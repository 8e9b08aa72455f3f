"""New rows, placed on the components of an analysis that does not change."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Any

import numpy as np

from pca_engine import Matrix, Vector
from pca_workbench.analysis.arrays import Rows, blocks
from pca_workbench.analysis.cache import once
from pca_workbench.analysis.data.column_matching import matched_columns, namesake
from pca_workbench.analysis.data.labels import naming_columns
from pca_workbench.analysis.diagnostics.spectra import measured_places
from pca_workbench.analysis.fitting.categories import raw_inputs, unseen_notes
from pca_workbench.analysis.fitting.fit import Fit
from pca_workbench.analysis.fitting.model import Model
from pca_workbench.analysis.fitting.selection import EMPTY, TOO_LARGE, rows_without, set_aside_rows
from pca_workbench.analysis.preparation.differencing import Differencing, as_changes, differencing
from pca_workbench.analysis.result import Result, component_name
from pca_workbench.analysis.roles.assign import suggested_roles
from pca_workbench.analysis.rows.control_limits import ControlLimits
from pca_workbench.analysis.rows.derived import Derivation, derivation
from pca_workbench.analysis.rows.expectation import SUSPECT_CELL, Expectation, expectation_of_filler
from pca_workbench.analysis.rows.inspection import Inspection
from pca_workbench.analysis.rows.new_row_limits import new_row_limits, new_row_screen
from pca_workbench.analysis.rows.new_row_notes import (
    notes_on_gaps,
    notes_on_the_huge,
    notes_on_the_unused,
)
from pca_workbench.analysis.rows.outliers import (
    Distances,
    Outliers,
    Screen,
    distances,
    expectation,
)
from pca_workbench.analysis.rows.runs import runs
from pca_workbench.analysis.rows.unusual import findings_on, past_limits, row_verdict, unusual_table
from pca_workbench.analysis.settings import Settings
from pca_workbench.notes import Note, Refusal, counted, listed
from pca_workbench.reading import Table
from pca_workbench.reading.table import Learnt


@dataclass(frozen=True, eq=False)
class Reference:
    """All that new rows need from an analysis, and none of its rows.

    The defaults are those of an analysis saved in format 1.
    """

    settings: Settings
    model: Model  # the kept components, with their signs
    score_factors: Vector  # (k,), for the chosen tool's scale
    rotation: Matrix | None  # (r, r), from the model's first r scores to rotated ones
    limits: ControlLimits
    label_column: str | None
    screen: Screen | None = None
    expectation: Expectation | None = None
    rotated_ratios: tuple[float, ...] = ()
    learnt: Learnt | None = None  # how the fitted file was read
    differencing: Differencing | None = None
    derivation: Derivation = field(default_factory=Derivation)

    @property
    def k(self) -> int:
        return len(self.model.axes)

    @property
    def n_rotated(self) -> int:
        return 0 if self.rotation is None else len(self.rotation)

    def name(self, component: int) -> str:
        """As it is shown: under a rotation, the leading components are the rotated ones."""
        return component_name(self.settings, component, component < self.n_rotated)

    def axis_title(self, component: int) -> str:
        ratios = self.model.variances / self.model.total_variance
        shares = self.rotated_ratios if component < self.n_rotated else ratios
        share = f" ({shares[component]:.1%})" if component < len(shares) else ""
        return self.name(component) + share

    @cached_property
    def to_shown(self) -> Matrix:
        """(k, k): from the principal components' scores, in the tool's scale, to those shown."""
        turn, count = np.eye(self.k), self.n_rotated
        if self.rotation is not None:
            turn[:count, :count] = self.rotation / self.score_factors[:count, None]
        return turn


def reference(result: Result) -> Reference:
    return _reference(result.fit, result.settings)


@once
def _reference(fit: Fit, settings: Settings) -> Reference:
    result = Result(fit, settings)
    k, kind = result.k, settings.limits
    return Reference(
        settings,
        result.model,
        np.abs(result.score_factors[:k]),
        result.rotation_matrix if result.rotation else None,
        new_row_limits(fit, k, kind),
        next(iter(fit.naming), None),
        new_row_screen(fit, k, kind),
        expectation(fit, k, kind),
        tuple(result.rotation.ratios.tolist()) if result.rotation else (),
        fit.table.learnt,
        differencing(fit.table, fit.settings),
        derivation(result),
    )


@dataclass(frozen=True, eq=False)
class Projection:
    """A *position* counts the rows projected, from 0; `rows[position]` is that row in the table."""

    reference: Reference
    inspection: Inspection
    left_out: Mapping[str, Rows]
    scores: Matrix  # (n, k) of the principal components, in the chosen tool's scale
    derived: Mapping[str, np.ndarray]  # Segment, Index and Rank, where the analysis has them
    gaps: Rows  # how many cells were filled in each row
    notes: tuple[Note, ...]

    @property
    def table(self) -> Table:
        return self.inspection.table

    @property
    def rows(self) -> Rows:
        return self.inspection.rows

    @property
    def outliers(self) -> Outliers:
        return self.inspection.outliers

    def shown_scores(self, components: list[int]) -> Matrix:
        """Rotated where the analysis is."""
        return self.scores @ self.reference.to_shown[:, components]

    @cached_property
    def verdict(self) -> str:
        rows, count = self.inspection, len(self.rows)
        unjudged = self.left_out.get(EMPTY, ())
        if count == 1 and len(self.outliers.ranked):
            return " ".join([row_verdict(rows, 0), *self._on_the_empty(len(unjudged))])
        gappy = np.flatnonzero(self.gaps)
        if len(self.outliers.ranked) or runs(rows):
            sentences = [findings_on(rows, f"the {count:,} new rows")]
        elif len(gappy) or len(unjudged):
            sentences = ["Nothing stands out in what could be read."]
        else:
            sentences = [
                f"{'The new row is' if count == 1 else f'All {count:,} new rows are'} within the "
                "limits of the analysis."
            ]
        if len(gappy):
            names = listed(rows.labels(gappy[:3]) + [""] * (len(gappy) - 3), 3)
            sentences.append(f"{names} could not be checked in full, having missing values.")
        return " ".join([*sentences, *self._on_the_empty(len(unjudged))])

    @staticmethod
    def _on_the_empty(count: int) -> list[str]:
        return [f"{counted(count, 'row')} had nothing to check."] if count else []


def added_columns(projection: Projection) -> dict[str, Any]:
    """What the analysis says of each new row, by position, under the names that exports use."""
    fitted, rows, found = projection.reference, projection.inspection, projection.outliers
    settings, rotated = fitted.settings, list(range(fitted.n_rotated))
    added: dict[str, Any] = {
        component_name(settings, c): projection.scores[:, c] for c in range(fitted.k)
    }
    for component, scores in zip(rotated, projection.shown_scores(rotated).T, strict=True):
        added[f"{fitted.name(component)} ({settings.rotation})"] = scores
    added |= projection.derived
    added |= {"T2": found.t2, "Q": found.q}
    added["Past 99% limit"] = past_limits(rows, np.arange(len(rows)))
    unusual = unusual_table(rows)
    titles = {"cause": "Main cause", "share": "Share of cause", "expected": "Expected value"}
    for key, title in titles.items():
        is_text = key == "cause" or any(isinstance(cell, str) for cell in unusual[key])
        added[title] = np.full(len(rows), None if is_text else np.nan)
        added[title][found.ranked] = [str(c) for c in unusual[key]] if is_text else unusual[key]
    return added | {"Gaps filled": projection.gaps}


def project(reference: Reference, table: Table) -> Projection:
    """Every row of the table, whatever filter the fitted rows had to pass."""
    model, categories = reference.model, reference.model.variables.categories
    columns = matched_columns(model.inputs, table, [category.name for category in categories])
    measured = as_changes(table, reference.differencing)

    def raw(rows: Rows) -> Matrix:
        return raw_inputs(measured, columns, categories, rows)

    placed = _placed(reference, columns, table.n_rows, raw)
    causes = {**set_aside_rows(measured), EMPTY: np.flatnonzero(placed.gaps == len(columns))}
    rows, left_out = rows_without(table, causes)
    if not len(rows):
        raise Refusal("No row of the file holds a measurement of the analysis's features.")
    kept = rows if left_out else slice(None)
    inspection = Inspection(
        model,
        reference.settings,
        Outliers(placed.distances.of(kept), reference.limits, reference.screen),
        table,
        rows,
        naming_columns(table, _label_column(reference, table, columns)),
        lambda positions: raw(rows[positions]),
        cache(lambda: reference.expectation or expectation_of_filler(model)),
        cache(lambda: measured_places(model.features)),
    )
    # A fix would change the analysis, and not how this file is read.
    on_reading = (*table.notes, *(() if measured is table else measured.notes))
    notes = (
        *(replace(note, fix=None) for note in on_reading if note.code != "empty-columns"),
        *unseen_notes(table, columns, categories, rows),
        *notes_on_the_huge(inspection, np.flatnonzero(placed.huge[kept])),
        *notes_on_gaps(inspection, columns, placed.gaps[kept], placed.unloggable),
        *notes_on_the_unused(inspection, columns, left_out),
    )
    derived = {name: values[kept] for name, values in placed.derived.items()}
    scores, gaps = placed.scores[kept], placed.gaps[kept]
    return Projection(reference, inspection, left_out, scores, derived, gaps, notes)


@dataclass(frozen=True, eq=False)
class _Placed:
    """For every row of a table."""

    scores: Matrix
    distances: Distances
    derived: dict[str, np.ndarray]
    gaps: Rows
    unloggable: Rows  # by column
    huge: np.ndarray  # whether a number was too large to compute with


def _placed(
    reference: Reference, columns: tuple[str, ...], count: int, read: Callable[[Rows], Matrix]
) -> _Placed:
    model, screen, usual = reference.model, reference.screen, reference.expectation
    scores, measures = np.empty((count, reference.k), order="F"), np.empty((5, count))
    gaps, unloggable = np.empty(count, dtype=np.intp), np.zeros(len(columns), dtype=np.intp)
    huge, logged, derived = np.zeros(count, dtype=bool), set(model.recipe.logged), []
    largest = np.array([np.inf if name in logged else TOO_LARGE for name in model.inputs])
    for block in blocks(count, max(len(columns), len(model.features)), least=256):
        raw = read(np.arange(block.start, block.stop))
        huge[block] = (np.abs(raw) > largest).any(axis=1)
        raw = raw.clip(-largest, largest) if huge[block].any() else raw
        too_low = model.recipe.unloggable(raw)
        gaps[block] = np.count_nonzero(np.isnan(raw) | too_low, axis=1)
        unloggable += np.count_nonzero(too_low, axis=0)
        values = model.recipe.apply(raw)
        scores[block] = model.scores(values) * reference.score_factors
        found = distances(model, values, screen)
        if screen and usual and len(far := np.flatnonzero(found.value > screen.suspect_from)):
            found.suspicion[far] = usual.worst_suspicion(
                model, raw[far], screen.reach, SUSPECT_CELL
            )
        measures[:, block] = list(vars(found).values())
        derived.append(reference.derivation.columns(model, values))
    joined = {name: np.concatenate([part[name] for part in derived]) for name in derived[0]}
    return _Placed(scores, Distances(*measures), joined, gaps, unloggable, huge)


def _label_column(reference: Reference, table: Table, columns: tuple[str, ...]) -> str | None:
    if column := namesake(reference.label_column, table):
        return column
    if not (extra := set(table.columns) - set(columns)):
        return None
    roles = suggested_roles(table)
    return next((name for name in roles if name in extra and roles[name].role == "label"), None)
