"""Why one row is unusual."""

import numpy as np

from pca_workbench.analysis.arrays import Rows, blocks
from pca_workbench.analysis.components.interpretation import NAME_WIDTH
from pca_workbench.analysis.diagnostics.spectra import axis_places, spread_cause
from pca_workbench.analysis.result import Result
from pca_workbench.analysis.rows.outliers import STANDS_OUT, blame, excess, led_by_q, outliers
from pca_workbench.notes import shortened


def row_verdict(result: Result, position: int) -> str:
    found = outliers(result.fit, result.k)
    t2, q, limits = found.t2[position], found.q[position], found.limits
    figures = f"T² {t2:.4g}" + ("" if limits.q_99 is None else f", Q {q:.4g}")
    subject = f"{row_label(result, position)} ({figures})"
    if excess(t2, q, limits) > 1:
        return f"{subject} is past a 99% limit, {row_cause(result, position)}."
    if t2 > limits.t2_95 or (limits.q_95 is not None and q > limits.q_95):
        return f"{subject} is borderline, past a 95% limit only, {row_cause(result, position)}."
    return f"{subject} is ordinary: it lies within the 95% limits."


def main_distances(result: Result, positions: Rows) -> list[str]:
    """`T²` or `Q`: whichever is larger against its limit."""
    found = outliers(result.fit, result.k)
    off = led_by_q(found.t2[positions], found.q[positions], found.limits)
    return np.where(off, "Q", "T²").tolist()


def main_features(result: Result, positions: Rows) -> list[str]:
    """The feature that adds most to each row's main distance."""
    fit, names = result.fit, []
    for block in blocks(len(positions), len(fit.features)):
        blamed = blame(fit.model.keep(result.k), fit.values[positions[block]])
        off = np.array(main_distances(result, positions[block])) == "Q"
        tops = np.where(off, blamed.q.argmax(axis=1), blamed.t2.argmax(axis=1))
        names += [fit.features[index] for index in tops]
    return names


def row_label(result: Result, position: int) -> str:
    return shortened(result.fit.labels([position])[0], NAME_WIDTH)


def row_cause(result: Result, position: int) -> str:
    """`mostly for its high magnesium`: the feature behind the row's main distance."""
    fit = result.fit
    distance = main_distances(result, np.array([position]))[0]
    parts, sides = blame(fit.model.keep(result.k), fit.values[[position]]).of(distance)
    feature = int(parts.argmax())
    if parts[feature] < STANDS_OUT * parts.sum():
        return f"for {spread_cause(axis_places(fit), parts)}"
    name = shortened(fit.features[feature], NAME_WIDTH)
    if not any(letter.isalpha() for letter in name):
        name = f"value at {name}"
    level = "high" if sides[feature] > 0 else "low"
    extent = "mostly" if parts[feature] > 0.5 * parts.sum() else "partly"
    if distance == "Q":
        return f"{extent} because its {name} is {level} for a row like it"
    return f"{extent} for its {level} {name}"
