"""Format 1 of analysis.json, restated as format 2 with the choices that were defaults then."""

from dataclasses import replace
from typing import Any

from pca_workbench.analysis.roles.assign import assigned_roles
from pca_workbench.analysis.rows.new_rows import Reference
from pca_workbench.analysis.settings import Role, Settings
from pca_workbench.exports.json_tree import KIND, Fault
from pca_workbench.notes import Note, listed
from pca_workbench.reading import Table
from pca_workbench.reading.guesses import as_in_format_1

THEN_DEFAULT: dict[str, Any] = {"limits": "classical", "missing": "iterative"}


def upgraded(document: dict[str, Any]) -> dict[str, Any]:
    """Only the shape changes; the values are checked afterwards, as those of format 2 are."""
    try:
        return _upgraded(document)
    except KeyError as error:
        raise Fault("is missing", error.args[0]) from None
    except (TypeError, AttributeError):
        raise Fault("its data, settings, view or model is not an object") from None


def _upgraded(document: dict[str, Any]) -> dict[str, Any]:
    data, model, settings = document["data"], document["model"], document["settings"]
    turn = model["rotation"] or None
    view = {key: value for key, value in document["view"].items() if key != "picture"}
    view["point_labels"] = view.get("point_labels") or None  # off was the default, not a choice
    return {
        "format": document["format"],
        "version": document["version"],
        "data": {"name": data["name"], "fingerprint": data["fingerprint"]},
        "view": view,
        "reference": {
            "settings": THEN_DEFAULT | settings | {"rotated_count": len(turn) if turn else None},
            "model": {
                "recipe": {"inputs": model["features"], "steps": _steps(model)},
                "n_rows": model["rows"],
                **{key: model[key] for key in ("mean", "scale", "axes", "variances")},
                **{key: model[key] for key in ("total_variance", "solver")},
            },
            "score_factors": model["score_factors"],
            "rotation": turn,
            "limits": document["limits"],
            "label_column": data["label_column"],
        },
    }


def _steps(model: dict[str, Any]) -> list[dict[str, Any]]:
    filler = model["filler"]
    if filler["loadings"] == []:
        shape = [0, len(model["features"])]
        filler |= {"loadings": {"type": "float64", "shape": shape, "bytes": 8, "base64": []}}
    steps = [
        {KIND: "Logarithm", "offsets": model["log_offsets"]},
        {KIND: "Filling", "filler": filler},
    ]
    return [*steps, {KIND: "Snv"}] if model["snv"] else steps


def read_as_then(saved: Reference) -> Reference:
    """Without the guesses about files that have been added since."""
    settings = replace(
        saved.settings,
        reading=as_in_format_1(saved.settings.reading),
        annotation_reading=as_in_format_1(saved.settings.annotation_reading),
    )
    return replace(saved, settings=settings)


def as_it_was(settings: Settings, saved: Reference, table: Table) -> tuple[Settings, list[Note]]:
    """The settings under which the saved data has the saved features, whatever is guessed now."""
    features, notes = set(saved.model.inputs), []
    roles: dict[str, Role] = {
        name: "feature" if name in features else "supplementary"
        for name, (role, _) in assigned_roles(table, settings).items()
        if (role in ("feature", "category")) != (name in features)
    }
    if others := [name for name in roles if name not in features]:
        text = f"Left out of the PCA, as when the analysis was saved: {listed(others, 8)}."
        notes.append(Note("features-as-saved", text))
    if saved.rotation is not None and (settings.rotation, settings.convention) == (
        "promax",
        "spss",
    ):
        text = (
            "Promax now follows SPSS under its convention, so the rotated components differ "
            "slightly from those saved; the principal components are the same."
        )
        notes.append(Note("promax-changed", text))
    return replace(settings, roles=tuple((dict(settings.roles) | roles).items())), notes
