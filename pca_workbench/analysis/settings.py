"""Every choice that shapes an analysis, shared by the browser, command line and report."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal, Self

from pca_workbench.reading import ReadOptions

Role = Literal["feature", "group", "label", "supplementary", "ignore"]
Scale = Literal["standard", "center", "robust", "pareto"]
Missing = Literal["iterative", "mean", "median", "drop"]
Rule = Literal["kaiser", "broken-stick", "parallel", "mle", "cv"]
Convention = Literal["sklearn", "prcomp", "factominer", "spss"]
Rotation = Literal["none", "varimax", "promax"]

DEFAULT_SHARE = 0.85
SCALE_NAMES: Mapping[Scale, str] = {
    "standard": "Standardised",
    "center": "Centred only",
    "robust": "Robustly scaled",
    "pareto": "Pareto-scaled",
}
MISSING_NAMES: Mapping[Missing, str] = {
    "iterative": "Estimate from the other columns",
    "mean": "Fill with the column's mean",
    "median": "Fill with the column's median",
    "drop": "Leave out rows with gaps",
}
_FIT_FIELDS = (
    *("reading", "roles", "scale", "missing"),
    *("log", "log_columns", "snv", "excluded", "solver"),
)
_READING_FIELDS = frozenset(option.name for option in fields(ReadOptions))


@dataclass(frozen=True)
class Settings:
    """Rows and components are counted from 0."""

    reading: ReadOptions = field(default_factory=ReadOptions)
    roles: tuple[tuple[str, Role], ...] = ()  # only those that the user set
    scale: Scale = "standard"
    missing: Missing = "iterative"
    log: bool = False
    log_columns: tuple[str, ...] = ()  # logged even when `log` is off
    snv: bool = False
    excluded: tuple[int, ...] = ()  # rows of the table
    solver: str = "auto"

    # The rest only restate a fit.
    components: int | float | Rule = DEFAULT_SHARE  # a count, a share of the variance or a rule
    convention: Convention = "sklearn"
    rotation: Rotation = "none"
    flipped: tuple[int, ...] = ()
    names: tuple[str, ...] = ()  # by component; "" where unnamed
    images: bool = False  # each row is a square picture

    def with_fit_of(self, other: "Settings") -> Self:
        """These settings, but with the other's choices of data and preparation."""
        return replace(self, **{name: getattr(other, name) for name in _FIT_FIELDS})

    def for_fit(self) -> "Settings":
        """Only the settings that the fit depends on."""
        return Settings().with_fit_of(self)

    def changed(self, **changes: Any) -> Self:
        """Like `replace`, but reading options go by their own names, `roles` is merged into
        those already set, and `exclude` adds rows."""
        reading = replace(
            self.reading, **{key: changes.pop(key) for key in _READING_FIELDS & changes.keys()}
        )
        start = self
        if reading != self.reading:
            # Another reading is another table: choices about rows and columns do not carry over.
            start = replace(
                self, reading=reading, roles=(), log_columns=(), excluded=(), flipped=(), names=()
            )
        if "roles" in changes:
            changes["roles"] = tuple((dict(start.roles) | dict(changes["roles"])).items())
        if "exclude" in changes:
            changes["excluded"] = tuple(sorted({*start.excluded, *changes.pop("exclude")}))
        return replace(start, **changes)
