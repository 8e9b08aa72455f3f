"""One table, prepared and decomposed once. Every view slices this."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from pca_engine import Matrix, Vector
from pca_workbench.analysis.arrays import Rows, column_deviations, gather, has_gaps
from pca_workbench.analysis.data.labels import categories, find_rows, naming_columns, row_names
from pca_workbench.analysis.fitting.categories import as_raw, raw_inputs
from pca_workbench.analysis.fitting.decomposition import decompose, is_slow
from pca_workbench.analysis.fitting.mixed import Mixed, Prepared
from pca_workbench.analysis.fitting.model import Model
from pca_workbench.analysis.fitting.selection import (
    Selection,
    categories_offer,
    columns_of,
    select,
    selection_notes,
)
from pca_workbench.analysis.fitting.uncertainty import Uncertainty, uncertainty_of
from pca_workbench.analysis.fitting.variables import Variables
from pca_workbench.analysis.preparation.encoding import MixedRecipe
from pca_workbench.analysis.preparation.filling import Filling
from pca_workbench.analysis.preparation.filters import filter_notes
from pca_workbench.analysis.preparation.recipe import Recipe, learn_recipe
from pca_workbench.analysis.preparation.unvarying import without_unvarying
from pca_workbench.analysis.settings import Role, Settings
from pca_workbench.notes import Note, Refusal, counted
from pca_workbench.reading import Table, Text

KEPT_SCORE_CELLS = 12_000_000


@dataclass(frozen=True, eq=False)
class Fit:
    """Signs and scales are scikit-learn's; `Result` restates them.

    A *position* counts the rows used, from 0; `rows[position]` is that row in the table.
    """

    table: Table
    settings: Settings  # as `for_fit` leaves them
    selection: Selection
    model: Model  # every component computed
    values: Prepared  # (n, p), neither centred nor scaled; may be a view of the table
    uncertainty: Uncertainty | None = None  # of the filled gaps, which the model allows for
    pending: bool = False  # only a first look at the leading components; see `completed`
    anonymous: bool = False  # rows go by their number, for a report that must not name them
    _scores: dict[int, Vector] = field(default_factory=dict, repr=False)

    @property
    def features(self) -> tuple[str, ...]:
        return self.model.features

    @property
    def inputs(self) -> tuple[str, ...]:
        return self.model.inputs

    @property
    def variables(self) -> Variables:
        return self.model.variables

    @property
    def rows(self) -> Rows:
        return self.selection.rows

    @property
    def n_rows(self) -> int:
        return len(self.rows)

    @property
    def rank(self) -> int:
        """How many components were computed."""
        return len(self.model.variances)

    @property
    def ratios(self) -> Vector:
        return self.model.variances / self.model.total_variance

    @property
    def complete(self) -> bool:
        """False where only the leading components were computed."""
        return self.model.complete or bool(self.ratios.sum() > 1 - 1e-9)

    @property
    def possible(self) -> int:
        """How many components the table has at most, computed or not."""
        return self.rank if self.complete else min(self.n_rows - 1, self.variables.dimensions)

    @cached_property
    def column_variances(self) -> Vector:
        """Of the scaled features, over n - 1; they sum to the total variance."""
        unbiased = self.n_rows / (self.n_rows - 1)
        if isinstance(self.values, Mixed):
            values = [1 - category.shares for category in self.variables.categories]
            return np.concatenate([np.ones(len(self.variables.numbers)), *values]) * unbiased
        if self.settings.scale == "standard":
            return np.full(len(self.features), unbiased)
        unknown = self.uncertainty.variances if self.uncertainty else 0
        return (column_deviations(self.values) ** 2 + unknown) / self.model.scale**2 * unbiased

    @property
    def known_share(self) -> float:
        """Of the total variance, what rests on measurements and not on the fill's uncertainty."""
        if self.uncertainty is None:
            return 1.0
        return 1 - self.uncertainty.total(self.model.scale, self.n_rows) / self.model.total_variance

    @cached_property
    def model_for_new_rows(self) -> Model:
        """The model, able to fill gaps even where the fitted rows had none."""
        if self.model.recipe.step(Filling):
            return self.model
        recipe, _ = _prepare(self.selection, self._raw_numbers(), self.settings, with_filler=True)
        return replace(self.model, recipe=recipe)

    def raw(self, positions: Rows | None = None) -> Matrix:
        """The inputs as the file has them, gaps and all; a category as codes of its values."""
        numbers = self._raw_numbers(positions)
        if not self.selection.categories:
            return numbers
        codes = self.selection.codes[slice(None) if positions is None else positions]
        return np.hstack([numbers, as_raw(codes)])

    def raw_of(self, rows: Rows) -> Matrix:
        """As `raw`, for any rows of the table, used or not."""
        return raw_inputs(self.selection.measured, self.inputs, self.selection.categories, rows)

    @cached_property
    def _number_columns(self) -> Rows:
        return columns_of(self.table, self.selection.numbers)

    def _raw_numbers(self, positions: Rows | None = None) -> Matrix:
        numbers, columns = self.selection.measured.numbers, self._number_columns
        if positions is None:
            return gather(numbers, self.rows, columns)
        return numbers.T[np.ix_(columns, self.rows[positions])].T  # along the columns, as stored

    def relearnt(self, positions: Rows) -> tuple[Model, Prepared]:
        """The preparation and the axes learnt from these rows alone, and the rows prepared."""
        raw = self._raw_numbers(positions)
        selection = replace(self.selection, codes=self.selection.codes.T[:, positions].T)
        # Even without gaps, another row may hold a value that has no logarithm.
        may_lack = bool(self.selection.gaps or self.model.recipe.logged) or has_gaps(raw)
        recipe, values = _prepare(selection, raw, self.settings, with_filler=may_lack)
        return decompose(values, recipe, self.settings, _uncertainty(recipe, raw)), values

    def refitted(self, values: Prepared) -> Model:
        """The scaling and axes learnt again from prepared rows, taken as if all were measured."""
        return decompose(values, self.model.recipe, self.settings)

    def scores(self, components: Sequence[int]) -> Matrix:
        """(n, len(components)), to keep or to change."""
        return np.array(self.score_columns(components)).T

    def score_columns(self, components: Sequence[int]) -> list[Vector]:
        """Each is projected when first asked for, and must not be changed."""
        known = dict(self._scores)
        if missing := {component for component in components if component not in known}:
            # One pass over the table costs the same for a few components as for one.
            wanted = sorted(missing | (set(range(min(4, self.rank))) - known.keys()))
            scores = replace(self.model, axes=self.model.axes[wanted]).scores(self.values)
            known.update(zip(wanted, scores.T, strict=True))
            if len(known) * self.n_rows <= KEPT_SCORE_CELLS or not self._scores:
                self._scores.update(known)
        return [known[component] for component in components]

    def centres(self, scores: Matrix) -> Matrix:
        """From the rows' (n, k) scores, the (p, k) mean score of each value; NaN for a number."""
        centres = [np.full((len(self.variables.numbers), scores.shape[1]), np.nan)]
        for category, codes in zip(self.selection.categories, self.selection.codes.T, strict=True):
            places, count = codes.astype(np.intp) + 1, len(category.values) + 1
            sums = np.array([np.bincount(places, column, count)[1:] for column in scores.T])
            centres.append((sums / np.bincount(places, minlength=count)[1:]).T)
        return np.vstack(centres)

    def columns(self, role: Role) -> list[str]:
        return list(self._by_role.get(role, ()))

    @cached_property
    def _by_role(self) -> dict[Role, list[str]]:
        names: dict[Role, list[str]] = {}
        for name, (role, _) in self.selection.roles.items():
            names.setdefault(role, []).append(name)
        return names

    def numbers(self, column: str) -> Vector:
        """Any number column of the table, for the rows used."""
        return self.table.number(column)[self.rows]

    def is_categorical(self, column: str) -> bool:
        if column in self.table.text or self.selection.roles[column].role == "group":
            return True
        return any(category.name == column for category in self.selection.categories)

    def groups(self, column: str) -> Text:
        """Any column as groups, for the rows used. Levels are those of the whole table."""
        whole = categories(self.table, column)
        return replace(whole, codes=whole.codes[self.rows])

    def group_count(self, column: str) -> int:
        return len(categories(self.table, column).levels)

    @cached_property
    def label_column(self) -> str | None:
        return next(iter(self.columns("label")), None)

    @cached_property
    def naming(self) -> tuple[str, ...]:
        """The columns whose cells name a row."""
        return () if self.anonymous else naming_columns(self.table, self.label_column, self.rows)

    def labels(self, positions: Rows | Sequence[int]) -> list[str]:
        """What to call these rows: their label, or else their number in the table."""
        rows = self.rows[np.asarray(positions, dtype=np.intp)]
        return row_names(self.table, self.naming, rows)

    def find(self, text: str) -> Rows:
        """The positions of the rows that the text names."""
        return find_rows(self.table, self.naming, self.rows, text)


