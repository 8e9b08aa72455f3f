"""Numbers that stand for a missing value: -200, -99, 999 or 9999."""

import re
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from pca_workbench.notes import counted, listed
from pca_workbench.reading.guesses import MISSING_CODES
from pca_workbench.reading.ranges import column_ranges
from pca_workbench.reading.recoding.recoder import Recoder

# Nines, the 7 and 8 that surveys put beside them, and what instruments write when they overflow.
_CUSTOMARY = re.compile(r"-?9+[789](?:\.9+|\.25)?|-?(?:77+|88+)|-3276[78]|32767|65535|-[789]")
_ROUND_NEGATIVE = re.compile(r"-[1-9]0{2,}")
_DIGITS = (8, 9)  # codes only beside a short scale
_MOST_CODES = 6
_MOST_JUDGED_COLUMNS = 300
_JUDGED_ROWS = 20_000


@dataclass(frozen=True, eq=False)
class _Holders:
    """The columns that hold a value, and the range of their other values."""

    code: float
    columns: NDArray[np.intp]
    counts: NDArray[np.intp]
    low: NDArray[np.float64]
    high: NDArray[np.float64]

    @classmethod
    def of(cls, code: float, numbers: NDArray[np.float64], columns: NDArray[np.intp]) -> Self:
        # 97, 98 and 99 come together, and must not hide one another.
        last = abs(code) % 10
        lasts = (8, 9) if code in _DIGITS else (7, 8, 9) if last in (7, 8, 9) else (last,)
        kin = [code, *(code + np.sign(code) * (other - last) for other in lasts)]
        facts = []
        for column in columns.tolist():
            values = numbers[:, column]
            if count := np.count_nonzero(values == code):
                rest = values[~np.isin(values, kin)]
                ends = (np.fmin.reduce(rest), np.fmax.reduce(rest)) if len(rest) else (np.nan,) * 2
                facts.append((column, count, *ends))
        found, counts, low, high = np.array(facts).reshape(-1, 4).T
        return cls(code, found.astype(np.intp), counts.astype(np.intp), low, high)

    def outside(self, ranges: float) -> NDArray[np.bool_]:
        return _is_outside(self.code, self.low, self.high, ranges)


def _is_outside(
    code: float, low: NDArray[np.float64], high: NDArray[np.float64], ranges: float
) -> NDArray[np.bool_]:
    """Where the code lies this many ranges beyond the other values, or is the only negative."""
    if code in _DIGITS:
        return (low >= 0) & (high >= 2) & (high <= code - 3)
    if code == -1:
        return (low > 0) | ((low == 0) & (high >= 5))
    gap = np.maximum(low - code, code - high)
    return ((gap > ranges * (high - low)) & (high > low)) | ((code < 0) & (low >= 0))


def read_missing_codes(recoder: Recoder) -> None:
    table, options = recoder.table, recoder.options
    if not MISSING_CODES.allowed(options) or not table.numbers.size:
        return
    if options.learnt:
        for known in recoder.recalled(MISSING_CODES):
            columns = [table.number_index[n] for n in known.columns if n in table.number_index]
            _clear(recoder, float(known.cells[0][0]), np.array(columns, dtype=np.intp), True)
        return
    tried: set[float] = set()
    # Taking out one code can lay bare the next.
    while len(tried) < _MOST_CODES:
        low, high, _ = column_ranges(table.numbers)
        codes = [code for code in _candidates(low, high) if code not in tried][:_MOST_CODES]
        tried.update(codes)
        if not sum(_take_out(recoder, code, low, high) for code in codes):
            break


def _candidates(low: NDArray[np.float64], high: NDArray[np.float64]) -> list[float]:
    """The ends of columns that look like codes, those of most columns first."""
    ends, counts = np.unique(np.concatenate([low[low < 0], high[high >= 8]]), return_counts=True)
    order = np.argsort(-counts, kind="stable")[:200]
    return [
        code
        for code, count in zip(ends[order].tolist(), counts[order].tolist(), strict=True)
        if _CUSTOMARY.fullmatch(written := f"{code:.15g}")
        or _ROUND_NEGATIVE.fullmatch(written)
        or (count > 1 and (code in (*_DIGITS, *range(-6, 0)) or code <= -10 or code >= 1e30))
    ]


