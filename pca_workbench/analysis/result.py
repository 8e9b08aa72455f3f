"""A fit as the user asked to see it: so many components, with their signs, names and scale."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from pca_engine import Matrix, Vector
from pca_workbench.analysis.cache import once
from pca_workbench.analysis.conventions import TOOLS, eigenvalue_factor, score_factors
from pca_workbench.analysis.diagnostics.warnings import warnings_on
from pca_workbench.analysis.fitting.fit import Fit, fit_notes, fit_table
from pca_workbench.analysis.fitting.model import Model
from pca_workbench.analysis.retention.parallel_analysis import above_noise_if_quick
from pca_workbench.analysis.retention.rules import count_components
from pca_workbench.analysis.settings import SCALE_NAMES, Settings
from pca_workbench.notes import Note, counted, shortened
from pca_workbench.reading import Table

ALIGNED_COMPONENTS = 20


@dataclass(frozen=True, eq=False)
class Result:
    """Cheap to make, so cache on `fit`. Methods take any components, counted from 0."""

    fit: Fit
    settings: Settings
    origin_notes: tuple[Note, ...] = ()  # on where the settings came from

    @cached_property
    def k(self) -> int:
        """The number of components kept."""
        return count_components(self.fit, self.settings.components)

    @property
    def kept(self) -> range:
        return range(self.k)

    @property
    def n_above_noise(self) -> int | None:
        """How many components are larger than noise would give; None where that is not known."""
        return above_noise_if_quick(self.fit)

    @property
    def interpreted(self) -> range:
        """The components worth describing and naming: those above noise, but at least two."""
        found = self.n_above_noise
        return range(min(max(2, self.k if found is None else found), self.available))

    @property
    def available(self) -> int:
        """How many components a view can choose from."""
        return self.fit.rank

    @property
    def ratios(self) -> Vector:
        """Each available component's share of the variance."""
        return self.fit.ratios

    @property
    def kept_share(self) -> float:
        return float(self.fit.ratios[: self.k].sum())

    @cached_property
    def signs(self) -> Vector:
        turned = set(self.settings.aligned) ^ set(self.settings.flipped)
        return np.where(np.isin(np.arange(self.fit.rank), list(turned)), -1.0, 1.0)

    @property
    def eigenvalues(self) -> Vector:
        """Of every component computed, in the chosen tool's convention."""
        factor = eigenvalue_factor(self.settings.convention, self.settings.scale, self.fit.n_rows)
        return self.fit.model.variances * factor

    @property
    def score_factors(self) -> Vector:
        """What turns the fit's scores into those shown: flips, and the chosen tool's scale."""
        settings, fit = self.settings, self.fit
        return self.signs * score_factors(
            settings.convention, settings.scale, fit.n_rows, fit.model.variances
        )

    @property
    def model(self) -> Model:
        """The kept components with their signs, ready for new rows."""
        return replace(self.fit.model_for_new_rows, axes=self.weights(self.kept).T)

    @property
    def unrotated(self) -> Self:
        return replace(self, settings=replace(self.settings, rotation="none"))

    def scores(self, components: Sequence[int]) -> Matrix:
        """(n, len(components))"""
        scores = self.fit.scores(components)
        scores *= self.score_factors[list(components)]
        return scores

    def weights(self, components: Sequence[int]) -> Matrix:
        """Eigenvector weights, (p, len(components))."""
        return self.fit.model.axes[list(components)].T * self.signs[list(components)]

    def correlations(self, components: Sequence[int]) -> Matrix:
        """Between each feature and each component, (p, len(components))."""
        deviations = np.sqrt(self.fit.column_variances)[:, None]
        spread = np.sqrt(self.fit.model.variances[list(components)])
        return np.clip(
            self.weights(components) * spread / np.where(deviations > 0, deviations, np.inf), -1, 1
        )

    def loadings(self, components: Sequence[int]) -> Matrix:
        """What the chosen tool calls loadings."""
        if TOOLS[self.settings.convention].loadings_are_weights:
            return self.weights(components)
        return self.weights(components) * np.sqrt(self.eigenvalues[list(components)])

    def given_name(self, component: int) -> str:
        return _given_name(self.settings, component)

    def name(self, component: int) -> str:
        """`PC1`, or `PC1 Size` once the user has named it."""
        return component_name(self.settings, component)

    def axis_title(self, component: int) -> str:
        return component_title(self.settings, self.fit.model, component)

    @property
    def notes(self) -> tuple[Note, ...]:
        """All that was assumed, dropped or doubted, warnings first."""
        notes, asked = [*self.origin_notes, *_notes(self.fit)], self.settings.components
        if isinstance(asked, int) and asked > self.k:
            text = f"{asked:,} components were asked for, but there are only {self.k:,}."
            notes.append(Note("too-many-components", text))
        return tuple(notes)

    @property
    def basis(self) -> str:
        """One line on the rows, features and preparation behind every number shown."""
        fit, settings = self.fit, self.settings
        rows = counted(fit.table.n_rows, "row")
        if fit.n_rows < fit.table.n_rows:
            rows = f"{fit.n_rows:,} of {rows}"
        if settings.excluded:
            rows += f" ({len(settings.excluded):,} excluded by you)"
        parts = [
            rows,
            counted(len(fit.features), "feature"),
            *fit.model.recipe.labels(),
            SCALE_NAMES[settings.scale].lower().replace("pareto", "Pareto"),
            settings.convention != "sklearn" and f"as in {TOOLS[settings.convention].name}",
        ]
        return " · ".join(part for part in parts if isinstance(part, str))


def _given_name(settings: Settings, component: int) -> str:
    return settings.names[component] if component < len(settings.names) else ""


def component_name(settings: Settings, component: int) -> str:
    return f"PC{component + 1} {shortened(_given_name(settings, component))}".strip()


def component_title(settings: Settings, model: Model, component: int) -> str:
    share = model.variances[component] / model.total_variance
    return f"{component_name(settings, component)} ({share:.1%})"


@once
def _notes(fit: Fit) -> tuple[Note, ...]:
    # A doubt about the table itself comes before one about its fit.
    notes = (*fit.table.notes, *warnings_on(fit), *fit_notes(fit))
    return tuple(sorted(notes, key=lambda note: (not note.warning, note.code != "transposed")))


def analyze(table: Table, settings: Settings) -> Result:
    return Result(fit_table(table, settings), settings)


def pointing_like(result: Result, earlier: Result) -> Settings:
    """The result's settings, changed so that a refit's axes point as they did before."""
    axes = earlier.weights(range(min(ALIGNED_COMPONENTS, earlier.fit.rank))).T
    return pointing_along(result, agreement(result.fit, earlier.fit.features, axes))


def pointing_along(result: Result, cosines: Vector) -> Settings:
    """The settings under which the axes with this `agreement` point the same way."""
    unaligned = Result(result.fit, replace(result.settings, aligned=()))
    against = cosines * unaligned.signs[: len(cosines)] < 0
    return replace(result.settings, aligned=tuple(np.flatnonzero(against).tolist()))


def agreement(fit: Fit, features: Sequence[str], axes: Matrix) -> Vector:
    """The cosine between each of another fit's (k, p) axes and this fit's of the same number."""
    count = min(len(axes), fit.rank)
    _, now, before = np.intersect1d(fit.features, features, return_indices=True)
    return (fit.model.axes[:count, now] * axes[:count, before]).sum(axis=1)
