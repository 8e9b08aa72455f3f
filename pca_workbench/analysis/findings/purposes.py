"""The two numbers of components, and what each is for."""

from typing import NamedTuple

from pca_workbench.analysis.findings.trust import is_noise
from pca_workbench.analysis.result import Result
from pca_workbench.analysis.retention.rules import METHODS, reached_share
from pca_workbench.analysis.settings import Share


class Purpose(NamedTuple):
    heading: str
    text: str


def to_interpret(result: Result) -> Purpose:
    count, fit = result.n_above_noise, result.fit
    if count is None:
        if fit.pending:
            return Purpose("To interpret: still counting", "Those larger than noise would give.")
        if fit.n_rows <= 2:
            return Purpose("To interpret: none for sure", "Two rows cannot be told from noise.")
        return Purpose(
            "To interpret: not counted",
            "On a table this large that takes a while: open “Compare the rules” below.",
        )
    if not count or is_noise(fit):
        return Purpose(
            "To interpret: none for sure",
            "Unrelated columns would give components about as large as these.",
        )
    return Purpose(
        f"To interpret: {'at least ' if count == fit.rank and not fit.complete else ''}{count:,}",
        "Those larger than noise would give. They are the ones to describe, name and rotate.",
    )


def to_keep(result: Result) -> Purpose:
    fit, choice = result.fit, result.settings.components
    use = "They stand in for the features in exports and reconstructions."
    if fit.pending:
        return Purpose("To keep: still counting", use)
    if isinstance(choice, str):
        why = f"By the rule “{METHODS[choice].name}”."
    elif not isinstance(choice, Share):
        why = "The number that was chosen."
    elif reached_share(fit, choice) is None:
        why = f"All that were computed; they fall short of {100 * choice.fraction:.3g}%."
    else:
        why = f"The fewest that reach {100 * choice.fraction:.3g}%."
    return Purpose(f"To keep: {result.k:,} ({result.kept_share:.1%})", f"{why} {use}")
