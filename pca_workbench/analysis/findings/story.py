"""Which findings to tell, in which order: what the table holds first, then the method."""

from collections.abc import Iterator

import numpy as np

from pca_workbench.analysis.components.associations import telling
from pca_workbench.analysis.components.interpretation import described, leading_variables
from pca_workbench.analysis.components.stability import LEAST_ROWS
from pca_workbench.analysis.findings.finding import Finding, percent
from pca_workbench.analysis.findings.groups import association_verdict, group_headline
from pca_workbench.analysis.findings.trust import doubts, how_many, is_noise
from pca_workbench.analysis.result import Result
from pca_workbench.analysis.rows.derived import asked_ranking, asked_segments
from pca_workbench.analysis.rows.unusual import unusual_rows

ALWAYS_TOLD = 2
MOST_TOLD = 6


def findings(result: Result) -> tuple[Finding, ...]:
    """In reading order. The first is the headline."""
    return (*_on_the_table(result), *_on_the_method(result))


def _on_the_table(result: Result) -> Iterator[Finding]:
    fit = result.fit
    column = next((track.column for track in telling(result)), None)
    if is_noise(fit):
        yield Finding(
            f"There is no clear structure: the {len(fit.variables):,} features are about as "
            "unrelated as random noise. Other rows would give another map, so look at the features "
            "one at a time.",
            "variance",
        )
    else:
        by_group = group_headline(result)
        yield Finding(by_group or _headline(result), "scores", column=column if by_group else None)
        yield from (component_finding(result, component) for component in _told(result))
    # That a tiny table or mere noise follows no column is left to the page about those columns.
    can_tell = fit.n_rows >= LEAST_ROWS and not is_noise(fit)
    if (column or can_tell) and (verdict := association_verdict(result)):
        yield Finding(verdict, "scores", column=column)
    if fit.pending:
        return
    if parts := asked_segments(result):
        yield Finding(parts.finding, "segments")
    if standings := asked_ranking(result):
        yield Finding(standings.finding, "ranking")
    if fit.n_rows >= LEAST_ROWS:
        yield Finding(unusual_rows(result), "outliers")


def _on_the_method(result: Result) -> Iterator[Finding]:
    yield Finding(how_many(result), "variance", on_method=True)
    if not (result.fit.pending or is_noise(result.fit)) and (doubt := next(doubts(result), None)):
        yield doubt


def _headline(result: Result) -> str:
    subject, share = f"The {result.fit.n_rows:,} {result.rows_noun}", percent(result.ratios[0])
    if result.rotation:
        count, together = result.rotation.count, percent(result.rotation.ratios.sum())
        return f"{subject} differ in {count} main ways, which hold {together} of their differences."
    return (
        f"{subject} differ most in {leading_variables(result, 0)}: one pattern that holds {share} "
        "of their differences."
    )


def _told(result: Result) -> list[int]:
    """Those above noise that are on the first map, rotated or named."""
    sound = result.rotation.count if result.rotation else result.n_above_noise
    return [
        component
        for component in range(min(result.available, MOST_TOLD))
        if result.given_name(component)
        or result.is_rotated(component)
        or component < np.clip(ALWAYS_TOLD if sound is None else sound, 1, ALWAYS_TOLD)
    ]


def component_finding(result: Result, component: int) -> Finding:
    return Finding(described(result, component), "loadings", component)
