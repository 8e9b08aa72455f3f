"""One table under two choices of rows or preparation, and what moved between them."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from pca_engine import Matrix, Vector
from pca_workbench.analysis.arrays import Rows, sample_rows
from pca_workbench.analysis.components.associations import tracking
from pca_workbench.analysis.preparation.filters import by_column
from pca_workbench.analysis.preparation.presets import steps_for
from pca_workbench.analysis.result import Result
from pca_workbench.analysis.settings import PREPARATION_FIELDS, Settings
from pca_workbench.notes import shortened

Occasion = Literal["last", "plain", "scaling"]

ALIKE, RELATED = 0.95, 0.7  # correlations
LEAST_SHARED_ROWS = 5
MOST_ROWS = 50_000
NOTABLE = 0.2  # a change in a share of PC1


def occasions(
    now: Settings, previous: Settings | None
) -> dict[Occasion, tuple[Settings, Settings]]:
    """The comparisons worth making, each as the settings before and after."""
    # Each side would have segments and ranks of its own, under the same names.
    now = replace(now, segments=None, rank=None)
    plain = now.changed(**steps_for("none"), where=(), excluded=())
    found: dict[Occasion, tuple[Settings, Settings]] = {}
    if previous and previous.for_fit() != now.for_fit():
        found["last"] = now.with_fit_of(previous), now
    if plain.for_fit() not in (now.for_fit(), previous and previous.for_fit()):
        found["plain"] = plain, now
    return found | {"scaling": (replace(now, scale="center"), replace(now, scale="standard"))}


@dataclass(frozen=True, eq=False)
class BeforeAfter:
    """Principal components, never rotated. Those of `before` point as those of `after` do."""

    before: Result
    after: Result
    likeness: Matrix  # between the first components before (rows) and after (columns)
    by_rows: bool  # whether that correlates scores, or else the features' weights

    @property
    def same_units(self) -> bool:
        """True where only the rows differ, so that both maps can share their axes' ranges."""
        one, other = self.before.fit, self.after.fit
        return one.features == other.features and all(
            getattr(one.settings, name) == getattr(other.settings, name)
            for name in PREPARATION_FIELDS
        )

    @cached_property
    def shared_features(self) -> tuple[Rows, Rows]:
        return _shared_features(self.before, self.after)

    @property
    def titles(self) -> tuple[str, str]:
        """What sets each side apart from the other."""
        one, other = (re.split(" · |; ", result.basis) for result in (self.before, self.after))
        return _apart(one, other), _apart(other, one)

    @property
    def verdict(self) -> str:
        before, after = self.before.ratios[0], self.after.ratios[0]
        shares = f"PC1 carries {after:.1%} of the variance, against {before:.1%} before."
        causes = (_on_totals(self), _on_columns(self), _on_features(self))
        return " ".join([_on_pattern(self), shares, *list(filter(None, causes))[:2]])


def before_and_after(before: Result, after: Result, shown: Result) -> BeforeAfter:
    """`shown` is the analysis on the other pages, whose directions both sides take."""
    is_shown = after.fit.settings == shown.fit.settings
    after = after.unrotated if is_shown else _pointed(after, shown.unrotated)
    before = _pointed(before, after)
    return BeforeAfter(before, after, *_likeness(before, after))


def leading(result: Result) -> range:
    return range(min(2, result.available))


def _pointed(result: Result, model: Result) -> Result:
    """With each leading component running as the model's that is most like it."""
    # Names were given to the components on show, and may not fit these.
    settings = replace(result.settings, rotation="none", flipped=(), aligned=(), names=())
    likeness, _ = _likeness(Result(result.fit, settings), model)
    against = [c for c, row in enumerate(likeness) if row[np.abs(row).argmax()] < 0]
    return Result(result.fit, replace(settings, aligned=tuple(against)))


def _likeness(one: Result, other: Result) -> tuple[Matrix, bool]:
    _, own, theirs = np.intersect1d(one.fit.rows, other.fit.rows, True, return_indices=True)
    # A level and its change have nothing in common row by row, even under one pattern.
    by_rows = len(own) >= min(LEAST_SHARED_ROWS, one.fit.n_rows, other.fit.n_rows)
    if by_rows := by_rows and one.settings.change == other.settings.change:
        some = sample_rows(len(own), MOST_ROWS)
        first, second = one.scores(leading(one)), other.scores(leading(other))
        first, second = first[own[some]], second[theirs[some]]
        first, second = first - first.mean(axis=0), second - second.mean(axis=0)
    else:
        own, theirs = _shared_features(one, other)
        first, second = one.weights(leading(one))[own], other.weights(leading(other))[theirs]
    lengths = np.outer(np.linalg.norm(first, axis=0), np.linalg.norm(second, axis=0))
    return first.T @ second / np.where(lengths > 0, lengths, np.inf), by_rows


