"""Each step of the computation: two sentences, the formula and this analysis's own numbers."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
import streamlit as st

from pca_engine import Matrix, Vector
from pca_workbench.analysis.preparation.differencing import differencing
from pca_workbench.analysis.result import Result
from pca_workbench.analysis.settings import Scale
from pca_workbench.analysis.teaching.walkthrough import (
    Walkthrough,
    typeset,
    unit_factor,
    walkthrough,
)
from pca_workbench.analysis.validation.reconstruction import lost_shares
from pca_workbench.notes import breadth, counted, shortened
from pca_workbench.ui import show

MOST_FEATURES = 6
PAGE_WIDTH, NUMBER_WIDTH = 120, 12  # in letters
WORKED_TERMS = 3
SHARES_SHOWN = 8  # up to the first component that is dropped
DIVISORS: Mapping[Scale, tuple[str, str]] = {
    "standard": (
        "standard deviation",
        "That puts all features on one footing, so that none dominates through its unit.",
    ),
    "robust": (
        "interquartile range",
        "That range spans the middle half of the values, so a few extreme rows cannot set it.",
    ),
    "pareto": (
        "root of the standard deviation",
        "That tempers the features with a wide spread, while they still count for more.",
    ),
}


def standardise(result: Result) -> None:
    walk, fit = _walk(result), result.fit
    centred = rf"{_number(walk.prepared[0, 0])} - {_number(walk.mean[0])}"
    summaries = {"mean, μ": walk.mean}
    if result.fit.settings.scale == "center":
        show.lead(
            "Subtract each feature's mean, so that the rows are centred on zero. This analysis "
            "does not divide as well, so features with a wider spread count for more."
        )
        formula = r"x_{ij} = a_{ij} - \mu_j \qquad x_{11} = " + centred
    else:
        divisor, why = DIVISORS[result.fit.settings.scale]
        show.lead(
            f"Subtract each feature's mean, and divide by its spread: here the {divisor}. {why}"
        )
        formula = r"x_{ij} = \frac{a_{ij} - \mu_j}{s_j} \qquad x_{11} = "
        formula += rf"\frac{{{centred}}}{{{_number(walk.scale[0])}}}"
        summaries["spread, s"] = walk.scale
    st.latex(f"{formula} = {typeset(walk.scaled[0, 0])}")
    earlier = _earlier_steps(result)
    _matrix(
        f"A: the data, once prepared ({earlier})" if earlier else "A: the data",
        np.vstack([walk.prepared, *summaries.values()]),
        [*walk.labels, *summaries],
        walk.features,
    )
    _matrix("X: the result", walk.scaled, walk.labels, walk.features)
    _cut(walk.scaled, fit.n_rows, len(fit.features))
    if fit.variables.categories:
        show.notice(
            "Each value of a category is a column of 1 and 0. Its s is the root of the share of "
            "rows that have the value, so that a category weighs like a number in a component."
        )


def covariance(result: Result) -> None:
    walk, fit = _walk(result), result.fit
    show.lead(
        "The covariance matrix says, for each pair of features, how much they rise and fall "
        "together. Its diagonal holds each feature's own variance, and these add up to the total "
        "that the components will share out."
    )
    divisor = "n" if walk.divisor == fit.n_rows else "n - 1"
    st.latex(rf"C = \frac{{X^\top X}}{{{divisor}}} = \frac{{X^\top X}}{{{walk.divisor}}}")
    style = _digits(walk.covariance, 8)
    _matrix("C: the covariance matrix", walk.covariance, walk.features, walk.features, style)
    _cut(walk.covariance, len(fit.features), len(fit.features))
    if fit.variables.categories or not fit.uncertainty:
        show.notice(_about_the_diagonal(result, walk))
    if fit.uncertainty:
        show.notice(_about_the_gaps(result))


def eigenvectors(result: Result) -> None:
    walk, fit = _walk(result), result.fit
    show.lead(
        "An eigenvector is a direction that the covariance matrix stretches without turning it; "
        "these directions are the principal components. Its eigenvalue is the stretch, which "
        "equals the variance of the rows along it."
    )
    product = f"{_number(result.eigenvalues[0])} \\times {_number(walk.weights[0, 0])}"
    equals = r"\approx" if fit.uncertainty else "="
    worked = f"{typeset(walk.stretched[0])} {equals} {product}"
    st.latex(rf"C\,w = \lambda\,w \qquad (C\,w_1)_1 = {worked}")
    names = _names(result, walk.components)
    _matrix("λ: the eigenvalues", result.eigenvalues[None, walk.components], ["variance"], names)
    _matrix("w: the eigenvectors, one to a column", walk.weights, walk.features, names)
    _cut(walk.weights, len(fit.features), fit.rank)
    if fit.uncertainty:
        show.notice(_about_the_gaps(result))
    show.caption(
        "Each eigenvector has length 1 and is at right angles to the others. Its sign is "
        "arbitrary: flipped, it describes the same line."
    )


def choose(result: Result) -> None:
    walk, fit, k = _walk(result), result.fit, result.k
    show.lead(
        f"Keep the k eigenvectors with the largest eigenvalues: here {k:,}, with "
        f"{result.kept_share:.1%} of the variance. Side by side they form W, which has a row for "
        "each feature and a column for each kept component."
    )
    kept = float(result.eigenvalues[:k].sum())
    st.latex(
        r"W = [\,w_1 \cdots w_k\,] \qquad "
        r"\frac{\lambda_1 + \dots + \lambda_k}{\text{total variance}} = "
        rf"\frac{{{typeset(kept)}}}{{{typeset(kept / result.kept_share)}}} = "
        rf"{100 * result.kept_share:.1f}\%"
    )
    around = range(min(fit.rank, max(k + 1, len(walk.components))))[-SHARES_SHOWN:]
    shares = 100 * np.array([fit.ratios[around], np.cumsum(fit.ratios)[around]])
    names = [f"{result.name(c)}{'' if c < k else ', dropped'}" for c in around]
    _matrix("Variance", shares, ["share", "running total"], names, "%.1f%%")
    weights = walk.weights[:, walk.kept]
    _matrix("W: the kept eigenvectors", weights, walk.features, _names(result, walk.kept))
    _cut(weights, len(fit.features), k)


def project(result: Result) -> None:
    walk, fit = _walk(result), result.fit
    show.lead(
        "Multiply each scaled row by W: every score is a weighted sum of the row's values. The "
        f"{len(fit.features):,} features become {counted(result.k, 'score')} a row, which are "
        "what the maps draw."
    )
    worked = _sum(walk.scaled[0], walk.weights[:, 0], len(fit.features))
    st.latex(rf"Y = XW \qquad y_{{11}} = {worked} = {typeset(walk.projected[0, 0], 4)}")
    names, scores = _names(result, walk.kept), walk.projected[:, walk.kept]
    _matrix("Y: the scores", scores, walk.labels, names)
    _cut(scores, fit.n_rows, result.k)
    if result.settings.convention == "spss":
        title = "SPSS then divides each column by √λ, which gives the scores on the other pages"
        _matrix(title, result.scores(walk.kept)[: len(scores)], walk.labels, names)


def way_back(result: Result) -> None:
    walk, fit = _walk(result), result.fit
    lost = lost_shares(fit)[result.k]
    show.lead(
        "A row's scores are its short code: multiply them by the transpose of W and undo the "
        "scaling, and the row comes back in its own units. "
        + (
            f"It is not exact, because the dropped components held {lost:.1%} of the variance."
            if lost > 1e-12
            else "It is exact, because no component was dropped."
        )
    )
    rescaled = "" if result.fit.settings.scale == "center" else r"s_j\,"
    st.latex(rf"\hat X = Y W^\top \qquad \hat a_{{ij}} = {rescaled}\hat x_{{ij}} + \mu_j")
    title = "Â: rebuilt" + (", with the preparation undone too" if fit.model.recipe.steps else "")
    _matrix(title, walk.rebuilt, walk.labels, walk.features)
    _matrix("The originals", walk.raw, walk.labels, walk.features)
    _cut(walk.raw, fit.n_rows, len(fit.features))


def svd(result: Result) -> None:
    walk, fit = _walk(result), result.fit
    show.lead(
        "The singular value decomposition (SVD) splits X itself into three factors, and reaches "
        "the same answer without the covariance matrix. V holds the eigenvectors, UΣ holds the "
        "scores, and each singular value σ gives an eigenvalue."
    )
    st.latex(
        r"X = U \Sigma V^\top \qquad W = V_k \qquad Y = U_k \Sigma_k \qquad "
        rf"\lambda = \frac{{\sigma^2}}{{{walk.divisor}}}"
    )
    names, singular = _names(result, walk.components), walk.singular_values
    _matrix(
        "Σ: the singular values",
        np.array([singular, singular**2 / walk.divisor, result.eigenvalues[walk.components]]),
        ["σ", f"σ² / {walk.divisor:,}", "λ from step 3"],
        names,
    )
    _matrix("U: the scores over σ", walk.projected / singular, walk.labels, names)
    _cut(walk.projected, fit.n_rows, fit.rank)
    if fit.uncertainty:
        show.notice(_about_the_gaps(result))
    show.caption(
        f"Every route gives the same components. This analysis used the solver “{fit.model.solver}”"
        "; the Validate page checks it against a full SVD."
    )


def _walk(result: Result) -> Walkthrough:
    """With as many features as fit across the page."""
    letters = [breadth(name) for name in result.fit.features[:MOST_FEATURES]]
    widths = np.maximum(letters, NUMBER_WIDTH)
    fitting = int((widths.max() + np.cumsum(widths) <= PAGE_WIDTH).sum())
    return walkthrough(result, max(2, fitting))


def _about_the_diagonal(result: Result, walk: Walkthrough) -> str:
    n = result.fit.n_rows
    if result.fit.variables.categories:
        return (
            "On the diagonal, a number has about 1, and a category's value about 1 less its share "
            "of the rows: a rare value sets its rows further apart."
        )
    if result.fit.settings.scale != "standard":
        return "The diagonal is not 1, because these features were not scaled to equal variance."
    if walk.divisor == n or unit_factor(result) != 1:
        return (
            "The diagonal is exactly 1, because this tool's convention uses the same divisor for "
            "standard deviations and covariances. C is then the correlation matrix."
        )
    return (
        f"Why is the diagonal not 1? Step 1 took standard deviations over n = {n:,}, and this step "
        f"divides by n − 1, both as scikit-learn does. So each variance is {n:,} / {n - 1:,} = "
        f"{n / (n - 1):.8f}. The factor is the same in every cell, so it changes neither the "
        "directions nor their shares."
    )


def _about_the_gaps(result: Result) -> str:
    return (
        "Filled cells vary less than real ones would. The analysis adds what they lack "
        f"({100 * (1 - result.fit.known_share):.2g}% of the variance) to C, so its eigenvalues "
        "are a little larger than the filled table alone gives."
    )


def _earlier_steps(result: Result) -> str:
    fit = result.fit
    how = differencing(fit.table, fit.settings)
    return ", ".join([*([how.label()] if how else []), *fit.model.recipe.labels()])


def _names(result: Result, components: range) -> list[str]:
    return [result.name(component) for component in components]


def _number(value: float, digits: int = 6) -> str:
    """For a formula: in brackets where a sign would run into the operator before it."""
    text = typeset(value, digits)
    return f"({text})" if value < 0 or "times" in text else text


def _sum(values: Vector, weights: Vector, length: int) -> str:
    pairs = zip(values[:WORKED_TERMS], weights, strict=False)
    terms = [rf"{_number(value, 4)} \times {_number(weight, 4)}" for value, weight in pairs]
    return " + ".join(terms + [r"\dots"] * (length > len(terms)))


def _digits(values: Matrix, count: int) -> str:
    """Decimals that line up, unless the numbers are too large or small for that."""
    sizes = np.fmax.reduce(np.abs(values), axis=0)
    return f"%.{count}f" if ((sizes > 1e-2) & (sizes < 1e4)).all() else f"%.{count + 1}g"


def _matrix(
    title: str, values: Matrix, rows: Sequence[str], columns: Sequence[str], style: str = ""
) -> None:
    frame = pd.DataFrame(values, columns=list(columns))
    frame.insert(0, "", [shortened(name, 32) for name in rows])
    show.text(title)
    show.table(frame, style or _digits(values, 5), row_height=28)


def _cut(shown: Matrix, rows: int, columns: int) -> None:
    if shown.shape != (rows, columns):
        show.caption(
            f"The whole matrix is {rows:,} × {columns:,}; its top left "
            f"{shown.shape[0]} × {shown.shape[1]} is shown."
        )
