"""The top left corner of every matrix on the way from the data to its scores and back."""

from dataclasses import dataclass

import numpy as np

from pca_engine import Matrix, Vector
from pca_workbench.analysis.conventions import score_factors
from pca_workbench.analysis.result import Result
from pca_workbench.analysis.validation.reconstruction import rebuild_features

SHOWN_ROWS = 5
SHOWN_COMPONENTS = 6


@dataclass(frozen=True, eq=False)
class Walkthrough:
    """In the chosen tool's convention, so that each step ends on the numbers shown elsewhere."""

    labels: list[str]
    features: tuple[str, ...]
    components: range  # the first few of all
    kept: range  # the first few of those kept
    raw: Matrix  # (rows, features), as in the file
    prepared: Matrix  # after the preparation steps
    mean: Vector
    scale: Vector
    scaled: Matrix  # X
    divisor: int  # of the covariance
    covariance: Matrix
    weights: Matrix  # (features, components)
    stretched: Vector  # the covariance matrix times the first eigenvector
    projected: Matrix  # XW, (rows, components)
    rebuilt: Matrix  # in the file's units
    singular_values: Vector


def unit_factor(result: Result) -> float:
    """What turns the fit's scaled values into the tool's: R and SPSS standardise with n - 1."""
    settings, fit = result.settings, result.fit
    convention = "prcomp" if settings.convention == "spss" else settings.convention
    return float(score_factors(convention, fit.settings.scale, fit.n_rows, np.ones(1))[0])


def covariance_divisor(result: Result) -> int:
    return result.fit.n_rows - (result.settings.convention != "factominer")


def scaled_columns(result: Result, columns: list[int]) -> Matrix:
    """These columns of X, for every row."""
    model = result.fit.model
    centred = result.fit.values[:, columns] - model.mean[columns]
    centred *= unit_factor(result) / model.scale[columns]
    return centred


def walkthrough(result: Result, most_features: int) -> Walkthrough:
    fit, factor, divisor = result.fit, unit_factor(result), covariance_divisor(result)
    rows = np.arange(min(SHOWN_ROWS, fit.n_rows))
    columns = list(range(min(most_features, len(fit.features))))
    components = range(min(SHOWN_COMPONENTS, fit.rank))
    scaled, back = scaled_columns(result, columns), rebuild_features(fit, result.k, rows)
    projected = fit.scores(components) * (factor * result.signs[components])
    return Walkthrough(
        labels=fit.labels(rows),
        features=fit.features[: len(columns)],
        components=components,
        kept=components[: result.k],
        raw=back.original[:, columns],
        prepared=fit.values[: len(rows), columns],
        mean=fit.model.mean[columns],
        scale=fit.model.scale[columns] / factor,
        scaled=scaled[rows],
        divisor=divisor,
        covariance=scaled.T @ scaled / divisor,
        weights=result.weights(components)[columns],
        stretched=scaled.T @ projected[:, 0] / divisor,
        projected=projected[rows],
        rebuilt=back.rebuilt[:, columns],
        singular_values=np.linalg.norm(projected, axis=0),
    )


def typeset(value: float, digits: int = 6) -> str:
    """A number in LaTeX, where `2e-08` would read as a subtraction."""
    mantissa, _, exponent = f"{value:.{digits}g}".partition("e")
    return rf"{mantissa} \times 10^{{{int(exponent)}}}" if exponent else mantissa
