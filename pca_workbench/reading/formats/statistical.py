"""SPSS, Stata and SAS files, with their value labels and declared missing values."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import Any

import polars as pl
import pyreadstat

from pca_workbench.notes import Note, counted, listed
from pca_workbench.reading.cells.survey_answers import ANSWER
from pca_workbench.reading.file_types import Source, library_errors, open_source
from pca_workbench.reading.formats.typed import TypedColumns
from pca_workbench.reading.guesses import DECLARED_MISSING, RATING_CODES, VALUE_LABELS
from pca_workbench.reading.limits import Limits
from pca_workbench.reading.table import ReadOptions

PROGRAMS = {"sav": "SPSS", "por": "SPSS", "dta": "Stata", "sas7bdat": "SAS", "xport": "SAS"}
_BATTERY = 3  # this many columns with the same labels are items of one questionnaire
_CELL_BYTES = 48  # pyreadstat holds each cell as a Python object
_NO_ANSWER = re.compile(
    r"(?i)\W*(?:missing|refus(?:ed|al)|no (?:answer|response)|not (?:answered|applicable|asked)"
    r"|(?:do ?n.?t|can ?n?.?t) (?:know|say)|inapplicable|n/a|dk|prefer not to (?:say|answer))\W*"
)

Labels = Mapping[Any, str]


def statistical_columns(
    source: Source, kind: str, options: ReadOptions, limits: Limits
) -> TypedColumns:
    frame, facts = _read(source, kind, limits)
    columns = {column.name: column for column in frame}
    labels: dict[str, Labels] = facts.variable_value_labels
    notes = []
    if DECLARED_MISSING.allowed(options):
        ranges = facts.missing_ranges
        notes += _clear_missing(columns, ranges, labels, options)
    labelled = {
        name: said
        for name, said in labels.items()
        if columns[name].count() and set(columns[name].drop_nulls().unique()) <= set(said)
    }
    ratings = _ratings(labelled, facts.variable_measure) if RATING_CODES.allowed(options) else []
    named = [name for name in labelled if name not in ratings and VALUE_LABELS.allowed(options)]
    for name in named:
        codes = columns[name].drop_nulls().unique()
        words = [labelled[name][code] for code in codes]
        columns[name] = columns[name].replace_strict(codes, words, default=None)
    if named:
        text = f"The file's value labels stand in for the codes in {listed(named)}."
        notes.append(VALUE_LABELS.taken(options, text))
    if ratings:
        text = f"The labelled answers in {listed(ratings)} lie on a scale, and stay numbers."
        notes.append(RATING_CODES.taken(options, text))
    places = frozenset(map(frame.get_column_index, named))
    return TypedColumns.of(list(columns), list(columns.values()), places, notes)


def _read(source: Source, kind: str, limits: Limits) -> tuple[pl.DataFrame, Any]:
    def read(**how: bool) -> tuple[pl.DataFrame, Any]:
        damaged = f"This {PROGRAMS[kind]} file is damaged or cut off; save it again, or as CSV."
        with library_errors(damaged), open_source(source) as file:
            return getattr(pyreadstat, f"read_{kind}")(file, output_format="polars", **how)

    _, facts = read(metadataonly=True)
    limits.check_shape(facts.number_rows or 0, facts.number_columns)
    limits.check_memory(_CELL_BYTES * (facts.number_rows or 0) * facts.number_columns)
    # Stata and SAS have missing values of their own, which are never numbers.
    return read(user_missing=True) if kind == "sav" else read()


def _clear_missing(
    columns: dict[str, pl.Series],
    ranges: Mapping[str, list[dict[str, Any]]],
    labels: Mapping[str, Labels],
    options: ReadOptions,
) -> list[Note]:
    """Empty the cells that are declared missing, or whose label says that they are no answer."""
    counts = {}
    for name, column in columns.items():
        codes = [code for code, word in labels.get(name, {}).items() if _NO_ANSWER.fullmatch(word)]
        spans = [(span["lo"], span["hi"]) for span in ranges.get(name, [])]
        for low, high in [*spans, *((code, code) for code in codes)]:
            # Stata labels its own missing values too, by their letters.
            if column.dtype == pl.String if isinstance(low, str) else column.dtype.is_numeric():
                missing = ((columns[name] >= low) & (columns[name] <= high)).fill_null(False)
                columns[name] = columns[name].set(missing, None)
        if count := columns[name].null_count() - column.null_count():
            counts[name] = count
    text = (
        f"Took {counted(sum(counts.values()), 'value')} that the file declares or labels as "
        f"missing for gaps, in {listed(list(counts))}."
    )
    return [DECLARED_MISSING.taken(options, text)] if counts else []


def _ratings(labelled: Mapping[str, Labels], measures: Mapping[str, str]) -> list[str]:
    """Columns whose codes are points on a scale, which are what a survey's PCA is about."""
    points = {
        name: tuple(word for word in labels.values() if not _NO_ANSWER.fullmatch(word))
        for name, labels in labelled.items()
        if not all(isinstance(code, str) for code in labels)
    }
    shared = Counter(points.values())
    return [
        name
        for name, words in points.items()
        if shared[words] >= _BATTERY
        or (len(words) > 2 and measures.get(name) == "ordinal")
        or (len(words) > 2 and 2 * sum(bool(re.fullmatch(ANSWER, w)) for w in words) > len(words))
    ]
