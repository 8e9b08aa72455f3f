"""Zeros that stand for a missing value, as in a blood pressure of 0."""

import numpy as np

from pca_workbench.notes import listed
from pca_workbench.reading.guesses import ZERO_MISSING
from pca_workbench.reading.recoding.recoder import Recoder

_JUDGED_ROWS = 2_000
_MOST_COLUMNS = 200  # in a wider table, zeros are what the instrument did not detect
_FAR = 4  # standard deviations


def read_zeros(recoder: Recoder) -> None:
    """A zero can be true anywhere, so this only asks until the user has answered."""
    table, options = recoder.table, recoder.options
    if not ZERO_MISSING.allowed(options):
        return
    known = [name for recoding in recoder.recalled(ZERO_MISSING) for name in recoding.columns]
    names = [name for name in known if name not in table.text] if options.learnt else _far(recoder)
    if not names:
        return
    if not ZERO_MISSING.answer(options):
        text = f"0 lies far below all other values in {listed(names)}. Does it mean missing?"
        recoder.note(ZERO_MISSING.offered(options, text))
        return
    for values in map(table.number, names):
        values[values == 0] = np.nan
    recoder.note(ZERO_MISSING.taken(options, f"Took 0 as missing in {listed(names)}."))
    recoder.learn(ZERO_MISSING, names)


def _far(recoder: Recoder) -> list[str]:
    table, names = recoder.table, []
    if len(table.number_columns) > _MOST_COLUMNS:
        return []
    sample = table.numbers[:: max(1, table.n_rows // _JUDGED_ROWS)]
    for column in np.flatnonzero(np.count_nonzero(sample == 0, axis=0) > 1):
        values = sample[:, column]
        rest = values[np.abs(values) > 0]
        is_varied = 2 * len(rest) > len(values) and len(np.unique(rest)) > 12
        if is_varied and rest.min() > rest.std() and rest.mean() > _FAR * rest.std():
            names.append(table.number_columns[column])
    return names
