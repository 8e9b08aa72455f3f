"""Ways to write a number that need interpreting: <0.7, 5.74-, 66 ± 0.3 and 1:29.8."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pca_workbench.reading import guesses
from pca_workbench.reading.cells.numerals import dissect
from pca_workbench.reading.guesses import Guess
from pca_workbench.reading.table import ReadOptions

UNDETECTED = (
    r"(?i)^(?:(?:<|below) ?(?:l?lo[dq]|m?dl|rl|l[dq]|detection.*)|lo[dq]|b\.?d\.?l?\.?|blq|bql"
    r"|not detected|undetect\w+)$"
)
MAYBE_UNDETECTED = r"(?i)^n[./]?d\.?$"  # also "no data"
_NUMBER = r"[0-9.,]*[0-9]"


@dataclass(frozen=True)
class Notation:
    """The value is `factor` times the group `number`, plus any `days`, `hours` and `minutes`."""

    guess: Guess
    pattern: str
    factor: float = 1.0

    def values(self, words: pl.Series, comma: NDArray[np.bool_] | bool) -> NDArray[np.float64]:
        """NaN for the words that are not written this way."""
        values = np.full(len(words), np.nan)
        fits = words.str.contains(self.pattern).to_numpy()
        if not fits.any():
            return values
        parts = words.filter(fits).str.extract_groups(self.pattern).struct.unnest()
        commas = np.broadcast_to(comma, fits.shape)[fits]
        values[fits] = self.factor * numbers_in(parts["number"].fill_null("0"), commas)
        for name, seconds in (("days", 86_400), ("hours", 3600), ("minutes", 60)):
            if name in parts.columns:
                values[fits] += seconds * parts[name].cast(pl.Float64).fill_null(0).to_numpy()
        return values


UNDER_LIMIT = Notation(guesses.DETECTION_LIMITS, rf"^(?:<=?|≤|＜) ?(?<number>{_NUMBER}.*)$", 0.5)
_LIMIT = r"(?i:l?lo[dq]|m?dl|bdl|n\.?d\.?)"
UNDER_NAMED_LIMIT = Notation(  # "<LOD (0.5)" and "ND (<0.5)"
    guesses.DETECTION_LIMITS, rf"^(?:< ?{_LIMIT} ?\(|{_LIMIT} ?\(?< ?)(?<number>{_NUMBER})\)?$", 0.5
)
OVER_LIMIT = Notation(guesses.DETECTION_LIMITS, rf"^(?:>=?|≥|＞) ?(?<number>{_NUMBER}.*)$")
DURATION = Notation(
    guesses.DURATIONS,
    r"^(?:(?<days>[0-9]+) days?,? )?(?:(?<hours>[0-9]+):)?(?<minutes>[0-9]+)[:'′]"
    r"(?<number>[0-5][0-9](?:[.,][0-9]+)?)[\"″]?$",
)
NOTATIONS = (
    UNDER_LIMIT,
    UNDER_NAMED_LIMIT,
    OVER_LIMIT,
    DURATION,
    Notation(guesses.TRAILING_MINUS, r"^(?<number>\p{Sc}?[0-9.,' ]*[0-9]) ?[-−–] ?\p{Sc}?$", -1),
    # Without its decimals, this would be "65+".
    Notation(guesses.TRAILING_MINUS, r"^(?<number>\p{Sc}?[0-9.,' ]*[.,][0-9]{2}) ?\+ ?\p{Sc}?$"),
    Notation(
        guesses.PLUS_MINUS,
        rf"^(?<number>[^±]*[0-9]%?) ?[a-h]{{0,4}} ?\(?(?:±|\+/?-) ?{_NUMBER}.{{0,12}}$",
    ),
    # With an error or an interval in brackets.
    Notation(
        guesses.PLUS_MINUS,
        rf"^(?<number>-?[0-9]+[.,][0-9]+) ?[(\[]-?{_NUMBER}(?: ?[-–,;] ?-?{_NUMBER})?[)\]][a-h*]*$",
    ),
    # An accounting format's zero.
    Notation(guesses.DASH_ZERO, r"^(?:\p{Sc} *[-–]|[-–] *\p{Sc})(?<number>0)?$"),
)


def allowed_notations(options: ReadOptions) -> list[Notation]:
    return [notation for notation in NOTATIONS if notation.guess.allowed(options)]


def numbers_in(words: pl.Series, comma: NDArray[np.bool_] | bool) -> NDArray[np.float64]:
    """Under the given decimal mark, or the other where only that fits. NaN for no number."""
    parts = dissect(words)
    point, other = parts["point"], parts["comma"]
    return np.where(comma, other.fill_null(point), point.fill_null(other))


def shows_comma(words: pl.Series) -> bool | None:
    """Whether the numbers within these words have a decimal comma, if they tell."""
    parts = dissect(words.str.extract(r"([0-9][0-9.,]*[0-9])[^:]*$").drop_nulls())
    lead = parts["point"].null_count() - parts["comma"].null_count()
    return lead > 0 if lead else None


def is_notated(cells: Iterable[str], notations: Sequence[Notation]) -> NDArray[np.bool_]:
    words = pl.Series(list(cells), dtype=pl.String).str.strip_chars()
    found = np.zeros(len(words), dtype=bool)
    for notation in notations:
        found |= words.str.contains(notation.pattern).to_numpy()
    return found
