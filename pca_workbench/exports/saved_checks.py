"""Whether the parts of a saved analysis fit together. Their types are already known to."""

import numpy as np

from pca_engine import SOLVERS
from pca_workbench.analysis.preparation.em import MOST_EM_FACTORS
from pca_workbench.analysis.preparation.filling import Filling
from pca_workbench.analysis.preparation.logarithm import Logarithm
from pca_workbench.analysis.rows.new_rows import Reference
from pca_workbench.exports.json_tree import Fault
from pca_workbench.figures.view import View
from pca_workbench.notes import Refusal

MOST_STEPS, MOST_EXPECTED_FACTORS = 30, 100
_BY_FEATURE = "does not hold one number for each feature"
_BY_COMPONENT = "does not hold one number for each component"
_RANGE = "is out of range"


def check(reference: Reference, view: View) -> None:
    """Raises `Fault`."""
    _require(min(view.x, view.y, view.z, view.component) >= 0, _RANGE, "view")
    _check_settings(reference)
    try:
        with np.errstate(all="ignore"):
            _check_steps(reference)
            _check_model(reference)
            _check_new_rows(reference)
    except (ArithmeticError, LookupError, ValueError, TypeError, MemoryError, Refusal):
        raise Fault("has parts that do not fit together", "model") from None


def _require(condition: object, what: str, *where: str) -> None:
    if not condition:
        raise Fault(what, *where)


def _positive(values: np.ndarray | float) -> bool:
    return bool(np.all(np.isfinite(values) & np.greater(values, 0)))


def _check_settings(reference: Reference) -> None:
    settings, limits = reference.settings, reference.limits
    for name in ("components", "rotated_count", "segments"):
        count = getattr(settings, name)
        _require(not isinstance(count, int) or count >= 1, _RANGE, "settings", name)
    _require(settings.solver in SOLVERS, _RANGE, "settings", "solver")
    _require((settings.reading.header_row or 0) >= 0, _RANGE, "settings", "header_row")
    given = [x for x in (limits.t2_95, limits.t2_99, limits.q_95, limits.q_99) if x is not None]
    _require(_positive(np.array(given)) and len(given) != 3, _RANGE, "limits")


def _check_steps(reference: Reference) -> None:
    """Each kind of step has shapes of its own, so a row is sent through them all."""
    recipe = reference.model.recipe
    _require(len(recipe.steps) <= MOST_STEPS, "are too many", "steps")
    _require(len(set(recipe.inputs)) == len(recipe.inputs), "name a column twice", "inputs")
    numbers = recipe.inputs[: len(recipe.inputs) - len(reference.model.variables.categories)]
    for step in recipe.steps:
        if isinstance(step, Logarithm):
            _require(step.offsets.shape == (len(numbers),), _BY_FEATURE, "offsets")
        if isinstance(step, Filling):
            _require(len(step.filler.loadings) <= MOST_EM_FACTORS, "has too many factors", "filler")
            for part in (step.filler.spread, step.filler.noise):
                _require(_positive(part), _RANGE, "filler")
    rows = np.zeros((2, len(recipe.inputs)))
    rows[0], rows[1, 1::2] = np.nan, 1
    _require(recipe.apply(rows)[:2].shape == (2, len(recipe.features)), _BY_FEATURE, "steps")


def _check_model(reference: Reference) -> None:
    model, turn, k = reference.model, reference.rotation, reference.k
    width = len(model.features)
    for name, shape in (("mean", (width,)), ("scale", (width,)), ("axes", (k, width))):
        _require(getattr(model, name).shape == shape, _BY_FEATURE, "model", name)
    _require(np.isfinite(model.mean).all(), _RANGE, "model", "mean")
    for name in ("scale", "variances", "total_variance"):
        _require(_positive(getattr(model, name)), _RANGE, "model", name)
    _require(model.n_rows >= 2, _RANGE, "model", "n_rows")
    at_right_angles = 0 < k <= width and np.allclose(model.axes @ model.axes.T, np.eye(k), 0, 1e-5)
    _require(at_right_angles, "are not unit vectors at right angles", "model", "axes")
    _require(model.variances.ndim == 1 and k <= len(model.variances), _BY_COMPONENT, "variances")
    _require(reference.score_factors.shape == (k,), _BY_COMPONENT, "score_factors")
    _require(_positive(reference.score_factors), _RANGE, "score_factors")
    if turn is not None:
        _require(turn.shape == (len(turn),) * 2 and len(turn) <= k, _BY_COMPONENT, "rotation")
        _require(np.isfinite(turn).all(), _RANGE, "rotation")


def _check_new_rows(reference: Reference) -> None:
    model, derived = reference.model, reference.derivation
    width = len(model.features)
    if screen := reference.screen:
        _require_numbers("screen", screen.weights, (width,))
        _require_numbers("screen", screen.reach, (width,))
        _require_numbers("screen", screen.groups, (len(screen.groups), width))
        _require(screen.value_limit > 0 and (screen.weights >= 0).all(), _RANGE, "screen")
        _require(min(screen.suspect_from, screen.suspicion_limit) > 0, _RANGE, "screen")
    if usual := reference.expectation:
        factors = min(len(usual.loadings), MOST_EXPECTED_FACTORS)
        for part, lines in ((usual.bounds, 2), (usual.loadings, factors)):
            _require_numbers("expectation", part, (lines, width))
        for part in (usual.centre, usual.spread, usual.noise):
            _require_numbers("expectation", part, (width,))
        _require(_positive(usual.spread) and _positive(usual.noise), _RANGE, "expectation")
        numbers = len(model.variables.numbers)
        _require(usual.logarithm.offsets.shape == (numbers,), _BY_FEATURE, "expectation")
        for part in (usual.evening.knees, usual.evening.bends, usual.deviations):
            _require_numbers("expectation", part, (numbers,))
        _require(_positive(usual.deviations), _RANGE, "expectation")
    if derived.centres:
        count, used = len(derived.centres.names), len(derived.centres.axes)
        _require_numbers("centres", derived.centres.centres, (count, used))
    derived.columns(model, model.mean[None])


def _require_numbers(name: str, values: np.ndarray, shape: tuple[int, ...]) -> None:
    _require(values.shape == shape, _BY_FEATURE, name)
    _require(np.isfinite(values).all(), _RANGE, name)
