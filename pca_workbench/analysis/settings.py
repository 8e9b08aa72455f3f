"""Every choice that shapes an analysis, shared by the browser, command line and report."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal, Self

from pca_workbench.reading import ReadOptions

Role = Literal["feature", "category", "group", "label", "supplementary", "ignore"]
Scale = Literal["standard", "center", "robust", "pareto"]
Missing = Literal["em", "iterative", "mean", "median", "drop"]
Normalisation = Literal["none", "total", "median", "quotient"]
LogKind = Literal["plain", "counts", "ratio"]
Change = Literal["none", "difference", "percent"]
Preset = Literal["auto", "none", "counts", "intensities", "composition", "spectra"]
Rule = Literal["kaiser", "broken-stick", "parallel", "mle", "cv"]
Convention = Literal["sklearn", "prcomp", "factominer", "spss"]
Rotation = Literal["none", "varimax", "promax"]
OutlierLimits = Literal["robust", "classical"]
Ranking = Literal["weights", "textbook", "pc1"]


@dataclass(frozen=True)
class Share:
    """A share of the variance to keep. As a plain number, all of it would equal one component."""

    fraction: float

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: Any) -> Any:
        """In links and saved analyses it is a number with a decimal point."""
        from pydantic_core import core_schema as schema

        read = schema.no_info_after_validator_function(cls, schema.float_schema(gt=0, le=1))
        written = schema.plain_serializer_function_ser_schema(lambda share: share.fraction)
        return schema.json_or_python_schema(
            read, schema.is_instance_schema(cls), serialization=written
        )


Components = int | Share | Rule

DEFAULT_SHARE = Share(0.85)
SCALE_NAMES: Mapping[Scale, str] = {
    "standard": "Standardised",
    "center": "Centred only",
    "robust": "Robustly scaled",
    "pareto": "Pareto-scaled",
}
MISSING_NAMES: Mapping[Missing, str] = {
    "em": "Estimate from the other columns",
    "iterative": "Estimate by iterative PCA, as version 0.1 did",
    "mean": "Fill with the column's mean",
    "median": "Fill with the column's median",
    "drop": "Leave out rows with gaps",
}
PREPARATION_FIELDS = (
    *("change", "normalise", "log", "log_kind", "log_columns", "snv"),
    *("derivative", "derivative_window", "most_variable", "scale"),
)
_FIT_FIELDS = (
    *("reading", "annotation_reading", "where", "roles", "missing", "excluded", "solver"),
    *PREPARATION_FIELDS,
)
_READING_FIELDS = frozenset(option.name for option in fields(ReadOptions))


@dataclass(frozen=True)
class Settings:
    """Rows and components are counted from 0."""

    reading: ReadOptions = field(default_factory=ReadOptions)
    annotation_reading: ReadOptions = field(default_factory=ReadOptions)
    where: tuple[str, ...] = ()  # conditions on the rows, such as "year=2007"
    roles: tuple[tuple[str, Role], ...] = ()  # only those that the user set
    scale: Scale = "standard"
    missing: Missing = "em"
    change: Change = "none"  # from each date to the next
    normalise: Normalisation = "none"  # what each row is divided by
    log: bool = False
    log_kind: LogKind = "plain"  # which logarithm `log` takes
    log_columns: tuple[str, ...] = ()  # logged even when `log` is off
    snv: bool = False
    derivative: int = 0  # Savitzky-Golay, along each row: 1 or 2
    derivative_window: int = 11  # points; odd
    most_variable: int | None = None  # keep only so many features
    excluded: tuple[int, ...] = ()  # rows of the table
    solver: str = "auto"

    # The rest only restate a fit.
    components: Components = DEFAULT_SHARE
    convention: Convention = "sklearn"
    rotation: Rotation = "none"
    rotated_count: int | None = None  # None rotates those above noise
    flipped: tuple[int, ...] = ()  # by the user
    aligned: tuple[int, ...] = ()  # reversed to point as they did before a refit
    names: tuple[str, ...] = ()  # by component; "" where unnamed
    rotated_flipped: tuple[int, ...] = ()
    rotated_names: tuple[str, ...] = ()
    row_noun: str = ""  # what the rows are, in the plural: "employees"
    limits: OutlierLimits = "robust"
    segments: int | Literal["auto"] | None = None
    segment_names: tuple[str, ...] = ()  # by segment; "" where unnamed
    # For each name, the size of its segment and a few of its rows, by which it is found again.
    segment_members: tuple[tuple[int, tuple[int, ...]], ...] = ()
    rank: Ranking | None = None
    lower_is_better: tuple[str, ...] = ()
    selections: tuple[tuple[str, tuple[int, ...]], ...] = ()  # named sets of the table's rows
    images: bool = False  # each row is a square picture

    @property
    def derives(self) -> bool:
        """Whether the analysis adds columns to the table."""
        return self.segments is not None or self.rank is not None or bool(self.selections)

    def with_fit_of(self, other: "Settings") -> Self:
        """These settings, but with the other's choices of data and preparation."""
        return replace(self, **{name: getattr(other, name) for name in _FIT_FIELDS})

    def for_fit(self) -> "Settings":
        """Only the settings that the fit depends on."""
        return Settings().with_fit_of(self)

    def changed(self, **changes: Any) -> Self:
        """Like `replace`, but reading options go by their own names, `roles` is merged into
        those already set, and `exclude` adds rows.

        Which choices outlast another reading depends on the table that it gives: pass the
        settings through `carried_over` once it is read.
        """
        options = {key: changes.pop(key) for key in _READING_FIELDS & changes.keys()}
        # How one sheet is laid out says nothing of the next.
        same_sheet = options.get("sheet", self.reading.sheet) == self.reading.sheet
        reading = replace(self.reading if same_sheet else ReadOptions(), **options)
        if "roles" in changes:
            changes["roles"] = tuple((dict(self.roles) | dict(changes["roles"])).items())
        if "log_kind" in changes:
            changes.setdefault("log", True)
        if "exclude" in changes:
            changes["excluded"] = tuple(sorted({*self.excluded, *changes.pop("exclude")}))
        return replace(self, **{"reading": reading, **changes})
