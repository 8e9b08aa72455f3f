"""Segments of a tall table, against scikit-learn's KMeans over the same counts on the same scores.

Run `python -m benchmarks.segments [ROWS]`. Our time covers all that the page shows: the suggested
count, the verdict, the resampling, every row's segment and the profiles of all columns.
"""

import sys
import time
from collections.abc import Callable

import numpy as np
from sklearn.cluster import KMeans

from pca_workbench.analysis.result import Result, analyze
from pca_workbench.analysis.rows.segmentation import MOST_SUGGESTED
from pca_workbench.analysis.rows.segments import segments
from pca_workbench.analysis.settings import Settings
from pca_workbench.reading import Table

WIDTH, FACTORS = 50, 5


def fitted(rows: int, groups: int) -> Result:
    rng = np.random.default_rng(0)
    factors = rng.normal(size=(rows, FACTORS))
    factors += rng.normal(0, 3, (groups, FACTORS))[rng.integers(groups, size=rows)]
    numbers = rng.normal(size=(WIDTH, rows))
    numbers += rng.normal(size=(WIDTH, FACTORS)) @ factors.T
    names = tuple(f"v{index}" for index in range(WIDTH))
    return analyze(Table(names, numbers.T, names, {}), Settings(segments="auto"))


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def compare(title: str, result: Result) -> None:
    found = segments(result)
    ours = seconds(lambda: (found.verdict, found.profiles))
    scores = np.ascontiguousarray(result.fit.scores(range(found.width)))
    counts = range(2, MOST_SUGGESTED + 1)
    theirs = seconds(lambda: [KMeans(count, random_state=0).fit(scores) for count in counts])
    misfit = np.square(scores - found.split.centres[found.codes]).sum()
    relative = misfit / KMeans(found.count, random_state=0).fit(scores).inertia_
    print(
        f"{title}: {found.count} segments, natural={found.natural}, {ours:.2f} s; KMeans "
        f"{theirs:.2f} s ({theirs / ours:.1f}x); our sum of squares is {relative:.4f} of theirs"
    )


def main() -> None:
    rows = int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000
    compare("Five groups", fitted(rows, 5))
    compare("One cloud", fitted(rows, 1))


if __name__ == "__main__":
    main()
