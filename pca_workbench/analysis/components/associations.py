"""How strongly each component follows the columns that were not fitted."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from pca_engine import Matrix, Vector
from pca_workbench.analysis.cache import once
from pca_workbench.analysis.fitting.fit import Fit
from pca_workbench.analysis.result import Result
from pca_workbench.analysis.rotation import Rotated

FALSE_ALARM_RATE = 0.01  # for all of one column's components together
WORTH_TELLING = 0.1  # of a component's variance, beyond chance
LEAST_FILLED = 0.5  # of the rows; a column filled in fewer says little of the table
TOLD_COMPONENTS = 4


@dataclass(frozen=True, eq=False)
class Track:
    """One column against the leading components. Rows where it is empty take no part."""

    column: str
    kind: Literal["group", "number"]
    strength: Vector  # by component: eta² for a group; r for a number
    rows: int
    freedom: int  # the groups less one; 1 for a number
    sizes: NDArray[np.intp]  # of the groups, by code; none for a number
    means: Matrix  # (groups, components)

    @property
    def shares(self) -> Vector:
        """The share of each component's variance that the column accounts for."""
        return self.strength if self.kind == "group" else self.strength**2

    @property
    def chance(self) -> float:
        """The share that an unrelated column would get; many small groups get a lot."""
        return self.freedom / (self.rows - 1)

    @property
    def adjusted(self) -> Vector:
        """The shares less what chance gives (epsilon²), for comparing one column with another."""
        return np.maximum(self.shares - self.chance, 0) / (1 - self.chance)

    @property
    def p_values(self) -> Vector:
        """Of the one-way analysis of variance, or of the test that r is zero."""
        from scipy.special import betainc

        return betainc((self.rows - 1 - self.freedom) / 2, self.freedom / 2, 1 - self.shares)

    @property
    def beyond_chance(self) -> NDArray[np.bool_]:
        return self.p_values < FALSE_ALARM_RATE / len(self.strength)

    @property
    def followed(self) -> Vector:
        """The adjusted shares that are beyond chance and large enough to tell; 0 for the others."""
        return np.where(self.beyond_chance & (self.adjusted >= WORTH_TELLING), self.adjusted, 0)


def told_tracks(result: Result) -> tuple[Track, ...]:
    """Those that the findings rest on."""
    count = result.rotation.count if result.rotation else TOLD_COMPONENTS
    # That a panel's rows differ by their own country, or shop, tells nobody anything.
    own = result.fit.naming[:1] if len(result.fit.naming) > 1 else ()
    filled = (t for t in tracking(result, count) if t.rows >= LEAST_FILLED * result.fit.n_rows)
    return tuple(track for track in filled if track.column not in own)


def telling(result: Result) -> list[Track]:
    """The columns that the leading components clearly follow, the most telling first."""
    tracks = [track for track in told_tracks(result) if track.followed.any()]
    # Many groups can each take a small component; the one that holds a large one says more.
    return sorted(
        tracks, key=lambda t: -(t.followed * np.sqrt(result.ratios[: len(t.followed)])).max()
    )


def tracking(result: Result, count: int) -> tuple[Track, ...]:
    """Each group and supplementary column that can be tested, against the components shown."""
    count = min(count, result.available)
    signs = np.append(result.rotated_signs, result.signs[len(result.rotated_signs) :])[:count]
    return tuple(
        replace(
            found,
            strength=found.strength * (signs if found.kind == "number" else 1),
            means=found.means * signs,
        )
        for found in _tracks(result.fit, count, result.rotation)
    )


@once
def _tracks(fit: Fit, count: int, rotation: Rotated | None) -> tuple[Track, ...]:
    columns = [*fit.columns("group"), *fit.columns("supplementary")]
    if not columns:
        return ()
    scores = fit.scores(range(max(count, rotation.count if rotation else 0)))
    if rotation:
        scores[:, : rotation.count] = scores[:, : rotation.count] @ rotation.to_scores
    tracks = (track(fit, column, scores[:, :count]) for column in columns)
    return tuple(found for found in tracks if found)


def track(fit: Fit, column: str, scores: Matrix) -> Track | None:
    """Against any scores of the fitted rows. None where the column cannot tell rows apart."""
    if fit.is_categorical(column):
        return _group_track(column, fit.groups(column).codes, scores)
    return _number_track(column, fit.numbers(column), scores)


def between_groups(points: Matrix, codes: NDArray[np.integer]) -> Vector:
    """Eta²: the share of each column's variance between the groups' means. -1 is in no group."""
    return _separation(points, codes)[0]


def _separation(points: Matrix, codes: NDArray[np.integer]) -> tuple[Vector, Matrix]:
    known = codes >= 0
    groups = codes[known].astype(np.intp)
    centred, totals = _centred(points, known)
    sums = np.array([np.bincount(groups, weights=line) for line in centred])
    means = sums / np.maximum(np.bincount(groups), 1)
    return np.minimum((sums * means).sum(axis=1) / totals, 1), means.T


def _group_track(column: str, codes: NDArray[np.int32], scores: Matrix) -> Track | None:
    sizes = np.bincount(codes + 1)[1:]
    rows, groups = int(sizes.sum()), int(np.count_nonzero(sizes))
    if not 2 <= groups < rows:
        return None
    shares, means = _separation(scores, codes)
    return Track(column, "group", shares, rows, groups - 1, sizes, means)


def _number_track(column: str, values: Vector, scores: Matrix) -> Track | None:
    known = ~np.isnan(values)
    values = values[known]
    if len(values) < 3 or values.min() == values.max():
        return None
    values = values - values.mean()
    centred, totals = _centred(scores, known)
    correlations = centred @ values / np.sqrt(totals * (values @ values))
    no_groups = np.empty(0, dtype=np.intp), np.empty((0, len(totals)))
    return Track(column, "number", np.clip(correlations, -1, 1), len(values), 1, *no_groups)


def _centred(scores: Matrix, known: NDArray[np.bool_]) -> tuple[Matrix, Vector]:
    """The known rows' scores, a line for each component, and their sums of squares."""
    lines = scores.T if known.all() else scores.T[:, known]
    lines = lines - lines.mean(axis=1, keepdims=True)
    totals = np.einsum("ij,ij->i", lines, lines)
    return lines, np.where(totals > 0, totals, np.inf)
