"""Preparation as each field does it: a kind of table stands for ordinary settings."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from pca_workbench.analysis.preparation.kinds import Kind, likeness
from pca_workbench.analysis.settings import PREPARATION_FIELDS, Preset, Settings
from pca_workbench.reading import Table

MOST_VARIABLE = 500


@dataclass(frozen=True)
class Field:
    name: str
    about: str  # what its steps do
    why: str = ""
    action: str = ""  # on the button that offers them
    steps: Mapping[str, Any] = field(default_factory=dict)


FIELDS: Mapping[Kind, Field] = {
    "none": Field(
        "Ordinary measurements",
        "Each column is standardised, so that all get an equal say whatever their units.",
    ),
    "counts": Field(
        "Sequencing counts",
        "Each sample is adjusted for its depth, low counts are damped in a logarithm, and the "
        f"{MOST_VARIABLE} most variable features are centred.",
        "Without an adjustment, PC1 mostly shows how deeply each sample was sequenced.",
        "Prepare as counts",
        {
            "normalise": "total",
            "log": True,
            "log_kind": "counts",
            "most_variable": MOST_VARIABLE,
            "scale": "center",
        },
    ),
    "intensities": Field(
        "Intensities",
        "For metabolites or proteins: each sample is adjusted for its dilution, then logarithms "
        "are taken and Pareto-scaled.",
        "Without an adjustment, PC1 may only show how dilute each sample was.",
        "Prepare as intensities",
        {"normalise": "quotient", "log": True, "scale": "pareto"},
    ),
    "composition": Field(
        "Parts of a whole",
        "Shares or concentrations become centred log-ratios, so that only the ratios between the "
        "parts count.",
        "When one part grows the others must shrink, which makes correlations of its own.",
        "Use log-ratios",
        {"log": True, "log_kind": "ratio", "scale": "center"},
    ),
    "spectra": Field(
        "Spectra",
        "Each curve loses its own baseline and brightness (SNV), and is centred. A derivative "
        "also removes a sloping baseline.",
        "Without an adjustment, PC1 often shows only each curve's baseline.",
        "Prepare as spectra",
        {"snv": True, "scale": "center"},
    ),
    "series": Field(
        "Series in time",
        "Each value becomes its change since the date before, within each country, shop or other "
        "entity.",
        "Levels that drift look related even when they are not; changes show what moves together.",
        "Analyse the changes",
        {"change": "difference"},
    ),
}


def steps_for(kind: Kind, table: Table | None = None) -> dict[str, Any]:
    """Changes for `Settings.changed`, which switch off every other kind's steps."""
    plain = Settings()
    steps = {name: getattr(plain, name) for name in PREPARATION_FIELDS} | dict(FIELDS[kind].steps)
    if kind == "counts" and table and likeness(table).totals_mislead:
        steps["normalise"] = "quotient"
    return steps


def kind_of(settings: Settings) -> Kind:
    """The kind whose telling step is switched on, however the other steps were changed."""
    marks: dict[Kind, bool] = {
        "counts": settings.log and settings.log_kind == "counts",
        "composition": settings.log and settings.log_kind == "ratio",
        "series": settings.change != "none",
        "spectra": settings.snv or settings.derivative > 0,
        "intensities": settings.normalise != "none",
    }
    return next((kind for kind, marked in marks.items() if marked), "none")


def starting_settings(table: Table, settings: Settings, preset: Preset = "auto") -> Settings:
    """The settings with the preset's preparation. The user's own choices go on top of these.

    `auto` changes nothing, unless the table is of one kind beyond doubt.
    """
    if preset != "auto":
        return settings.changed(**steps_for(preset, table))
    found = likeness(table)
    return settings.changed(**steps_for(found.kind, table)) if found.beyond_doubt else settings
