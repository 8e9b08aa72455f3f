"""Which choices still hold once a file has been read in another way."""

from dataclasses import dataclass, replace
from typing import Self

from pca_workbench.analysis.preparation.filters import can_apply
from pca_workbench.analysis.preparation.presets import starting_settings, steps_for
from pca_workbench.analysis.settings import PREPARATION_FIELDS, Settings
from pca_workbench.reading import Table


@dataclass(frozen=True)
class Outline:
    """As much of a table as is needed to tell whether the next one is the same."""

    columns: tuple[str, ...]
    n_rows: int
    sheet: str | None
    start: Settings  # what it would begin with
    annotated: int = 0  # how many of the columns only describe the rows

    @classmethod
    def of(cls, table: Table) -> Self:
        start = starting_settings(table, Settings())
        return cls(table.columns, table.n_rows, table.assumed.sheet, start, len(table.annotations))


def carried_over(settings: Settings, earlier: Outline | None, table: Table) -> Settings:
    """The settings that were made for the earlier table, less what cannot apply to this one.

    With no earlier table, they are this one's starting settings.
    """
    if earlier is None:
        return starting_settings(table, settings)
    same_rows = (table.n_rows, table.assumed.sheet) == (earlier.n_rows, earlier.sheet)
    now = _namesakes(earlier, table, same_rows)
    settings = replace(
        settings,
        roles=tuple((now[name], role) for name, role in settings.roles if name in now),
        where=tuple(text for text in settings.where if can_apply(table, text)),
        log_columns=tuple(now[name] for name in settings.log_columns if name in now),
        lower_is_better=tuple(now[name] for name in settings.lower_is_better if name in now),
    )
    if not same_rows:
        settings = replace(settings, excluded=(), selections=(), segment_names=())
        settings = replace(settings, segment_members=())
    widths = len(earlier.columns) - earlier.annotated, len(table.columns) - len(table.annotations)
    if 2 * len(set(now.values()) - table.annotations) <= max(widths):
        # Mostly other columns, so other components.
        settings = replace(settings, flipped=(), aligned=(), names=(), rotated_flipped=())
        settings = replace(settings, rotated_names=(), segment_names=(), segment_members=())
    if all(getattr(settings, name) == getattr(earlier.start, name) for name in PREPARATION_FIELDS):
        settings = starting_settings(table, settings.changed(**steps_for("none")))
    return settings


def _namesakes(earlier: Outline, table: Table, same_rows: bool) -> dict[str, str]:
    """What each earlier column is now called. Another encoding respells names in their places."""
    present, former = set(table.columns), set(earlier.columns)
    now = {name: name for name in earlier.columns if name in present}
    if same_rows and len(table.columns) == len(earlier.columns):
        pairs = zip(earlier.columns, table.columns, strict=True)
        now |= {
            old: new
            for old, new in pairs
            if old not in present and new not in former and not (old + new).isascii()
        }
    return now