def _take_out(
    recoder: Recoder, code: float, low: NDArray[np.float64], high: NDArray[np.float64]
) -> bool:
    """Clear the number where it is a code for missing. Returns whether it was one."""
    numbers = recoder.table.numbers
    spanning = np.flatnonzero((low <= code) & (code <= high))
    spread = spanning[:: -(-len(spanning) // _MOST_JUDGED_COLUMNS)]
    # A glance at the top spares a pass over a long table where the number is ordinary.
    seen = _Holders.of(code, numbers[:_JUDGED_ROWS], spread)
    if len(numbers) > _JUDGED_ROWS and (not len(seen.columns) or seen.outside(0.5).any()):
        seen = _Holders.of(code, numbers, spread)
    if (sure := _certainty(seen, numbers)) is None:
        return False
    # Once a code is known, less distance shows it, and so does a column that holds nothing else.
    holders = _Holders.of(code, numbers, np.flatnonzero((low == code) | (high == code)))
    chosen = holders.columns[holders.outside(0.25) | (np.isnan(holders.low) & sure)]
    _clear(recoder, code, chosen, sure)
    would_be = _is_outside(code, low, high, 1)
    would_be[chosen] = True
    names = [recoder.table.number_columns[index] for index in np.flatnonzero(would_be)]
    recoder.learn(MISSING_CODES, names, [(repr(code), None)])
    return True


def _certainty(seen: _Holders, numbers: NDArray[np.float64]) -> bool | None:
    """True for a code beyond doubt, False for a likely one, and None for an ordinary number."""
    code, far = seen.code, seen.outside(1)
    columns, cells = int(far.sum()), int(seen.counts[far].sum())
    # Among skewed counts, any number is now and then the largest by far.
    # A column that holds nothing else says nothing either way.
    mixed = ~np.isnan(seen.low)
    if not columns or (columns < 0.9 * mixed.sum() and cells < 0.8 * seen.counts[mixed].sum()):
        return None
    if abs(code) < 10:
        return False if _is_short_code(seen, far, len(numbers)) else None
    if columns == 1 and 0 < code < 99 and not seen.outside(2).any():
        return None  # as likely a high percentage
    is_customary = bool(_CUSTOMARY.fullmatch(f"{code:.15g}"))
    is_long = is_customary and (code >= 997 or code <= -99)
    # The more columns there are, the more of them end in any given number by chance.
    by_chance = numbers.shape[1] // (100 if is_long else 25)
    if cells < by_chance + (1 if is_long else 2 if is_customary else 3):
        return None
    return cells > 1 and (is_long or columns > 1)


def _is_short_code(seen: _Holders, far: NDArray[np.bool_], height: int) -> bool:
    """A 9 or a -1 must be set off by a hole in the scale, in column after column."""
    low, high = seen.low[far], seen.high[far]
    if seen.code in _DIGITS:
        return height >= 20 and len(high) >= 3 and np.mean(high == high.max()) >= 0.75
    is_set_off = (low >= 5).any() or (height >= 20 and (low >= 1).all()) or seen.code < -1
    return len(low) > 1 and seen.counts[far].sum() > 2 and bool(is_set_off)


def _clear(recoder: Recoder, code: float, columns: NDArray[np.intp], sure: bool) -> None:
    table, counts = recoder.table, {}
    for column in columns.tolist():
        values = table.numbers[:, column]
        if (hits := values == code).any():
            values[hits] = np.nan
            counts[table.number_columns[column]] = int(hits.sum())
    if counts:
        text = (
            f"Took {code:.15g} as a code for a missing value, since it lies outside the other "
            f"numbers: {counted(sum(counts.values()), 'cell')} in {listed(list(counts))}."
        )
        recoder.note(MISSING_CODES.taken(recoder.options, text, sure))
