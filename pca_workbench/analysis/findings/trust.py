"""How far to trust a result: what is noise, what the map leaves out, and what is stable."""

from collections.abc import Iterator, Sequence

import numpy as np

from pca_workbench.analysis.components.stability import LEAST_ROWS, stability
from pca_workbench.analysis.findings.finding import Finding, percent
from pca_workbench.analysis.fitting.fit import Fit
from pca_workbench.analysis.result import Result
from pca_workbench.analysis.retention import parallel_analysis
from pca_workbench.notes import counted, listed

CHEAP_BOOTSTRAP_CELLS = 60_000


def is_noise(fit: Fit) -> bool:
    """Stricter than parallel analysis, which finds a component in one noise table in twenty."""
    if fit.rank == fit.variables.dimensions > 1 and np.ptp(fit.ratios) < 1e-9:
        return True  # a balanced design, in which no direction comes first
    if fit.n_rows < LEAST_ROWS or not parallel_analysis.is_quick(fit):
        return False
    return bool(fit.ratios[0] <= parallel_analysis.noise(fit).ceiling)


def how_many(result: Result) -> str:
    """Which components are worth reading, and how many are kept: two numbers, for two purposes."""
    fit = result.fit
    count = result.n_above_noise if fit.n_rows >= LEAST_ROWS else None
    if fit.pending:
        return (
            f"The first two components hold {percent(fit.ratios[:2].sum())} of the variation. "
            "The others are still being counted."
        )
    kept = "all" if result.kept_share > 0.9995 else f"{result.kept_share:.1%}"
    if kept == "all" and result.kept_share < 1 - 1e-9:
        kept = "nearly all"
    subject = "One component holds" if result.k == 1 else f"{result.k:,} components hold"
    holding = f"{subject} {kept} of the variation in the {len(fit.variables):,} features"
    if count is None:
        return f"{holding}."
    if is_noise(fit):
        return f"{holding}. None is clearly larger than random noise would give."
    if count >= result.k:
        more = count - result.k
        also = {0: "", 1: " So is the next."}.get(more, f" So are {more:,} more.")
        subject = "It is" if result.k == 1 else "Each is"
        return f"{holding}. {subject} larger than random noise would give.{also}"
    subject = "the first is" if count == 1 else f"the first {count:,} are"
    return (
        f"{holding}, and are kept to stand in for them. Only {subject} larger than random noise "
        "would give, and worth interpreting."
    )


def map_verdict(result: Result, components: Sequence[int]) -> str:
    """How much of the analysed columns a map of these components shows."""
    shown = sorted({c for c in components if c < result.available})
    return (
        f"Rows that lie close together are alike. {listed([result.name(c) for c in shown])} "
        f"show{'s' if len(shown) == 1 else ''} {percent(result.ratios[shown].sum())} of the "
        f"variation in the {len(result.fit.variables):,} features analysed."
    )


def doubts(result: Result) -> Iterator[Finding]:
    """The gravest first."""
    fit = result.fit
    if fit.n_rows < LEAST_ROWS:
        text = (
            f"With only {counted(fit.n_rows, 'row')}, these patterns may well be chance: "
            "they describe this table, and nothing beyond it."
        )
        yield Finding(text, "variance", on_method=True)
    yield from _steadiness(result, only_doubts=True)
    if (shown := result.ratios[:2].sum()) < 0.5:
        text = (
            f"The map of {result.code(0)} and {result.code(1)} shows only {percent(shown)} of the "
            "variation, so rows that look close on it can still differ a lot."
        )
        yield Finding(text, "scores", on_method=True)
    yield from _steadiness(result, only_doubts=False)


def _steadiness(result: Result, *, only_doubts: bool) -> Iterator[Finding]:
    fit = result.fit
    leading = fit.model.variances[:3]
    # In standard errors, were the data normal; a large table is resampled only if it is close.
    gaps = -np.diff(leading) / np.sqrt(leading[:-1] * leading[1:]) * np.sqrt(fit.n_rows) / 2
    worthwhile = fit.values.size <= CHEAP_BOOTSTRAP_CELLS or (gaps < 3.5).any()
    if fit.rank < 2 or result.rotation or not worthwhile or not parallel_analysis.is_quick(fit):
        return
    if (trust := stability(fit)) is None:
        return
    first, second = trust.verdicts[:2]
    one, two = result.name(0), result.name(1)
    if first.kind == "tied":
        text = f"Other rows could swap or mix {one} and {two}. Read them as a pair, not one by one."
    elif second.neighbours and second.above_noise:
        text = f"{one} is stable, but other rows could swap or mix {two} and {result.name(2)}."
    elif only_doubts:
        return
    elif not second.above_noise:
        text = f"{one} is stable: resampling the rows gives much the same one."
    else:
        text = f"{one} and {two} are stable: resampling the rows gives much the same two."
    yield Finding(text, "variance", on_method=True)
