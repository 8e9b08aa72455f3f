"""Offering a field's own preparation to a table that looks like its kind, or taking it back."""

from collections.abc import Iterator

import numpy as np

from pca_workbench.analysis.diagnostics.spectra import axis_places, whole_span
from pca_workbench.analysis.fitting.fit import Fit
from pca_workbench.analysis.preparation.kinds import WIDE, Likeness, likeness
from pca_workbench.analysis.preparation.presets import FIELDS, kind_of, steps_for
from pca_workbench.notes import Fix, Note

OFFER_CODES = ("prepared-as-counts", "kind-of-table")


def apparent_kind(fit: Fit) -> Likeness:
    found = likeness(fit.table)
    if found.beyond_doubt or (places := axis_places(fit)) is None:
        return found
    known = places[~np.isnan(places)]
    are_years = known.min() >= 1800 and known.max() <= 2100 and not (known % 1).any()
    if are_years or len(known) < WIDE:
        return found if found.kind == "composition" else Likeness()
    return Likeness("spectra", f"the features run along one axis, {whole_span(places)}")


def offers(fit: Fit) -> Iterator[Note]:
    found, chosen = apparent_kind(fit), kind_of(fit.settings)
    field = FIELDS[found.kind]
    if found.beyond_doubt and chosen == found.kind:
        yield Note(
            "prepared-as-counts",
            f"Prepared as {field.name.lower()}, since {found.evidence}. {field.why}",
            fix=Fix("Analyse them as they are", steps_for("none")),
        )
    elif found.kind != "none" and chosen == "none":
        yield Note(
            "kind-of-table",
            f"This looks like {field.name.lower()}: {found.evidence}. {field.why}",
            warning=found.kind == "counts" and not found.beyond_doubt and not fit.settings.log,
            fix=Fix(field.action, steps_for(found.kind, fit.table)),
        )
