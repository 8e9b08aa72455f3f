"""analysis.json: the settings, the view and the fitted model, without any row."""

import codecs
import hashlib
import math
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from pca_engine import SOLVERS
from pca_workbench.analysis.fitting.model import Model
from pca_workbench.analysis.gaps import Filler
from pca_workbench.analysis.preparation.filling import Filling
from pca_workbench.analysis.preparation.logarithm import Logarithm
from pca_workbench.analysis.preparation.recipe import Recipe
from pca_workbench.analysis.preparation.snv import Snv
from pca_workbench.analysis.result import Result
from pca_workbench.analysis.rows.control_limits import ControlLimits
from pca_workbench.analysis.rows.new_rows import Reference, reference
from pca_workbench.analysis.settings import Settings
from pca_workbench.figures.view import View
from pca_workbench.notes import Refusal, shortened
from pca_workbench.reading import Limits, Table

FORMAT = "pca-workbench-analysis"
VERSION = 1

Positive = Annotated[float, Field(gt=0)]


@dataclass(frozen=True, eq=False)
class Saved:
    data_name: str
    fingerprint: str
    view: View
    reference: Reference

    def was_fitted_on(self, table: Table) -> bool:
        features = self.reference.model.features
        present = all(name in table.number_index for name in features)
        return present and fingerprint(table, features) == self.fingerprint


def fingerprint(table: Table, features: tuple[str, ...]) -> str:
    """Changes with any number of any feature, and with the order of the rows."""
    digest = hashlib.sha256()
    for name in features:
        column = table.number(name)
        digest.update(np.where(np.isnan(column), np.nan, column).astype("<f8", copy=False).data)
    return digest.hexdigest()


class _Header(BaseModel):
    format: Any = None
    version: Any = None


class _Part(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False)


class _Data(_Part):
    name: str
    fingerprint: str
    label_column: str | None


class _Filler(_Part):
    centre: list[float]
    spread: list[Positive]
    loadings: list[list[float]]
    noise: Positive
    bounds: list[list[float]] = Field(min_length=2, max_length=2)


class _Model(_Part):
    features: list[str] = Field(min_length=2)
    rows: int = Field(ge=2)
    solver: str
    log_offsets: list[float | None]
    filler: _Filler
    snv: bool
    mean: list[float]
    scale: list[Positive]
    axes: list[list[float]] = Field(min_length=1)
    variances: list[Positive]
    total_variance: Positive
    score_factors: list[Positive]
    rotation: list[list[float]] | None

    @model_validator(mode="after")
    def _parts_agree(self) -> Self:
        k, filler, turn = len(self.axes), self.filler, self.rotation or []
        lines: list[Any] = [set(self.features), self.log_offsets, self.mean, self.scale, *self.axes]
        lines += [filler.centre, filler.spread, *filler.loadings, *filler.bounds]
        if any(len(line) != len(self.features) for line in lines):
            raise ValueError("its lists do not hold one number for each feature")
        square = all(len(line) == len(turn) <= k for line in turn)
        if not (square and len(self.score_factors) == k <= len(self.variances)):
            raise ValueError("its lists do not hold one number for each component")
        axes = np.array(self.axes)
        if k > len(self.features) or not np.allclose(axes @ axes.T, np.eye(k), atol=1e-5):
            raise ValueError("the axes are not unit vectors at right angles")
        return self


class _Document(_Part):
    format: str
    version: int = Field(ge=1)
    data: _Data
    settings: Settings
    view: View
    limits: ControlLimits
    model: _Model

    @model_validator(mode="after")
    def _within_range(self) -> Self:
        settings, count, limits = self.settings, self.settings.components, self.limits
        faults = {
            "settings.components": isinstance(count, int) and count < 1,
            "settings.solver": settings.solver not in SOLVERS,
            "settings.header_row": (settings.reading.header_row or 0) < 0,
            "view": min(self.view.x, self.view.y, self.view.z, self.view.component) < 0,
            "limits": any(limit is not None and limit <= 0 for limit in vars(limits).values())
            or (limits.q_95 is None) != (limits.q_99 is None),
        }
        for name, faulty in faults.items():
            if faulty:
                raise ValueError(f"{name} is out of range")
        return self


