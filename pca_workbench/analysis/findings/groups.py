"""What the components have to do with the columns that were not fitted."""

import numpy as np

from pca_workbench.analysis.cache import once
from pca_workbench.analysis.components.associations import (
    LEAST_FILLED,
    Track,
    telling,
    told_tracks,
    tracking,
)
from pca_workbench.analysis.components.stability import LEAST_ROWS
from pca_workbench.analysis.fitting.fit import Fit
from pca_workbench.analysis.result import Result
from pca_workbench.analysis.rows.profiles import highest_and_lowest, profile
from pca_workbench.notes import listed, shortened

CLEAR = 0.5  # of a component's variance
HEADLINE_SHARE = 0.15  # of all the variance


def group_headline(result: Result) -> str | None:
    """Where one column accounts for much of the table, that is the first thing to say."""
    track = next(iter(telling(result)), None)
    if track is None or track.kind != "group" or track.followed.max() < CLEAR:
        return None
    ratios = result.ratios[: len(track.followed)]
    if track.followed @ ratios < HEADLINE_SHARE:
        return None
    fit, column = result.fit, shortened(track.column)
    opening = f"The {fit.n_rows:,} {result.rows_noun} differ clearly by {column}."
    code = int((track.sizes * np.square(track.means).sum(axis=1)).round(6).argmax())
    if not (traits := _traits(fit, track.column, code)):
        return opening
    name = shortened(str(fit.groups(track.column).levels[code]))
    return f"{opening} “{name}” stands out, with {listed(traits)}."


@once
def _traits(fit: Fit, column: str, code: int) -> list[str]:
    found = profile(fit, np.flatnonzero(fit.groups(column).codes == code))
    fitted = set(fit.variables.names)
    return [trait.brief for trait in found.telling(100) if trait.column in fitted][:2]


def association_verdict(result: Result) -> str | None:
    """The one or two columns that the leading components follow most; None with no column."""
    if tracks := telling(result):
        return " ".join(_following(result, track, track is tracks[0]) for track in tracks[:2])
    if not (names := [shortened(track.column) for track in told_tracks(result)]):
        sparse = [
            shortened(track.column)
            for track in tracking(result, 1)
            if track.rows < LEAST_FILLED * result.fit.n_rows
        ]
        return f"Too few rows have a value in {listed(sparse, 3)} to judge by." if sparse else None
    if result.fit.n_rows < LEAST_ROWS:
        return f"There are too few rows to tell whether the components follow {listed(names, 3)}."
    slight = any(track.beyond_chance.any() for track in told_tracks(result))
    link = "at most a slight" if slight else "no clear"
    return f"The leading components show {link} link with {listed(names, 3)}."


def group_ends(result: Result, track: Track) -> str | None:
    """`PC1 is highest for a, lowest for c`; None where the link could be chance."""
    shares = track.adjusted * track.beyond_chance
    return _direction(result, track, int(shares.argmax())) if shares.any() else None


def _direction(result: Result, track: Track, component: int) -> str:
    name = result.name(component)
    if track.kind == "number":
        r, column = track.strength[component], shortened(track.column)
        return f"{name} {'rises' if r > 0 else 'falls'} with {column} (r = {r:.2f})"
    scores = result.scores([component])[:, 0]
    return f"{name} is {highest_and_lowest(result.fit.groups(track.column), scores)}"


def _following(result: Result, track: Track, is_first: bool) -> str:
    shares, column = track.followed, shortened(track.column)
    # A component that is no larger than noise is named only where the column follows no other.
    sound = len(shares) if result.rotation else result.n_above_noise
    shares = shares[:sound] if shares[:sound].any() else shares
    best = [int(c) for c in np.argsort(-shares)[:2] if shares[c] >= 0.5 * shares.max()]
    among = ""
    if track.rows < 0.9 * result.fit.n_rows:
        among = f", among the {track.rows:,} that have it"
    if track.kind == "number":
        return f"{_direction(result, track, best[0])}{among}."
    parts = " and ".join(f"{track.shares[c]:.0%} of {result.name(c)}" for c in sorted(best))
    luck = f" (chance alone would give {track.chance:.0%})" if track.chance >= 0.1 else ""
    if not is_first:
        return f"The {result.rows_noun} also differ by {column}: {parts}{luck}{among}."
    return (
        f"Differences by {column} account for {parts}{luck}{among}. "
        f"{_direction(result, track, best[0])}."
    )
