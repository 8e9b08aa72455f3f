"""Survey answers written as words: "Strongly agree", "Not at all likely"."""

import re
from collections.abc import Mapping

from pca_workbench.notes import Note, counted, listed
from pca_workbench.reading.table import Text

_DEGREE = (
    r"strongly|somewhat|slightly|moderately|very|extremely|completely|totally|mostly|fairly|quite"
    r"|almost|not at all|not|neither|nor|or|most|least"
)
_POLE = (
    r"(?:dis)?agree|(?:dis|un)?satisfied|(?:un)?likely|(?:un)?important|neutral|undecided|never"
    r"|rarely|seldom|sometimes|often|always|poor|bad|fair|good|excellent|not at all|much|extremely"
)
ANSWER = rf"(?i:(?:(?:{_DEGREE}) )*(?:{_POLE})(?: n?or (?:{_POLE}))?)"
_MOST_POINTS = 12


def worded_answers_note(text: Mapping[str, Text]) -> list[Note]:
    """A battery of such items is what its owner came to analyse, so its absence needs a word."""
    items = [name for name, column in text.items() if _is_item(column)]
    if len(items) < 3:
        return []
    sentence = (
        f"The answers in {counted(len(items), 'column')} ({listed(items, 3)}) are words, which PCA "
        "cannot use; export the survey with numeric values, or replace the words with 1, 2, 3, …."
    )
    return [Note("worded-answers", sentence, warning=True)]


def _is_item(column: Text) -> bool:
    if not 2 <= len(column.levels) <= _MOST_POINTS:
        return False
    return 2 * sum(bool(re.fullmatch(ANSWER, level)) for level in column.levels) > len(
        column.levels
    )
