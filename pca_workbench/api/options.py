"""Every option, declared once for Python and the command line."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import Any, get_args

from pca_engine import SOLVERS
from pca_workbench.analysis import settings as kinds
from pca_workbench.analysis.preparation.presets import kind_of, steps_for
from pca_workbench.api import values
from pca_workbench.exports.report_options import ALL, NONE, SECTIONS
from pca_workbench.notes import Fix, Refusal, shortened
from pca_workbench.reading import ReadOptions


@dataclass(frozen=True)
class Option:
    name: str  # in Python; the settings' own name, where it stands for one
    read: values.Reader
    help: str
    metavar: str = "TEXT"
    repeatable: bool = False
    singular: str = ""  # the flag, where each use gives one of several

    @property
    def flag(self) -> str:
        return "--" + (self.singular or self.name).replace("_", "-")

    @property
    def is_switch(self) -> bool:
        return self.read is values.switch


def _choice(name: str, kind: Any, words: str, *, default: bool = True) -> Option:
    choices = kind if isinstance(kind, tuple) else get_args(kind)
    words += f" Default: {choices[0]}." if default else ""
    return Option(name, values.one_of(choices), words, f"[{'|'.join(choices)}]")


def _switch(name: str, words: str) -> Option:
    return Option(name, values.switch, words)


def _list(name: str, read: values.Reader, words: str, metavar: str, singular: str = "") -> Option:
    return Option(name, read, f"{words} Repeatable.", metavar, True, singular)


_SECTIONS = (*SECTIONS, ALL, NONE)
_TEXTS, _NUMBERS = values.several(values.text), values.several(values.counted_from_1)

READING = (
    Option("sheet", values.text, "A workbook's sheet. Default: the first that can be analysed."),
    Option("encoding", values.text, "Such as utf-8, cp1252 or gb18030."),
    Option("separator", values.separator, "One character, or the word tab or space."),
    _choice("decimal", (".", ","), "The decimal mark.", default=False),
    Option("header_row", values.whole(0), "Counted from 1; 0 for no header.", "N"),
    _switch("transpose", "The file has its variables in rows."),
    _list("guesses", values.guesses, "Answer a guess that a note names.", "CODE=yes|no", "guess"),
)
ANNOTATION_READING = (
    Option("annotations_sheet", values.text, "The annotations' sheet."),
    Option("annotations_header_row", values.whole(0), "The annotations' header row.", "N"),
    _list(
        "annotations_guesses",
        values.guesses,
        "Answer a guess about the annotations.",
        "CODE=yes|no",
        "annotations_guess",
    ),
    _switch("annotations_transpose", "The annotations have a column for each sample."),
)
ANALYSIS = (
    _list("where", _TEXTS, 'Use only rows such as "year=2007"; also != < <= > >=.', "CONDITION"),
    _list("exclude", _NUMBERS, "Leave out this data row, counted from 1.", "ROW"),
    _list(
        "roles", values.roles, f"One of {', '.join(get_args(kinds.Role))}.", "COLUMN=ROLE", "role"
    ),
    _choice("preset", kinds.Preset, "Prepare the table as its field does."),
    _choice("change", kinds.Change, "Analyse the changes from each date to the next."),
    _choice("normalise", kinds.Normalisation, "What each row is divided by."),
    _switch("log", "Take the logarithm of every feature."),
    _choice("log_kind", kinds.LogKind, "Which logarithm --log takes."),
    _list("log_columns", _TEXTS, "Take the logarithm of this feature.", "COLUMN", "log_column"),
    _choice("missing", kinds.Missing, "What to do with gaps."),
    _switch("snv", "Normalise each row, as for spectra."),
    Option("derivative", values.whole(0, 2), "Take each row's first or second derivative.", "N"),
    Option("derivative_window", values.whole(3), "The points that it is smoothed over.", "N"),
    Option("most_variable", values.whole(0), "Keep so many features; 0 for all.", "N"),
    _choice("scale", kinds.Scale, "How columns are made comparable."),
    _choice("solver", SOLVERS, "How the components are computed."),
    Option(
        "components",
        values.components,
        f"A count, a share of the variance, or {', '.join(get_args(kinds.Rule))}. Default: 0.85.",
    ),
    _choice("convention", kinds.Convention, "Report as this tool does."),
    _choice("rotation", kinds.Rotation, "Rotate the leading components."),
    Option("rotated_count", values.whole(2), "How many. Default: those above noise.", "N"),
    _list("flip", _NUMBERS, "Reverse this component's sign, counted from 1.", "NUMBER"),
    _list("names", values.names, "Name a component, as in 1=Size.", "NUMBER=NAME", "name"),
    Option("row_noun", values.text, "What the rows are, in the plural, such as employees."),
    _choice("limits", kinds.OutlierLimits, "How unusual rows are told from ordinary ones."),
    Option("segments", values.segment_count, "Divide the rows into segments.", "auto|N"),
    _list("segment_names", values.names, "Name a segment.", "NUMBER=NAME", "segment_name"),
    _choice("rank", kinds.Ranking, "Rank the rows by one index.", default=False),
    _list("lower_is_better", _TEXTS, "A feature that counts against a row's rank.", "COLUMN"),
)
EXPORT = (
    Option("title", values.text, "The report's title."),
    Option("remarks", values.text, "Your own words, at the top of the report."),
    _list(
        "sections",
        values.several(values.one_of(_SECTIONS)),
        "A further section of the report.",
        f"[{'|'.join(_SECTIONS)}]",
        "section",
    ),
    _switch("slides", "Open the report as slides."),
    _switch("no_labels", "Keep the rows' names out of the report."),
    _switch("reconstructed", "Also write reconstructed.csv."),
    _switch("semicolons", "CSV with semicolons and decimal commas. Default: as the input."),
)
EVERY = (*READING, *ANNOTATION_READING, *ANALYSIS, *EXPORT)


def checked(given: Mapping[str, Any], among: tuple[Option, ...] = EVERY) -> dict[str, Any]:
    """The options that were given, as the settings hold them. None is as good as not given."""
    known = {option.name: option for option in among}
    # A flag's own name will do for its plural.
    known |= {option.singular: option for option in among if option.singular}
    options = {}
    for name, value in given.items():
        if (option := known.get(name)) is None:
            close = get_close_matches(name, known, 1)
            raise Refusal(f"There is no option {name}{f'; try {close[0]}' if close else ''}.")
        if value is None or (isinstance(value, list | tuple) and not value):
            continue
        try:
            options[option.name] = option.read(value)
        except ValueError as advice:
            raise Refusal(
                f"{option.name} ({option.flag}) cannot be {shortened(repr(value), 60)}: {advice}."
            ) from None
    return options


def part(options: Mapping[str, Any], among: tuple[Option, ...]) -> dict[str, Any]:
    return {option.name: options[option.name] for option in among if option.name in options}


def reading_with(reading: ReadOptions, options: Mapping[str, Any]) -> ReadOptions:
    """With checked options on top. Answers to guesses add to those already given."""
    given = part(options, READING)
    guesses = dict(reading.guesses) | dict(given.pop("guesses", ()))
    return replace(reading, guesses=tuple(guesses.items()), **given)


def flags_for(fix: Fix) -> list[str]:
    """The command-line arguments that do what a note's button does; none where none can."""
    changes, words = dict(fix.changes), []
    if about := changes.pop("annotation_reading", None):
        changes |= {f"annotations_{name}": value for name, value in vars(about).items()}
    if changes.keys() == set(kinds.PREPARATION_FIELDS):
        kind = kind_of(kinds.Settings().changed(**changes))
        kind = kind if kind in get_args(kinds.Preset) else "none"
        changes = {name: new for name, new in changes.items() if new != steps_for(kind)[name]}
        words = ["--preset", kind]
    known = {option.name: option for option in EVERY}
    return words + [
        w for name in changes if name in known for w in _words(known[name], changes[name])
    ]


def _words(option: Option, value: Any) -> Iterator[str]:
    if value is None:
        return
    if option.is_switch:
        yield option.flag if value else f"--no-{option.flag[2:]}"
        return
    if option.read in (values.roles, values.guesses):
        pairs = dict(value).items()
        value = [f"{k}={('no', 'yes')[v] if isinstance(v, bool) else v}" for k, v in pairs]
    for item in value if option.repeatable else [value]:
        yield from (option.flag, str(item + 1 if option.name == "exclude" else item))
