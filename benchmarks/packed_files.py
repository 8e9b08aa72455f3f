"""Seconds and peak memory of `analyze --json` on workbooks and on files that unfold.

python -m benchmarks.packed_files
"""

import gzip
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np
import psutil
import xlsxwriter

COMMAND = [sys.executable, "-c", "from pca_workbench.cli import main; main()", "analyze", "--json"]
VALUES = np.random.default_rng(0).normal(size=(20_000, 20)).round(4)
SMALL_CSV = "a,b,c\n" + "".join(f"{a},{b},{c}\n" for a, b, c in VALUES[:100, :3])


def workbook(path: Path, rows: int = 100, text_sheets: int = 0, stray: str = "") -> None:
    with xlsxwriter.Workbook(path) as book:
        for _ in range(text_sheets):
            notes = book.add_worksheet()
            for row in range(10):
                notes.write_row(row, 0, [f"note {row}", "some words", "more words"])
        sheet = book.add_worksheet("data")
        sheet.write_row(0, 0, [f"x{column}" for column in range(VALUES.shape[1])])
        for row, values in enumerate(VALUES[:rows], 1):
            sheet.write_row(row, 0, values)
        if stray:
            sheet.write(stray, "x")


def shared_string(path: Path) -> None:
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        for row in range(10_000):
            sheet.write_row(row, 0, ["x" * 32_000] * 20)


FILES: dict[str, Callable[[Path], object]] = {
    "CSV, 100 rows": lambda path: path.write_text(SMALL_CSV),
    "xlsx, 100 x 20": workbook,
    "xlsx, 20,000 x 20": partial(workbook, rows=20_000),
    "xlsx, 1,000 text sheets before the table": partial(workbook, text_sheets=1_000),
    "xlsx, a stray cell at XFD1048576": partial(workbook, stray="XFD1048576"),
    "xlsx, a stray cell at Z1048576": partial(workbook, stray="Z1048576"),
    "xlsx, one long string in 200,000 cells": shared_string,
    "gzip of 5 GB": lambda path: path.write_bytes(gzip.compress(b"1,2\n" * 12_500_000) * 100),
    "CSV with 60 MB of blank lines": lambda path: path.write_text(SMALL_CSV + "\n" * 60_000_000),
}


def measured(path: Path) -> tuple[float, int, int]:
    """Seconds, the most bytes that the command and its children held together, and its status."""
    start, peak = time.perf_counter(), 0
    process = psutil.Popen([*COMMAND, path], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while (status := process.poll()) is None:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
        time.sleep(0.02)
    return time.perf_counter() - start, peak, status


def main() -> None:
    print("| File | KB | Seconds | Peak MB | Outcome |\n|---|--:|--:|--:|---|")
    for title, write in FILES.items():
        with tempfile.TemporaryDirectory() as folder:
            write(path := Path(folder) / "file")
            seconds, peak, status = min(measured(path) for _ in range(3))
            print(
                f"| {title} | {path.stat().st_size / 1e3:,.0f} | {seconds:.2f} "
                f"| {peak / 1e6:,.0f} | {'refused' if status else 'analysed'} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
