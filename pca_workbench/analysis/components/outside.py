"""Where the rows outside the filter fall on the components, which they took no part in making."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pca_engine import Matrix
from pca_workbench.analysis.arrays import Rows, blocks, has_gaps, sample_rows
from pca_workbench.analysis.cache import once
from pca_workbench.analysis.fitting.fit import Fit
from pca_workbench.analysis.preparation.filters import OUTSIDE
from pca_workbench.analysis.result import Result


def outside_scores(result: Result, components: Sequence[int], most: int) -> tuple[Rows, Matrix]:
    """At most so many of those rows of the table, and their scores as `result.scores` gives them.

    Rows that would be left out anyway, such as totals and excluded rows, are not among them.
    """
    turn = result.rotation_matrix
    rows, scores = _projected(result.fit, max(len(turn), max(components) + 1), most)
    shown = scores * result.score_factors[: scores.shape[1]]
    shown[:, : len(turn)] = (scores[:, : len(turn)] * result.signs[: len(turn)]) @ turn
    return rows, shown[:, list(components)]


@once
def _projected(fit: Fit, count: int, most: int) -> tuple[Rows, Matrix]:
    never = [*fit.selection.measured.set_aside, *fit.settings.excluded]
    rows = np.setdiff1d(fit.selection.left_out.get(OUTSIDE, fit.rows[:0]), never).astype(np.intp)
    rows = rows[sample_rows(len(rows), most)]
    scores, usable = np.empty((len(rows), count)), np.empty(len(rows), dtype=bool)
    for block in blocks(len(rows), len(fit.inputs), least=16):
        raw = fit.raw_of(rows[block])
        gaps = np.isnan(raw)
        usable[block] = ~(gaps.any(axis=1) if fit.settings.missing == "drop" else gaps.all(axis=1))
        values = fit.model.recipe.apply(raw)
        if has_gaps(values):
            values = fit.model_for_new_rows.recipe.apply(raw)
        scores[block] = replace(fit.model, axes=fit.model.axes[:count]).scores(values)
    return rows[usable], scores[usable]
