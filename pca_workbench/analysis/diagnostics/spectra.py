"""Features that are points along one axis, such as wavelengths or years."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from pca_engine import Vector
from pca_workbench.analysis.arrays import sample_rows
from pca_workbench.analysis.cache import once
from pca_workbench.analysis.fitting.fit import Fit
from pca_workbench.notes import listed

LEAST_POINTS = 20
MOST_STRETCHES = 3
SMOOTH = 0.9  # the typical correlation of neighbouring columns
_NUMBERED = re.compile(r"(\D*?)((?<![^\W\d])-?\d+|\d+)(?:[.,](\d+))?(\D*(?:-1)?\W?)")
# What these count is a list, however evenly the numbers run and however alike the neighbours are.
_SERIAL = re.compile(
    r"(?i)(?:ens[a-z]+|gene|z?otu|asv|taxon|probe|protein|transcript|ilmn|cg|fbgn|wbgene|loc|[nx][mrp]"
    r"|hmdb|snp|rs|q|item|sample|gsm|srr)[\W_]*"
)


def is_spectrum(fit: Fit) -> bool:
    return axis_places(fit) is not None


@once
def axis_places(fit: Fit) -> Vector | None:
    """Each feature's place on the axis, NaN for the few that are not on it; None without one.

    Names such as `gene1`, `gene2` count up too, so plain counting is believed only where
    neighbouring columns are nearly equal.
    """
    if fit.variables.categories or (places := _numbered_places(fit.features)) is None:
        return None
    on_axis = np.flatnonzero(~np.isnan(places))
    is_said_to_be = fit.settings.snv or fit.settings.derivative
    return places if is_said_to_be or _are_measured(places) or _is_smooth(fit, on_axis) else None


def measured_places(features: Sequence[str]) -> Vector | None:
    """As `axis_places`, where the names alone are proof enough."""
    places = _numbered_places(features)
    return places if places is not None and _are_measured(places) else None


def _are_measured(places: Vector) -> bool:
    steps = np.diff(places[~np.isnan(places)])
    return bool(100 < np.nanmin(places) < 100_000 and steps.std() < 0.2 * abs(steps.mean()))


def _numbered_places(features: Sequence[str]) -> Vector | None:
    """The names must be alike but for a number that runs one way."""
    width = len(features)
    if width < LEAST_POINTS:
        return None
    matches = [_NUMBERED.fullmatch(name) for name in features]
    forms = Counter((match[1], match[4]) for match in matches if match)
    form, count = max(forms.items(), key=lambda item: item[1], default=(None, 0))
    if form is None or count < 0.8 * width or _SERIAL.fullmatch(form[0]):
        return None
    places = np.array(
        [float(f"{m[2]}.{m[3] or 0}") if m and (m[1], m[4]) == form else np.nan for m in matches]
    )
    steps = np.diff(places[~np.isnan(places)])
    return places if (steps > 0).all() or (steps < 0).all() else None


def _is_smooth(fit: Fit, columns: np.ndarray) -> bool:
    """Neighbours go together, and are more alike than columns far apart."""
    rows, pairs = sample_rows(fit.n_rows, 200), sample_rows(len(columns) - 1, 200)
    places = (pairs, pairs + 1, (pairs + len(columns) // 2) % len(columns))
    left, right, far = (fit.values[np.ix_(rows, columns[place])] for place in places)
    if np.median(np.abs(left - right)) > np.median(np.abs(left - far)) / 2:
        return False
    left, right = left - left.mean(axis=0), right - right.mean(axis=0)
    lengths = np.linalg.norm(left, axis=0) * np.linalg.norm(right, axis=0)
    return bool(np.median((left * right).sum(axis=0) - SMOOTH * lengths) > 0)


def stretches(places: Vector, strengths: Vector, members: np.ndarray) -> str:
    """The weightiest stretches of the axis. Stretches with only a short break are joined."""
    inside = np.flatnonzero(members & ~np.isnan(places))
    runs = np.split(inside, np.flatnonzero(np.diff(inside) > max(1, len(places) // 40)) + 1)
    masses = np.array([strengths[run] @ strengths[run] for run in runs])
    chosen = [
        runs[i] for i in np.argsort(-masses)[:MOST_STRETCHES] if masses[i] > 0.15 * masses.max()
    ]
    ends = sorted((places[run].min(), places[run].max()) for run in chosen)
    return listed([_span(low, high, places) for low, high in ends])


def whole_span(places: Vector) -> str:
    return _span(np.nanmin(places), np.nanmax(places), places)


def _span(low: float, high: float, places: Vector) -> str:
    style = ".0f" if np.nanmax(places) - np.nanmin(places) >= len(places) else ".6g"
    return f"{low:{style}}" if low == high else f"{low:{style}}–{high:{style}}"
