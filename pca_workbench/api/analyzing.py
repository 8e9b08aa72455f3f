"""From a file or a frame, and options, to a result."""

import os
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pca_workbench.analysis.fitting.fit import Fit, fit_table
from pca_workbench.analysis.fitting.memory import bytes_to_fit
from pca_workbench.analysis.preparation.presets import starting_settings, steps_for
from pca_workbench.analysis.result import Result
from pca_workbench.analysis.settings import Settings
from pca_workbench.analysis.source import Source
from pca_workbench.api.found import Analysis
from pca_workbench.api.inputs import Data, as_input
from pca_workbench.api.options import (
    ANALYSIS,
    ANNOTATION_READING,
    EXPORT,
    checked,
    part,
    reading_with,
)
from pca_workbench.notes import Refusal, counted, listed
from pca_workbench.reading import Limits, Table

if TYPE_CHECKING:
    from pca_workbench.exports.saved import Saved


def analyze(
    data: Data,
    *,
    annotations: "Data | None" = None,
    settings: str | os.PathLike[str] | None = None,
    **options: Any,
) -> Analysis:
    """Run a principal component analysis on a file, or on a pandas or polars frame.

    `annotations` is a second table, joined to the rows by ID, and `settings` a saved
    analysis.json to start from. The other options are the command line's, under the same names
    and counted from 1: `components=3`, `scale="center"`, `roles={"year": "group"}`,
    `where=["year=2007"]`, `flip=[2]`, `names={1: "Size"}`, `segments="auto"`, `rank="weights"`.
    Bad input raises `Refusal`.

    >>> import pca_workbench
    >>> from sklearn.datasets import load_wine
    >>> wines = load_wine(as_frame=True).data
    >>> found = pca_workbench.analyze(wines, components=3, row_noun="wines")
    >>> found.variance["Share of variance"].head(2).round(3).tolist()
    [0.362, 0.192]
    >>> found.scores.shape
    (178, 3)
    """
    given = checked(options)
    source = Source(as_input(data), None if annotations is None else as_input(annotations))
    saved = None if settings is None else _load(settings)
    result = _result(source, saved, given)
    return Analysis(result, source, saved, part(given, EXPORT))


def _load(path: str | os.PathLike[str]) -> "Saved":
    from pca_workbench.exports.saved import load_analysis

    try:
        return load_analysis(Path(path))
    except OSError as error:
        raise Refusal(f"The saved analysis could not be opened: {error.strerror}.") from error


def _result(source: Source, saved: "Saved | None", given: dict[str, Any]) -> Result:
    start = saved.reference.settings if saved else Settings()
    about = {k.removeprefix("annotations_"): v for k, v in part(given, ANNOTATION_READING).items()}
    start = replace(
        start,
        reading=reading_with(start.reading, given),
        annotation_reading=reading_with(start.annotation_reading, about),
    )
    table, changes = source.table(start), part(given, ANALYSIS)
    preset = changes.pop("preset", "auto")
    changes_to = {name: changes.pop(name, {}) for name in ("flip", "names", "segment_names")}
    if unknown := [name for name in changes.get("log_columns", ()) if name not in table.columns]:
        raise Refusal(f"The table has no column named {listed(unknown)} to take the logarithm of.")
    if "lower_is_better" in changes and start.rank is None:
        changes.setdefault("rank", "weights")
    if saved:
        from pca_workbench.exports.restoring import restore

        changes = ({} if preset == "auto" else steps_for(preset, table)) | changes
        changes["annotation_reading"] = start.annotation_reading
        result = restore(saved, table, start.reading, partial(_fit, table), **changes)
    else:
        chosen = starting_settings(table, start, preset).changed(**changes)
        result = Result(_fit(table, chosen), chosen)
    result = _restated(result, changes_to["flip"], changes_to["names"])
    if result.settings.derives or changes_to["segment_names"]:
        result = _with_decisions(result, changes_to["segment_names"])
    return result


def _fit(table: Table, settings: Settings) -> Fit:
    Limits.from_environment().check_memory(table.numbers.nbytes + bytes_to_fit(table, settings))
    return fit_table(table, settings)


def _restated(result: Result, flip: tuple[int, ...], names: dict[int, str]) -> Result:
    """With these flips and names on top of any that were saved."""
    if (last := max([*flip, *names], default=-1)) >= result.available:
        there = counted(result.available, "component")
        raise Refusal(f"There is no PC{last + 1}: the table has {there}.")

    def changed(**changes: Any) -> Result:
        return replace(result, settings=result.settings.changed(**changes))

    for component in flip:
        ((field, flipped),) = result.flipping(component).items()
        result = changed(**{field: flipped}) if component in flipped else result
    for component, name in names.items():
        result = changed(**result.naming(component, name))
    return result


def _with_decisions(result: Result, segment_names: dict[int, str]) -> Result:
    """Segments and rankings, whose modules a plain analysis need not load."""
    from pca_workbench.analysis.rows import derived

    derived.require_derived(result)
    for number, name in segment_names.items():
        if (found := derived.asked_segments(result)) is None or number >= found.count:
            raise Refusal(f"There is no segment {number + 1} to name.")
        result = replace(result, settings=result.settings.changed(**found.naming(number, name)))
    notes = (*result.origin_notes, *derived.derived_notes(result))
    return derived.with_derived(replace(result, origin_notes=notes))
