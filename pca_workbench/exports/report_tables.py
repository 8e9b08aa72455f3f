"""The report's tables, cut to what a reader can take in."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pca_workbench.analysis.components.loadings import leading, loadings
from pca_workbench.analysis.result import Result
from pca_workbench.analysis.rows.outlier_causes import row_cause
from pca_workbench.analysis.rows.outliers import outliers
from pca_workbench.exports.tables import variance_frame
from pca_workbench.notes import listed, shortened

MOST_COMPONENTS = 8
MOST_VARIANCES = 12
ALL_FEATURES = 40  # up to here, every feature is listed
STRONGEST_FEATURES = 20
MOST_UNUSUAL = 15
STRONG = 0.5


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
    return _shaded(result.unrotated)


def rotated_grid(result: Result) -> Grid | None:
    return _shaded(result) if result.rotation else None


def _shaded(result: Result) -> Grid:
    table = loadings(result, "correlations", leading(result, MOST_COMPONENTS))
    features, names = result.fit.features, table.names
    most = ALL_FEATURES if len(features) <= ALL_FEATURES else STRONGEST_FEATURES
    chosen = table.grouped(table.strongest(np.arange(len(features)), most))
    rows = [[Cell(shortened(features[i], 80)), *map(_loading, table.values[i])] for i in chosen]
    cuts = []
    if len(chosen) < len(features):
        cuts.append(f"the {len(chosen)} strongest of {len(features):,} features")
    if len(names) < result.k:
        cuts.append(f"the first {len(names)} of {result.k:,} components")
    remark = f"Shown: {listed(cuts)}. The export loadings.csv has them all." if cuts else ""
    return Grid(["Feature", *names], rows, remark)


def _loading(value: float) -> Cell:
    colour = "31, 127, 196" if value > 0 else "213, 94, 0"
    shade = f"rgba({colour}, {0.5 * min(value**2, 1):.2f})"
    return _number(value, ".2f", strong=abs(value) >= STRONG, shade=shade)


def unusual_grid(result: Result) -> Grid:
    found = outliers(result.fit, result.k)
    shown, limits = found.ranked[:MOST_UNUSUAL], found.limits
    rows = []
    for position, label in zip(shown.tolist(), result.fit.labels(shown), strict=True):
        t2, q, cause = found.t2[position], found.q[position], row_cause(result, position)
        rows.append(
            [
                Cell(shortened(label, 60)),
                _amount(t2, strong=t2 > limits.t2_99),
                _amount(q, strong=q > (limits.q_99 or np.inf)),
                Cell(cause[0].upper() + cause[1:]),
            ]
        )
    remark = f"In bold: past the 99% limit, which is {_amount(limits.t2_99).text} for T²"
    remark += f" and {_amount(limits.q_99).text} for Q." if limits.q_99 else "."
    if len(shown) < len(found.ranked):
        remark += f" These are the {len(shown)} most unusual of {len(found.ranked):,}."
    return Grid(["Row", "T²", "Q", "Why it stands out"], rows, remark)
