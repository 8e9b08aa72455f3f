"""The result in a few plain sentences."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from pca_workbench.analysis.components.associations import Track, tracking
from pca_workbench.analysis.components.interpretation import NAME_WIDTH
from pca_workbench.analysis.components.loadings import described
from pca_workbench.analysis.components.stability import LEAST_ROWS, stability
from pca_workbench.analysis.fitting.fit import Fit
from pca_workbench.analysis.result import Result
from pca_workbench.analysis.retention import parallel_analysis
from pca_workbench.analysis.rows.outlier_causes import row_cause, row_label
from pca_workbench.analysis.rows.outliers import outliers
from pca_workbench.notes import counted, listed, shortened

TRACKED_COMPONENTS = 4
WORTH_TELLING = 0.1  # of a component's variance, beyond chance
CHEAP_BOOTSTRAP_CELLS = 60_000


@dataclass(frozen=True)
class Finding:
    text: str  # plain, never Markdown or HTML
    page: str  # the address of the page that shows it


def findings(result: Result) -> tuple[Finding, ...]:
    """At most six, in reading order."""
    if is_noise(result.fit):
        found = [
            Finding(_no_structure(result), "variance"),
            Finding(_variance_kept(result), "variance"),
            Finding(
                "Do not read meaning into the components or the map: other rows would give "
                "different ones. Look at the features one at a time instead.",
                "loadings",
            ),
        ]
    else:
        found = [Finding(how_many(result), "variance")]
        leading = range(min(2, result.fit.rank))
        found += [Finding(described(result, c), "loadings") for c in leading]
    if tracked := _tracked_columns(result):
        found.append(Finding(tracked, "scores"))
    if result.fit.n_rows >= LEAST_ROWS:
        found.append(Finding(unusual_rows(result), "outliers"))
    if not is_noise(result.fit) and (doubt := next(_doubts(result), None)):
        found.append(doubt)
    return tuple(found)


def is_noise(fit: Fit) -> bool:
    """Stricter than parallel analysis, which finds a component in one noise table in twenty."""
    if fit.n_rows < LEAST_ROWS or not parallel_analysis.is_quick(fit):
        return False
    return bool(fit.ratios[0] <= parallel_analysis.noise(fit).ceiling)


def _percent(share: float) -> str:
    return f"{share:.1%}" if share < 0.1 or 0.99 <= share < 1 - 1e-9 else f"{share:.0%}"


def how_many(result: Result) -> str:
    """What the kept components hold, and how many of them are more than noise."""
    if is_noise(result.fit):
        return f"{_variance_kept(result)} None is clearly larger than random noise would give."
    return _variance_kept(result) + _above_noise(result)


def _variance_kept(result: Result) -> str:
    fit, k = result.fit, result.k
    kept = "all" if result.kept_share > 0.9995 else f"{result.kept_share:.1%}"
    if kept == "all" and result.kept_share < 1 - 1e-9:
        kept = "nearly all"
    subject = "One component holds" if k == 1 else f"{k:,} components hold"
    sentence = f"{subject} {kept} of the variation in the {len(fit.features):,} features"
    if k > 2:
        return f"{sentence}; the first two hold {_percent(fit.ratios[:2].sum())}."
    return f"{sentence}; the first holds {_percent(fit.ratios[0])}." if k == 2 else f"{sentence}."


def _no_structure(result: Result) -> str:
    return (
        "There is no clear structure: the features are about as unrelated as random noise. "
        f"The largest component holds {result.fit.ratios[0]:.1%} of the variation, which chance "
        "alone can give."
    )


def _above_noise(result: Result) -> str:
    fit = result.fit
    if fit.n_rows < LEAST_ROWS or not parallel_analysis.is_quick(fit):
        return ""
    count = parallel_analysis.count_above_noise(fit)
    if count >= result.k or result.k <= 2:
        return ""
    subject = "the first is" if count == 1 else f"the first {count:,} are"
    return f" Only {subject} larger than random noise would give."


def _tracked_columns(result: Result) -> str | None:
    """The one or two columns that the leading components follow most; None with no column."""
    count = min(max(2, result.k), TRACKED_COMPONENTS)
    tracks = tracking(result, count)
    if not tracks:
        return None
    ratios = result.ratios[:count]
    telling = [track for track in tracks if _followed(track).any()]
    telling.sort(key=lambda track: -(track.adjusted * _followed(track)) @ np.sqrt(ratios))
    if telling:
        return " ".join(_following(result, track, track is telling[0]) for track in telling[:2])
    names = [shortened(track.column, NAME_WIDTH) for track in tracks]
    if result.fit.n_rows < LEAST_ROWS:
        return f"There are too few rows to tell whether the components follow {listed(names, 3)}."
    return f"The leading components show no clear link with {listed(names, 3)}."


def _followed(track: Track) -> np.ndarray:
    return track.beyond_chance & (track.adjusted >= WORTH_TELLING)


def _following(result: Result, track: Track, is_first: bool) -> str:
    shares = np.where(_followed(track), track.adjusted, 0)
    best = [int(c) for c in np.argsort(-shares)[:2] if shares[c] >= 0.5 * shares.max()]
    column = shortened(track.column, NAME_WIDTH)
    if track.kind == "number":
        r = track.strength[best[0]]
        return (
            f"{result.name(best[0])} {'rises' if r > 0 else 'falls'} with {column} (r = {r:.2f})."
        )
    parts = [f"{track.shares[c]:.0%} of {result.name(c)}" for c in sorted(best)]
    degree = "clearly" if shares.max() >= 0.5 else "somewhat"
    luck = f" (chance alone would give {track.chance:.0%})" if track.chance >= 0.1 else ""
    if not is_first:
        return f"Rows also differ by {column}: {' and '.join(parts)}{luck}."
    return f"Rows differ {degree} by {column}, which accounts for {' and '.join(parts)}{luck}."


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
    if not (too_many or found.any_far):
        subject = "One passes" if count == 1 else f"{count:,} pass"
        luck = f"chance would give {by_chance}" if found.expected >= 0.5 else "that can be chance"
        return f"No row stands far out. {subject} a 99% limit, and {luck}."
    subject, which = (
        ("One row is", "It is") if count == 1 else (f"{count:,} rows are", "The most extreme is")
    )
    return (
        f"{subject} unusual (past a 99% limit), where chance would give {by_chance}. "
        f"{which} {row_label(result, int(worst[0]))}, {row_cause(result, int(worst[0]))}."
    )


def _doubts(result: Result) -> Iterator[Finding]:
    """The gravest first."""
    fit = result.fit
    if fit.n_rows < LEAST_ROWS:
        text = (
            f"With only {counted(fit.n_rows, 'row')}, these patterns may well be chance: "
            "they describe this table, and nothing beyond it."
        )
        yield Finding(text, "variance")
    for note in result.notes:
        if note.warning and note.code in _WARNINGS:
            yield Finding(f"Read this with care: {_WARNINGS[note.code]}.", "data")
    yield from _steadiness(result, only_doubts=True)
    if (shown := fit.ratios[:2].sum()) < 0.5:
        text = (
            f"The map of PC1 and PC2 shows only {_percent(shown)} of the variation, so rows that "
            "look close on it can still differ a lot."
        )
        yield Finding(text, "scores")
    yield from _steadiness(result, only_doubts=False)


_WARNINGS = {
    "transposed": "the table seems to have its variables in rows, and should be turned",
    "dominant-column": "one column's large numbers outweigh all the others",
    "dominant-row": "a single row shapes a leading component",
    "duplicate-columns": "some columns repeat others, and so count twice",
    "skewed-column": "in some columns a few very large values outweigh the rest",
    "filled-gaps": "many cells were empty, and hold estimates",
    "incomplete-rows": "most rows were left out for their gaps",
}


def _steadiness(result: Result, *, only_doubts: bool) -> Iterator[Finding]:
    fit = result.fit
    leading = fit.model.variances[:3]
    # In standard errors, were the data normal; a large table is resampled only if it is close.
    gaps = -np.diff(leading) / np.sqrt(leading[:-1] * leading[1:]) * np.sqrt(fit.n_rows) / 2
    worthwhile = fit.values.size <= CHEAP_BOOTSTRAP_CELLS or (gaps < 3.5).any()
    if fit.rank < 2 or not worthwhile or not parallel_analysis.is_quick(fit):
        return
    if (trust := stability(fit)) is None:
        return
    first, second = trust.verdicts[:2]
    one, two = result.name(0), result.name(1)
    if second.kind == "noise":
        text = f"Rely on {one} alone: {two} is no different from noise."
    elif first.kind == "tied":
        text = (
            f"{one} and {two} are so close in size that other rows could swap or mix them. "
            "Read them as a pair, not one by one."
        )
    elif second.neighbours:
        text = (
            f"{one} is stable, but {two} is so close in size to {result.name(2)} that other rows "
            "could swap or mix the two."
        )
    elif only_doubts:
        return
    elif not second.above_noise:
        text = f"{one} is stable. {two} is small, but it too comes back when rows are resampled."
    else:
        text = f"{one} and {two} are stable: resampling the rows gives much the same two."
    yield Finding(text, "variance")
