"""The report's tables, cut to what a reader can take in."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pca_workbench.analysis.components.associations import told_tracks
from pca_workbench.analysis.components.loadings import loadings
from pca_workbench.analysis.diagnostics.kmo_bartlett import Adequacy
from pca_workbench.analysis.findings import group_ends
from pca_workbench.analysis.result import Result
from pca_workbench.analysis.rows.inspection import inspect
from pca_workbench.analysis.rows.ranking import Ranking
from pca_workbench.analysis.rows.segments import Segments
from pca_workbench.analysis.rows.traits import share_text
from pca_workbench.analysis.rows.unusual import limits_in_words, unusual_table
from pca_workbench.exports.decision_tables import ranking_frame, segments_frame
from pca_workbench.exports.tables import variance_frame
from pca_workbench.figures import theme
from pca_workbench.notes import listed, shortened

MOST_COMPONENTS = 8
MOST_VARIANCES = 12
ALL_FEATURES = 40  # up to here, every feature is listed
STRONGEST_FEATURES = 20
MOST_UNUSUAL = 15
MOST_GROUPS, MOST_GROUP_COMPONENTS = 15, 5
STRONG = 0.5
BLUE, ORANGE = theme.PRIMARY, theme.ALERT


@dataclass(frozen=True)
class Cell:
    text: str
    number: bool = False
    strong: bool = False
    shade: str = ""  # a CSS colour


@dataclass(frozen=True)
class Grid:
    header: Sequence[str]
    rows: list[list[Cell]]
    remark: str = ""


def _number(value: float, style: str, *, strong: bool = False, shade: str = "") -> Cell:
    return Cell(f"{value:z{style}}".replace("-", "−"), True, bool(strong), shade)


def _amount(value: float, *, strong: bool = False) -> Cell:
    return _number(value, ",.2f" if 0.1 <= value < 1e9 else ".3g", strong=strong)


def variance_grid(result: Result) -> Grid:
    frame = variance_frame(result)
    shown = frame.head(min(result.k + 2, MOST_VARIANCES))
    rows = [
        [Cell(name), _amount(value), _number(share, ".1%"), _number(total, ".1%"), Cell(kept)]
        for name, value, share, total, kept in shown.itertuples(index=False)
    ]
    cut = f"The first {len(shown)} of {len(frame):,} components." if len(shown) < len(frame) else ""
    return Grid(list(frame.columns), rows, f"An eigenvalue is a component's variance. {cut}")


def loadings_grid(result: Result) -> Grid:
    table = loadings(result, "correlations", result.interpreted[:MOST_COMPONENTS])
    features, names = result.fit.features, table.names
    most = ALL_FEATURES if len(features) <= ALL_FEATURES else STRONGEST_FEATURES
    chosen = table.grouped(table.strongest(np.arange(len(features)), most))
    rows = [[Cell(shortened(features[i], 80)), *map(_loading, table.values[i])] for i in chosen]
    cuts = []
    if len(chosen) < len(features):
        cuts.append(f"the {len(chosen)} strongest of {len(features):,} features")
    if len(names) < result.k:
        cuts.append(f"the first {len(names)} of {result.k:,} components")
    remark = f" Shown: {listed(cuts)}." if cuts else ""
    return Grid(["Feature", *names], rows, table.measure.explanation + remark)


def _loading(value: float) -> Cell:
    shade = _shade(BLUE if value > 0 else ORANGE, value**2)
    return _number(value, ".2f", strong=abs(value) >= STRONG, shade=shade)


def _shade(colour: str, share: float) -> str:
    return f"{colour}{round(128 * min(share, 1)):02x}"


def unusual_grid(result: Result) -> Grid:
    found = inspect(result)
    ranked, limits = found.outliers.ranked, found.outliers.limits
    table = unusual_table(found, ranked[:MOST_UNUSUAL])
    columns = ("label", "T2", "Q", "why")
    rows = [
        [
            Cell(shortened(label, 60)),
            _amount(t2, strong=t2 > limits.t2_99),
            _amount(q, strong=q > (limits.q_99 or np.inf)),
            Cell(why[:1].upper() + why[1:]),
        ]
        for label, t2, q, why in zip(*(table[key] for key in columns), strict=True)
    ]
    remark = limits_in_words(found)
    if len(rows) < len(ranked):
        remark = f"These are the {len(rows)} most unusual of {len(ranked):,}. {remark}"
    return Grid(["Row", "T²", "Q", "Why it stands out"], rows, remark)


def adequacy_grid(found: Adequacy) -> Grid:
    rows, chance = [], found.p_value or 0
    if found.kmo is not None:
        words = f"{found.grade}: from 0 to 1, how much the features have in common"
        rows.append([Cell("Kaiser-Meyer-Olkin (KMO)"), _number(found.kmo, ".3f"), Cell(words)])
    words = f"{found.freedom:,} degrees of freedom, p "
    words += "< 0.001" if chance < 0.001 else f"= {chance:.3f}"
    rows.append([Cell("Bartlett's test, χ²"), _amount(found.bartlett_chi2 or 0), Cell(words)])
    return Grid(["Measure", "Value", "Reading"], rows)


def groups_grid(result: Result) -> Grid:
    tracks = sorted(told_tracks(result), key=lambda track: -track.adjusted.max())
    count = min(len(tracks[0].shares), MOST_GROUP_COMPONENTS)
    rows = [
        [
            Cell(shortened(track.column, 60)),
            *(_number(s, ".0%", shade=_shade(BLUE, s)) for s in track.shares[:count]),
            Cell(group_ends(result, track) or "could be chance"),
        ]
        for track in tracks[:MOST_GROUPS]
    ]
    remark = (
        "The share of each component that a column accounts for. These took no part in the PCA."
    )
    if len(tracks) > len(rows):
        remark += f" Shown: the {len(rows)} strongest of {len(tracks):,}."
    return Grid(["Column", *map(result.name, range(count)), "Strongest link"], rows, remark)


def _segment_name(found: Segments, code: int) -> Cell:
    return Cell(shortened(found.names[code], 60), shade=theme.group_colour(code))


def segments_in_brief(found: Segments) -> Grid:
    shares = found.split.sizes / found.result.fit.n_rows
    rows = [
        [_segment_name(found, code), Cell(share_text(shares[code]), True), Cell(profile.brief)]
        for code, profile in enumerate(found.profiles)
    ]
    return Grid(["Segment", "Share", "What sets it apart"], rows)


def segments_grid(found: Segments) -> Grid:
    frame = segments_frame(found)[["Rows", "Description", "Most typical"]]
    rows = [
        [_segment_name(found, code), Cell(f"{size:,}", True), Cell(words), Cell(typical)]
        for code, size, words, typical in frame.itertuples()
    ]
    return Grid(["Segment", "Rows", "What sets it apart", "Most typical"], rows)


def leaders(found: Ranking, most: int) -> Grid:
    frame = ranking_frame(found, most)[["Rank", "Name", "Best rank", "Worst rank"]]
    rows = [
        [
            Cell(f"{rank:,}. {shortened(name)}"),
            Cell(f"{best:,}" if best == worst else f"{best:,} to {worst:,}", True),
        ]
        for rank, name, best, worst in frame.itertuples(index=False)
    ]
    return Grid(["Ranking", "Could rank"], rows)
