"""Sharing the processor's cores between visitors.

The threads of a matrix library spin while they wait for each other, so on a busy server they make
a half-second job take ten. Each job gets one thread, and only a very large fit gets more.
"""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from threadpoolctl import threadpool_info, threadpool_limits

from pca_workbench.container import core_limits

LARGE_FIT = 2e10  # multiplications: about a second on one core
_cores = 1
_LENT = threading.Lock()  # the limit is the whole process's, so one fit at a time lifts it


def use_one_thread() -> None:
    """Call before scikit-learn and SciPy are imported: they read the environment as they load."""
    global _cores
    _cores = min([max([1, *(pool["num_threads"] for pool in threadpool_info())]), *core_limits()])
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    # Only the thread that set a limit may change it while it lives, so this one must end.
    setter = threading.Thread(target=threadpool_limits, args=(1,))
    setter.start()
    setter.join()


@contextmanager
def cores_to_fit(rows: int, columns: int, *, alone: bool) -> Iterator[None]:
    """More cores, if the table is large enough to gain from them. One is left for any others."""
    cores = _cores if alone else _cores - 1
    gains = cores > 1 and rows * columns * min(rows, columns) >= LARGE_FIT
    if not (gains and _LENT.acquire(blocking=False)):
        yield
        return
    try:
        with threadpool_limits(cores, "blas"):
            yield
    finally:
        _LENT.release()
