"""Variables in rows, turned into columns."""

import re
from dataclasses import replace

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pca_workbench.notes import Fix, Note, counted, listed, remark
from pca_workbench.reading.cells.column_types import holds_numbers
from pca_workbench.reading.cells.numerals import as_text
from pca_workbench.reading.cells.text_columns import unique_names
from pca_workbench.reading.guesses import GENE_TABLE, VARIABLE_DESCRIPTIONS
from pca_workbench.reading.parsing.assembly import Draft
from pca_workbench.reading.parsing.blocks import NO_ROWS
from pca_workbench.reading.parsing.parsed_rows import Body
from pca_workbench.reading.parsing.variables_in_rows import (
    VARIABLE_HEADING,
    are_samples,
    is_no_variable,
    is_statistic,
    lists_taxa,
    naming_evidence,
)
from pca_workbench.reading.table import ReadOptions

_TILE = 256
_JUDGED_ROWS = 500
_ID = re.compile(r"(?i)(?:^|[\W_]|gene|otu|probe)id$")
# Numbers that say where a gene or a peak lies, and belong to no sample.
_DESCRIPTION = re.compile(
    r"(?i)(?:(?:row|gene|average|exact)[ _.]?)?(?:start|end|stop|length|chr|chrom(?:osome)?"
    r"|position|strand|m[/.]?z|mass|rt|retention[ _.]?time|entrez\w*)(?:med|min|max)?(?: ?[(\[].*)?"
)


