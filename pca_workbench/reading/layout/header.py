"""Header rows that do not look like one: years, wavelengths and units."""

import re
from collections.abc import Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pca_workbench.reading.cells.head_sample import Sample
from pca_workbench.reading.cells.numerals import UNIT

_TYPE = r"[cd]|(?i:continuous|discrete|numeric|integer|int|float|double)"
_UNIT_CELL = (
    rf"^(?:{UNIT}|{_TYPE}|[(\[].*[)\]]|.*[/%°].*|-|(?i:years?|days?|count|sec|deg.*|units?))$"
)
_LIMITS = (
    r"(?i)(?:l?lo[dqr]|[mir]?dl|(?:(?:lower|upper|method) )?(?:detection|reporting|quantification)"
    r" limits?|limits? of (?:detection|quanti\w+|reporting)|(?:nachweis|bestimmungs)grenze)"
    r"(?: ?\(.*\))?:?"
)
_DETAILS = r"(?i)(?:(?:analy\w+ )?method(?: code)?|methode|ticker|symbol|date):?"
_LONG_RUN = 8  # this many numbers are not in order by chance


def is_units_row(texts: Sequence[str], row: Sequence[str] = ()) -> bool:
    """Whether the cells over number columns are units, or the row says that they are."""
    if row and re.fullmatch(r"(?i)\W*(?:units?|unités?|einheit(?:en)?|单位)\W*", row[0]):
        return True
    kinds = pl.Series(sorted(set(texts)), dtype=pl.String)
    return 2 * int(kinds.str.contains(_UNIT_CELL).sum()) > len(kinds)


def is_second_header(sample: Sample, measured: NDArray[np.bool_], row: int) -> bool:
    """Whether a row of words under the header gives units or further names, and no data."""
    cells = sample.texts(row, measured)
    words = sample.texts(row, measured & sample.word[row])
    numbers = (sample.number[row] & measured).sum()
    if not (sample.word[row] & ~measured).any():
        lacks_label = sample.word[row + 1, ~measured].any()
        if len(words) > max(numbers, 1) or (lacks_label and not numbers and "-" in cells):
            return True
    if len(words) <= numbers or any(word[0] in "<>≤≥" for word in words):
        return False
    # Repeated words under a label, such as "Group, A, A, B", describe the columns.
    return len(set(words)) == len(words) > 1 or is_units_row(cells, sample.rows[row])


def names_numbers(sample: Sample, measured: NDArray[np.bool_], row: int) -> bool:
    """Whether a row of numbers names the columns below it."""
    values, below = _split(sample, measured, row)
    if len(values) < 2 or len(below) == 0 or len(np.unique(values)) < 0.9 * len(values):
        return False
    ordered = _in_order(values)
    whole = bool((values % 1 == 0).all())
    fractions_below = np.mean(below[~np.isnan(below)] % 1 != 0) > 0.5
    steps = np.diff(values)
    even = ordered and bool(np.allclose(steps, steps[0])) and not _evenly_spaced(below)
    years = ordered and whole and _are_years(values).all() and _are_years(below).mean() < 0.9
    apart = _stands_apart(values, below)
    titled = _has_title(sample, measured, row)
    return bool(
        (ordered and (apart or titled) and (len(values) > 2 or years or (apart and titled)))
        or (ordered and len(values) >= _LONG_RUN and not _rows_in_order(below))
        or (years and (even or len(values) > 2))
        or (even and (len(values) >= 5 or (whole and fractions_below and values[0] <= 1)))
        or (apart and (titled or (whole and fractions_below and len(values) > 2)))
    )


def is_axis_row(sample: Sample, measured: NDArray[np.bool_], row: int) -> bool:
    """Whether a row under the header is a second scale, as wavelengths are under wavenumbers."""
    values, below = _split(sample, measured, row)
    if len(values) < _LONG_RUN or len(below) < 3:
        return False
    return _in_order(values) and _stands_apart(values, below) and not _rows_in_order(below)


