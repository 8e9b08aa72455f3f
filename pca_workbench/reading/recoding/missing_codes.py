"""Numbers that stand for a missing value: -200, -99, 999 or 9999."""

import re
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from pca_workbench.notes import counted, listed
from pca_workbench.reading.guesses import MISSING_CODES
from pca_workbench.reading.recoding.recoder import Recoder

# Nines, the 7 and 8 that surveys put beside them, and what instruments write when they overflow.
_CUSTOMARY = re.compile(r"-?9+[789](?:\.9+|\.25)?|-?(?:77+|88+)|-3276[78]|32767|65535|-[789]")
_ROUND_NEGATIVE = re.compile(r"-[1-9]0{2,}")
_DIGITS = ("8", "9")  # codes only beside a short scale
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
        facts = []
        for column in columns.tolist():
            values = numbers[:, column]
            if count := np.count_nonzero(values == code):
                # 97, 98 and 99 come together, and must not hide one another.
                is_kin = (np.abs(values - code) <= 1 + (abs(code) > 9)) & (values % 1 == code % 1)
                rest = values[~is_kin] if abs(code) > 1 else values[values != code]
                ends = (np.fmin.reduce(rest), np.fmax.reduce(rest)) if len(rest) else (np.nan,) * 2
                facts.append((column, count, *ends))
        found, counts, low, high = np.array(facts).reshape(-1, 4).T
        return cls(code, found.astype(np.intp), counts.astype(np.intp), low, high)

    def outside(self, ranges: float) -> NDArray[np.bool_]:
        """Where the code lies this many ranges beyond the rest, or is the only negative."""
        return _is_outside(self.code, self.low, self.high, ranges)


def _is_outside(
    code: float, low: NDArray[np.float64], high: NDArray[np.float64], ranges: float
) -> NDArray[np.bool_]:
    gap = np.maximum(low - code, code - high)
    return ((gap > ranges * (high - low)) & (high > low)) | ((code < -1) & (low >= 0))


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
        low, high = np.fmin.reduce(table.numbers), np.fmax.reduce(table.numbers)
        codes = [code for code in _candidates(low, high) if code not in tried][:_MOST_CODES]
        tried.update(codes)
        if not sum(_judge(recoder, code, low, high) for code in codes):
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
        or (count > 1 and (written in (*_DIGITS, "-1") or code <= -10 or code >= 1e30))
    ]


def _judge(
    recoder: Recoder, code: float, low: NDArray[np.float64], high: NDArray[np.float64]
) -> bool:
    """Whether the code was taken out."""
    numbers, options, written = recoder.table.numbers, recoder.options, f"{code:.15g}"
    spanning = np.flatnonzero((low <= code) & (code <= high))
    spread = spanning[:: -(-len(spanning) // _MOST_JUDGED_COLUMNS)]
    at_end = (low == code) | (high == code)
    # A glance at the top spares a pass over a long table where the value is ordinary.
    glance = _Holders.of(code, numbers[:_JUDGED_ROWS], spread)
    if len(glance.columns) and not (glance.outside(0.5) | np.isnan(glance.low)).any():
        return False
    seen = glance if len(numbers) <= _JUDGED_ROWS else _Holders.of(code, numbers, spread)
    is_small = abs(code) < 10
    far = seen.outside(0.7 if is_small else 1) & at_end[seen.columns]
    if written in _DIGITS:
        far &= (seen.low >= 0) & (seen.high >= 2) & (seen.high <= 6)
    if code == -1:
        far = (seen.low > 0) & (seen.high > seen.low)
    columns, cells = int(far.sum()), int(seen.counts[far].sum())
    is_customary = bool(_CUSTOMARY.fullmatch(written)) and not is_small
    # Among skewed counts, any number is now and then the largest by far.
    is_consistent = columns >= 0.9 * len(far) or cells >= 0.8 * seen.counts.sum()
    if not (columns and is_consistent) or (cells < 2 and not (is_customary and abs(code) > 900)):
        return False
    if written in _DIGITS and (
        columns < 3 or (numbers[:_JUDGED_ROWS, seen.columns[far]] == 0).mean() > 0.4
    ):
        return False
    if code == -1 and not MISSING_CODES.answer(options):
        where = listed([recoder.table.number_columns[index] for index in seen.columns[far]])
        text = f"-1 is the only value below 1 in {where}, and was kept. It may mean missing."
        recoder.note(MISSING_CODES.offered(options, text))
        return False
    sure = not is_small and (columns > 1 or (is_customary and cells > 1 and abs(code) > 900))
    holders = _Holders.of(code, numbers, np.flatnonzero(at_end))
    # Once a code is known, less distance shows it, and so does a column that holds nothing else.
    apart = holders.outside(0.7 if is_small else 0.25) | (np.isnan(holders.low) & (not is_small))
    chosen = holders.columns[(holders.low > 0) if code == -1 else apart]
    _clear(recoder, code, chosen, sure)
    would_be = _is_outside(code, low, high, 1)
    would_be[chosen] = True
    names = [recoder.table.number_columns[index] for index in np.flatnonzero(would_be)]
    recoder.learn(MISSING_CODES, names, [(repr(code), None)])
    return True


def _clear(recoder: Recoder, code: float, columns: NDArray[np.intp], sure: bool) -> None:
    table, counts = recoder.table, {}
    for column in columns.tolist():
        values = table.numbers[:, column]
        if (hits := values == code).any():
            values[hits] = np.nan
            counts[table.number_columns[column]] = int(hits.sum())
    if counts:
        text = (
            f"Took {code:.15g} as a code for a missing value, since it lies far outside the other "
            f"numbers: {counted(sum(counts.values()), 'cell')} in {listed(list(counts))}."
        )
        recoder.note(MISSING_CODES.taken(recoder.options, text, sure))
