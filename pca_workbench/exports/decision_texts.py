"""Segments and the ranking for the methods paragraph and for JSON."""

from collections.abc import Iterator
from typing import Any

from pca_workbench.analysis.result import Result
from pca_workbench.analysis.rows.derived import asked_ranking, asked_segments
from pca_workbench.analysis.rows.ranking import Ranking
from pca_workbench.analysis.rows.segmentation import RESAMPLES, SEARCHED_ROWS
from pca_workbench.analysis.rows.segments import Segments
from pca_workbench.notes import counted, listed

LISTED_RANKS = 10


def decision_methods(result: Result) -> Iterator[str]:
    """Sentences on the segments and the ranking, where they were asked for."""
    if found := asked_segments(result):
        yield from _segment_methods(found)
    if ranked := asked_ranking(result):
        yield from _ranking_methods(ranked)


def _segment_methods(found: Segments) -> Iterator[str]:
    yield (
        f"Observations were divided into {found.count} segments by k-means on the scores of "
        f"{counted(found.width, 'leading principal component')}."
    )
    sampled = found.result.fit.n_rows > SEARCHED_ROWS
    yield (
        "Compared with evenly filled reference clouds, the density between segments "
        f"{'fell' if found.natural else 'did not everywhere fall'} further than chance would give, "
        f"and over {RESAMPLES} bootstrap resamples {found.split.kept_overall:.0%} of observations "
        "kept their segment"
        + (f" (both judged on a random {SEARCHED_ROWS:,} observations)." if sampled else ".")
    )


def _ranking_methods(found: Ranking) -> Iterator[str]:
    kept = counted(found.result.k, "retained component")
    index = {
        "weights": f"the mean of the standardised variables, each weighted by its communality on "
        f"the {kept}",
        "textbook": f"the sum of the scores on the {kept}, each weighted by its share of their "
        "variance and pointed towards better values",
        "pc1": "the score on the first component, pointed towards better values",
    }[found.method]
    yield f"Observations were ranked by {index}."
    if lower := found.lower_is_better:
        yield f"Lower values counted as better in {listed(lower, 20)}, and higher ones elsewhere."
    else:
        yield "Higher values counted as better in every variable."
    resamples = found.variants.resamples
    yield (
        "Rank intervals hold 90% of the ranks under three weightings (communalities, variance "
        "shares and the first component)"
        + (f", each learnt from the data and from {resamples} resamples." if resamples else ".")
    )


def decision_summary(result: Result) -> dict[str, Any]:
    """The keys `segments` and `ranking`, each only where it was asked for."""
    summary = {}
    if found := asked_segments(result):
        summary["segments"] = _segment_summary(found)
    if ranked := asked_ranking(result):
        summary["ranking"] = _ranking_summary(ranked)
    return summary


def _segment_summary(found: Segments) -> dict[str, Any]:
    return {
        "count": found.count,
        "suggested": found.suggested,
        "natural": found.natural,
        "verdict": found.verdict,
        "components": found.width,
        "kept_when_resampled": found.split.kept_overall,
        "names": list(found.names),
        "sizes": found.split.sizes.tolist(),
        "descriptions": [profile.sentence for profile in found.profiles],
    }


def _ranking_summary(found: Ranking) -> dict[str, Any]:
    fit, standings = found.result.fit, found.standings
    top = standings.order[:LISTED_RANKS]
    span = found.intervals(top)
    columns = {
        "name": fit.labels(top),
        "row": (fit.rows[top] + 1).tolist(),
        "index": standings.index[top].tolist(),
        "rank": standings.ranks[top].tolist(),
        "best_rank": span.best.tolist(),
        "worst_rank": span.worst.tolist(),
    }
    rows = zip(*columns.values(), strict=True)
    return {
        "method": found.method,
        "lower_is_better": list(found.lower_is_better),
        "weights": dict(zip(fit.features, found.weights.tolist(), strict=True)),
        "wrong_way": found.wrong_way,
        "top": [dict(zip(columns, row, strict=True)) for row in rows],
    }
