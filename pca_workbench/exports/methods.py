"""How an analysis was made: as a paragraph for a paper, and as a list of settings."""

from collections.abc import Iterator

from pca_workbench import __version__
from pca_workbench.analysis.conventions import TOOLS
from pca_workbench.analysis.fitting.selection import EMPTY, EXCLUDED, INCOMPLETE
from pca_workbench.analysis.result import Result
from pca_workbench.analysis.settings import MISSING_NAMES, SCALE_NAMES, Share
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
}


def software() -> str:
    return f"PCA Workbench {__version__}"


def methods_paragraph(result: Result) -> str:
    return " ".join([*_data(result), *_preparation(result), *_components(result)])


def _data(result: Result) -> Iterator[str]:
    fit = result.fit
    yield (
        f"Principal component analysis (PCA) was performed on {len(fit.features):,} variables "
        f"and {fit.n_rows:,} observations with {software()}."
    )
    if left_out := fit.selection.left_out:
        causes = [f"{len(rows):,} {_CAUSES.get(why, f'({why})')}" for why, rows in left_out.items()]
        count = fit.table.n_rows - fit.n_rows
        yield (
            f"Of {fit.table.n_rows:,} rows in the data, {count:,} "
            f"{'was' if count == 1 else 'were'} left out: {listed(causes)}."
        )
    if names := fit.columns("supplementary"):
        yield f"Supplementary variables ({listed(names)}) did not enter the fit."


def _preparation(result: Result) -> Iterator[str]:
    yield from result.fit.model.recipe.sentences()
    yield f"Variables were {_SCALING[result.settings.scale]}."


def _choice(result: Result) -> str:
    choice = result.settings.components
    if isinstance(choice, Share):
        return f"the fewest that explain at least {100 * choice.fraction:.4g}% of the variance"
    return f"chosen by {_RULES[choice]}" if isinstance(choice, str) else "chosen by the analyst"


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
    if flipped := _flipped(result):
        yield f"The sign of a component is arbitrary, and was reversed for {listed(flipped)}."
    if turned := result.rotation:
        how = "with Kaiser normalisation" if turned.method == "varimax" else "(power 4)"
        yield f"The first {turned.count} components were rotated by {turned.method} {how}."
    tool = TOOLS[result.settings.convention].name
    yield f"Eigenvalues and scores follow the conventions of {tool}."
    yield (
        "Observations were screened with Hotelling's T² and the squared residual Q against "
        "their 99% limits."
    )


def _flipped(result: Result) -> list[str]:
    return [f"PC{c + 1}" for c in result.kept if c in result.settings.flipped]


def settings_list(result: Result, data_name: str) -> list[tuple[str, str]]:
    """Each choice by its name, without those that do not apply."""
    fit, settings, read = result.fit, result.settings, result.fit.table.assumed
    logged = fit.model.recipe.logged
    pairs = {
        "Data": data_name,
        "Sheet": read.sheet,
        "Encoding": read.encoding,
        "Transposed": read.transpose and "yes",
        "Rows used": f"{fit.n_rows:,} of {fit.table.n_rows:,}",
        "Rows excluded": listed([f"{row + 1}" for row in settings.excluded], 200),
        "Features": f"{len(fit.features):,}",
        "Gaps": MISSING_NAMES[settings.missing],
        "Logarithm": listed(logged, 200),
        "Rows normalised (SNV)": settings.snv and "yes",
        "Scaling": SCALE_NAMES[settings.scale],
        "Components kept": f"{result.k:,}, {_choice(result)}",
        "Component names": listed(
            [result.name(c) for c in result.kept if result.given_name(c)], 50
        ),
        "Signs reversed": listed(_flipped(result), 50),
        "Rotation": result.rotation and settings.rotation,
        "Convention": TOOLS[settings.convention].name,
        "Solver": fit.model.solver,
        "Software": software(),
    }
    return [(name, value) for name, value in pairs.items() if value and isinstance(value, str)]
