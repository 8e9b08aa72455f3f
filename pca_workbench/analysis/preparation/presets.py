"""Preparation as each field does it: a kind of table stands for ordinary settings."""

from collections.abc import Mapping
from typing import Any

from pca_workbench.analysis.preparation.kinds import Kind, likeness
from pca_workbench.analysis.settings import PREPARATION_FIELDS, Preset, Settings
from pca_workbench.reading import Table

MOST_VARIABLE = 500

_PLAIN = {name: getattr(Settings(), name) for name in PREPARATION_FIELDS}
_STEPS: Mapping[Kind, Mapping[str, Any]] = {
    "none": {},
    "counts": {
        "normalise": "total",
        "log": True,
        "log_kind": "counts",
        "most_variable": MOST_VARIABLE,
        "scale": "center",
    },
    "intensities": {"normalise": "quotient", "log": True, "scale": "pareto"},
    "composition": {"log": True, "log_kind": "ratio", "scale": "center"},
    "spectra": {"snv": True, "scale": "center"},
    "series": {"change": "difference"},
}


def steps_for(kind: Kind) -> dict[str, Any]:
    """Changes for `Settings.changed`, which switch off every other kind's steps."""
    return _PLAIN | dict(_STEPS[kind])


def starting_settings(table: Table, settings: Settings, preset: Preset = "auto") -> Settings:
    """The settings with the preset's preparation. The user's own choices go on top of these.

    `auto` changes nothing, unless the table is of one kind beyond doubt.
    """
    if preset != "auto":
        return settings.changed(**steps_for(preset))
    found = likeness(table)
    return settings.changed(**steps_for(found.kind)) if found.beyond_doubt else settings
