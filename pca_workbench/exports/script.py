"""reproduce.py and the clean numbers that it works from. It needs only numpy and pandas."""

import pprint
import textwrap
import time
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, BinaryIO, cast

import jinja2
import numpy as np
import pandas as pd

from pca_workbench.analysis.conventions import TOOLS
from pca_workbench.analysis.fitting.fit import Fit
from pca_workbench.analysis.preparation.filling import Filling
from pca_workbench.analysis.preparation.log_ratio import ZERO_SHARE
from pca_workbench.analysis.preparation.normalising import LEARNING_ROWS, Normalising
from pca_workbench.analysis.preparation.recipe import Recipe
from pca_workbench.analysis.preparation.scaling import IQR_OF_NORMAL
from pca_workbench.analysis.result import Result
from pca_workbench.analysis.rows.derived import derivation
from pca_workbench.analysis.rows.index import TIE, directions
from pca_workbench.cancelling import checkpoint
from pca_workbench.exports.csv_file import write_csv
from pca_workbench.exports.methods import row_choice
from pca_workbench.exports.tables import block_rows, rotated_titles

SCRIPT, NUMBERS, OUTPUT = "reproduce.py", "reproduce_numbers.csv", "reproduced_scores.csv"
UNCERTAINTY = "reproduce_uncertainty.csv"
LINE = 92
ALIKE = 1e-7  # between two variances, of the larger


def _script(result: Result) -> bytes:
    fit, settings, derived = result.fit, result.settings, derivation(result)
    done, steps = _done_beforehand(fit), fit.model.recipe.steps
    count = max(result.k, len(derived.centres.axes) if derived.centres else 0)
    axes = result.unrotated.weights(range(count))
    by_row = fit.uncertainty.gaps_by_row if fit.uncertainty else None
    text = _template().render(
        numbers=NUMBERS,
        output=OUTPUT,
        uncertainty=fit.uncertainty and UNCERTAINTY,
        in_full=_is_uncertain_in_full(fit),
        possible=fit.possible,
        computed=fit.rank,
        gaps_by_row=None if by_row is None else by_row.astype(int).tolist(),
        done=[*row_choice(result), *done.sentences()],
        steps=[(type(step).__name__, step) for step in steps[len(done.steps) :]],
        categories=fit.variables.categories,
        zero_share=ZERO_SHARE,
        iqr_of_normal=IQR_OF_NORMAL,
        settings=settings,
        scale=fit.settings.scale,
        tool=TOOLS[settings.convention].name,
        n_rows=fit.table.n_rows,
        k=result.k,
        components=[
            (result.unrotated.name(c), int(place), 1 if axes[place, c] > 0 else -1)
            for c, place in enumerate(np.abs(axes).argmax(axis=0))
        ],
        tied={int(c): axes[:, c].tolist() for c in _tied(fit.model.variances, count)},
        rotation=result.rotation_matrix.tolist(),
        rotated_names=rotated_titles(result),
        segment_names=derived.centres and list(derived.centres.names),
        centres=derived.centres and _signed(derived.centres.centres, result).tolist(),
        rank=derived.scale and settings.rank,
        lower=np.flatnonzero(directions(fit, settings.lower_is_better) < 0).tolist(),
        index_shares=derived.scale and (derived.scale.coefficients @ axes).round(15).tolist(),
        tie=TIE,
    )
    return text.encode(errors="replace")


def _tied(variances: np.ndarray, count: int) -> np.ndarray:
    """Those of the leading components whose variance equals a neighbour's."""
    equal = -np.diff(variances) <= ALIKE * variances[:-1]
    return np.flatnonzero((np.append(equal, False) | np.append(False, equal))[:count])


def _signed(centres: np.ndarray, result: Result) -> np.ndarray:
    return centres * result.signs[: centres.shape[1]]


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
    literal = pprint.pformat(value, width=LINE, compact=True)
    return f"(\n{textwrap.indent(literal, '    ')}\n)" if "\n" in literal else literal


def _done_beforehand(fit: Fit) -> Recipe:
    """The steps up to the last that a short script cannot repeat, such as estimating gaps."""
    recipe, count = fit.model.recipe, 0
    for place, step in enumerate(recipe.steps):
        sampled = isinstance(step, Normalising) and step.method == "quotient"
        if isinstance(step, Filling) or (sampled and fit.n_rows > LEARNING_ROWS):
            count = place + 1
    return Recipe(fit.selection.numbers, recipe.steps[:count])


def _write_numbers(result: Result, stream: BinaryIO) -> None:
    """The rows and columns that were used. A category holds the numbers of its values, from 0."""
    write_csv(_number_blocks(result.fit, block_rows(result)), stream)


def _number_blocks(fit: Fit, size: int) -> Iterator[pd.DataFrame]:
    done = _done_beforehand(fit)
    names = [*done.features, *(category.name for category in fit.variables.categories)]
    for start in range(0, fit.n_rows, size):
        checkpoint()
        positions = np.arange(start, min(start + size, fit.n_rows))
        numbers, codes = np.hsplit(fit.raw(positions), [len(done.inputs)])
        frame = pd.DataFrame(
            np.vstack([done.apply(numbers).T, codes.T]).T, columns=names, copy=False
        )
        frame.insert(0, "row", fit.rows[positions] + 1, allow_duplicates=True)
        yield frame


def _is_uncertain_in_full(fit: Fit) -> bool:
    """Whether the variance that filled gaps lack moves the axes, or only the eigenvalues."""
    by_counts = bool(fit.variables.categories) and fit.n_rows >= len(fit.features)
    return fit.uncertainty is not None and (fit.uncertainty.matrix is not None or by_counts)


def _write_uncertainty(fit: Fit, stream: BinaryIO) -> None:
    assert fit.uncertainty
    if _is_uncertain_in_full(fit):
        write_csv(pd.DataFrame(fit.uncertainty.covariance(), columns=fit.variables.numbers), stream)
    else:
        write_csv(pd.DataFrame({"variance": fit.uncertainty.variances}), stream)


def script_files(result: Result) -> dict[str, Callable[[BinaryIO], object]]:
    """The script, and the files that it reads."""
    files: dict[str, Callable[[BinaryIO], object]] = {
        SCRIPT: lambda stream: stream.write(_script(result)),
        NUMBERS: partial(_write_numbers, result),
    }
    if result.fit.uncertainty:
        files[UNCERTAINTY] = partial(_write_uncertainty, result.fit)
    return files


def write_zipped_script(result: Result, stream: BinaryIO) -> None:
    """The script and its numbers as one download. Packing digits would take longer than sending."""
    with zipfile.ZipFile(stream, "w") as archive:
        for name, write in script_files(result).items():
            entry = zipfile.ZipInfo(name, time.localtime()[:6])
            with archive.open(entry, "w", force_zip64=name == NUMBERS) as file:
                write(cast(BinaryIO, file))