def fit_table(table: Table, settings: Settings, *, leading_first: bool = False) -> Fit:
    """With `leading_first`, a table whose every component would take seconds comes back pending."""
    settings = settings.for_fit()
    selection, raw = select(table, settings)
    if selection.categories:
        # Numbers in their own units could not be weighed against categories.
        settings = replace(settings, scale="standard")
    try:
        recipe, values = _prepare(selection, raw, settings, with_filler=bool(selection.gaps))
        hurried = leading_first and is_slow(values, settings)
        unknown = _uncertainty(recipe, raw)
        model = decompose(values, recipe, settings, unknown, first_only=hurried)
    except ValueError as error:
        raise Refusal(f"The PCA cannot be computed on these numbers: {error}") from error
    if not len(model.variances):
        raise Refusal("Once prepared, all rows are the same; PCA needs rows that differ.")
    return Fit(table, settings, selection, model, values, unknown, hurried and not model.complete)


def completed(fit: Fit) -> Fit:
    """The fit with the components that a pending one lacks."""
    if not fit.pending:
        return fit
    model = decompose(fit.values, fit.model.recipe, fit.settings, fit.uncertainty)
    return replace(fit, model=model, pending=False, _scores={})


def _prepare(
    selection: Selection, raw: Matrix, settings: Settings, *, with_filler: bool
) -> tuple[Recipe, Prepared]:
    recipe, numbers = Recipe(()), raw
    if selection.numbers:
        recipe, numbers = learn_recipe(raw, selection.numbers, settings, with_filler=with_filler)
        recipe, numbers = without_unvarying(recipe, raw, numbers)
    if not (chosen := selection.categories):
        return recipe, numbers
    inputs = (*recipe.inputs, *(category.name for category in chosen))
    return MixedRecipe(inputs, recipe.steps, chosen), Mixed(numbers, chosen, selection.codes)


