"""reproduce.py: the analysis as a short script, with the scaling and the SVD in plain numpy."""

import os
from dataclasses import asdict, replace
from pathlib import Path, PurePath
from typing import Any

import jinja2
import numpy as np

from pca_workbench.analysis.arrays import row_blocks
from pca_workbench.analysis.conventions import TOOLS
from pca_workbench.analysis.fitting.fit import Fit
from pca_workbench.analysis.fitting.selection import INCOMPLETE, columns_of
from pca_workbench.analysis.preparation.scaling import IQR_OF_NORMAL
from pca_workbench.analysis.result import Result
from pca_workbench.analysis.source import File, Source
from pca_workbench.exports.tables import rotated_titles

OUTPUT = "reproduced_scores.csv"
MOST_LISTED_FEATURES = 60
LINE = 96


def reproduce_script(result: Result, source: Source, folder: Path | None = None) -> bytes:
    """`folder` is where the script will be kept; without one, the data is expected beside it."""
    fit, turned = result.fit, result.rotation
    logged = fit.model.recipe.logged
    all_logged = len(logged) == len(fit.features)
    text = _template().render(
        output=OUTPUT,
        example=source.data,
        data=_place(source.data, folder),
        annotations=_place(source.annotations, folder),
        reading=_reading(fit),
        settings=result.settings,
        tool=TOOLS[result.settings.convention].name,
        features=list(fit.features),
        others=_others(fit),
        excluded=[row + 1 for row in result.settings.excluded],
        also_left_out=_dropped_for_other_gaps(fit),
        also_used=_used_without_values(fit),
        logged=[] if all_logged else logged,
        all_logged=all_logged,
        gaps=fit.selection.gaps,
        iqr_of_normal=IQR_OF_NORMAL,
        components=_components(result.unrotated),
        rotation=turned and result.rotation_matrix.tolist(),
        rotated_names=rotated_titles(result),
    )
    return text.encode()


def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["code"] = _code
    return environment.get_template("reproduce.py.jinja")


def _code(value: Any) -> str:
    """A Python literal, which is the only way that users' text enters the script."""
    if not isinstance(value, list) or len(repr(value)) < LINE - 20:
        return repr(value)
    lines = [""]
    for item in map(repr, value):
        if lines[-1] and (isinstance(value[0], tuple) or len(lines[-1] + item) > LINE - 2):
            lines.append("")
        lines[-1] += f" {item},"
    return "[\n" + "".join(f"   {line}\n" for line in lines) + "]"


def _place(file: File | str | None, folder: Path | None) -> str | None:
    if not isinstance(file, File):
        return None
    if folder is None:
        return PurePath(file.name).name
    path = file.path.resolve()
    if path.drive != folder.resolve().drive:
        return path.as_posix()
    return Path(os.path.relpath(path, folder.resolve())).as_posix()


def _reading(fit: Fit) -> dict[str, Any]:
    # A stated header row or decimal mark would switch off the reader's finer rules, such as
    # those for two header rows, so they are stated only where the user stated them.
    asked, assumed = fit.settings.reading, fit.table.assumed
    return asdict(
        replace(asked, sheet=assumed.sheet, encoding=assumed.encoding, separator=assumed.separator)
    )


def _others(fit: Fit) -> list[str] | None:
    """The number columns that are not features, where that is the far shorter list."""
    features = set(fit.features)
    others = [name for name in fit.table.number_columns if name not in features]
    return others if len(features) > max(MOST_LISTED_FEATURES, len(others)) else None


def _dropped_for_other_gaps(fit: Fit) -> list[int]:
    """A column's gaps can drop rows, and the column then prove constant in the rest."""
    rows = fit.selection.left_out.get(INCOMPLETE, fit.rows[:0])
    numbers = fit.table.numbers[np.ix_(rows, columns_of(fit.table, fit.features))]
    return (rows[~np.isnan(numbers).any(axis=1)] + 1).tolist()


def _used_without_values(fit: Fit) -> list[int]:
    """Likewise, a row's only value can be in a column that proves constant."""
    if fit.selection.gaps < len(fit.features):
        return []
    blocks = (np.arange(block.start, block.stop) for block in row_blocks(fit.values))
    empty = np.concatenate([np.isnan(fit.raw(block)).all(axis=1) for block in blocks])
    return (fit.rows[empty] + 1).tolist()


def _components(result: Result) -> list[tuple[str, str, int]]:
    """Each one's name, its strongest feature and the sign of that feature's weight."""
    weights = result.weights(result.kept)
    return [
        (result.name(c), result.fit.features[index], 1 if weights[index, c] > 0 else -1)
        for c, index in enumerate(np.abs(weights).argmax(axis=0))
    ]
