"""Where the table lies among titles, header rows and notes."""

import re
import zlib
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from pca_workbench.notes import Fix, Note, Refusal, counted, remark
from pca_workbench.reading.cells.head_sample import Row, Sample, padded
from pca_workbench.reading.cells.notations import allowed_notations, is_notated
from pca_workbench.reading.guesses import SECOND_HEADER, takes_newer
from pca_workbench.reading.layout.footnotes import (
    FOOTER_ROWS,
    PROSE,
    footer_start,
    left_out,
    quoted,
)
from pca_workbench.reading.layout.header import (
    completes_names,
    describes_columns,
    is_axis_row,
    is_second_header,
    is_units_row,
    names_numbers,
)
from pca_workbench.reading.layout.stacked import chosen_table, other_table_notes
from pca_workbench.reading.table import ReadOptions

_EDGE_COLUMNS = 100  # of a wide table, this many at each side tell the layout
_DIRECTIVE = re.compile(r"(?i)!\w|@attribute\s")  # metadata lines, as in GEO and ARFF files
_PLACEHOLDERS = ("Response", "Open-Ended Response")  # SurveyMonkey's, under the question


@dataclass(frozen=True)
class Layout:
    header_row: int  # counted from 1; 0 for none
    names: Row  # one for each column; "" where the file gives none
    start: int  # the index of the first row of data
    stop: int | None = None  # where another table begins
    notes: tuple[Note, ...] = ()
    is_declared: bool = False  # the format says which rows are data, so none is taken out
    labels: frozenset[int] = frozenset()  # columns that are text, whatever they look like
    second_headers: tuple[int, ...] = ()  # a checksum of each
    under_header: int = 0  # the index of the row after the header

    def without_second_headers(self) -> "Layout":
        """Where variables are in rows, such lines describe the samples."""
        notes = tuple(note for note in self.notes if note.code != SECOND_HEADER.code)
        return replace(self, start=self.under_header, notes=notes, second_headers=())

    @cached_property
    def least_cells(self) -> int:
        """A row needs a cell for each column up to the last one that has a name."""
        unnamed = next((i for i, name in enumerate(reversed(self.names)) if name.strip()), 0)
        return len(self.names) - unnamed


def find_layout(rows: list[Row], options: ReadOptions) -> Layout:
    """The layout of a file that begins with these rows."""
    shown = [row[:1] if row and _DIRECTIVE.match(row[0]) else row for row in rows]
    sample = Sample.of([_edges(row) for row in shown] if _is_even(shown) else _left_edges(shown))
    if sample.blank.all():
        raise Refusal("The file is empty; check that the export finished, and try again.")
    if options.header_row and not 0 < options.header_row <= len(rows):
        raise Refusal(f"There is no row {options.header_row:,} to be the header; pick another row.")
    first, stop = chosen_table(sample, options)
    section = _part(sample, first, stop)
    measured = _number_columns(section)
    start = _first_data_row(section, measured)
    if options.header_row is None:
        header = _find_header(section, measured, start)
        if takes_newer(options):
            header = _reconsidered(section, measured, start, header)
    else:
        header = 0 if options.header_row else None
    if header is None:
        start = _headless_start(section, start)
        names, top, second = [""] * _usual_length(rows[first + start :]), start, []
    else:
        second = _second_headers(section, measured, header, options)
        start = _past_rules(section, max([header, *second]) + 1)
        names, top = _names(rows, first + header, first + start, stop)
        top -= first
    notes = [
        *_lines_above_note(rows[: first + top]),
        *_header_notes(header is None, first + top, [rows[first + row] for row in second], options),
        *other_table_notes(sample, first, options),
    ]
    header_row = 0 if header is None else first + header + 1
    checksums = tuple(_checksum(section, row) for row in second)
    return Layout(
        header_row,
        names,
        first + start,
        stop,
        tuple(notes),
        second_headers=checksums,
        under_header=header_row,
    )


def data_rows(head: list[Row], layout: Layout, is_whole: bool) -> list[Row]:
    """The rows of a file's head that tell what its columns hold."""
    rows = head[layout.start : layout.stop]
    if is_whole or layout.stop is not None:
        rows = rows[: max((i + 1 for i, row in enumerate(rows) if any(row)), default=0)]
        tail = Sample.of(_left_edges(rows[-FOOTER_ROWS:]))
        rows = rows[: len(rows) - len(tail.rows) + footer_start(tail, _number_columns(tail))]
    width = len(layout.names)
    names = [name.strip() for name in layout.names]
    return [row for row in rows if not any(row[width:]) and row[-3:] != names[-3:]] or rows


def _is_even(rows: list[Row]) -> bool:
    return len({len(row) for row in rows if len(row) > 2 * _EDGE_COLUMNS}) <= 1


