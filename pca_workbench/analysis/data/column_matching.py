"""Finding an analysis's features among the columns of another file."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from pca_workbench.notes import Refusal, counted, listed, shortened
from pca_workbench.reading import Frame, Limits, ReadOptions, Table, read_frame, read_table
from pca_workbench.reading.table import Learnt, name_key


def _candidates(features: Sequence[str], columns: Sequence[str]) -> dict[str, list[str]]:
    """The columns that each feature could be. An exact name settles it."""
    exact = set(features) & set(columns)
    spare: dict[str, list[str]] = {}
    for name in columns:
        if name not in exact:
            spare.setdefault(name_key(name), []).append(name)
    return {name: [name] if name in exact else spare.pop(name_key(name), []) for name in features}


def matched_columns(
    features: Sequence[str], table: Table, categories: Collection[str] = ()
) -> tuple[str, ...]:
    """The table's column for each feature; a `Refusal` names those that it lacks."""
    candidates = _candidates(features, (*table.columns, *table.empty_columns))
    missing = [name for name, found in candidates.items() if not found]
    if len(missing) == len(features):
        raise Refusal(
            f"The file has none of the analysis's features ({listed(features)}); "
            f"its columns are {listed(table.columns)}."
        )
    if missing:
        raise Refusal(
            f"The file lacks {counted(len(missing), 'column')} that the analysis needs: "
            f"{listed(missing, 12)}; a column that you add and leave empty will be estimated."
        )
    for name, found in candidates.items():
        if len(found) > 1:
            raise Refusal(f"Columns {listed(found)} all match {shortened(name)}; keep only one.")
        if name not in categories and (text := table.text.get(found[0])):
            raise Refusal(
                f"Column {shortened(found[0])} should hold numbers, but holds text such as "
                f"“{shortened(text.levels[0])}”; correct or empty those cells."
            )
    return tuple(found[0] for found in candidates.values())


def namesake(name: str | None, table: Table) -> str | None:
    return next(iter(_candidates([name], table.columns)[name]), None) if name else None


def read_alike(
    data: "Path | Frame",
    features: Sequence[str],
    reading: ReadOptions,
    limits: Limits | None = None,
    learnt: Learnt | None = None,
) -> Table:
    """Read new rows as the fitted one was read or, where that hides the features, another way."""
    turned = learnt.transposed if learnt else bool(reading.transpose)
    plain = ReadOptions(transpose=turned, guesses=reading.guesses, learnt=learnt)
    ways = (
        replace(reading, transpose=turned, learnt=learnt),
        plain,
        replace(plain, header_row=1),
        replace(plain, transpose=not turned),
    )
    first: Table | Refusal | None = None
    for options in dict.fromkeys(ways):
        try:
            table = (
                read_table(data, options, limits)
                if isinstance(data, Path)
                else read_frame(data, options, limits)
            )
        except Refusal as refusal:
            first = first or refusal
            continue
        if any(_candidates(features, table.columns).values()):
            return table
        first = first if isinstance(first, Table) else table
    if isinstance(first, Table):
        return first
    raise Refusal(str(first))