def describes_columns(sample: Sample, measured: NDArray[np.bool_], row: int) -> bool:
    """Whether a row under the header numbers the columns, or gives their limits or methods."""
    label = sample.texts(row)[0]
    if set(sample.texts(row)) <= {"class", "meta", "ignore", "weight"}:
        return True  # the roles in an Orange file
    has_numbers = sample.number[row, measured].any()
    if re.fullmatch(_LIMITS, label) or (re.fullmatch(_DETAILS, label) and not has_numbers):
        # Blanks and limits that recur further down are rows of their own kind.
        return not any(
            sample.texts(later)[:1] == [label] for later in range(row + 1, len(sample.rows))
        )
    values, below = _split(sample, measured, row)
    is_counted = len(values) >= 4 and abs(values[0]) <= 5 and (np.diff(np.abs(values)) == 1).all()
    # Ranks and ratings can run 1, 2, 3, 4 too, but not above decimals or larger numbers.
    return bool(
        is_counted and len(below) and np.mean((below % 1 > 0) | (below > 2 * abs(values[-1]))) > 0.5
    )


def completes_names(sample: Sample, measured: NDArray[np.bool_], header: int) -> bool:
    """Whether the names repeat, and only with the words below them tell the columns apart."""
    if header + 2 >= len(sample.rows) or not sample.word[header : header + 2, measured].all():
        return False
    names, below = (sample.texts(row, measured) for row in (header, header + 1))
    pairs = set(zip(names, below, strict=True))
    return 2 * len(set(names)) <= len(names) == len(pairs) and 1 < len(set(below)) < len(names)


def _split(
    sample: Sample, measured: NDArray[np.bool_], row: int
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The row's numbers, and the rows of numbers below them."""
    finite = np.isfinite(sample.values)
    columns = measured & finite[row] & finite[row + 1 :].any(axis=0)
    below = np.where(finite, sample.values, np.nan)[row + 1 :, columns]
    # Clipped, so that differences cannot overflow.
    below = below[~np.isnan(below).all(axis=1)].clip(-1e300, 1e300)
    return sample.values[row, columns].clip(-1e300, 1e300), below


def _are_years(values: NDArray[np.float64]) -> NDArray[np.bool_]:
    return (values >= 1800) & (values <= 2100) & (values % 1 == 0)


def _in_order(values: NDArray[np.float64]) -> bool:
    steps = np.diff(values)
    # Rounding repeats a wavelength now and then.
    return bool(((steps >= 0).all() or (steps <= 0).all()) and np.mean(steps != 0) >= 0.9)


def _rows_in_order(rows: NDArray[np.float64]) -> bool:
    return bool(np.mean([_in_order(row) for row in rows[:20]]) > 0.3)


def _evenly_spaced(rows: NDArray[np.float64]) -> bool:
    steps = np.diff(rows[:20])
    return rows.shape[1] > 2 and bool(np.isclose(steps, steps[:, :1]).all(axis=1).mean() > 0.3)


def _stands_apart(values: NDArray[np.float64], below: NDArray[np.float64]) -> bool:
    """Whether most values lie well outside the range of their columns."""
    if len(below) < 3:
        return False
    # The next row may be a second scale, so it is left out.
    rest = below[1:] if len(below) > 4 else below
    low, high = np.fmin.reduce(rest), np.fmax.reduce(rest)
    margin = high - low
    return bool(np.mean((values > high + margin) | (values < low - margin)) >= 0.7)


def _has_title(sample: Sample, measured: NDArray[np.bool_], row: int) -> bool:
    """Whether another cell of the row could only be a name: an empty corner, or a lone word."""
    if (sample.word[row] & measured).any():
        return True
    body = [other for other in range(row + 1, len(sample.rows)) if not sample.blank[other]]
    first = int(sample.filled[body].any(axis=0).argmax())
    if not sample.filled[row, first] and sample.filled[body, first].all():
        return True
    for column in np.flatnonzero(sample.word[row]):
        labels = [sample.rows[other][column] for other in body if sample.filled[other, column]]
        if sample.rows[row][column] not in labels and 0 < 3 * len(set(labels)) <= len(labels):
            return True
    return False
