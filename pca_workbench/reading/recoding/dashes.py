"""Is a dash among numbers a zero, or a gap?"""

import numpy as np
from numpy.typing import NDArray

from pca_workbench.notes import listed
from pca_workbench.reading.cells.numerals import is_dash
from pca_workbench.reading.guesses import DASH_ZERO
from pca_workbench.reading.recoding.recoder import Recoder

_JUDGED_ROWS = 5_000


def read_dashes(recoder: Recoder) -> None:
    table, options = recoder.table, recoder.options
    dashes = is_dash(table.numbers)
    counts = dashes.sum(axis=0)
    if not counts.any():
        return
    has_zeros = bool((table.numbers[:, counts > 0] == 0).any())
    zero = _zero_columns(recoder, counts, has_zeros)
    np.copyto(table.numbers, np.where(zero, 0.0, np.nan), where=dashes)
    names = np.array(table.number_columns, dtype=object)

    def found(columns: NDArray[np.bool_]) -> str:
        total = int(counts[columns].sum())
        return (
            f"{total:,} {'dash' if total == 1 else 'dashes'} in {listed(names[columns].tolist())}"
        )

    if (taken := zero & (counts > 0)).any():
        cause = "" if has_zeros or options.learnt else ", since no 0 is written there"
        text = f"Read {found(taken)} as zero{cause}."
        recoder.note(DASH_ZERO.taken(options, text, sure=bool(options.learnt)))
        recoder.learn(DASH_ZERO, names[zero].tolist())
    if (gaps := ~zero & (counts > 0)).any() and DASH_ZERO.allowed(options):
        asks = not (has_zeros or options.learnt or taken.any())
        recoder.note(DASH_ZERO.offered(options, f"Took {found(gaps)} as missing, not zero.", asks))


def _zero_columns(recoder: Recoder, counts: NDArray[np.intp], has_zeros: bool) -> NDArray[np.bool_]:
    """Where no 0 is written, and the smallest values come near it."""
    table, answer = recoder.table, DASH_ZERO.answer(recoder.options)
    if answer is not None:
        return np.full(len(counts), answer)
    if recoder.options.learnt:
        known = {name for recoding in recoder.recalled(DASH_ZERO) for name in recoding.columns}
        return np.array([name in known for name in table.number_columns])
    top = table.numbers[:_JUDGED_ROWS].clip(-1e300, 1e300)
    means = np.nansum(top, axis=0) / np.count_nonzero(~np.isnan(top), axis=0).clip(min=1)
    near = ~(np.fmin.reduce(table.numbers) > np.maximum(means / 2, (top % 1 == 0).any(axis=0)))
    return near & (not has_zeros and 2 * counts[near].sum() > counts.sum())
