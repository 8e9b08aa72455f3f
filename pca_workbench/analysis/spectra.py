"""Features that are points along one axis, such as wavelengths or years."""

import re
from collections import Counter

import numpy as np

from pca_engine import Vector
from pca_workbench.analysis.arrays import sample_rows
from pca_workbench.analysis.fit import Fit
from pca_workbench.analysis.memo import once

LEAST_POINTS = 20
SMOOTH = 0.9  # the typical correlation of neighbouring columns
_NUMBERED = re.compile(r"(\D*?)((?<![^\W\d])-?\d+|\d+)(?:[.,](\d+))?(\D*(?:-1)?\W?)")


def is_spectrum(fit: Fit) -> bool:
    return axis_places(fit) is not None


@once
def axis_places(fit: Fit) -> Vector | None:
    """Each feature's place on the axis, NaN for the few that are not on it; None without one.

    The names must be alike but for a number that runs one way. Names such as `gene1`, `gene2`
    do that too, so plain counting is believed only where neighbouring columns are nearly equal.
    """
    width = len(fit.features)
    if width < LEAST_POINTS:
        return None
    matches = [_NUMBERED.fullmatch(name) for name in fit.features]
    forms = Counter((match[1], match[4]) for match in matches if match)
    form, count = max(forms.items(), key=lambda item: item[1], default=(None, 0))
    if count < 0.8 * width:
        return None
    places = np.array(
        [float(f"{m[2]}.{m[3] or 0}") if m and (m[1], m[4]) == form else np.nan for m in matches]
    )
    on_axis = np.flatnonzero(~np.isnan(places))
    steps = np.diff(places[on_axis])
    if not ((steps > 0).all() or (steps < 0).all()):
        return None
    measured = np.nanmin(places) > 100 and steps.std() < 0.2 * abs(steps.mean())
    return places if measured or _is_smooth(fit, on_axis) else None


def _is_smooth(fit: Fit, columns: np.ndarray) -> bool:
    rows, pairs = sample_rows(fit.n_rows, 200), sample_rows(len(columns) - 1, 200)
    left, right = (fit.values[np.ix_(rows, columns[pairs + step])] for step in (0, 1))
    left, right = left - left.mean(axis=0), right - right.mean(axis=0)
    lengths = np.linalg.norm(left, axis=0) * np.linalg.norm(right, axis=0)
    return bool(np.median((left * right).sum(axis=0) - SMOOTH * lengths) > 0)
