"""Categories against prince, and a large square table against the textbook app.

`python -m benchmarks.fitting [categories] [square]`
"""

import time
from collections.abc import Callable
from statistics import median

import click
import numpy as np
import pandas as pd

import pca_workbench
from benchmarks import measuring
from benchmarks.tables import Shape
from benchmarks.versus import TEXTBOOK, WINE_ROWS
from tests.browser.driver import serving

ROUNDS = 3
NUMBERS, CATEGORIES = 8, 15
COMPONENTS = 5
SQUARES = (Shape(4_200, 3_800), Shape(5_000, 5_000))


def mixed_frame(rows: int) -> pd.DataFrame:
    """Related columns; each category has from 2 to 8 values, as text."""
    values = Shape(rows, NUMBERS + CATEGORIES).values()
    frame = pd.DataFrame(values[:, :NUMBERS]).add_prefix("x")
    for index, column in enumerate(values[:, NUMBERS:].T):
        names = [f"value {level}" for level in range(2 + index % 7)]
        frame[f"c{index}"] = pd.cut(column, len(names), labels=names).astype(str)
    return frame


def _timed(work: Callable[[], pd.DataFrame]) -> tuple[float, np.ndarray]:
    start = time.perf_counter()
    scores = work()
    return time.perf_counter() - start, np.abs(scores.to_numpy()[:, :2])


def categories(rows: int = 300_000) -> None:
    """From the frame to every row's scores."""
    import prince

    frame = mixed_frame(rows)
    roles = dict.fromkeys(frame.columns, "feature")
    sides = (
        lambda: pca_workbench.analyze(frame, components=COMPONENTS, roles=roles).scores,
        lambda: prince.FAMD(n_components=COMPONENTS).fit(frame).row_coordinates(frame),
    )
    rounds = [[_timed(side) for side in sides] for _ in range(ROUNDS)]
    ours, theirs = (median(seconds for seconds, _ in side) for side in zip(*rounds, strict=True))
    agreement = np.corrcoef(*(scores[:, 0] for _, scores in rounds[0]))[0, 1]
    row = [f"{rows:,}", f"{ours:.2f} s", f"{theirs:.2f} s", f"{theirs / ours:.0f}x"]
    header = ["Rows", "Ours", "prince", "Ratio", "r of PC1"]
    measuring.print_table("Mixed data", header, [[*row, f"{agreement:.4f}"]])


def square() -> None:
    """From the upload to the map, on a fresh server."""
    rows = []
    with measuring.chromium() as browser:

        def to_picture(command: list[str] | None, shape: Shape) -> float:
            with serving(command) as server:
                visitor = measuring.patient_visitor(browser, server.url).open()
                box = visitor.sidebar.locator("input[type=file]").first
                box.wait_for(state="attached")
                file, drawn = shape.csv(), measuring.map_drawn(unlike=WINE_ROWS)
                seconds = measuring.seconds_until(visitor, lambda: box.set_input_files(file), drawn)
                visitor.context.close()
                return seconds

        for shape in SQUARES:
            rounds = [[to_picture(app, shape) for app in (None, TEXTBOOK)] for _ in range(ROUNDS)]
            ours, theirs = map(median, zip(*rounds, strict=True))
            rows.append([shape.name, f"{ours:.1f} s", f"{theirs:.1f} s", f"{theirs / ours:.1f}x"])
    measuring.print_table("Upload to picture", ["CSV", "Ours", "Textbook app", "Ratio"], rows)


PARTS = {"categories": categories, "square": square}


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
def main(parts: tuple[str, ...]) -> None:
    for part in parts or PARTS:
        PARTS[part]()


if __name__ == "__main__":
    main()