def _uncertainty(recipe: Recipe, raw: Matrix) -> Uncertainty | None:
    return uncertainty_of(recipe.numbers if isinstance(recipe, MixedRecipe) else recipe, raw)


def fit_notes(fit: Fit) -> Iterator[Note]:
    """What was left out or changed on the way to the fit."""
    yield from filter_notes(fit.table, fit.settings.where)
    if fit.selection.measured is not fit.table:
        yield from fit.selection.measured.notes
    yield from selection_notes(fit.table, fit.selection)
    if (offer := categories_offer(fit.table, fit.selection)) and offer.warning:
        yield offer
    yield from fit.model.recipe.notes()
    width = fit.variables.dimensions
    if fit.pending:
        return
    if not fit.complete:
        yield Note(
            "leading-components",
            f"Only the first {fit.rank} components were computed; they carry "
            f"{fit.ratios.sum():.1%} of the variance.",
        )
    elif fit.rank < width - sum(step.removes for step in fit.model.recipe.steps):
        cause = (
            f"{fit.n_rows:,} rows can differ in at most {counted(fit.n_rows - 1, 'direction')}"
            if fit.rank == fit.n_rows - 1
            else "some rows or columns repeat or follow exactly from others"
        )
        count = counted(fit.rank, "component")
        text = f"The {len(fit.variables):,} features give only {count}: {cause}."
        if fit.variables.categories:
            text = f"The features and their values give {count}, and not {width:,}: {cause}."
        yield Note("fewer-components", text)