def _edges(row: Row) -> Row:
    return row[:_EDGE_COLUMNS] + row[_EDGE_COLUMNS:][-_EDGE_COLUMNS:]


def _left_edges(rows: list[Row]) -> list[Row]:
    return [row[: 2 * _EDGE_COLUMNS] for row in rows]


def _part(sample: Sample, start: int, stop: int | None) -> Sample:
    rows = slice(start, stop)
    return Sample(sample.rows[rows], sample.values[rows], sample.filled[rows], sample.word[rows])


def _number_columns(sample: Sample) -> NDArray[np.bool_]:
    """Columns that are mostly numbers, in the rows that are rich in numbers."""
    counts = sample.number.sum(axis=1)
    if not counts.any():
        return np.zeros(sample.filled.shape[1], dtype=bool)
    rich = counts >= np.percentile(counts[counts > 0], 75, method="higher") / 2
    numbers, words = sample.number[rich].sum(axis=0), sample.word[rich].sum(axis=0)
    return np.asarray((numbers > 0) & (numbers >= words))


def _spans_table(sample: Sample) -> NDArray[np.bool_]:
    """Rows that reach across the table, as titles and export details do not."""
    used = sample.filled[:, sample.filled.any(axis=0)]
    if not used.size:
        return ~sample.blank
    counts = used.sum(axis=1)
    usual = np.percentile(counts[counts > 0], 75, method="higher")
    beyond_details = used[:, 2:].any(axis=1) | (usual <= 2)
    return np.asarray((counts >= min(usual, max(usual / 2, 2))) & beyond_details)


def _first_data_row(sample: Sample, measured: NDArray[np.bool_]) -> int:
    numbers = sample.number[:, measured].sum(axis=1)
    is_data = _spans_table(sample) & (numbers > sample.word[:, measured].sum(axis=1))
    return int(is_data.argmax()) if is_data.any() else len(sample.rows)


def _find_header(sample: Sample, measured: NDArray[np.bool_], start: int) -> int | None:
    if start == len(sample.rows):  # no numbers: the first row that spans the table
        return int(_spans_table(sample).argmax())
    if (~sample.blank).sum() == 1 and sample.word.sum() >= sample.number.sum():
        return start
    width = int(sample.filled[start:].any(axis=0).sum())
    counts = sample.filled[:start].sum(axis=1)
    named = sample.word[:start, measured].any(axis=1)
    # A corner may be empty, and a header may leave a few columns unnamed.
    enough = max(min(width, 2), min(width - 1, 0.6 * width))
    if width == 2 and not measured[sample.filled[start].argmax()]:
        named &= counts >= 1
    else:
        named &= counts >= enough
    if width <= 2 and (details := _header_among_details(sample, measured, start)) is not None:
        return details
    if not named.any():
        return start if names_numbers(sample, measured, start) else None
    header = _best_names(sample, np.flatnonzero(named), start, width)
    apart = sample.blank[header:start].any() or counts[header] < width - 1
    return start if apart and names_numbers(sample, measured, start) else header


def _reconsidered(
    sample: Sample, measured: NDArray[np.bool_], start: int, header: int | None
) -> int | None:
    if header is None:
        return start - 1 if _names_the_text(sample, measured, start) else None
    return header + completes_names(sample, measured, header)


def _names_the_text(sample: Sample, measured: NDArray[np.bool_], start: int) -> bool:
    """Whether the row above the data names every column but the numbers, which count the rows."""
    text = sample.word[start] & ~measured
    names = sample.texts(start - 1, text) if start else []
    return measured.sum() == 1 and len(set(names)) == text.sum() > 1


def _header_among_details(sample: Sample, measured: NDArray[np.bool_], start: int) -> int | None:
    """Above two columns, "name, value" details look like the table: the last words are names."""
    words = np.flatnonzero(sample.word[: start + 30, measured].all(axis=1)).tolist()
    in_label = sample.word[:, measured.argmax()]
    rows = [
        row
        for row in words
        if (row < start or (measured.sum() == 2 and in_label[:row].all()))
        and not is_units_row(sample.texts(row, measured))
    ]
    return int(rows[-1]) if rows else None


def _best_names(sample: Sample, rows: NDArray[np.intp], start: int, width: int) -> int:
    """The first full and varied row: group names above are sparse, and units below repeat."""
    texts = {int(row): sample.texts(row) for row in rows}
    # Prose and logger details can have more cells than the table.
    most = len(sample.rows[start])
    fitting = {row: cells for row, cells in texts.items() if len(cells) <= most} or texts
    last = max(fitting)
    divides = np.flatnonzero(sample.filled[:last].sum(axis=1) <= 1).max(initial=-1)
    together = {row: cells for row, cells in fitting.items() if row > divides}
    corner = int(sample.filled.any(axis=0).argmax())
    size = {row: len(t) + (not sample.filled[row, corner]) for row, t in together.items()}
    full = [row for row in together if size[row] >= 0.9 * min(max(size.values()), width)]
    variety = max(len(set(together[row])) for row in full)
    return next(row for row in full if len(set(together[row])) > 0.6 * variety)


