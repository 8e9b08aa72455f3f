"""Tables one above another, with blank rows between."""

import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pca_workbench.notes import Fix, Note, remark
from pca_workbench.reading.cells.head_sample import Sample
from pca_workbench.reading.guesses import RESULTS_BELOW
from pca_workbench.reading.table import ReadOptions

_COMPONENT = re.compile(
    r"(?i)(?:pc|cp|prin|comp(?:onent)?|dim|fact?(?:or)?|axis|主成分)[ ._]?0?1(?:_1)?"
)
_RESULT = re.compile(
    r"(?i)\b(?:eigen\w+|loadings?|component scores|factor scores|z.?scores?|standardi[sz]ed"
    r"|normali[sz]ed|cent(?:e?red)|correlations?|covariances?|pca)\b"
)
_LEAST_CENTRED_ROWS = 5


class Span(NamedTuple):
    start: int
    stop: int | None


def chosen_table(sample: Sample, options: ReadOptions) -> Span:
    """The one asked for, or else the largest that is not the result of one above it."""
    if row := options.header_row:
        has_number = sample.number.sum(axis=1) > 0
        tops = _new_tables(sample, options)
        below = [top for top in tops if top >= row and has_number[row:top].any()]
        return Span(row - 1, min(below, default=None))
    spans = _spans(sample, options)
    if RESULTS_BELOW.allowed(options):
        spans = [span for span in spans if not _holds_results(sample, span, spans[0])]
    return max(spans, key=lambda span: _size(sample, span))


def other_table_notes(sample: Sample, start: int, options: ReadOptions) -> list[Note]:
    """Asks about the largest table that was not read, unless it only holds results."""
    spans = _spans(sample, options)
    row = _header_row(sample, Span(start, None)) - 1
    others = [span for span in spans if not span.start <= row < (span.stop or len(sample.rows))]
    if not others:
        return []
    other = max(others, key=lambda span: _size(sample, span))
    header = _header_row(sample, other)
    fix = Fix("Read that table", {"header_row": header})
    if other.start > row and _holds_results(sample, other, spans[0]):
        text = f"Left out the table at row {header:,}, which looks like results of the one above."
        return [remark(RESULTS_BELOW.code, text, fix=fix)]
    # Above the data, a few numbers are export details.
    if other.start < row and sample.number[slice(*other)].sum(axis=1).clip(max=2).sum() < 6:
        return []
    text = f"Another table starts at row {header:,}, and was left out."
    return [remark("other-table", text, warning=not options.header_row, fix=fix)]


def _spans(sample: Sample, options: ReadOptions) -> list[Span]:
    starts = [0, *_new_tables(sample, options)]
    return [Span(*ends) for ends in zip(starts, [*starts[1:], None], strict=True)]


def _size(sample: Sample, span: Span) -> int:
    return int(sample.number[slice(*span)].sum())


def _header_row(sample: Sample, span: Span) -> int:
    """Counted from 1: the first row that fills more than a title does."""
    return span.start + int((sample.filled[slice(*span)].sum(axis=1) > 1).argmax()) + 1


def _holds_results(sample: Sample, span: Span, first: Span) -> bool:
    if span == first or np.count_nonzero(sample.number[slice(*first)].sum(axis=1) > 1) < 3:
        return False
    rows = range(span.start, _header_row(sample, span))
    texts = [text for row in rows for text in sample.texts(row)]
    return any(map(_names_results, texts)) or _is_newly_centred(sample, rows.stop)


def _names_results(text: str) -> bool:
    return bool(_COMPONENT.fullmatch(text) or _RESULT.search(text))


def _is_newly_centred(sample: Sample, start: int) -> bool:
    """Scores and standardised values average 0, in any language; the data above them do not."""
    stop = start + int(np.append(sample.blank[start:], True).argmax())
    return _is_centred(sample.values[start:stop]) and not _is_centred(sample.values[:start])


def _is_centred(values: NDArray[np.float64]) -> bool:
    values = values[:, np.isfinite(values).sum(axis=0) >= _LEAST_CENTRED_ROWS].clip(-1e100, 1e100)
    is_near = np.abs(np.nanmean(values, axis=0)) < 0.01 * np.nanstd(values, axis=0)
    return bool(is_near.sum() >= max(2, len(is_near) - 1))  # one column may number the rows


def _new_tables(sample: Sample, options: ReadOptions) -> list[int]:
    """Rows where, below numbers and a blank row, a different header starts over more numbers."""
    starts: list[int] = []
    has_number = sample.number.sum(axis=1) > 0
    above_numbers = np.roll(has_number, -1) | np.roll(has_number, -2)
    headers = np.flatnonzero(~has_number & above_numbers & (sample.word.sum(axis=1) >= 2)).tolist()
    seen: dict[tuple[str, ...], int] = {}  # each header, and the column in which it starts
    for row in headers:
        texts = tuple(sample.texts(row))
        top = row
        while top and not has_number[top - 1]:
            top -= 1
        below = sample.number[row + 1 : row + 3].any(axis=0)
        named = sample.texts(row, below & sample.word[row])
        is_apart, is_new = bool(sample.blank[top:row].any()), texts not in seen
        corner = int(sample.filled[row].argmax())
        if top and RESULTS_BELOW.allowed(options):
            # Results may follow with no blank row, or under the data's own header.
            is_apart = is_apart or (is_new and any(map(_COMPONENT.fullmatch, texts)))
            titles = (text for line in range(top, row) for text in sample.texts(line))
            is_new = is_new or seen[texts] != corner or any(map(_RESULT.search, titles))
            is_new = is_new or (is_apart and _is_newly_centred(sample, row + 1))
        is_header = below.any() and len(set(named)) >= 0.8 * below.sum()
        if is_header and top and is_apart and is_new and top not in starts:
            starts.append(int(top))
        seen.setdefault(texts, corner)
    return starts
