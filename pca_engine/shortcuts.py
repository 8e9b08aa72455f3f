"""Quick ways to a few components of a large dense table.

Each checks its result. One that cannot show it to be exact returns None, and a direct route runs.
"""

import numpy as np

from pca_engine import single
from pca_engine.arrays import Table, is_tall
from pca_engine.centred import Centred, centre
from pca_engine.iterative import Goal, block_lanczos, lanczos_width
from pca_engine.options import Iteration
from pca_engine.rounded import Rounded
from pca_engine.spectrum import Solution, Spectrum, is_resolved
from pca_engine.truncated import try_deflating

# Lanczos is tried only where it can take this many steps for the cost of a direct route.
_WORTHWHILE_STEPS = 16
# On a smaller table, float32 saves less time than its checks take.
_LEAST_FLOAT32_CELLS = 2_000_000


def try_auto(table: Table, k: int, scale: bool, iteration: Iteration) -> Solution | None:
    n, p = table.shape
    if (steps := _affordable_steps(n, p, k)) >= _WORTHWHILE_STEPS:
        return _by_lanczos(table, k, scale, iteration, steps)
    if table.dtype != np.float32 or not _gains_from_float32(table, k):
        return None
    if n >= p:
        return single.try_covariance(table, k, scale)
    data = centre(table, scale, in_memory=False, checked=True)
    rounded = Rounded.of(table, data)
    return _solution(data, rounded.by_gram(k)) if rounded else None


def try_randomized(table: Table, k: int, scale: bool, iteration: Iteration) -> Solution | None:
    """A fixed number of power steps leaves larger errors than float32 does."""
    if iteration.power_steps is None or is_tall(table) or not _gains_from_float32(table, k):
        return None
    data = centre(table, scale, in_memory=False, checked=True)
    if not (rounded := Rounded.of(table, data)):
        return None
    start = iteration.start(min(k + iteration.oversamples, *table.shape), table.shape[1])
    return _solution(data, rounded.by_power_steps(start, k, iteration.power_steps))


def _by_lanczos(
    table: Table, k: int, scale: bool, iteration: Iteration, steps: int
) -> Solution | None:
    # A product with a dense table costs the same for every width up to the next multiple of 8.
    width = -(-lanczos_width(k) // 8) * 8
    start, goal = iteration.start(width, table.shape[1]), Goal(k, iteration.tolerance)
    is_single = table.dtype == np.float32
    gains = _gains_from_float32(table, k) and (is_single or not is_tall(table))
    data = centre(table, scale, in_memory=not (gains and is_single), checked=True)
    if gains and (rounded := Rounded.of(table, data)):
        found = rounded.search(start, k, 2 * steps)
        if not found.converged:
            return None
        if is_single and (spectrum := rounded.measured(found.vectors, k, "arpack")):
            return data.columns, spectrum
        start = rounded.corrected(found, goal)
        del rounded
    found = block_lanczos(data.shares_times, start, goal, steps)
    if not found.converged:
        return None
    squares = found.values[:k] * data.columns.total_squares
    if is_resolved(squares, k, data):
        return data.columns, Spectrum(found.vectors[:k], squares, "arpack")
    del data
    data = centre(table, scale, in_memory=True)
    return _solution(data, try_deflating(data, k, iteration, 2 * steps))


def _solution(data: Centred, spectrum: Spectrum | None) -> Solution | None:
    return (data.columns, spectrum) if spectrum else None


def _gains_from_float32(table: Table, k: int) -> bool:
    n, p = table.shape
    large = n * p >= _LEAST_FLOAT32_CELLS and 4 * k <= min(n, p)
    return large and table.dtype in (np.float32, np.float64)


def _affordable_steps(n: int, p: int, k: int) -> int:
    """How many Lanczos steps cost as much as forming and solving the smaller product matrix."""
    short, long = sorted((n, p))
    # In multiply-adds at full speed. Thin products wait on memory, whatever their width.
    width = lanczos_width(k)
    thin = max(50, 3 * width)
    direct = short**2 * (long / 2 + min(5 * short, 30 * thin))  # it too may be solved by Lanczos
    step = n * p * thin + 200 * p * width**2 + 5 * (8 * width) ** 3
    return int(direct / step)
