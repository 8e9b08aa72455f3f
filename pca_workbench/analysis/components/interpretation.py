"""What a component stands for, in a sentence."""

import numpy as np

from pca_engine import Matrix, Vector
from pca_workbench.analysis.diagnostics.images import pixel_grid
from pca_workbench.analysis.diagnostics.spectra import axis_places, stretches, whole_span
from pca_workbench.analysis.result import Result
from pca_workbench.notes import listed, shortened, shortened_apart

NOTABLE = 0.5  # of the largest weight
MOST_NAMED = 3
NAME_WIDTH = 44
_REGIONS = (
    *("top left", "top", "top right"),
    *("left", "centre", "right"),
    *("bottom left", "bottom", "bottom right"),
)


def meaning(result: Result, title: str, weights: Vector, correlations: Vector) -> str:
    """Features are picked by their weight, which in unscaled data differs from correlation."""
    fit, largest = result.fit, int(np.abs(weights).argmax())
    if (share := weights[largest] ** 2 / (weights @ weights)) > 0.85:
        name = shortened(fit.features[largest], NAME_WIDTH)
        extent = "almost entirely" if share > 0.95 else "mostly"
        return f"{title} is {extent} {name}{', reversed' if weights[largest] < 0 else ''}."
    if result.settings.images and (grid := pixel_grid(fit)):
        return _of_picture(title, grid.patterns(weights[None])[0])

    places, sign = axis_places(fit), np.sign(weights[largest])
    notable = np.abs(weights) >= NOTABLE * abs(weights[largest])
    together = sign * correlations > 0.3
    if together.mean() >= 0.9 and not (notable & (sign * weights < 0)).any():
        return _of_level(result, title, weights, together)
    sides = []
    for verb, side in (("rises", weights), ("falls", -weights)):
        members = notable & (side > 0)
        if places is not None and (members & ~np.isnan(places)).any():
            sides.append(f"{verb} with the values at {stretches(places, side, members)}")
        elif members.any():
            sides.append(f"{verb} with {_names(fit.features, side, members)}")
    if sign < 0:
        sides.reverse()
    return f"{title} {', and '.join(sides)}."


def _of_level(result: Result, title: str, weights: Vector, together: np.ndarray) -> str:
    fit, strengths = result.fit, np.abs(weights)
    move = "rise" if weights[strengths.argmax()] > 0 else "fall"
    nearly = "" if together.all() else "nearly "
    if (places := axis_places(fit)) is not None:
        span = whole_span(places)
        return f"{title} is the overall level: {nearly}all values across {span} {move} with it."
    if len(weights) <= MOST_NAMED:
        names = _names(fit.features, strengths, np.ones(len(weights), dtype=bool))
        return f"{title} is an overall level: {names} {move} with it."
    strongest = np.argsort(-strengths)[:MOST_NAMED]
    leaders = shortened_apart([fit.features[index] for index in strongest], NAME_WIDTH)
    return (
        f"{title} is an overall level: {nearly}all {len(weights):,} features {move} with it, "
        f"led by {listed(leaders)}."
    )


def _names(features: tuple[str, ...], strengths: Vector, members: np.ndarray) -> str:
    order = np.flatnonzero(members)[np.argsort(-strengths[members], kind="stable")]
    # "and 1 more" takes as much room as the name would.
    most = MOST_NAMED + (len(order) == MOST_NAMED + 1)
    names = shortened_apart([features[index] for index in order[:most]], NAME_WIDTH)
    if len(order) > 5 * MOST_NAMED:
        return f"{len(order):,} features, led by {listed(names)}"
    return listed(names + [""] * (len(order) - len(names)), most)


def _of_picture(title: str, picture: Matrix) -> str:
    thirds = (np.arange(len(picture)) + 0.5) * 3 // len(picture)
    regions = (3 * thirds[:, None] + thirds).astype(int).ravel()
    sums = np.bincount(regions, weights=picture.ravel())
    sides = [
        f"{word} at the {_REGIONS[side.argmax()]}"
        for word, side in (("highest", sums), ("lowest", -sums))
        if side.max() >= 0.3 * np.abs(sums).max()
    ]
    return f"{title} is a pattern of pixels, {' and '.join(sides)} of the picture."
