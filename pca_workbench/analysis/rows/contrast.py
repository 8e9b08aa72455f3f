"""What sets some rows apart from the rest."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pca_engine import Vector
from pca_workbench.analysis.arrays import Rows, row_blocks
from pca_workbench.analysis.fitting.fit import Fit


@dataclass(frozen=True)
class Difference:
    feature: str
    size: float  # selected mean less the others', in standard deviations of the prepared column
    selected_mean: float  # in the file's units, gaps aside; NaN where every cell is a gap
    other_mean: float


def contrast(fit: Fit, positions: Rows | Sequence[int], most: int = 10) -> tuple[Difference, ...]:
    """The features that differ most, largest first. Empty if no row, or every row, is selected."""
    selected = np.zeros(fit.n_rows, dtype=bool)
    selected[np.asarray(positions, dtype=np.intp)] = True
    count = np.count_nonzero(selected)
    if count in (0, fit.n_rows):
        return ()
    offset = np.zeros(len(fit.features))
    for rows in row_blocks(fit.values):
        if selected[rows].any():
            offset += selected[rows] @ (fit.values[rows] - fit.model.mean)
    # The other rows' offsets from the mean cancel these.
    gaps = offset * (1 / count + 1 / (fit.n_rows - count))
    deviations = np.sqrt(fit.column_variances) * fit.model.scale
    sizes = gaps / np.where(deviations > 0, deviations, np.inf)
    differences = []
    for index in np.argsort(-np.abs(sizes), kind="stable")[:most]:
        name = fit.features[index]
        cells = fit.numbers(name)
        means = _mean(cells[selected]), _mean(cells[~selected])
        differences.append(Difference(name, float(sizes[index]), *means))
    return tuple(differences)


def _mean(cells: Vector) -> float:
    known = cells[~np.isnan(cells)]
    return float(known.mean()) if len(known) else np.nan
