"""Columns that go with the measurements without being more: errors, copies and scores."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from pca_workbench.analysis.arrays import sample_rows
from pca_workbench.analysis.roles.evidence import WIDE, Column, Surroundings
from pca_workbench.analysis.roles.names import COMPONENT, words_of
from pca_workbench.analysis.roles.reasons import Assignment, Reason

_ERROR = r"err|error|unc|uncertainty|[12]? ?(?:s[de]|sigma)|sem|rsd|std?(?: ?dev)?|moe|fehler"
_ERROR_OF = rf"(?P<stem>.+?) (?:{_ERROR})|(?:{_ERROR}) (?P<last>.+)"
_SAMPLE_ROWS = 1_000


def _is_named_as_result(column: Column) -> bool:
    if not COMPONENT.fullmatch(column.words) or column.whole:
        return False
    alike = sum(bool(COMPONENT.fullmatch(words)) for words in column.among.leading_words)
    return column.among.width - alike >= max(2, alike)


def is_earlier_result(column: Column) -> bool:
    """Scores are centred, as PC1 in a table of lipids or anatomy is not."""
    is_named = _is_named_as_result(column)
    return is_named and bool(abs(column.values.mean()) < 0.05 * column.values.std())


def may_be_earlier_result(column: Column) -> bool:
    """The scores of only some of the rows are no longer centred."""
    return column.low < 0 < column.high and _is_named_as_result(column)


def companion_roles(among: Surroundings, measured: Sequence[str]) -> dict[str, Assignment]:
    if not 3 < len(measured) <= WIDE:
        return {}
    found = _errors(measured) | _rescaled_copies(among, measured)
    return found if len(measured) - len(found) >= 2 else {}


def _errors(measured: Sequence[str]) -> dict[str, Assignment]:
    """`Fe error` beside `Fe`. Beside `Fe mean`, the spread may be of interest in itself."""
    words = {
        name: words_of(name.replace("±", " error ").replace("+/-", " error ")) for name in measured
    }
    known, found = set(words.values()), {}
    stems = Counter(
        part for text in known for part in {text.partition(" ")[2], text.rpartition(" ")[0]}
    )
    for name, text in words.items():
        if not (parts := re.fullmatch(_ERROR_OF, text)):
            continue
        if (stem := parts["stem"] or parts["last"]) in known:
            found[name] = Assignment("supplementary", Reason.MAYBE_ERROR)
        elif stems[stem] == 2 and known & {f"{stem} mean", f"mean {stem}"}:
            found[name] = Assignment("feature", Reason.MAYBE_ERROR)
    return found


@np.errstate(all="ignore")
def _rescaled_copies(among: Surroundings, measured: Sequence[str]) -> dict[str, Assignment]:
    """Standardised, or brought between 0 and 1, beside the column that it was made from."""
    places = np.array([among.table.number_index[name] for name in measured])
    low, high = among.low[places], among.high[places]
    values = among.sample(places.tolist())
    values = values[~np.isnan(values).any(axis=1)]
    values = values[sample_rows(len(values), _SAMPLE_ROWS)]
    if len(values) < 8:
        return {}
    is_standard = (np.abs(values.mean(axis=0)) < 0.2) & (np.abs(values.std(axis=0) - 1) < 0.15)
    is_rescaled = (is_standard | ((low == 0) & (high == 1))) & ~among.whole[places]
    if is_rescaled.all() or not is_rescaled.any():
        return {}
    is_copy = (np.asarray(np.corrcoef(values.T))[:, ~is_rescaled] > 0.9999).any(
        axis=1
    ) & is_rescaled
    copy = Assignment("supplementary", Reason.RESCALED_COPY)
    return {measured[place]: copy for place in np.flatnonzero(is_copy).tolist()}
