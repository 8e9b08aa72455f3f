"""The numbers that tie features to components, of the kind asked for, rotated or not."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from pca_engine import Matrix
from pca_workbench.analysis.arrays import Rows
from pca_workbench.analysis.components.contributions import (
    contributions,
    cos2,
    supplementary_correlations,
)
from pca_workbench.analysis.conventions import TOOLS
from pca_workbench.analysis.result import Result

Kind = Literal["weights", "correlations", "coordinates", "contributions", "cos2"]


@dataclass(frozen=True)
class Measure:
    name: str
    explanation: str
    is_share: bool = False


KINDS: Mapping[Kind, Measure] = {
    "weights": Measure(
        "Eigenvector weight",
        "A weight is how much of a feature goes into the component; the squares sum to 1.",
    ),
    "correlations": Measure(
        "Correlation",
        "A correlation is how closely a feature follows the component, from −1 to 1.",
    ),
    "coordinates": Measure(
        "Weight × √eigenvalue",
        "These are the chosen tool's loadings for data that is not standardised.",
    ),
    "contributions": Measure(
        "Contribution",
        "A contribution is a feature's share of the component; they sum to 100%.",
        is_share=True,
    ),
    "cos2": Measure(
        "cos²",
        "cos² is the share of a feature's variance that the component holds.",
        is_share=True,
    ),
}
ROTATED: Mapping[str, Measure] = {
    "varimax": Measure(
        "Varimax-rotated loading",
        "Each is a feature's correlation with a rotated component, from −1 to 1.",
    ),
    "promax": Measure(
        "Promax-rotated loading",
        "Each is a feature's link to a rotated component with the others held fixed, and can "
        "pass ±1.",
    ),
}


@dataclass(frozen=True, eq=False)
class Loadings:
    measure: Measure
    names: list[str]
    titles: list[str]  # with each share of the variance
    values: Matrix  # (p, components)
    correlations: Matrix  # or, under promax, the pattern coefficients

    def shown(self, least: float) -> Matrix:
        """The values, with NaN where the correlation is weaker than `least`."""
        return np.where(np.abs(self.correlations) >= least, self.values, np.nan)

    def strongest(self, among: Rows, most: int) -> Rows:
        """The top features of each component in turn, so that every component is represented."""
        ranks = np.argsort(np.argsort(-np.abs(self.values[among]), axis=0, kind="stable"), axis=0)
        return np.sort(among[np.argsort(ranks.min(axis=1), kind="stable")[:most]])

    def grouped(self, features: Rows) -> Rows:
        """In order of the component that each follows most closely, then of how closely."""
        sizes = np.abs(self.correlations[features])
        return features[np.lexsort((-sizes.max(axis=1), sizes.argmax(axis=1)))]


def usual_kind(result: Result) -> Kind:
    """What the chosen tool calls loadings."""
    if TOOLS[result.settings.convention].loadings_are_weights:
        return "weights"
    return "correlations" if result.fit.settings.scale == "standard" else "coordinates"


def offered_kinds(result: Result) -> list[Kind]:
    return [kind for kind in KINDS if kind != "coordinates" or kind == usual_kind(result)]


def chosen_kind(result: Result, kind: Kind | None) -> Kind:
    return kind if kind and kind in offered_kinds(result) else usual_kind(result)


def leading(result: Result, most: int) -> range:
    """The rotated components, or else those kept, but at least two where there are two."""
    count = result.rotation.count if result.rotation else max(result.k, 2)
    return range(min(count, most, result.available))


def loadings(result: Result, kind: Kind | None, components: Sequence[int]) -> Loadings:
    """Under a rotation there is only one kind."""
    names, titles = ([name(c) for c in components] for name in (result.name, result.axis_title))
    correlations = result.correlations(components)
    if result.rotation:
        pattern = np.where(
            [result.is_rotated(c) for c in components], result.loadings(components), correlations
        )
        return Loadings(ROTATED[result.rotation.method], names, titles, pattern, pattern)
    kind = chosen_kind(result, kind)
    compute = {
        "weights": Result.weights,
        "correlations": Result.correlations,
        "coordinates": Result.loadings,
        "contributions": contributions,
        "cos2": cos2,
    }[kind]
    return Loadings(KINDS[kind], names, titles, compute(result, components), correlations)


def supplementary(result: Result, components: Sequence[int]) -> dict[str, np.ndarray]:
    """The correlations of the columns that are drawn but not fitted."""
    if not result.rotation:
        return supplementary_correlations(result, components)
    # Under promax these become pattern coefficients, as the features' loadings are.
    count = result.rotation.count
    found = supplementary_correlations(result, range(max(count, max(components) + 1)))
    to_pattern = np.linalg.inv(component_correlations(result))
    return {
        column: np.append(values[:count] @ to_pattern, values[count:])[list(components)]
        for column, values in found.items()
    }


def component_correlations(result: Result) -> Matrix:
    """Between the rotated components, as they are shown."""
    signs = result.rotated_signs
    return (
        result.rotation.component_correlations * np.outer(signs, signs)
        if result.rotation
        else np.eye(0)
    )


def matching(names: Sequence[str], search: str) -> Rows:
    """The features whose name holds any of the words between commas; all, without a search."""
    words = [word for part in search.casefold().split(",") if (word := part.strip())] or [""]
    return np.flatnonzero([any(word in name.casefold() for word in words) for name in names])
