"""How the components move over time."""

from collections.abc import Sequence

import numpy as np

from pca_engine import Vector
from pca_workbench.analysis.result import Result
from pca_workbench.analysis.rows.inspection import inspect

MOST_TIMES = 200
CLEAR_TREND, SLIGHT_TREND = 0.5, 0.2  # correlations with time
STEADY = 0.6  # the correlation with time of the averages, without which a slope is no trend
_BEYOND_CHANCE = 3  # standard errors


def time_means(times: Vector, values: Vector) -> tuple[Vector, Vector]:
    """The mean at each time or, where there are many, in each of as many equal stretches."""
    dated = ~np.isnan(times)
    times, values = times[dated], values[dated]
    distinct, places = np.unique(times, return_inverse=True)
    places = places * min(len(distinct), MOST_TIMES) // max(len(distinct), 1)
    counts = np.bincount(places)
    return np.bincount(places, times) / counts, np.bincount(places, values) / counts


def _correlation(times: Vector, values: Vector) -> float:
    return float(np.corrcoef(times, values).flat[1]) if np.ptp(values) else 0


def trend_verdict(result: Result, components: Sequence[int]) -> str:
    """For a result whose rows have a timeline. It describes this period, and forecasts nothing."""
    rows, chosen = inspect(result), list(dict.fromkeys(components))
    assert rows.timeline
    times = rows.timeline.times[rows.rows]
    dated = ~np.isnan(times)
    times, parts = times[dated], []
    level = [result.name(component) for component in chosen]
    for component, scores in zip(chosen, result.scores(chosen)[dated].T, strict=True):
        r = _correlation(times, scores)
        least = max(SLIGHT_TREND, min(0.9, _BEYOND_CHANCE / np.sqrt(len(times))))
        if abs(r) < least or abs(_correlation(*time_means(times, scores))) < STEADY:
            continue
        course = "rises" if r > 0 else "falls"
        course += f"{'' if abs(r) >= CLEAR_TREND else ' somewhat'} (r = {r:.2f})"
        parts.append(f"{result.name(component)} {course}")
        level.remove(result.name(component))
    if level:
        parts.append(f"there is no steady rise or fall in {' or '.join(level)}")
    first, last = rows.timeline.text(times.min()), rows.timeline.text(times.max())
    return f"From {first} to {last}, {', and '.join(parts)}."
