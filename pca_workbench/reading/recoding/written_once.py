"""A group's name beside only its first row, as merged cells are saved in a text file."""

from dataclasses import replace

import numpy as np

from pca_workbench.notes import shortened
from pca_workbench.reading.guesses import MERGED_CELLS, WRITTEN_ONCE
from pca_workbench.reading.recoding.recoder import Recoder

_LEADING_COLUMNS = 2  # further right, such a column holds remarks


def read_written_once(recoder: Recoder) -> None:
    options = recoder.options
    if not (WRITTEN_ONCE.allowed(options) and MERGED_CELLS.allowed(options)):
        return
    known = {name for recoding in recoder.recalled(WRITTEN_ONCE) for name in recoding.columns}
    for name in known if options.learnt else recoder.table.columns[:_LEADING_COLUMNS]:
        table = recoder.table
        if (column := table.text.get(name)) is None or column.codes[0] < 0:
            continue
        starts = np.flatnonzero(column.codes >= 0)
        sizes = np.diff(starts, append=table.n_rows)
        is_once = 1 < len(starts) == len(column.levels) and np.mean(sizes > 1) >= 0.8
        if not (is_once or (name in known and sizes.max() > 1)):
            continue
        filled = replace(column, codes=np.repeat(column.codes[starts], sizes))
        recoder.table = replace(table, text={**table.text, name: filled})
        text = f"Each name in {shortened(name)} is written once, and holds for the rows below it."
        recoder.note(WRITTEN_ONCE.taken(options, text, sure=bool(np.ptp(sizes) == 0 or known)))
        recoder.learn(WRITTEN_ONCE, [name])
