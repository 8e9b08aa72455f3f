"""The size, memory and longest pause of large exports.

python benchmarks/exports.py wide   # saving and reopening the analysis of 300 x 60,000
python benchmarks/exports.py tall   # three downloads at once of 1,000,000 x 50
"""

import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import psutil

from pca_workbench.analysis.result import analyze
from pca_workbench.analysis.settings import Settings
from pca_workbench.analysis.source import File, Source
from pca_workbench.exports.files import ExportOptions, memory_to_write, writers
from pca_workbench.exports.saved import load_analysis, memory_to_open
from pca_workbench.figures.view import View
from pca_workbench.reading import Table

MEGABYTE = 1 << 20


@contextmanager
def watched(what, reserved):
    """A second thread stands for the other visitors: it notes how long it was kept waiting."""
    process, done = psutil.Process(), threading.Event()
    before = peak = process.memory_info().rss
    pause, started = 0.0, time.perf_counter()

    def watch():
        nonlocal peak, pause
        while not done.is_set():
            asleep = time.perf_counter()
            time.sleep(0.005)
            pause = max(pause, time.perf_counter() - asleep)
            peak = max(peak, process.memory_info().rss)

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield
    finally:
        done.set()
        watcher.join()
    print(
        f"{what}: {time.perf_counter() - started:.1f} s, longest pause {pause:.2f} s, peak "
        f"{peak // MEGABYTE:,} MB ({(peak - before) // MEGABYTE:,} more; "
        f"{reserved // MEGABYTE:,} reserved)"
    )


def noisy_result(rows, columns):
    random = np.random.default_rng(0)
    numbers, factor = random.normal(size=(columns, rows)), random.normal(size=rows)
    for column in numbers[: columns // 3]:
        column += factor
    names = tuple(f"m{column}x" for column in range(columns))
    return analyze(Table(names, numbers.T, names, {}), Settings())


def write_together(result, names, folder):
    every = writers(result, View(), Source(File("table", folder)), ExportOptions())

    def write(name):
        with (folder / name).open("wb") as file:
            every[name](file)

    reserved = sum(memory_to_write(result, name) for name in names)
    with watched(", ".join(names), reserved), ThreadPoolExecutor() as pool:
        list(pool.map(write, names))
    print("  ", *(f"{(folder / name).stat().st_size / 1e6:,.0f} MB" for name in names))


def main(shape, *names):
    result = noisy_result(*{"wide": (300, 60_000), "tall": (1_000_000, 50)}[shape])
    with tempfile.TemporaryDirectory() as place:
        folder = Path(place)
        for name in names:
            write_together(result, [name], folder)
        if not names and shape == "tall":
            write_together(result, ["scores.csv", "reconstructed.csv", "reproduce.zip"], folder)
        elif not names:
            write_together(result, ["analysis.json"], folder)
            with watched("reopening", memory_to_open(folder / "analysis.json")):
                load_analysis(folder / "analysis.json")


if __name__ == "__main__":
    main(*sys.argv[1:])
