"""Sharing the processor's cores between visitors.

The threads of a matrix library spin while they wait for each other, so on a busy server they make
a half-second job take ten. Each job gets one thread, and only a very large fit gets more.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from threadpoolctl import threadpool_info, threadpool_limits

LARGE_FIT = 2e10  # multiplications: about a second on one core
_cores = 1


def use_one_thread() -> None:
    """Call before scikit-learn and SciPy are imported: they read the environment as they load."""
    global _cores
    _cores = max([1, *(pool["num_threads"] for pool in threadpool_info())])
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    threadpool_limits(1)


@contextmanager
def cores_to_fit(rows: int, columns: int, *, alone: bool) -> Iterator[None]:
    """More cores, if the table is large enough to gain from them. One is left for any others."""
    cores = _cores if alone else _cores - 1
    if cores <= 1 or rows * columns * min(rows, columns) < LARGE_FIT:
        yield
        return
    threadpool_limits(cores, "blas")
    try:
        yield
    finally:
        threadpool_limits(1, "blas")
