"""A fit as the user asked to see it: so many components, with their signs, names and scale."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from pca_engine import Matrix, Vector
from pca_workbench.analysis.cache import once
from pca_workbench.analysis.conventions import TOOLS, eigenvalue_factor, score_factors
from pca_workbench.analysis.diagnostics.offers import offers
from pca_workbench.analysis.diagnostics.warnings import warnings_on
from pca_workbench.analysis.fitting.fit import Fit, fit_notes, fit_table
from pca_workbench.analysis.fitting.model import Model
from pca_workbench.analysis.preparation.differencing import differencing
from pca_workbench.analysis.preparation.filters import filter_words
from pca_workbench.analysis.retention.parallel_analysis import above_noise_if_quick
from pca_workbench.analysis.retention.rules import count_components
from pca_workbench.analysis.rotation import (
    Rotated,
    affordable_count,
    rotate,
    unrotated_correlations,
)
from pca_workbench.analysis.settings import SCALE_NAMES, Settings, Share
from pca_workbench.notes import Fix, Note, counted, shortened
from pca_workbench.reading import Table

_ROUNDING = 1e-9


@dataclass(frozen=True, eq=False)
class Result:
    """Cheap to make, so cache on `fit`. Methods take any components, counted from 0.

    Under a rotation the leading components are the rotated ones, and the others stay as they
    were. `eigenvalues`, `signs` and `model` are always those of the principal components.
    """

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
        if self.rotation:
            return range(self.rotation.count)
        found = self.n_above_noise
        return range(min(max(2, self.k if found is None else found), self.available))

    @property
    def available(self) -> int:
        """How many components a view can choose from."""
        return self.fit.rank

    @cached_property
    def rotation(self) -> Rotated | None:
        """None where none is chosen, or there is only one component to rotate."""
        settings = self.settings
        if settings.rotation == "none":
            return None
        if (count := min(self._count_to_rotate, affordable_count(self.fit))) < 2:
            return None
        return rotate(self.fit, count, settings.rotation, settings.convention == "spss")

    @property
    def _count_to_rotate(self) -> int:
        """A share of the variance is kept for compression, and says nothing on what has meaning."""
        wanted = self.settings.rotated_count
        if wanted is None and isinstance(self.settings.components, Share):
            wanted = None if self.n_above_noise is None else max(2, self.n_above_noise)
        return min(wanted or self.k, self.k)

    def is_rotated(self, component: int) -> bool:
        return self.rotation is not None and component < self.rotation.count

    @property
    def ratios(self) -> Vector:
        """Each component's share of the variance."""
        if not self.rotation:
            return self.fit.ratios
        return np.append(self.rotation.ratios, self.fit.ratios[self.rotation.count :])

    @property
    def kept_share(self) -> float:
        return float(self.fit.ratios[: self.k].sum())

    @cached_property
    def signs(self) -> Vector:
        """Of the principal components, against the fit's."""
        signs = _signs(self.fit.rank, set(self.settings.aligned) ^ set(self.settings.flipped))
        if TOOLS[self.settings.convention].sums_positive:
            sums = self.fit.model.axes.sum(axis=1)
            signs[: len(sums)] *= np.where(sums < -_ROUNDING, -1, 1)
        return signs

    @property
    def rotated_signs(self) -> Vector:
        return _signs(self.rotation.count if self.rotation else 0, self.settings.rotated_flipped)

    @property
    def rotation_matrix(self) -> Matrix:
        """(r, r): from the scores of `model`, with their signs, to the rotated scores shown."""
        if not self.rotation:
            return np.empty((0, 0))
        return (
            self.signs[: self.rotation.count, None] * self.rotation.to_scores * self.rotated_signs
        )

    @property
    def eigenvalues(self) -> Vector:
        """Of every component computed, in the chosen tool's convention."""
        factor = eigenvalue_factor(
            self.settings.convention, self.fit.settings.scale, self.fit.n_rows
        )
        return self.fit.model.variances * factor

    @property
    def score_factors(self) -> Vector:
        """What turns the fit's scores into those shown: flips, and the chosen tool's scale."""
        settings, fit = self.settings, self.fit
        return self.signs * score_factors(
            settings.convention, fit.settings.scale, fit.n_rows, fit.model.variances
        )

    @property
    def model(self) -> Model:
        """The kept components with their signs, ready for new rows."""
        return replace(self.fit.model_for_new_rows, axes=self.unrotated.weights(self.kept).T)

    @property
    def unrotated(self) -> Self:
        if self.settings.rotation == "none":
            return self
        return replace(self, settings=replace(self.settings, rotation="none"))

    def scores(self, components: Sequence[int]) -> Matrix:
        """(n, len(components)). Rotated ones have variance 1."""
        chosen = list(components)
        scores = self.fit.scores(chosen)
        scores *= self.score_factors[chosen]
        return self._with_rotated(
            scores,
            chosen,
            lambda found, c: self.fit.scores(range(found.count)) @ found.to_scores[:, c],
        )

    def weights(self, components: Sequence[int]) -> Matrix:
        """Eigenvector weights, (p, len(components)); of a rotated one, its unit direction."""

        def directions(found: Rotated, rotated: list[int]) -> Matrix:
            scaled = found.loadings[:, rotated] * np.sqrt(self.fit.column_variances)[:, None]
            return scaled / np.linalg.norm(scaled, axis=0)

        chosen = list(components)
        weights = self.fit.model.axes[chosen].T * self.signs[chosen]
        return self._with_rotated(weights, chosen, directions)

    def correlations(self, components: Sequence[int]) -> Matrix:
        """Between each feature and each component, (p, len(components))."""
        chosen = list(components)
        return self._with_rotated(
            unrotated_correlations(self.fit, chosen) * self.signs[chosen],
            chosen,
            lambda found, c: found.loadings @ found.component_correlations[:, c],
        )

    def loadings(self, components: Sequence[int]) -> Matrix:
        """What the chosen tool calls loadings; of a rotated component, its pattern."""
        chosen = list(components)
        values = self.unrotated.weights(chosen)
        if not TOOLS[self.settings.convention].loadings_are_weights:
            values *= np.sqrt(self.eigenvalues[chosen])
        return self._with_rotated(values, chosen, lambda found, c: found.loadings[:, c])

    def _with_rotated(
        self, columns: Matrix, chosen: list[int], compute: Callable[[Rotated, list[int]], Matrix]
    ) -> Matrix:
        """The columns, with those of rotated components computed anew."""
        places = [place for place, component in enumerate(chosen) if self.is_rotated(component)]
        if self.rotation and places:
            rotated = [chosen[place] for place in places]
            columns[:, places] = compute(self.rotation, rotated) * self.rotated_signs[rotated]
        return columns

    def code(self, component: int) -> str:
        """`PC1`, or `RC1` where it is rotated."""
        return f"{'RC' if self.is_rotated(component) else 'PC'}{component + 1}"

    def given_name(self, component: int) -> str:
        return _given_name(self.settings, component, self.is_rotated(component))

    def name(self, component: int) -> str:
        """`PC1`, or `PC1 Size` once the user has named it."""
        return component_name(self.settings, component, self.is_rotated(component))

    def axis_title(self, component: int) -> str:
        return f"{self.name(component)} ({self.ratios[component]:.1%})"

    def naming(self, component: int, name: str) -> dict[str, Any]:
        """The change of settings that names a component as it is shown."""
        field = "rotated_names" if self.is_rotated(component) else "names"
        names = [*getattr(self.settings, field), *[""] * (component + 1)]
        names[component] = name.strip()
        while names and not names[-1]:
            names.pop()
        return {field: tuple(names)}

    def flipping(self, component: int) -> dict[str, Any]:
        """The change of settings that reverses a component as it is shown."""
        field = "rotated_flipped" if self.is_rotated(component) else "flipped"
        return {field: tuple(sorted(set(getattr(self.settings, field)) ^ {component}))}

    @property
    def rows_noun(self) -> str:
        """What the rows are, in the plural."""
        return shortened(self.settings.row_noun.strip()) or "rows"

    @property
    def notes(self) -> tuple[Note, ...]:
        """All that was assumed, dropped or doubted, warnings first."""
        notes, asked = [*self.origin_notes, *_notes(self.fit)], self.settings.components
        if isinstance(asked, int) and asked > self.k and not self.fit.pending:
            text = f"{asked:,} components were asked for, but there are only {self.k:,}."
            notes.append(Note("too-many-components", text))
        if self.rotation and self.rotation.count < self._count_to_rotate:
            text = (
                f"With so many features, only the first {self.rotation.count} of the "
                f"{self._count_to_rotate:,} components are rotated."
            )
            notes.append(Note("rotation-limited", text))
        if self.settings.rotation != "none" and not self.rotation:
            fix = Fix("Keep two", {"components": 2}) if self.fit.rank > 1 else None
            text = "Nothing is rotated: that takes two components, and one is kept."
            notes.append(Note("not-rotated", text, fix=fix))
        if self.rotation and not self.rotation.settled:
            text = "The rotation did not settle, which suggests that too many were rotated."
            notes.insert(0, Note("rotation-unsettled", text, warning=True))
        return tuple(notes)

    @property
    def basis(self) -> str:
        """One line on the rows, features and preparation behind every number shown."""
        fit, settings = self.fit, self.settings
        rows, table = counted(fit.table.n_rows, "row"), fit.table
        if fit.n_rows < fit.table.n_rows:
            rows = f"{fit.n_rows:,} of {rows}"
        if settings.excluded:
            rows += f" ({len(settings.excluded):,} excluded)"
        parts = [
            len(table.sheets) > 1 and f"sheet “{shortened(table.assumed.sheet or '')}”",
            rows,
            settings.where and filter_words(table, settings.where),
            counted(len(fit.variables), "feature"),
            (changes := differencing(table, settings)) and changes.label(),
            *fit.model.recipe.labels(),
            SCALE_NAMES[fit.settings.scale].lower().replace("pareto", "Pareto"),
            self.rotation and f"{self.rotation.count} components rotated by {settings.rotation}",
            settings.convention != "sklearn" and f"as in {TOOLS[settings.convention].name}",
        ]
        return " · ".join(part for part in parts if isinstance(part, str))


def _signs(count: int, reversed_ones: Collection[int]) -> Vector:
    return np.where(np.isin(np.arange(count), list(reversed_ones)), -1.0, 1.0)


def _given_name(settings: Settings, component: int, rotated: bool) -> str:
    names = settings.rotated_names if rotated else settings.names
    return names[component] if component < len(names) else ""


def component_name(settings: Settings, component: int, rotated: bool = False) -> str:
    given = shortened(_given_name(settings, component, rotated))
    return f"{'RC' if rotated else 'PC'}{component + 1} {given}".strip()


@once
def _notes(fit: Fit) -> tuple[Note, ...]:
    # A doubt about the table itself comes before one about its fit.
    notes = (*fit.table.notes, *warnings_on(fit), *fit_notes(fit), *offers(fit))
    gravest = ("transposed", "categories-left-out")
    return tuple(sorted(notes, key=lambda note: (not note.warning, note.code not in gravest)))


def analyze(table: Table, settings: Settings) -> Result:
    return Result(fit_table(table, settings), settings)