def analysis_json(result: Result, view: View, data_name: str) -> bytes:
    fit, fitted = result.fit, reference(result)
    document = _Document(
        format=FORMAT,
        version=VERSION,
        data=_Data(
            name=data_name,
            fingerprint=fingerprint(fit.table, fit.features),
            label_column=fitted.label_column,
        ),
        settings=result.settings,
        view=replace(view, find=""),  # a search holds a row's label
        limits=fitted.limits,
        model=_stored(fitted),
    )
    return document.model_dump_json(indent=1).encode()


def _stored(fitted: Reference) -> _Model:
    model = fitted.model
    filling, logarithm = model.recipe.step(Filling), model.recipe.step(Logarithm)
    assert filling  # a reference can always fill gaps
    filler = filling.filler
    offsets = logarithm.offsets if logarithm else np.full(len(model.inputs), np.nan)
    return _Model(
        features=list(model.features),
        rows=model.n_rows,
        solver=model.solver,
        log_offsets=[None if math.isnan(x) else x for x in offsets.tolist()],
        filler=_Filler(
            centre=filler.centre.tolist(),
            spread=filler.spread.tolist(),
            loadings=filler.loadings.tolist(),
            noise=filler.noise,
            bounds=filler.bounds.tolist(),
        ),
        snv=bool(model.recipe.step(Snv)),
        mean=model.mean.tolist(),
        scale=model.scale.tolist(),
        axes=model.axes.tolist(),
        variances=model.variances.tolist(),
        total_variance=model.total_variance,
        score_factors=fitted.score_factors.tolist(),
        rotation=None if fitted.rotation is None else fitted.rotation.tolist(),
    )


def load_analysis(path: Path) -> Saved:
    Limits.from_environment().check_file(path.stat().st_size)
    document = _checked(path.read_bytes().removeprefix(codecs.BOM_UTF8))
    stored, data = document.model, document.data
    fitted = Reference(
        document.settings,
        _revived(stored),
        np.array(stored.score_factors),
        np.array(stored.rotation) if stored.rotation else None,
        document.limits,
        data.label_column,
    )
    return Saved(data.name, data.fingerprint, document.view, fitted)


def _checked(content: bytes) -> _Document:
    foreign = "This is not a saved analysis; use the analysis.json that PCA Workbench wrote."
    try:
        header = _Header.model_validate_json(content)
        if header.format != FORMAT:
            raise Refusal(foreign)
        if isinstance(header.version, int) and header.version > VERSION:
            raise Refusal(
                f"The analysis was saved by a newer PCA Workbench (format version {header.version}"
                f", and this one reads up to {VERSION}); upgrade to open it."
            )
        return _Document.model_validate_json(content)
    except ValidationError as error:
        if not content[:100].lstrip().startswith(b"{"):
            raise Refusal(foreign) from error
        fault = error.errors(include_input=False)[0]
        where = ".".join(map(str, fault["loc"]))
        what = fault["msg"].removeprefix("Value error, ")
        detail = shortened(f"{where}: {what}" if where else what, 160)
        raise Refusal(f"The saved analysis is damaged ({detail}); save it again.") from error


def _revived(stored: _Model) -> Model:
    filler = Filler(
        np.array(stored.filler.centre),
        np.array(stored.filler.spread),
        np.array(stored.filler.loadings).reshape(-1, len(stored.features)),
        stored.filler.noise,
        np.array(stored.filler.bounds),
    )
    steps = (Logarithm(np.array(stored.log_offsets, dtype=float)), Filling(filler))
    return Model(
        Recipe(tuple(stored.features), (*steps, Snv()) if stored.snv else steps),
        np.array(stored.mean),
        np.array(stored.scale),
        np.array(stored.axes),
        np.array(stored.variances),
        stored.total_variance,
        stored.rows,
        stored.solver,
    )
