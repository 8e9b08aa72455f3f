"""Applying a saved analysis to a table, and saying what does not carry over."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from pca_workbench.analysis.fitting.fit import Fit
from pca_workbench.analysis.result import Result, agreement, pointing_along
from pca_workbench.analysis.settings import Settings
from pca_workbench.exports.saved import Saved
from pca_workbench.notes import Note, counted, listed
from pca_workbench.reading import ReadOptions, Table

SAME_MEANING = 0.9  # the cosine between a saved axis and a new one that may keep its name


def restore(
    saved: Saved,
    table: Table,
    reading: ReadOptions,
    fit_with: Callable[[Settings], Fit],
    **changes: Any,
) -> Result:
    """The saved settings, with any changes, on a table that was read with `reading`.

    The result's `origin_notes` say what did not carry over.
    """
    before, same = saved.reference.settings, saved.was_fitted_on(table)
    columns = set(table.columns)
    settings = replace(
        before,
        reading=reading,
        roles=tuple(pair for pair in before.roles if pair[0] in columns),
        log_columns=tuple(name for name in before.log_columns if name in columns),
        excluded=before.excluded if same else (),
    ).changed(**changes)
    fit = fit_with(settings)
    if not same or settings.for_fit() != before.for_fit():
        settings = _aligned(settings, fit, saved)
    return Result(fit, settings, tuple(_losses(saved, same, fit, settings)))


def _aligned(settings: Settings, fit: Fit, saved: Saved) -> Settings:
    """Axes point as the saved ones did, and keep a name only where they mean the same."""
    model = saved.reference.model
    cosines = agreement(fit, model.features, model.axes)
    pairs = zip(settings.names, cosines, strict=False)
    return replace(
        pointing_along(Result(fit, settings), cosines),
        names=tuple(name if abs(cosine) >= SAME_MEANING else "" for name, cosine in pairs),
    )


def _losses(saved: Saved, same: bool, fit: Fit, settings: Settings) -> Iterator[Note]:
    before, columns = saved.reference.settings, set(fit.table.columns)
    if not same:
        yield Note(
            "other-data",
            f"These are not the numbers that the analysis was saved from "
            f"({listed([saved.data_name])}), so its settings were applied and the components "
            "computed afresh.",
        )
    if before.excluded and not same:
        yield Note(
            "exclusions-not-carried",
            f"Not carried over: the exclusion of {counted(len(before.excluded), 'row')}, because "
            "row numbers mean other rows here.",
            warning=True,
        )
    chosen = dict.fromkeys([*dict(before.roles), *before.log_columns])
    if absent := [name for name in chosen if name not in columns]:
        text = f"Not carried over: choices for {listed(absent)}, which this table lacks."
        yield Note("columns-not-carried", text)
    old, new = saved.reference.model.features, fit.features
    for words, names, others in (("No longer", old, set(new)), ("Now also", new, set(old))):
        if changed := [name for name in names if name not in others]:
            yield Note("features-changed", f"{words} among the features: {listed(changed)}.")
    if lost := [name for name in before.names if name and name not in settings.names]:
        text = f"Not carried over, because the components differ here: the name {listed(lost)}."
        yield Note("names-not-carried", text)
