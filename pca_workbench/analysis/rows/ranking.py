"""The rows in the order of an index, as the user asked for it, and what can be said of them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pca_engine import Vector
from pca_workbench.analysis.arrays import Rows
from pca_workbench.analysis.data.timeline import entity_column, timeline
from pca_workbench.analysis.result import Result
from pca_workbench.analysis.roles.reasons import Reason
from pca_workbench.analysis.rows.index import Standings, directions, standings
from pca_workbench.analysis.rows.profiles import is_relative
from pca_workbench.analysis.rows.rank_intervals import Intervals, Variants, is_open, variants
from pca_workbench.analysis.settings import Ranking as Method
from pca_workbench.notes import Fix, Note, Refusal, counted, listed, shortened

JUDGED_RANKS = 20
NOTICEABLE = 0.1  # of the largest part of a row's index
MUCH_ESTIMATED = 0.25
AGAINST = -0.3  # a correlation with PC1, once PC1 points as most indicators do


@dataclass(frozen=True, eq=False)
class Parts:
    """One row's index, by indicator."""

    parts: Vector  # they sum to its index
    cells: Vector  # as the file has them; NaN where the part rests on an estimate


@dataclass(frozen=True, eq=False)
class Ranking:
    """Computed from the fit's own axes, so no flip, convention or rotation changes a rank."""

    result: Result
    method: Method

    @cached_property
    def lower_is_better(self) -> tuple[str, ...]:
        """Those of the marked columns that are indicators, in the table's order."""
        marked = set(self.result.settings.lower_is_better)
        return tuple(name for name in self.result.fit.features if name in marked)

    @cached_property
    def standings(self) -> Standings:
        return standings(self.result.fit, self.result.k, self.method, self.lower_is_better)

    @cached_property
    def variants(self) -> Variants:
        return variants(self.result.fit, self.result.k, self.method, self.lower_is_better)

    @cached_property
    def weights(self) -> Vector:
        """Each standardised indicator's share of the say; negative if it counts the wrong way."""
        fit = self.result.fit
        weights = self.standings.scale.coefficients * np.sqrt(fit.column_variances)
        weights *= directions(fit, self.lower_is_better) / np.abs(weights).sum()
        return np.where(np.abs(weights) < 1e-12, 0, weights)

    @property
    def wrong_way(self) -> list[str]:
        """The indicators in which doing better lowers the index, the weightiest first."""
        order = np.argsort(self.weights, kind="stable")[: np.count_nonzero(self.weights < 0)]
        return [self.result.fit.features[at] for at in order]

    def intervals(self, positions: Rows) -> Intervals:
        ranks = self.standings.ranks[positions]
        return self.variants.intervals(self.result.fit, positions, self.method, ranks)

    def clear_of_next(self, count: int) -> np.ndarray:
        """For the first rows of the ranking: whether each can be told from the one after it."""
        indices = self.variants.indices_of(self.result.fit, self.standings.order[: count + 1])
        return ~is_open(self.variants.leads(indices[:, :-1], indices[:, 1:]))

    def rivals(self, position: int) -> Rows:
        """The rows that this one cannot be told from, the nearest in rank first."""
        found, ranks = self.variants, self.standings.ranks
        own = found.indices_of(self.result.fit, np.array([position]))
        rivals = found.compared[is_open(found.leads(own, found.indices))]
        rivals = rivals[rivals != position]
        return rivals[np.argsort(np.abs(ranks[rivals] - ranks[position]), kind="stable")]

    def parts(self, position: int) -> Parts:
        fit, row = self.result.fit, np.array([position])
        cells = dict(zip(fit.inputs, fit.raw(row)[0].tolist(), strict=True))
        return Parts(
            fit.model.scaled(fit.values[row])[0] * self.standings.scale.coefficients,
            np.array([cells[name] for name in fit.features]),
        )

    def _label(self, position: int) -> str:
        return shortened(self.result.fit.labels([position])[0])

    @property
    def finding(self) -> str:
        """Who leads and who trails. It needs no resampling."""
        order, ranks = self.standings.order, self.standings.ranks
        first, *others = map(self._label, order[: min(3, len(order) - 1)])
        sharing = int(np.count_nonzero(ranks == 1))
        if sharing > 1:
            lead = f"{first} and {counted(sharing - 1, 'other')} share first place"
        else:
            lead = f"{first} ranks first of {len(order):,}"
            lead += f", ahead of {_in_turn(others)}" if others else ""
        shares_last = ranks[order[-1]] < len(order)
        return f"{lead}; {self._label(order[-1])} is {'joint ' if shares_last else ''}last."

    @property
    def certainty(self) -> str:
        """Whether the lead is clear, and how many neighbours can be told apart."""
        top = int(self.standings.order[0])
        clear = self.clear_of_next(JUDGED_RANKS - 1)
        span = self.intervals(np.array([top]))
        if len(rivals := self.rivals(top)):
            holds = span.worst_by_method[0] == 1
            doubt = "depends on the method" if holds and self.variants.resamples else "is not clear"
            lead = f"The lead {doubt}: the first {self._not_told_from(rivals)}."
        elif (worst := span.worst[0]) > 1:
            lead = f"The lead is narrow: under other weights the first could rank {worst:,}."
        else:
            lead = "The lead is clear."
        if len(clear) < 3 or clear.all():
            return lead
        among = f"the top {JUDGED_RANKS}" if self.result.fit.n_rows > JUDGED_RANKS else "all"
        some = f"{np.count_nonzero(~clear)} of the" if clear.any() else "all"
        return f"{lead} In {among}, {some} {len(clear)} pairs of neighbours could swap places."

    def _not_told_from(self, rivals: Rows) -> str:
        names = [self._label(position) for position in rivals[:2]]
        if len(rivals) > 2:
            counted_all = len(self.variants.compared) == self.result.fit.n_rows
            names.append(counted(len(rivals) - 2, "other") if counted_all else "others")
        return f"cannot be told apart from {_in_turn(names)}"

    def account(self, position: int) -> str:
        """One row's rank, how sure it is, and what lifts and lowers it."""
        fit, found = self.result.fit, self.parts(position)
        span = self.intervals(np.array([position]))
        rank = f"{self._label(position)} ranks {self.standings.ranks[position]:,} of {fit.n_rows:,}"
        if span.best[0] < span.worst[0]:
            rank += f", and could be from {span.best[0]:,} to {span.worst[0]:,}"
        sentences = [f"{rank}."]
        names = [shortened(name) for name in fit.features]
        known = np.where(np.isnan(found.cells), 0, found.parts)
        for verb, pull in (("Lifted", known), ("Lowered", -known)):
            strongest = np.argsort(-pull, kind="stable")[:3]
            strongest = strongest[pull[strongest] > NOTICEABLE * np.abs(known).max()]
            if len(strongest):
                sentences.append(f"{verb} by {_in_turn([names[at] for at in strongest])}.")
        if len(rivals := self.rivals(position)):
            sentences.append(f"It {self._not_told_from(rivals)}.")
        if empty := [names[at] for at in np.flatnonzero(np.isnan(found.cells))]:
            sentences.append(f"Empty in the file, and so estimated: {listed(empty, 3)}.")
        return " ".join(sentences)

    @property
    def notes(self) -> Iterator[Note]:
        if wrong := self.wrong_way:
            yield Note(
                "wrong-way-indicators",
                f"Under this method {listed(wrong, 4)} {'counts' if len(wrong) == 1 else 'count'} "
                "the wrong way: doing better there lowers the index. The weighted average never "
                "does that.",
                warning=True,
                fix=Fix("Use the weighted average", {"rank": "weights"}),
            )
        if totals := likely_totals(self.result):
            yield Note(
                "ranked-by-totals",
                f"The index includes {listed(totals)}, which may only sum up the other indicators "
                "and so count them twice.",
                warning=True,
                fix=Fix("Rank by the others", {"roles": dict.fromkeys(totals, "supplementary")}),
            )
        yield from self._estimated_leaders()
        yield from _mixed_times(self.result)

    def _estimated_leaders(self) -> Iterator[Note]:
        fit, top = self.result.fit, self.standings.order[:JUDGED_RANKS]
        if len(thin := top[np.isnan(fit.raw(top)).mean(axis=1) >= MUCH_ESTIMATED]):
            text = "Near the top, with a quarter or more of the indicators empty and so estimated:"
            yield Note(
                "estimated-ranks",
                f"{text} {_in_turn([self._label(position) for position in thin])}.",
                warning=True,
                without_cells=f"{text} {counted(len(thin), 'row')}.",
            )


