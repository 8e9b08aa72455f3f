"""Rows sorted into segments, as the user asked for them, and what can be said of them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from pca_engine import Matrix
from pca_workbench.analysis.arrays import Rows
from pca_workbench.analysis.cache import once
from pca_workbench.analysis.fitting.fit import Fit
from pca_workbench.analysis.fitting.model import Model
from pca_workbench.analysis.result import Result
from pca_workbench.analysis.rows import kmeans
from pca_workbench.analysis.rows.profiles import Comparison, compared
from pca_workbench.analysis.rows.segment_names import members_of, placed_names, shown_names
from pca_workbench.analysis.rows.segmentation import Search, Split, search, split
from pca_workbench.analysis.rows.traits import Profile, Trait, share_text
from pca_workbench.notes import Note, Refusal, listed, shortened
from pca_workbench.reading import Text

LEAST_ROWS = 6
MOST_SEGMENTS = 20
MOST_COMPONENTS = 20
UNSTEADY = 0.75  # of a segment's rows, kept under resampling


@dataclass(frozen=True, eq=False)
class Centres:
    """All that it takes to put new rows in segments."""

    axes: Matrix  # (m, p)
    centres: Matrix  # (segments, m)
    names: tuple[str, ...]

    def assign(self, model: Model, values: Matrix) -> Rows:
        return kmeans.nearest(replace(model, axes=self.axes).scores(values), self.centres)


@dataclass(frozen=True, eq=False)
class Segments:
    """Found on the fit's own scores, so no flip, convention or rotation changes them."""

    result: Result

    @cached_property
    def width(self) -> int:
        """How many components they rest on."""
        return min(len(self.result.unrotated.interpreted), MOST_COMPONENTS)

    @property
    def _search(self) -> Search:
        return search(self.result.fit, self.width)

    @property
    def suggested(self) -> int:
        return self._search.suggested

    @property
    def most(self) -> int:
        return min(MOST_SEGMENTS, self._search.distinct, self.result.fit.n_rows - 1)

    @cached_property
    def _wanted(self) -> int:
        asked = self.result.settings.segments
        return max(2, min(asked, self.most)) if isinstance(asked, int) else self.suggested

    @cached_property
    def split(self) -> Split:
        return split(self.result.fit, self.width, self._wanted)

    @property
    def count(self) -> int:
        return len(self.split.sizes)

    @property
    def codes(self) -> Rows:
        """By position. Segments count from 0, the largest first."""
        return self.split.codes

    @property
    def natural(self) -> bool:
        return self.split.separation.natural

    def positions(self, code: int) -> Rows:
        return np.flatnonzero(self.codes == code)

    @cached_property
    def _placed(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        result = self.result
        return placed_names(result.settings, result.fit.rows, self.codes, self.split.sizes)

    @property
    def given_names(self) -> tuple[str, ...]:
        return self._placed[0]

    @property
    def names(self) -> tuple[str, ...]:
        return shown_names(self.given_names)

    def naming(self, code: int, name: str) -> dict[str, Any]:
        """The changes of settings that give a segment this name."""
        names, rows = list(self.given_names), self.result.fit.rows
        names[code] = " ".join(name.split())
        if not any(names):
            return {"segment_names": (), "segment_members": ()}
        members = [
            members_of(rows[self.positions(code)]) if name else (0, ())
            for code, name in enumerate(names)
        ]
        return {"segment_names": tuple(names), "segment_members": tuple(members)}

    @property
    def groups(self) -> Text:
        return Text(self.codes.astype(np.int32), np.array(self.names, dtype=object))

    @property
    def centres(self) -> Centres:
        axes = self.result.fit.model.axes[: self.width]
        return Centres(axes, self.split.centres, self.names)

    @property
    def _comparison(self) -> Comparison:
        return _comparison(self.result.fit, self.width, self._wanted)

    @cached_property
    def profiles(self) -> tuple[Profile, ...]:
        return tuple(map(self._comparison.profile, range(self.count)))

    def grid(self, most: int) -> list[list[Trait | None]]:
        """The traits that tell the segments apart best, each for every segment."""
        return self._comparison.side_by_side(most)

    def size_text(self, code: int) -> str:
        size = int(self.split.sizes[code])
        noun = "row" if size == 1 else self.result.rows_noun
        return f"{size:,} {noun} ({share_text(size / self.result.fit.n_rows)})"

    @property
    def finding(self) -> str:
        """For the overview: the verdict, and the largest segment."""
        given = self.given_names[0] and f", {shortened(self.names[0])},"
        share = share_text(self.split.sizes[0] / self.result.fit.n_rows)
        return f"{self._kind} The largest{given} holds {share}: {self.profiles[0].brief}."

    @property
    def verdict(self) -> str:
        return " ".join(filter(None, [self._kind, *self._exceptions()]))

    @property
    def _kind(self) -> str:
        noun, groups = self.result.rows_noun, self.split.separation.groups
        if self.natural:
            return f"The {noun} fall into {groups} natural groups, with few between them."
        return f"These {self.count} segments are convenient slices, not natural groups."

    def _exceptions(self) -> Iterator[str]:
        separation, names = self.split.separation, np.array(self.names, dtype=object)
        if strays := names[separation.strays].tolist():
            verb = "is" if len(strays) == 1 else "are"
            yield f"{listed(strays, 3)} {verb} too small to call a group."
        if self.natural:
            return
        better = self._search.trial(self.suggested).separation.natural
        if apart := names[separation.apart].tolist():
            verb = "stands" if len(apart) == 1 else "stand"
            yield f"Only {listed(apart, 3)} {verb} apart; the others shade into one another."
        elif not better:
            yield f"The {self.result.rows_noun} shade from one into the next."
        if better:
            yield f"With {self.suggested} segments they would be natural groups."

    @property
    def evidence(self) -> str:
        """Why they are, or are not, called natural."""
        separation = self.split.separation
        if separation.groups < 2:
            return "All but a few stray rows are in one segment, so there is no border to judge."
        if separation.floor >= 1:
            return (
                "At least one border between segments is as crowded as a segment's centre, "
                "as it is when a cloud with no groups is cut up."
            )
        borders = "The borders between segments are " + (
            f"at most {share_text(separation.floor)} as crowded as their centres"
            if separation.floor
            else "empty"
        )
        chance = "seldom thin out so much" if self.natural else "can come close to that"
        return f"{borders}. Simulated clouds with no groups {chance}."

    @property
    def steadiness(self) -> str:
        names = np.array(self.names, dtype=object)[self.split.kept < UNSTEADY].tolist()
        return (
            f"When the {self.result.rows_noun} are resampled, "
            f"{share_text(self.split.kept_overall)} keep their segment."
            + (f" Do not rely on {listed(names, 3)}." if names else "")
        )

    @property
    def notes(self) -> Iterator[Note]:
        asked = self.result.settings.segments
        if isinstance(asked, int) and asked != self.count:
            yield Note(
                "segment-count",
                f"There are {self.count} segments, not the {asked:,} asked for: this table allows "
                f"from 2 to {self.most}.",
            )
        if unplaced := self._placed[1]:
            subject = "name is" if len(unplaced) == 1 else "names are"
            yield Note(
                "segment-names",
                f"The segments have changed, and none holds the rows that were called "
                f"{listed(unplaced)}. The {subject} not in use.",
            )


@once
def _comparison(fit: Fit, width: int, count: int) -> Comparison:
    found = split(fit, width, count)
    return compared(fit, found.codes, len(found.sizes))


def why_no_segments(result: Result) -> str | None:
    if result.fit.n_rows < LEAST_ROWS:
        return f"Segments need at least {LEAST_ROWS} rows, and {result.fit.n_rows} are in use."
    return None


def segments(result: Result) -> Segments:
    """As many as the settings ask for, or else the suggested number. May raise `Refusal`."""
    if reason := why_no_segments(result):
        raise Refusal(reason)
    return Segments(result)