def turning_note(draft: Draft) -> Note | None:
    """For a table that has its variables in rows beyond doubt, and so is turned unasked."""
    body, label = draft.body, _label_column(draft)
    judged = body.numbers[:: max(1, body.height // _JUDGED_ROWS)]
    evidence = _gene_evidence(draft, label)
    if label in body.text and lists_taxa(draft.names[label], judged):
        evidence = evidence or "its rows hold the counts of taxa"
    if not evidence:
        return None
    is_sample = ~np.isin(body.number_columns, [label, *_statistics(draft)]) & _is_used(draft)
    if not are_samples(judged[:, is_sample]):
        return None
    text = f"Turned the table, so that each sample is a row, because {evidence}."
    return remark("turned", text, fix=Fix("Turn it back", {"transpose": False}))


def _gene_evidence(draft: Draft, label: int) -> str | None:
    body = draft.body
    first = {0: as_text(body.numbers[:, 0])} if label == 0 and 0 not in body.text else {}
    # A table that lists its variables names them before any measurement.
    leading = {column: cells for column, cells in body.text.items() if column <= max(label, 1)}
    found = (naming_evidence(draft.names[c], cells) for c, cells in (first | leading).items())
    return next(filter(None, found), None)


def _statistics(draft: Draft) -> list[int]:
    columns = draft.body.number_columns
    return list(
        columns[is_statistic([draft.names[column] for column in columns.tolist()])].tolist()
    )


def transposed(draft: Draft, options: ReadOptions) -> tuple[Draft, list[Note]]:
    """The header becomes the first column, and one column gives the new header."""
    label = _label_column(draft)
    heading = draft.names[label] if label >= 0 else ""
    lists_genes = GENE_TABLE.allowed(options) and bool(
        VARIABLE_HEADING.fullmatch(heading.strip()) or _gene_evidence(draft, label)
    )
    draft, dropped = _without_other_lines(draft, label, options) if lists_genes else (draft, [])
    body = draft.body
    placing = {*_describing_numbers(draft, label), *(_statistics(draft) if lists_genes else ())}
    placing = placing - {label} if VARIABLE_DESCRIPTIONS.allowed(options) else set()
    is_sample = ~np.isin(body.number_columns, [label, *placing]) & _is_used(draft)
    samples = body.number_columns[is_sample]
    strays = body.strays.filter(pl.col("column").is_in(samples.tolist()))
    strays = pl.DataFrame(
        {
            "row": np.searchsorted(samples, strays["column"].to_numpy()),
            "column": strays["row"],
            "word": strays["word"],
        }
    )
    text = _annotation_rows(body.numbers, is_sample, strays)
    variables = np.setdiff1d(np.arange(body.height), list(text))
    header = pl.Series([draft.names[column] for column in samples.tolist()], dtype=pl.String)
    has_header = bool((header != "").any())
    shift = int(has_header)
    strays = strays.filter(~pl.col("column").is_in(list(text)))
    strays = strays.with_columns(pl.col("column") + shift)
    turned = replace(
        body,
        numbers=_turned(body.numbers, variables, np.flatnonzero(is_sample)),
        number_columns=variables + shift,
        text=({0: header} if has_header else {}) | {r + shift: s for r, s in text.items()},
        strays=strays,
        stray_counts=np.bincount(strays["column"].to_numpy(), minlength=body.height + shift),
        short=NO_ROWS,
        long=NO_ROWS,
    )
    corner = ["sample" if lists_genes else heading] * shift
    describing = [column for column in body.text if column != label]
    annotations = [row + shift for row in {*text, *_undescribed_rows(body, describing)}]
    names = [*corner, *_labels(body, label)]
    notes = [
        *dropped,
        *_describing_note(draft, describing, placing, options),
        *_ragged_note(body, names[shift:]),
    ]
    return Draft(turned, names, draft.gaps, annotations), notes


def _without_other_lines(
    draft: Draft, label: int, options: ReadOptions
) -> tuple[Draft, list[Note]]:
    body = draft.body
    if label not in body.text:
        return draft, []
    flags = {draft.names[column]: cells for column, cells in body.text.items()}
    rows = np.flatnonzero(is_no_variable(body.text[label], flags))
    if not 0 < len(rows) < body.height:
        return draft, []
    text = (
        f"Left out {counted(len(rows), 'line')} of unassigned reads, decoys or contaminants: "
        f"{listed(body.text[label][rows].fill_null('').to_list(), 3)}."
    )
    return replace(draft, body=body.without_rows(rows)), [GENE_TABLE.taken(options, text)]


def _is_used(draft: Draft) -> NDArray[np.bool_]:
    """Number columns with a name or a value: a trailing separator makes no sample."""
    body = draft.body
    columns = enumerate(body.number_columns.tolist())
    used = [bool(draft.names[c]) or not np.isnan(body.numbers[:, i]).all() for i, c in columns]
    return np.array(used, dtype=bool)


def _describing_numbers(draft: Draft, label: int) -> list[int]:
    """Number columns named as properties of the variables, if samples outnumber them."""
    columns = [column for column in draft.body.number_columns.tolist() if column != label]
    names = [draft.names[column].strip() for column in columns]
    found = [
        column
        for column, name in zip(columns, names, strict=True)
        if _DESCRIPTION.fullmatch(name) or _ID.search(name)
    ]
    if not found or 2 * len(found) > len(columns):
        return []
    # "Start" or "RT" can name a sample too, and then its numbers are like the others'.
    top = np.abs(draft.body.numbers[:_JUDGED_ROWS])
    means = np.nansum(top, axis=0) / np.count_nonzero(~np.isnan(top), axis=0).clip(min=1)
    size = dict(zip(draft.body.number_columns.tolist(), means, strict=True))
    usual = [size[column] for column in set(columns) - set(found)]
    return [column for column in found if not min(usual) / 1.5 <= size[column] <= max(usual) * 1.5]


def _label_column(draft: Draft) -> int:
    """The column that names the variables, or -1: text that varies, or a scale that comes first."""
    body = draft.body
    if 0 not in body.text and _ID.search(draft.names[0].strip()):
        return 0
    for column, cells in body.text.items():
        if 2 * cells.n_unique() > body.height:
            return column
    if 0 in body.text or not len(body.number_columns):
        return min(body.text, default=-1)
    first = body.numbers[:, 0][np.isfinite(body.numbers[:, 0])]
    ordered = len(first) > 4 and ((first[1:] > first[:-1]).all() or (first[1:] < first[:-1]).all())
    ids = (first % 1 == 0).all() and len(np.unique(first)) == len(first)
    corner = not draft.names[0] and any(draft.names)
    has_fractions = ids and (np.nan_to_num(body.numbers[:100, 1:]) % 1 != 0).any()
    return 0 if len(first) and (ordered or corner or has_fractions) else -1


def _labels(body: Body, label: int) -> list[str]:
    if label in body.text:
        return body.text[label].fill_null("").to_list()
    return [row[0] if label == 0 else "" for row in body.rows(np.arange(body.height), 1)]


def _annotation_rows(
    numbers: NDArray[np.float64], is_sample: NDArray[np.bool_], strays: pl.DataFrame
) -> dict[int, pl.Series]:
    """The file's rows that hold text, as columns. `strays` are already turned."""
    text = {}
    for (row,), words in strays.partition_by("column", as_dict=True).items():
        values = numbers[row, is_sample]
        if not holds_numbers(values[~np.isnan(values)], words["word"]):
            text[row] = as_text(values).scatter(words["row"], words["word"])
    return dict(sorted(text.items()))


def _turned(
    numbers: NDArray[np.float64], rows: NDArray[np.intp], columns: NDArray[np.intp]
) -> NDArray[np.float64]:
    turned = np.empty((len(columns), len(rows)), order="F")
    for first in range(0, len(columns), _TILE):
        turned[first : first + _TILE] = numbers.T[np.ix_(columns[first : first + _TILE], rows)]
    return turned


def _undescribed_rows(body: Body, describing: list[int]) -> range:
    """Where columns describe the variables, the rows above the first description are not such."""
    described = np.zeros(body.height, dtype=bool)
    for column in describing:
        described |= (body.text[column].str.strip_chars().fill_null("") != "").to_numpy()
    first = int(described.argmax())
    return range(first if described[first:].all() and 2 * first < body.height else 0)


def _describing_note(
    draft: Draft, words: list[int], numbers: set[int], options: ReadOptions
) -> list[Note]:
    if not (columns := sorted({*words, *numbers})):
        return []
    names, _ = unique_names(draft.names)
    text = f"Set aside columns that describe the variables: {listed([names[c] for c in columns])}."
    note = VARIABLE_DESCRIPTIONS.taken(options, text)
    return [note if numbers else replace(note, fix=None)]


def _ragged_note(body: Body, names: list[str]) -> list[Note]:
    rows = np.union1d(body.short, body.long)
    text = (
        "These variables have more or fewer cells than there are samples, so check that no value "
        f"has shifted: {listed([names[row] or f'row {row + 1:,}' for row in rows])}."
    )
    return [remark("uneven-rows", text, warning=True)] if len(rows) else []
