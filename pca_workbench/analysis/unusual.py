"""Unusual rows, in words."""

import numpy as np

from pca_workbench.analysis.arrays import Rows, blocks
from pca_workbench.analysis.meaning import NAME_WIDTH
from pca_workbench.analysis.outliers import blame, excess, outliers
from pca_workbench.analysis.result import Result
from pca_workbench.analysis.stability import LEAST_ROWS
from pca_workbench.notes import shortened

FAR_PAST = 2  # times the 99% limit


def unusual_rows(result: Result) -> str:
    """How many rows pass a limit, against chance, and which is the worst."""
    from scipy.special import pdtrc

    fit, found = result.fit, outliers(result.fit, result.k)
    count, worst = len(found.ranked), found.ranked[:1]
    if result.k == fit.n_rows - 1:
        return (
            "With as many components as the rows allow, every row is equally far from the centre. "
            "Keep fewer to tell them apart."
        )
    if not count:
        few = f" With only {fit.n_rows} rows, that says little." if fit.n_rows < LEAST_ROWS else ""
        return f"No row is unusual: all lie within the 99% limits.{few}"
    by_chance = f"about {found.expected:,.0f}" if found.expected >= 0.5 else "fewer than one"
    too_many = pdtrc(count - 1, found.expected) < 0.01 and count > 1.25 * found.expected
    is_far = excess(found.t2[worst], found.q[worst], found.limits)[0] > _far(fit.n_rows)
    if not (too_many or is_far or found.expected < 0.5):
        subject = "One passes" if count == 1 else f"{count:,} pass"
        return f"No row stands far out. {subject} a 99% limit, and chance would give {by_chance}."
    subject, which = (
        ("One row is", "It is") if count == 1 else (f"{count:,} rows are", "The most extreme is")
    )
    return (
        f"{subject} unusual (past a 99% limit), where chance would give {by_chance}. "
        f"{which} {_label(result, int(worst[0]))}, {_cause(result, int(worst[0]))}."
    )


def _far(n_rows: int) -> float:
    """The largest of many ordinary rows is itself well past the limit."""
    return max(FAR_PAST, np.log(100 * n_rows) / np.log(100))


def row_verdict(result: Result, position: int) -> str:
    found = outliers(result.fit, result.k)
    t2, q, limits = found.t2[position], found.q[position], found.limits
    figures = f"T² {t2:.4g}" + ("" if limits.q_99 is None else f", Q {q:.4g}")
    subject = f"{_label(result, position)} ({figures})"
    if excess(t2, q, limits) > 1:
        return f"{subject} is past a 99% limit, {_cause(result, position)}."
    if t2 > limits.t2_95 or (limits.q_95 is not None and q > limits.q_95):
        return f"{subject} is borderline, past a 95% limit only, {_cause(result, position)}."
    return f"{subject} is ordinary: it lies within the 95% limits."


def main_distances(result: Result, positions: Rows) -> list[str]:
    """`T²` or `Q`: whichever is larger against its limit."""
    found = outliers(result.fit, result.k)
    along = found.t2[positions] / found.limits.t2_99
    off = found.q[positions] / (found.limits.q_99 or np.inf)
    return np.where(off > along, "Q", "T²").tolist()


def main_features(result: Result, positions: Rows) -> list[str]:
    """The feature that adds most to each row's main distance."""
    fit, names = result.fit, []
    for block in blocks(len(positions), len(fit.features)):
        blamed = blame(fit.model.keep(result.k), fit.values[positions[block]])
        off = np.array(main_distances(result, positions[block])) == "Q"
        tops = np.where(off, blamed.q.argmax(axis=1), blamed.t2.argmax(axis=1))
        names += [fit.features[index] for index in tops]
    return names


def _label(result: Result, position: int) -> str:
    return shortened(result.fit.labels([position])[0], NAME_WIDTH)


def _cause(result: Result, position: int) -> str:
    fit = result.fit
    distance = main_distances(result, np.array([position]))[0]
    parts, sides = blame(fit.model.keep(result.k), fit.values[[position]]).of(distance)
    feature = int(parts.argmax())
    if parts[feature] < 0.2 * parts.sum():
        return "for many features together"
    name = shortened(fit.features[feature], NAME_WIDTH)
    if not any(letter.isalpha() for letter in name):
        name = f"value at {name}"
    level = "high" if sides[feature] > 0 else "low"
    extent = "mostly" if parts[feature] > 0.5 * parts.sum() else "partly"
    if distance == "Q":
        return f"{extent} because its {name} is {level} for a row like it"
    return f"{extent} for its {level} {name}"
