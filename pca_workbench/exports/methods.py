"""How an analysis was made: as a paragraph for a paper, and as a list of settings."""

from collections.abc import Iterator

from pca_workbench import __version__
from pca_workbench.analysis.conventions import TOOLS
from pca_workbench.analysis.fitting.selection import EMPTY, EXCLUDED, INCOMPLETE
from pca_workbench.analysis.preparation.differencing import differencing
from pca_workbench.analysis.preparation.filters import OUTSIDE, by_column, filter_words
from pca_workbench.analysis.result import Result
from pca_workbench.analysis.rows.index import METHOD_NAMES
from pca_workbench.analysis.settings import MISSING_NAMES, SCALE_NAMES, Share
from pca_workbench.exports.decision_texts import decision_methods
from pca_workbench.notes import listed

_SCALING = {
    "standard": "centred and scaled to unit variance",
    "center": "centred but not scaled",
    "robust": "centred on their means and divided by their interquartile ranges",
    "pareto": "centred and divided by the square roots of their standard deviations (Pareto)",
}
_RULES = {
    "kaiser": "Kaiser's rule (eigenvalues above their mean)",
    "broken-stick": "the broken-stick rule",
    "parallel": "parallel analysis",
    "mle": "Minka's maximum-likelihood estimate",
    "cv": "cross-validation",
}
_CAUSES = {
    EXCLUDED: "excluded by the analyst",
    EMPTY: "with no measurement",
    INCOMPLETE: "with missing values",
    OUTSIDE: OUTSIDE,
}


def software() -> str:
    return f"PCA Workbench {__version__}"


def left_out_words(reason: str) -> str:
    """To follow a count of rows."""
    return _CAUSES.get(reason, f"({reason})")


def methods_paragraph(result: Result) -> str:
    parts = (_data, row_choice, _preparation, _components, _rotation, _screening, decision_methods)
    return " ".join(sentence for part in parts for sentence in part(result))


def _data(result: Result) -> Iterator[str]:
    fit = result.fit
    yield (
        f"Principal component analysis (PCA) was performed on {len(fit.variables):,} variables "
        f"and {fit.n_rows:,} observations with {software()}."
    )
    if names := fit.columns("supplementary"):
        yield f"Supplementary variables ({listed(names)}) did not enter the fit."


def filter_text(result: Result) -> str:
    """Where rows go unnamed, without the values of a column that would name them."""
    fit, where = result.fit, result.settings.where
    columns = list(by_column(fit.table, where))
    if fit.anonymous and any(fit.selection.roles[name].role == "ignore" for name in columns):
        return f"a condition on {listed(columns)}"
    return filter_words(fit.table, where)


def row_choice(result: Result) -> Iterator[str]:
    """How the rows that were analysed came from those of the file."""
    fit = result.fit
    if changes := differencing(fit.table, fit.settings):
        yield changes.sentence()
    if words := filter_text(result):
        yield f"The rows were filtered ({words})."
    if left_out := fit.selection.left_out:
        causes = [f"{len(rows):,} {left_out_words(why)}" for why, rows in left_out.items()]
        count = fit.table.n_rows - fit.n_rows
        first = next(iter(left_out))
        rest = f": {listed(causes, 8)}" if causes[1:] else f" ({_CAUSES.get(first, first)})"
        verb = "was" if count == 1 else "were"
        yield f"Of {fit.table.n_rows:,} rows in the data, {count:,} {verb} left out{rest}."


def _preparation(result: Result) -> Iterator[str]:
    fit = result.fit
    yield from fit.model.recipe.sentences()
    if fit.variables.numbers:
        subject = "Numeric variables" if fit.variables.categories else "Variables"
        yield f"{subject} were {_SCALING[fit.settings.scale]}."


def _choice(result: Result) -> str:
    choice = result.settings.components
    if not isinstance(choice, Share):
        return f"chosen by {_RULES[choice]}" if isinstance(choice, str) else "chosen by the analyst"
    if result.kept_share < choice.fraction - 1e-9:
        return "all that were computed"
    return f"the fewest that explain at least {100 * choice.fraction:.4g}% of the variance"


