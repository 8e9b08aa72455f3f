"""Every guess that reading makes. Its note, its button and its flag come from its entry here."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from pca_workbench.notes import Fix, Note, Refusal, listed, remark
from pca_workbench.reading.table import ReadOptions

NEWER = "newer"  # stands for all the guesses that were added after format 1


def takes_newer(options: ReadOptions) -> bool:
    """Whether the file may be read otherwise than it was when format 1 was written."""
    return (NEWER, False) not in options.guesses


class Objection(Refusal):
    """A refusal that rests on a guess, and so can be overruled."""

    fix: Fix


@dataclass(frozen=True)
class Guess:
    code: str
    summary: str  # what taking it does, quoting no cell
    undo: str  # the button once it is taken
    offer: str = ""  # the button where the evidence was only enough to ask
    newer: bool = True

    def answer(self, options: ReadOptions) -> bool | None:
        """What the user said, if anything."""
        is_withheld = self.newer and not takes_newer(options)
        return dict(options.guesses).get(self.code, False if is_withheld else None)

    def allowed(self, options: ReadOptions) -> bool:
        return self.answer(options) is not False

    def taken(self, options: ReadOptions, text: str, sure: bool = True) -> Note:
        """The note for having acted. Short of being sure, it asks."""
        fix = Fix(self.undo, self._answering(options, False))
        return Note(self.code, text, not sure and self.answer(options) is None, fix, self.summary)

    def offered(self, options: ReadOptions, text: str, warning: bool = True) -> Note:
        """The note for having taken the other reading."""
        fix = Fix(self.offer, self._answering(options, True))
        return Note(self.code, text, warning, fix, f"Offered, but not done: {self.summary}")

    def objection(self, options: ReadOptions, text: str) -> Objection:
        objection = Objection(text)
        objection.fix = Fix(self.undo, self._answering(options, False))
        return objection

    def _answering(self, options: ReadOptions, answer: bool) -> Mapping[str, object]:
        return {"guesses": tuple((dict(options.guesses) | {self.code: answer}).items())}


SECOND_HEADER = Guess(
    "second-header",
    "Rows of units or further names under the header were left out.",
    "Read them as data",
    newer=False,
)
LINES_BELOW = Guess(
    "lines-below", "Lines below the table were left out.", "Read them as data", newer=False
)
REPEATED_HEADER = Guess(
    "repeated-header", "Repeats of the header were left out.", "Read them as data", newer=False
)
TOTALS_ROW = Guess(
    "totals-row", "Rows that sum up the others were set aside.", "Bring them back", newer=False
)
LONG_ROWS = Guess(
    "long-rows",
    "Rows with more cells than the table has columns were set aside.",
    "Use their first cells",
    newer=False,
)
STRAY_WORDS = Guess(
    "stray-words",
    "Words among numbers were taken as missing.",
    "Read these columns as text",
    newer=False,
)
VARIABLE_DESCRIPTIONS = Guess(
    "variable-descriptions",
    "Columns that describe the variables were set aside.",
    "Use the number columns as samples",
    newer=False,
)
DIGIT_CODES = Guess(
    "digit-codes",
    "Digits that a number would damage were read as codes.",
    "Read them as numbers",
    newer=False,
)
NUMBERS_AS_TEXT = Guess(
    "numbers-as-text",
    "A column with many words among its numbers was read as numbers.",
    "Read it as text",
    "Read as numbers, with gaps",
)
NUMBERED_LABELS = Guess(
    "numbered-labels", "Labels that hold a number were read as text.", "Read them as numbers"
)
POINT_THOUSANDS = Guess(
    "point-thousands", "The point was taken to mark thousands.", "Read it as a decimal point"
)
NOT_DETECTED = Guess(
    "not-detected",
    "Values marked as not detected count as half of their column's smallest.",
    "Take them as missing",
    "Read it as not detected",
)
CORRELATION_MATRIX = Guess(
    "correlation-matrix", "A correlation matrix is refused.", "Analyse it as it stands"
)
GENE_TABLE = Guess(
    "gene-table",
    "In a table of genes or proteins, what is no sample or no variable was left out.",
    "Bring them back",
)
RESULTS_BELOW = Guess(
    "results-below",
    "Of several tables, the first was read, since the others look like its results.",
    "Read the largest table",
)
NAMESAKE_ROW = Guess(
    "namesake-row",
    "A row that is named like a total, but is no sum, was kept.",
    "Set it aside",
)
MERGED_CELLS = Guess(
    "merged-cells", "A merged cell holds for each of its rows.", "Leave the other rows empty"
)
WRITTEN_ONCE = Guess(
    "written-once",
    "A group's name that is written once holds for the rows below it.",
    "Leave the other rows empty",
)
PANDAS_INDEX = Guess(
    "pandas-index", "The index that pandas stored labels the rows.", "Read it as an ordinary column"
)
VALUE_LABELS = Guess(
    "value-labels", "Codes were replaced by the labels that the file gives them.", "Keep the codes"
)
RATING_CODES = Guess(
    "rating-codes",
    "Labelled answers on a scale were kept as numbers.",
    "Replace them by their labels",
)
DECLARED_MISSING = Guess(
    "declared-missing",
    "Values that the file declares or labels as missing were taken as missing.",
    "Keep them as numbers",
)
HIDDEN_CELLS = Guess(
    "hidden-cells",
    "The sheet's hidden rows and columns were left out.",
    "Bring them back",
    "Leave them out",
)
ANY_CASE_IDS = Guess(
    "any-case-ids", "IDs were matched in any letter case.", "Match capitals exactly"
)
ARFF_HEADER = Guess(
    "arff-header", "Names and types were taken from the ARFF header.", "Read it as plain text"
)
MISSING_CODES = Guess(
    "missing-codes",
    "Numbers that are codes for a missing value were taken as missing.",
    "Keep them as numbers",
)
ZERO_MISSING = Guess(
    "zero-missing",
    "Zeros far below their column's other values were taken as missing.",
    "Keep them as zeros",
    "Take them as missing",
)
DASH_ZERO = Guess(
    "dash-zero", "Dashes were read as zero.", "Take them as missing", "Read them as zero"
)
DETECTION_LIMITS = Guess(
    "detection-limits",
    "Values under a limit count as half of it, and those over a limit as the limit.",
    "Take them as missing",
)
TRAILING_MINUS = Guess(
    "trailing-minus", "A minus after a number makes it negative.", "Leave them as written"
)
PLUS_MINUS = Guess(
    "plus-minus", "Values written with an error were read without it.", "Leave them as written"
)
DURATIONS = Guess(
    "durations", "Durations were read as seconds.", "Leave them as text", "Read them as durations"
)
WORDED_ANSWERS = Guess(
    "worded-answers", "Answers in words were numbered from 1.", "Leave them as words"
)
CONVERTED_UNITS = Guess(
    "converted-units",
    "Values in different units of one quantity were put into the commonest.",
    "Leave them as written",
)
MARKED_SIGNS = Guess(
    "marked-signs",
    "Numbers marked CR or with a triangle were read as negative.",
    "Leave them as written",
)
SECOND_TABLE = Guess(
    "second-table",
    "What follows a repeat of the header was left out as another table.",
    "Read them as one table",
    "Read only the first table",
)
WORKED_ROWS = Guess(
    "worked-rows",
    "Rows that are sums, means or the like of other rows were set aside.",
    "Bring them back",
)
AGGREGATE_ROWS = Guess(
    "aggregate-rows",
    "Rows named after a whole, such as the world, were set aside.",
    "Bring them back",
    "Set them aside",
)
KEYS_AS_ROWS = Guess(
    "keys-as-rows",
    "The outer keys of the JSON object were taken to name the rows.",
    "Read them as columns",
    "Read them as rows",
    newer=False,
)

GUESSES: Mapping[str, Guess] = {
    guess.code: guess for guess in list(globals().values()) if isinstance(guess, Guess)
}


def as_in_format_1(options: ReadOptions) -> ReadOptions:
    """The options under which a file gives the table that it gave when format 1 was written."""
    return replace(options, transpose=bool(options.transpose), guesses=((NEWER, False),))


def answers_note(options: ReadOptions) -> list[Note]:
    """A guess that is switched off leaves no note of its own, so this one is the way back."""
    if unknown := [code for code, _ in options.guesses if code not in (*GUESSES, NEWER)]:
        raise Refusal(f"There is no guess “{unknown[0]}”; pick from {listed(list(GUESSES), 50)}.")
    off = [
        "those added since this analysis was first saved" if code == NEWER else code
        for code, answer in options.guesses
        if not answer
    ]
    text = f"Guesses about the file that are switched off: {listed(off, 10)}."
    fix = Fix("Work it out again", {"guesses": ()})
    return [remark("guesses-off", text, fix=fix)] if off else []
