"""Reading time for numbers with percent signs, against the same table without them.

Run from the project's root: python benchmarks/guessing.py
"""

import time

import numpy as np
import polars as pl

from pca_workbench.reading import read_table

ROWS, COLUMNS, RUNS = 100_000, 50, 5


def best_times(file: bytes) -> tuple[float, float]:
    """Seconds on the clock, and of processor time."""
    times = []
    for _ in range(RUNS):
        clock, processor = time.perf_counter(), time.process_time()
        read_table(file)
        times.append((time.perf_counter() - clock, time.process_time() - processor))
    return min(clock for clock, _ in times), min(processor for _, processor in times)


def main() -> None:
    clean = pl.DataFrame(np.random.default_rng(0).uniform(0, 100, (ROWS, COLUMNS)).round(2))
    signed = clean.select(pl.all().cast(pl.String) + "%")
    bare, dressed = (best_times(frame.write_csv().encode()) for frame in (clean, signed))
    for kind, without, with_signs in zip(("clock", "processor"), bare, dressed, strict=True):
        print(
            f"{kind}: {without:.2f} s clean, {with_signs:.2f} s with %: {with_signs / without:.1f}x"
        )


if __name__ == "__main__":
    main()
