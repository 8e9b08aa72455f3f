"""The reinterpretations, in the order in which they are made."""

from collections.abc import Collection, Mapping

import numpy as np

from pca_workbench.reading.guesses import STRAY_WORDS
from pca_workbench.reading.recoding.dashes import read_dashes
from pca_workbench.reading.recoding.marked_numbers import read_marked_numbers
from pca_workbench.reading.recoding.missing_codes import read_missing_codes
from pca_workbench.reading.recoding.recoder import Recoder
from pca_workbench.reading.recoding.stray_words import read_strays
from pca_workbench.reading.recoding.text_as_numbers import read_text_columns
from pca_workbench.reading.recoding.worded_answers import read_worded_answers
from pca_workbench.reading.recoding.written_once import read_written_once
from pca_workbench.reading.recoding.zeros import read_zeros
from pca_workbench.reading.table import ReadOptions, Table


@np.errstate(over="ignore", invalid="ignore")  # a cell may hold 1e308
def recoded(
    table: Table,
    options: ReadOptions,
    labels: Collection[str],
    has_dashes: bool,
    units: Mapping[str, str],
) -> Table:
    """Takes over the table's matrix. The columns among `labels` stay text."""
    recoder = Recoder(table, options, labels)
    read_marked_numbers(recoder, units)
    read_text_columns(recoder)
    worded = list(recoder.table.strays)
    read_strays(recoder)
    if has_dashes:
        read_dashes(recoder)
    read_missing_codes(recoder)
    read_zeros(recoder)
    read_worded_answers(recoder)
    read_written_once(recoder)
    if worded:
        recoder.learn(STRAY_WORDS, worded)
    if not STRAY_WORDS.allowed(options):
        recoder.make_text(list(recoder.table.strays))
    return recoder.table
