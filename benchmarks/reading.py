"""Reading speed beside `pandas.read_csv`, and peak memory. Prints a Markdown table.

python benchmarks/reading.py [--folder DIR] [--only TEXT] [--repeats N]
"""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import polars as pl

from pca_workbench.reading import ReadOptions, read_table

TALL = (1_000_000, 50)
WIDE = (200, 20_000)
PEAK = """
import sys
from pathlib import Path
from pca_workbench.reading import ReadOptions, read_table
read_table(Path(sys.argv[1]), ReadOptions(transpose=sys.argv[2] == "True"))
print(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
"""


def with_dirty_cell(frame: pl.DataFrame) -> pl.DataFrame:
    cells = frame["x7"].round(6).cast(pl.String)
    return frame.with_columns(cells.scatter(len(frame) * 9 // 10, "oops"))


def with_gaps(frame: pl.DataFrame) -> pl.DataFrame:
    random = np.random.default_rng(1)
    hidden = (np.flatnonzero(random.random(len(frame)) < 0.05) for _ in frame.columns)
    return pl.DataFrame([c.scatter(rows, None) for c, rows in zip(frame, hidden, strict=True)])


def with_labels(distinct: int) -> Callable[[pl.DataFrame], pl.DataFrame]:
    label = pl.format("sample-{}", pl.int_range(pl.len()) % distinct).alias("label")
    return lambda frame: frame.select(label, pl.all())


def with_percent_signs(frame: pl.DataFrame) -> pl.DataFrame:
    return frame.select((pl.all() * 10).round(2).cast(pl.String) + "%")


def with_words(frame: pl.DataFrame) -> pl.DataFrame:
    """All but five columns become one of four words."""
    words = np.array(["alpha", "beta", "gamma", "delta"])
    text = pl.DataFrame(words[np.digitize(frame[:, 5:].to_numpy(), [-1, 0, 1])], frame.columns[5:])
    return frame[:, :5].hstack(text)


@dataclass(frozen=True)
class Case:
    name: str
    shape: tuple[int, int]
    change: Callable[[pl.DataFrame], pl.DataFrame] = pl.DataFrame.clone
    written: dict[str, Any] = field(default_factory=dict)
    for_pandas: dict[str, Any] = field(default_factory=dict)
    transpose: bool = False

    @property
    def title(self) -> str:
        return f"{self.shape[0]:,} x {self.shape[1]:,}, {self.name}"


def european(shape: tuple[int, int]) -> list[Case]:
    return [
        Case("semicolons", shape, written={"separator": ";"}, for_pandas={"sep": ";"}),
        Case(
            "decimal commas",
            shape,
            written={"separator": ";", "decimal_comma": True},
            for_pandas={"sep": ";", "decimal": ","},
        ),
    ]


CASES = [
    Case("clean", TALL),
    *european(TALL),
    Case("one dirty cell", TALL, with_dirty_cell, for_pandas={"low_memory": False}),
    Case("5% NA", TALL, with_gaps, written={"null_value": "NA"}),
    Case("100,000 labels", TALL, with_labels(100_000)),
    Case("1,000,000 labels", TALL, with_labels(1_000_000)),
    Case("clean", WIDE),
    *european(WIDE),
    Case("one dirty cell", WIDE, with_dirty_cell, for_pandas={"low_memory": False}),
    Case("clean", (5_000, 5_000)),
    Case("clean", (200, 5_000)),
    Case("text columns", (200, 5_000), with_words),
    Case("clean", (100_000, 50)),
    Case("percent signs (text to pandas)", (100_000, 50), with_percent_signs),
    Case(
        "transposed", (5_000, 48), with_labels(5_000), for_pandas={"index_col": 0}, transpose=True
    ),
    Case(
        "transposed",
        (20_000, 200),
        with_labels(20_000),
        for_pandas={"index_col": 0},
        transpose=True,
    ),
]


def write(case: Case, folder: Path) -> Path:
    path = folder / ("".join(filter(str.isalnum, case.title)) + ".csv")
    if not path.exists():
        values = np.random.default_rng(0).normal(size=case.shape)
        frame = pl.DataFrame(values, schema=[f"x{i}" for i in range(case.shape[1])], orient="row")
        case.change(frame).write_csv(path, float_precision=6, **case.written)
    return path


def seconds(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def timed(case: Case, path: Path, repeats: int) -> tuple[float, float]:
    """The best time of each reader, run in turns."""

    def ours() -> object:
        return read_table(path, ReadOptions(transpose=case.transpose))

    def theirs() -> object:
        frame = pd.read_csv(path, **case.for_pandas)
        return frame.T if case.transpose else frame

    runs = [(seconds(ours), seconds(theirs)) for _ in range(repeats)]
    return min(run[0] for run in runs), min(run[1] for run in runs)


def peak_megabytes(case: Case, path: Path) -> float:
    """Of a fresh process that only reads the file (Linux)."""
    command = [sys.executable, "-c", PEAK, str(path), str(case.transpose)]
    return int(subprocess.run(command, capture_output=True, check=True).stdout) * 1024 / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, help="keep the generated files here")
    parser.add_argument("--only", default="", help="run the cases whose title has this text")
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    print("| File | MB | Ours (s) | pandas (s) | Speed-up | Cost against clean | Peak MB |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    clean: dict[tuple[int, int], float] = {}
    for case in (case for case in CASES if arguments.only in case.title):
        with tempfile.TemporaryDirectory() as scratch:
            path = write(case, arguments.folder or Path(scratch))
            ours, theirs = timed(case, path, arguments.repeats)
            if case.name == "clean":
                clean[case.shape] = ours
            cost = f"{ours / clean[case.shape]:.2f}x" if case.shape in clean else ""
            print(
                f"| {case.title} | {path.stat().st_size / 1e6:,.0f} | {ours:.2f} | {theirs:.2f} "
                f"| {theirs / ours:.1f}x | {cost} | {peak_megabytes(case, path):,.0f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
