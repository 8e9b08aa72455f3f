"""Warnings about a fit that is likely to mislead, each with its one-click fix."""

from collections.abc import Iterator

import numpy as np

from pca_engine import Matrix, Vector
from pca_workbench.analysis.arrays import sample_rows
from pca_workbench.analysis.data.profile import table_profile
from pca_workbench.analysis.diagnostics.columns import column_questions
from pca_workbench.analysis.diagnostics.spectra import axis_places, is_spectrum, whole_span
from pca_workbench.analysis.diagnostics.transposed import transposed_note
from pca_workbench.analysis.fitting.fit import Fit
from pca_workbench.analysis.fitting.selection import columns_of
from pca_workbench.notes import Fix, Note, listed, shortened

SAMPLE_CELLS = 500_000
STRONG_SKEW = 3.0
COPIES_MATTER = 0.005  # of the columns
SKEW_MATTERS = 0.005  # of the total variance


def warnings_on(fit: Fit) -> Iterator[Note]:
    if transposed := transposed_note(fit):
        yield transposed
        return  # the other warnings would be about the wrong table
    positions = sample_rows(fit.n_rows, max(200, SAMPLE_CELLS // len(fit.features)))
    sample = fit.values[positions][:, : len(fit.variables.numbers)]
    yield from _off_axis_columns(fit)
    yield from _dominant_column(fit)
    yield from _dominant_row(fit)
    yield from column_questions(fit)
    if sample.size:
        yield from _duplicate_columns(fit, sample)
        yield from _skewed_columns(fit, sample)


def _off_axis_columns(fit: Fit) -> Iterator[Note]:
    if (places := axis_places(fit)) is None or not np.isnan(places).any():
        return
    names = [fit.features[index] for index in np.flatnonzero(np.isnan(places))]
    verb, subject = ("is", "it is") if len(names) == 1 else ("are", "they are")
    yield Note(
        "off-axis-column",
        f"{listed(names, 3)} {verb} not part of the series "
        f"{whole_span(places)}, yet {subject} fitted with it. "
        "A supplementary column is compared with the components without shaping them.",
        warning=True,
        fix=Fix("Make supplementary", {"roles": dict.fromkeys(names, "supplementary")}),
    )


def _dominant_column(fit: Fit) -> Iterator[Note]:
    if fit.settings.scale == "standard":
        return
    variances = fit.column_variances
    largest = int(variances.argmax())
    outweighs = variances[largest] > 10 * np.median(np.delete(variances, largest))
    if outweighs and fit.model.axes[0, largest] ** 2 > 0.6 and fit.ratios[0] > 0.5:
        yield Note(
            "dominant-column",
            f"{shortened(fit.features[largest])} has far larger numbers than the other columns, "
            f"so PC1 ({fit.ratios[0]:.1%}) mostly repeats it. Standardising gives every column "
            "an equal say.",
            warning=True,
            fix=Fix("Standardise", {"scale": "standard"}),
        )


def _could_dominate(fit: Fit) -> bool:
    """False where even a row of every column's extreme would not, which spares reading them all."""
    if (
        fit.inputs != fit.features
        or fit.model.recipe.steps
        or fit.selection.measured is not fit.table
    ):
        return True
    seen, own, model = table_profile(fit.table), columns_of(fit.table, fit.inputs), fit.model
    with np.errstate(all="ignore"):  # a row that was left out may hold anything
        reach = np.maximum(seen.high[own] - model.mean, model.mean - seen.low[own]) / model.scale
        furthest = np.abs(model.axes[:2]) @ reach
    return not (furthest < np.sqrt(0.4 * model.variances[:2] * (fit.n_rows - 1))).all()


def _dominant_row(fit: Fit) -> Iterator[Note]:
    if not _could_dominate(fit):
        return
    count = fit.n_rows
    for component, scores in enumerate(fit.scores(range(min(2, fit.rank))).T):
        position = int(np.abs(scores).argmax())
        share = min(1.0, scores[position] ** 2 / (scores @ scores) * count / (count - 1))
        # In a short table some row takes half of a component by luck alone.
        chance = count * (1 - share) ** ((count - 2) / 2)
        if count >= 5 and share > 0.5 and chance < 0.01:
            label = shortened(fit.labels([position])[0])
            yield Note(
                "dominant-row",
                f"One row, {label}, makes up {share:.0%} of PC{component + 1} by itself, as a "
                "total, a second header or an error would.",
                warning=True,
                fix=Fix("Leave this row out", {"exclude": (int(fit.rows[position]),)}),
            )
            return


def _standardised(values: Matrix) -> Matrix:
    centred = values - values.mean(axis=0)
    deviation = np.sqrt(np.einsum("ij,ij->j", centred, centred) / len(values))
    return centred / np.where(deviation > 0, deviation, np.nan)


def _duplicate_columns(fit: Fit, sample: Matrix) -> Iterator[Note]:
    if fit.n_rows < 6 or fit.settings.derivative:  # the filter's end points share one parabola
        return
    # Among many sparse columns and few rows, some match by chance: 0, 0, 3, 0 and 0, 0, 1, 0.
    varied = np.count_nonzero(np.diff(np.sort(sample[:200], axis=0), axis=0), axis=0)
    is_telling = (varied >= 5) | (sample.shape[1] <= len(sample))
    # Equal columns have equal projections on any direction, so a sort finds them.
    direction = np.random.default_rng(0).standard_normal(len(sample))
    signature = np.round(np.abs(direction @ _standardised(sample)), 7)
    order = np.argsort(signature, kind="stable")
    order = order[is_telling[order]]
    copies = {}
    for place in np.flatnonzero(np.diff(signature[order]) == 0):
        first, second = order[place], order[place + 1]
        pair = _standardised(fit.values[:, [first, second]])
        if abs(pair[:, 0] @ pair[:, 1]) / fit.n_rows > 1 - 1e-10:
            copies[fit.features[second]] = fit.features[first]
    if len(copies) > COPIES_MATTER * sample.shape[1]:
        pairs = [f"{shortened(a, 25)} repeats {shortened(b, 25)}" for a, b in copies.items()]
        yield Note(
            "duplicate-columns",
            f"{listed(pairs, 3)}, perhaps in other units, so the same thing counts twice.",
            warning=True,
            fix=Fix("Leave out the repeats", {"roles": dict.fromkeys(copies, "ignore")}),
        )


def _skewness(values: Matrix) -> Vector:
    standardised = _standardised(values)
    return np.einsum("ij,ij,ij->j", standardised, standardised, standardised) / len(values)


def _skewed_columns(fit: Fit, sample: Matrix) -> Iterator[Note]:
    if fit.settings.snv:
        return
    unlogged = ~np.isin(fit.variables.numbers, fit.model.recipe.logged)
    suspects = np.flatnonzero(unlogged & (_skewness(sample) > STRONG_SKEW))
    if not len(suspects):
        return
    # Judged on the file's own cells: a filled gap can be negative where no real value is.
    positions = sample_rows(fit.n_rows, len(sample))
    names = [fit.features[index] for index in suspects]
    raw = fit.selection.measured.numbers[np.ix_(fit.rows[positions], columns_of(fit.table, names))]
    raw = np.where(np.isnan(raw), np.nanmedian(raw, axis=0) if np.isnan(raw).any() else 0, raw)
    smallest = np.where(raw > 0, raw, np.inf).min(axis=0)
    with np.errstate(invalid="ignore", divide="ignore"):
        logged = np.log(raw + np.where(raw.min(axis=0) == 0, smallest, 0))
        helped = np.abs(_skewness(logged)) < STRONG_SKEW / 2
    # Among thousands of columns a few are skewed by chance, and change nothing.
    if fit.column_variances[suspects[helped]].sum() >= SKEW_MATTERS * fit.model.total_variance:
        names = [fit.features[index] for index in suspects[helped]]
        everywhere = len(names) > max(20, len(fit.features) / 4)
        if not everywhere and is_spectrum(fit):
            return  # a curve is logged as a whole, or not at all
        changes = (
            {"log": True} if everywhere else {"log_columns": (*fit.settings.log_columns, *names)}
        )
        yield Note(
            "skewed-column",
            f"A few very large values outweigh the rest in {listed(names, 3)}. "
            "A logarithm lets the other rows be seen.",
            warning=True,
            fix=Fix("Take logarithms", changes),
        )
