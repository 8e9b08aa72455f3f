"""Applying a saved analysis to a table, and saying what does not carry over."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from pca_engine import Matrix
from pca_workbench.analysis.components.alignment import agreement, pointing_along
from pca_workbench.analysis.fitting.fit import Fit
from pca_workbench.analysis.preparation.filters import can_apply
from pca_workbench.analysis.result import Result
from pca_workbench.analysis.settings import Settings
from pca_workbench.exports import format_1
from pca_workbench.exports.saved import Saved
from pca_workbench.notes import Note, Refusal, counted, listed
from pca_workbench.reading import ReadOptions, Table

SAME_MEANING = 0.9  # the cosine between a saved axis and a new one that may keep its name
SAME_AXIS = 1 - 1e-6


def resume(
    saved: Saved,
    current: Settings,
    read: Callable[[Settings], Table],
    fit_with: Callable[[Settings], Fit],
) -> Result:
    """The saved analysis on some data, read as it was saved or, failing that, as it is now."""
    inputs, before = saved.reference.model.inputs, saved.reference.settings
    for way in (before, current):
        try:
            table = read(way)
        except Refusal:
            if way is current:
                raise
            continue
        if 2 * len(set(inputs) & set(table.columns)) >= len(inputs):
            return restore(
                saved, table, way.reading, fit_with, annotation_reading=way.annotation_reading
            )
    raise Refusal(
        f"The analysis belongs to {listed([saved.data.name])}, and this data lacks its features "
        f"({listed(inputs, 3)}). Upload that data; to check new rows without it, use Project new "
        "rows."
    )


def restore(
    saved: Saved,
    table: Table,
    reading: ReadOptions,
    fit_with: Callable[[Settings], Fit],
    **changes: Any,
) -> Result:
    """The saved settings, with any changes, on a table that was read with `reading`.

    The result's `origin_notes` say what did not carry over; there are none where all did.
    """
    before, same = saved.reference.settings, saved.was_fitted_on(table)
    settings = replace(_for_columns(before, table), reading=reading)
    if not same:
        settings = replace(settings, excluded=(), selections=(), segment_members=())
    notes: list[Note] = []
    if saved.version == 1 and same:
        settings, notes = format_1.as_it_was(settings, saved.reference, table)
    as_saved = settings.changed(**changes) == settings
    settings = settings.changed(**changes)
    result = _with_true_names(Result(fit_with(settings), settings), saved, same)
    if saved.version == 1 and same and as_saved and result.k != saved.reference.k:
        result = replace(result, settings=replace(result.settings, components=saved.reference.k))
    notes += [*_other_data(saved, same, result.fit), *_lost_names(before, result.settings)]
    return replace(result, origin_notes=tuple(notes))


def _for_columns(settings: Settings, table: Table) -> Settings:
    columns = set(table.columns)
    return replace(
        settings,
        where=tuple(text for text in settings.where if can_apply(table, text)),
        roles=tuple(pair for pair in settings.roles if pair[0] in columns),
        log_columns=tuple(name for name in settings.log_columns if name in columns),
        lower_is_better=tuple(name for name in settings.lower_is_better if name in columns),
    )


def _with_true_names(result: Result, saved: Saved, same: bool) -> Result:
    """Axes point as the saved ones did, and keep a name only where they mean the same."""
    fit, model = result.fit, saved.reference.model
    cosines = agreement(fit, model.features, model.axes)
    unchanged = same and len(cosines) == len(model.axes) and (np.abs(cosines) > SAME_AXIS).all()
    if (cosines * result.signs[: len(cosines)] < 0).any():
        result = Result(fit, pointing_along(result, cosines))
    settings = result.settings
    if not unchanged:
        pairs = zip(settings.names, cosines, strict=False)
        names = tuple(name if abs(cosine) >= SAME_MEANING else "" for name, cosine in pairs)
        settings = replace(settings, names=names)
    # A segment's name finds its rows again by itself, where it knows some of them.
    as_before = unchanged and settings.segments == saved.reference.settings.segments
    if not (as_before or settings.segment_members):
        settings = replace(settings, segment_names=())
    return _with_true_rotated_names(Result(fit, settings), saved)


def _with_true_rotated_names(result: Result, saved: Saved) -> Result:
    """Rotated components easily change places, so each name and sign follows its component."""
    settings, model, turn = result.settings, saved.reference.model, saved.reference.rotation
    if turn is None or not result.rotation:
        return result
    _, now, then = np.intersect1d(result.fit.features, model.features, return_indices=True)
    axes = result.unrotated.weights(range(result.rotation.count))
    cosines = (
        _unit(axes @ result.rotation_matrix)[now].T @ _unit(model.axes[: len(turn)].T @ turn)[then]
    )
    earlier = dict(enumerate(saved.reference.settings.rotated_names))
    names, flipped = [], set(settings.rotated_flipped)
    for component, row in enumerate(cosines):
        match = int(np.abs(row).argmax())
        alike = abs(row[match]) >= SAME_MEANING
        names.append(earlier.pop(match, "") if alike else "")
        if alike and row[match] < 0:
            flipped ^= {component}
    while names and not names[-1]:
        names.pop()
    settings = replace(settings, rotated_names=tuple(names), rotated_flipped=tuple(sorted(flipped)))
    return Result(result.fit, settings)


def _unit(columns: Matrix) -> Matrix:
    return columns / np.linalg.norm(columns, axis=0).clip(min=np.finfo(float).tiny)


def _other_data(saved: Saved, same: bool, fit: Fit) -> Iterator[Note]:
    before, data, columns = saved.reference.settings, saved.data, set(fit.table.columns)
    if not same:
        yield Note(
            "other-data",
            f"These are not the numbers that the analysis was saved from "
            f"({listed([data.name])}), so its settings were applied and the components "
            "computed afresh.",
        )
    by_number = [f"the selection {name}" for name, _ in before.selections]
    if before.excluded:
        by_number.insert(0, f"the exclusion of {counted(len(before.excluded), 'row')}")
    if by_number and not same:
        text = f"Not carried over, because row numbers mean other rows here: {listed(by_number)}."
        yield Note("exclusions-not-carried", text, warning=True)
    shown = [saved.view.colour, saved.view.symbol, saved.view.size, saved.reference.label_column]
    used = [*data.descriptions, *dict(before.roles), *before.log_columns, *before.lower_is_better]
    if absent := [name for name in dict.fromkeys([*used, *shown]) if name and name not in columns]:
        text = f"Not carried over: {listed(absent)}, which this table lacks."
        if data.annotations:
            text += f" The analysis had annotations: join {listed([data.annotations])} first."
        yield Note("columns-not-carried", text, warning=same)
    if unfit := [text for text in before.where if not can_apply(fit.table, text)]:
        text = f"Not carried over, because it does not fit this table: the filter {listed(unfit)}."
        yield Note("filter-not-carried", text, warning=True)
    old, new = saved.reference.model.inputs, fit.inputs
    for words, names, others in (("No longer", old, set(new)), ("Now also", new, set(old))):
        if changed := [name for name in names if name not in others]:
            yield Note("features-changed", f"{words} among the features: {listed(changed)}.")


def _lost_names(before: Settings, now: Settings) -> Iterator[Note]:
    for things, then, kept in (
        ("components", before.names + before.rotated_names, now.names + now.rotated_names),
        ("segments", before.segment_names, now.segment_names),
    ):
        if lost := [name for name in then if name and name not in kept]:
            the = "the name" if len(lost) == 1 else "the names"
            text = f"Not carried over, because the {things} differ here: {the} {listed(lost)}."
            yield Note("names-not-carried", text, warning=True)