def _mixed_times(result: Result) -> Iterator[Note]:
    fit = result.fit
    entity, when = entity_column(fit.table), timeline(fit.table)
    if entity is None or when is None:
        return
    times = when.times[fit.rows]
    if np.fmin.reduce(times) < (last := np.fmax.reduce(times)):
        prefix = f"{when.column}="  # several of these would mean any of them
        others = [rule for rule in result.settings.where if not rule.startswith(prefix)]
        only = (*others, prefix + when.text(last))
        yield Note(
            "ranked-over-time",
            f"Each {shortened(entity)} is ranked once for every {listed(when.columns)}.",
            fix=Fix(f"Rank only {when.text(last)}", {"where": only})
            if len(when.columns) == 1
            else None,
        )


def _in_turn(names: list[str]) -> str:
    """Names such as `Kuwait, 1957` hold commas of their own."""
    if len(names) > 2 and any(", " in name for name in names):
        return f"{'; '.join(names[:-1])}; and {names[-1]}"
    return listed(names)


def likely_totals(result: Result) -> list[str]:
    """The indicators that seem to sum up the others, and on which the user has not decided."""
    roles = result.fit.selection.roles
    return [name for name in result.fit.features if roles[name].reason is Reason.MAYBE_TOTAL]


def contrary_indicators(result: Result) -> list[str]:
    """Those that fall as most others rise: a hint, since only the user knows what is better."""
    correlations = result.unrotated.correlations([0])[:, 0]
    correlations *= np.sign(np.sign(correlations).sum() or correlations.sum())
    order = np.argsort(correlations, kind="stable")[: np.count_nonzero(correlations < AGAINST)]
    # With two camps of a size, there is no telling which is the contrary one.
    return [result.fit.features[at] for at in order] if 3 * len(order) <= len(correlations) else []


def why_no_ranking(result: Result) -> str | None:
    fit = result.fit
    if categories := [category.name for category in fit.variables.categories]:
        return (
            f"A ranking adds up numbers that are better or worse, and categories such as "
            f"{listed(categories[:2])} have no such order. Analyse the numbers alone to rank."
        )
    if is_relative(fit):
        return (
            "This preparation takes away each row's overall level, so a row cannot be high in "
            "everything and there is nothing to rank by. To rank, prepare the table as ordinary "
            "measurements."
        )
    return None


def ranking(result: Result) -> Ranking:
    """By the method in the settings, or else the default. Raises `Refusal` where none applies."""
    if reason := why_no_ranking(result):
        raise Refusal(reason)
    return Ranking(result, result.settings.rank or "weights")