def _components(result: Result) -> Iterator[str]:
    fit, k = result.fit, result.k
    shares = [f"PC{c + 1} {fit.ratios[c]:.1%}" for c in result.kept[:3]]
    yield (
        f"{'One component was' if k == 1 else f'{k:,} components were'} retained "
        f"({_choice(result)}), accounting for {result.kept_share:.1%} of the total variance"
        + ("." if k == 1 else f" ({', '.join(shares)}).")
    )
    if not fit.complete:
        yield f"Only the first {fit.rank} components were computed ({fit.model.solver} solver)."
    if result.settings.components != "parallel" and (count := result.n_above_noise) is not None:
        subject = {0: "no component was", 1: "one component was"}.get(count)
        yield f"By parallel analysis, {subject or f'{count:,} components were'} larger than noise."


def _rotation(result: Result) -> Iterator[str]:
    settings = result.settings
    if turned := result.rotation:
        how = "varimax" if turned.method == "varimax" else "promax (power 4)"
        if turned.method == "varimax" or settings.convention == "spss":
            how += " with Kaiser normalisation"
        yield f"The first {turned.count} components were rotated by {how}."
    if flipped := _flipped(result):
        yield f"The sign of a component is arbitrary, and was reversed for {listed(flipped)}."
    yield f"Eigenvalues and scores follow the conventions of {TOOLS[settings.convention].name}."


def _flipped(result: Result) -> list[str]:
    """By the user. Axes that were only kept pointing as before a refit do not count."""
    settings = result.settings
    plain = [f"PC{c + 1}" for c in result.kept if c in settings.flipped]
    return plain + [result.code(c) for c in settings.rotated_flipped if result.is_rotated(c)]


def _screening(result: Result) -> Iterator[str]:
    start = "Observations were screened with Hotelling's T² and the squared residual Q"
    if result.settings.limits == "classical":
        yield f"{start} against their classical 99% limits."
    else:
        yield (
            f"{start}, against limits set from the median and 88th percentile of each distance's "
            "cube root, and for single extreme values and small groups apart."
        )


def settings_list(result: Result, data_name: str) -> list[tuple[str, str]]:
    """Each choice by its name, without those that do not apply."""
    fit, settings, read = result.fit, result.settings, result.fit.table.assumed
    logged = fit.model.recipe.logged
    pairs = {
        "Data": data_name,
        "Sheet": read.sheet,
        "Encoding": read.encoding,
        "Transposed": read.transpose and "yes",
        "Filter": filter_text(result),
        "Rows used": f"{fit.n_rows:,} of {fit.table.n_rows:,}",
        "Rows excluded": listed([f"{row + 1}" for row in settings.excluded], 200),
        "Features": f"{len(fit.variables):,}",
        "Categories": listed([category.name for category in fit.variables.categories], 200),
        "Gaps": MISSING_NAMES[settings.missing],
        "Changes": (changes := differencing(fit.table, fit.settings)) and changes.label(),
        "Preparation": ", ".join(fit.model.recipe.labels()),
        "Logarithm": listed(logged, 200),
        "Scaling": SCALE_NAMES[fit.settings.scale],
        "Components kept": f"{result.k:,}, {_choice(result)}",
        "Component names": listed(
            [result.name(c) for c in result.kept if result.given_name(c)], 50
        ),
        "Signs reversed": listed(_flipped(result), 50),
        "Rotation": result.rotation and settings.rotation,
        "Outlier limits": settings.limits,
        "Segments": settings.segments is not None and str(settings.segments),
        "Ranking": settings.rank and METHOD_NAMES[settings.rank],
        "Lower is better": settings.rank and listed(settings.lower_is_better, 200),
        "Convention": TOOLS[settings.convention].name,
        "Solver": fit.model.solver,
        "Software": software(),
    }
    return [(name, value) for name, value in pairs.items() if value and isinstance(value, str)]
