"""Which solver a table gets."""

from pca_engine import single
from pca_engine.arrays import Table, is_sparse
from pca_engine.centred import Centred, Columns, centre, centre_with_scatter
from pca_engine.covariance import solve_covariance
from pca_engine.full import solve_full
from pca_engine.gram import solve_gram
from pca_engine.iterative import lanczos_width
from pca_engine.options import Iteration
from pca_engine.spectrum import Spectrum
from pca_engine.truncated import solve_truncated, try_lanczos

# The side of a square matrix that is cheap to build and solve, whatever the table's shape.
_SMALL_SIDE = 2000
# Lanczos is tried first only where it can take this many steps for the cost of a direct solver.
_WORTHWHILE_STEPS = 24


def decompose(
    table: Table, k: int, *, scale: bool, solver: str, iteration: Iteration
) -> tuple[Columns, Spectrum]:
    """Measure the columns and find the first k principal axes."""
    n, p = table.shape
    if (
        solver == "auto"
        and single.suits(table, k)
        and (found := _in_float32(table, k, scale, iteration))
    ):
        return found
    if solver == "auto" and is_sparse(table):
        solver = "arpack" if min(n, p) > max(_SMALL_SIDE, 20 * k) else solver
    elif solver == "auto" and (steps := _affordable_steps(n, p, k)) >= _WORTHWHILE_STEPS:
        data = _centre(table, scale)
        if spectrum := try_lanczos(data, k, iteration, steps):
            return data.columns, spectrum
    solver = _fitting_the_shape(solver, n, p)
    if solver == "covariance_eigh":
        data, scatter = centre_with_scatter(table, scale)
        require_variation(data.columns)
        return data.columns, solve_covariance(data, scatter, k)
    if solver == "full" and is_sparse(table):
        raise ValueError("svd_solver='full' would make sparse input dense. Use 'auto'.")
    data = _centre(table, scale)
    if solver == "full":
        return data.columns, solve_full(data.dense(), n, k)
    if solver == "gram":
        return data.columns, solve_gram(data, k, iteration)
    return data.columns, solve_truncated(data, k, solver, iteration)


def _in_float32(
    table: Table, k: int, scale: bool, iteration: Iteration
) -> tuple[Columns, Spectrum] | None:
    n, p = table.shape
    steps = _affordable_steps(n, p, k)
    if steps < _WORTHWHILE_STEPS and n < p:
        return None
    data = centre(table, scale, in_memory=False)
    require_variation(data.columns)
    if steps < _WORTHWHILE_STEPS:
        spectrum = single.by_covariance(table, data, k)
    else:
        spectrum = single.by_lanczos(table, data, k, iteration, steps)
    return (data.columns, spectrum) if spectrum else None


def require_variation(columns: Columns) -> None:
    if columns.total_squares == 0:
        raise ValueError("Every column is constant. PCA needs a column whose values differ.")


def _centre(table: Table, scale: bool) -> Centred:
    n, p = table.shape
    data = centre(table, scale, in_memory=n < 4 * p)  # a tall table is never copied
    require_variation(data.columns)
    return data


def _fitting_the_shape(solver: str, n: int, p: int) -> str:
    """The two matrices of products give one answer, so a large one yields to the smaller."""
    side = {"covariance_eigh": p, "gram": n}.get(solver, 0)
    if solver == "auto" or side > max(_SMALL_SIDE, min(n, p)):
        return "covariance_eigh" if n >= p else "gram"
    return solver


def _affordable_steps(n: int, p: int, k: int) -> int:
    """How many Lanczos steps cost as much as forming and solving the smaller product matrix."""
    short, long = sorted((n, p))
    # In multiply-adds at full speed. Thin products wait on memory, whatever their width.
    direct = long * short**2 / 2 + 5 * short**3
    width = lanczos_width(k)
    step = n * p * max(50, 3 * width) + 200 * p * width**2 + 5 * (8 * width) ** 3
    return int(direct / step)