def _headless_start(sample: Sample, start: int) -> int:
    """Sparse rows just above the first full one are data too, unless they read as a title."""
    while start and (sample.number[start - 1].any() or sample.filled[start - 1].sum() > 2):
        if PROSE.search(sample.texts(start - 1)[0]) and sample.word[start - 1].any():
            break
        start -= 1
    return start


def _second_headers(
    sample: Sample, measured: NDArray[np.bool_], header: int, options: ReadOptions
) -> list[int]:
    """Rows under the header that give units or further names."""
    if options.transpose or not SECOND_HEADER.allowed(options):
        return []
    known = options.learnt.second_headers if options.learnt else ()
    notations, found = allowed_notations(options), []
    for row in range(header + 1, min(header + 6, len(sample.rows) - 1)):
        if sample.blank[row] or _is_rule(sample, row):
            continue
        is_worded = is_second_header(sample, measured, row)
        is_worded = is_worded and not is_notated(sample.texts(row, measured), notations).any()
        is_known = _checksum(sample, row) in known
        is_known = is_known or (takes_newer(options) and describes_columns(sample, measured, row))
        if not (is_worded or is_known or is_axis_row(sample, measured, row)):
            break
        found.append(row)
    return found


def _checksum(sample: Sample, row: int) -> int:
    return zlib.crc32("\t".join(sorted(sample.texts(row))).encode(errors="replace"))


def _is_rule(sample: Sample, row: int) -> bool:
    return re.fullmatch(
        r"[-=_:+]*[-=_]{3}[-=_:+]*", "".join(sample.texts(row))
    ) is not None and any(len(text) > 2 for text in sample.texts(row))


def _past_rules(sample: Sample, row: int) -> int:
    return row + 1 if row < len(sample.rows) and _is_rule(sample, row) else row


def _usual_length(rows: list[Row]) -> int:
    lengths = sorted(len(row) for row in rows if any(row))
    return lengths[len(lengths) // 2] if lengths else 0


def _names(rows: list[Row], header: int, start: int, stop: int | None) -> tuple[Row, int]:
    """One name for each column, and the first row that they came from."""
    names, body = list(rows[header]), [row for row in rows[start:stop] if len(row) > 1]
    width = max(len(names), _usual_length(body))
    if names:
        names[0] = re.sub(r"^#+ +(?=\S)(?!of\b)", "", names[0])
    if width == len(names) + 1 and _has_row_labels(body, width):
        return ["", *names], header
    names = [name.strip() for name in padded(names, width)]
    above = [name.strip() for name in padded(rows[header - 1], width)] if header else []
    if sum(map(bool, above)) < 2 or not any(above[2:]):
        return names, header
    return _with_groups(names, above), header


def _has_row_labels(body: list[Row], width: int) -> bool:
    """R leaves the column of row labels out of the header; a trailing separator only looks so."""
    full = [row for row in body if len(row) == width]
    last_filled = sum(bool(row[-1].strip()) for row in full)
    distinct = len({row[0] for row in full})
    return last_filled == len(full) or (last_filled > 0 and distinct == len(full))


def _with_groups(names: Row, above: Row) -> Row:
    """Complete empty and repeated names from the merged cells above them."""
    names = [
        "" if over and name in _PLACEHOLDERS else name
        for name, over in zip(names, above, strict=True)
    ]
    once = len(set(filter(None, names))) == sum(map(bool, names))
    completed, group = [], ""
    for name, over in zip(names, above, strict=True):
        group = over or group
        completed.append(over if not name else name if once else f"{group} {name}".strip())
    return completed


def _lines_above_note(rows: list[Row]) -> list[Note]:
    if not (text := left_out("above the table", rows)):
        return []
    line = next(number for number, row in enumerate(rows, 1) if any(map(str.strip, row)))
    fix = Fix("Start at the first line", {"header_row": line})
    return [remark("lines-above", "Lines above the table were left out.", fix=fix).quoting(text)]


def _header_notes(headless: bool, top: int, second: list[Row], options: ReadOptions) -> list[Note]:
    if headless:
        text = "The first row is data, not names, so columns are numbered."
        return [remark("no-header", text, fix=Fix("Read it as names", {"header_row": top + 1}))]
    if not second:
        return []
    text = (
        f"Left out {counted(len(second), 'row')} of units or further names under the header, "
        f"starting with {quoted(second[0])}."
    )
    return [SECOND_HEADER.taken(options, text)]
