"""Which solver a table gets."""

from pca_engine import shortcuts
from pca_engine.arrays import Table, UnsuitableTypeError, is_sparse
from pca_engine.centred import centre, centre_with_scatter
from pca_engine.covariance import solve_covariance
from pca_engine.full import solve_full
from pca_engine.gram import solve_gram
from pca_engine.options import Iteration
from pca_engine.spectrum import Solution
from pca_engine.truncated import solve_truncated

# The side of a square matrix that is cheap to build and solve, whatever the table's shape.
_SMALL_SIDE = 2000
_SHORTCUTS = {"auto": shortcuts.try_auto, "randomized": shortcuts.try_randomized}


def decompose(table: Table, k: int, *, scale: bool, solver: str, iteration: Iteration) -> Solution:
    """Measure the columns and find the first k principal axes."""
    n, p = table.shape
    if is_sparse(table):
        if solver == "full":
            raise UnsuitableTypeError(
                "svd_solver='full' would make sparse input dense. Use 'auto'."
            )
        if solver == "auto" and min(n, p) > max(_SMALL_SIDE, 20 * k):
            solver = "arpack"
    elif solver in _SHORTCUTS and (found := _SHORTCUTS[solver](table, k, scale, iteration)):
        return found
    solver = _fitting_the_shape(solver, n, p, k)
    if solver == "covariance_eigh":
        data, scatter = centre_with_scatter(table, scale)
        return data.columns, solve_covariance(data, scatter, k)
    data = centre(table, scale, in_memory=True)
    if solver == "full":
        return data.columns, solve_full(data.dense(), n, k)
    if solver == "gram":
        return data.columns, solve_gram(data, k, iteration)
    return data.columns, solve_truncated(data, k, solver, iteration)


def _fitting_the_shape(solver: str, n: int, p: int, k: int) -> str:
    """The two matrices of products give one answer, so a large one yields to the smaller."""
    side = {"covariance_eigh": p, "gram": n}.get(solver, 0)
    if solver == "auto" or side > max(_SMALL_SIDE, min(n, p)):
        # The Gram matrix gives axes only by further products, which are dear where many are kept.
        nearly_square = 8 * p <= 9 * n and 2 * k > n > _SMALL_SIDE / 4
        return "covariance_eigh" if n >= p or nearly_square else "gram"
    return solver
