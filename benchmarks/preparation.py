"""Each preparation step on a tall and a wide table: its time, and its peak memory in copies.

python benchmarks/preparation.py [FRACTION]   # of 1,000,000 x 50 and of 200 x 60,000
"""

import sys
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from pca_workbench.analysis.preparation.differencing import Differencing, as_changes
from pca_workbench.analysis.preparation.filters import rows_outside
from pca_workbench.analysis.preparation.kinds import likeness
from pca_workbench.analysis.preparation.presets import steps_for
from pca_workbench.analysis.preparation.recipe import learn_recipe
from pca_workbench.analysis.roles.assign import suggested_roles
from pca_workbench.analysis.settings import Settings
from pca_workbench.reading import Table, Text

STEPS: dict[str, dict[str, object]] = {
    "same total": {"normalise": "total"},
    "same median": {"normalise": "median"},
    "quotient": {"normalise": "quotient"},
    "logarithm": {"log": True},
    "logarithm of counts": {"log_kind": "counts"},
    "centred log-ratio": {"log_kind": "ratio"},
    "SNV": {"snv": True},
    "derivative": {"derivative": 1},
    "25 most variable": {"most_variable": 25},
    "all steps for counts": steps_for("counts"),
}
YEARS = 20


def counts(rows: int, width: int) -> Table:
    """A shuffled panel of counts, with zeros."""
    rng = np.random.default_rng(0)
    numbers = np.empty((rows, width + 1), order="F")
    numbers.T[1:] = np.floor(rng.exponential(size=(width, rows)) * rng.lognormal(4, 2, (width, 1)))
    shop, year = np.divmod(rng.permutation(rows), YEARS)
    numbers[:, 0] = 2000 + year
    names = ("year", *(f"gene{index}x" for index in range(width)))
    shops = np.array([f"shop {index}" for index in range(shop.max() + 1)], dtype=object)
    return Table(("shop", *names), numbers, names, {"shop": Text(shop.astype(np.int32), shops)})


def prepare(table: Table, settings: Settings) -> object:
    return learn_recipe(table.numbers[:, 1:], table.number_columns[1:], settings, with_filler=False)


def measured(job: Callable[[Table], object], table: Table) -> str:
    """The first run, which also pays for imports, gives the memory; the second, the time."""
    first, second = replace(table), replace(table)
    if job is likeness:  # the fit needs the roles anyway
        suggested_roles(first), suggested_roles(second)
    tracemalloc.start()
    job(first)
    copies = tracemalloc.get_traced_memory()[1] / table.numbers.nbytes
    tracemalloc.stop()
    del first
    start = time.process_time()
    job(second)
    return f"{time.process_time() - start:5.2f} s of CPU {copies:5.2f} copies"


def main(fraction: float = 1.0) -> None:
    jobs: dict[str, Callable[[Table], object]] = {
        name: partial(prepare, settings=Settings().changed(**changes))
        for name, changes in STEPS.items()
    }
    jobs |= {
        "differences": partial(as_changes, how=Differencing("difference", ("year",), ("shop",))),
        "percent changes": partial(as_changes, how=Differencing("percent", ("year",), ("shop",))),
        "filter": partial(rows_outside, where=("year>2005", "shop!=shop 1")),
        "telling the kind": likeness,
    }
    for rows, width in ((int(1_000_000 * fraction), 50), (200, int(60_000 * fraction))):
        table = counts(rows, width)
        print(f"{rows:,} x {width:,}")
        for name, job in jobs.items():
            print(f"  {name:22}{measured(job, table)}", flush=True)


if __name__ == "__main__":
    main(*map(float, sys.argv[1:]))