def _shared_features(one: Result, other: Result) -> tuple[Rows, Rows]:
    places = {name: index for index, name in enumerate(other.fit.features)}
    pairs = [(index, places[name]) for index, name in enumerate(one.fit.features) if name in places]
    own, theirs = np.array(pairs, dtype=np.intp).reshape(-1, 2).T
    return own, theirs


def _apart(parts: list[str], others: list[str]) -> str:
    return ", ".join(part for part in parts if part not in others)


def _on_pattern(both: BeforeAfter) -> str:
    likeness = np.abs(both.likeness)
    measure = "scores correlate" if both.by_rows else "weights agree"
    first = f"its {measure} at {likeness[0, 0]:.2f} with the earlier ones"
    if len(likeness) > 1 and likeness[1, 0] > max(RELATED, likeness[0, 0]):
        return f"What was PC2 now comes first: their {measure} at {likeness[1, 0]:.2f}."
    if likeness[0, 0] < RELATED:
        return f"PC1 now shows another pattern: {first}."
    if likeness[0, 0] < ALIKE:
        return f"PC1 has shifted: {first}."
    if min(likeness.shape) > 1 and likeness[1, 1] < ALIKE:
        return f"PC1 hardly moves, but PC2 does: their {measure} at {_pair(likeness)}."
    if min(likeness.shape) > 1:
        return f"The map hardly moves: PC1's and PC2's {measure} at {_pair(likeness)}."
    return f"PC1 hardly moves: {first}."


def _pair(likeness: Matrix) -> str:
    return f"{likeness[0, 0]:.2f} and {likeness[1, 1]:.2f} with the earlier ones"


def _on_totals(both: BeforeAfter) -> str | None:
    """Where a step evens out the rows' levels, whether those were what PC1 showed."""
    one, other = both.before.settings, both.after.settings
    if (one.normalise, one.snv) == (other.normalise, other.snv):
        return None
    before, after = _with_totals(both.before), _with_totals(both.after)
    if max(before, after) < RELATED or abs(before - after) < NOTABLE:
        return None
    return f"Its correlation with each row's total went from {before:.2f} to {after:.2f}."


def _with_totals(result: Result) -> float:
    fit = result.fit
    positions = sample_rows(fit.n_rows, max(20, 2_000_000 // len(fit.inputs)))
    totals = np.nansum(fit.raw(positions)[:, : len(fit.selection.numbers)], axis=1)
    scores = result.scores([0])[positions, 0]
    return float(abs(np.corrcoef(totals, scores)[0, 1])) if np.ptp(totals) > 0 else 0.0


def _on_columns(both: BeforeAfter) -> str | None:
    """The column outside the PCA whose hold on PC1 changed most."""
    # That a column which the filter narrowed explains less is no news.
    narrowed = by_column(
        both.after.fit.table, both.before.settings.where + both.after.settings.where
    )
    earlier = {
        each.column: each for each in tracking(both.before, 1) if each.column not in narrowed
    }
    pairs = [
        (earlier[track.column], track)
        for track in tracking(both.after, 1)
        if track.column in earlier
        and (track.beyond_chance | earlier[track.column].beyond_chance)[0]
    ]
    moves = [abs(after.adjusted[0] - before.adjusted[0]) for before, after in pairs]
    if max(moves, default=0) < NOTABLE:
        return None
    before, after = pairs[int(np.argmax(moves))]
    return (
        f"Now {shortened(after.column)} accounts for {after.shares[0]:.0%} of PC1, against "
        f"{before.shares[0]:.0%} before."
    )


def _on_features(both: BeforeAfter) -> str | None:
    """The feature whose part in PC1 changed most; one that a side lacks has none there."""
    before, after = (_parts(result) for result in (both.before, both.after))
    name = max(before | after, key=lambda name: abs(before.get(name, 0) - after.get(name, 0)))
    was, now = before.get(name, 0), after.get(name, 0)
    if abs(was - now) < NOTABLE:
        return None
    return f"Now {shortened(name)} makes up {now:.1%} of PC1, against {was:.1%} before."


def _parts(result: Result) -> dict[str, float]:
    squares: Vector = result.weights([0])[:, 0] ** 2
    return dict(zip(result.fit.features, squares.tolist(), strict=True))
