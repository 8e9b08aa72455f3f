"""The product against the textbook app and script, in turns."""

import sys
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser

from benchmarks import measuring
from benchmarks.tables import LONG, MILLION, SMALL, SQUARE, TALL, WIDE, Shape
from tests.browser.driver import COMMAND, serving

HERE = Path(__file__).parent
TEXTBOOK = [
    *(sys.executable, "-m", "streamlit", "run", str(HERE / "textbook_app.py")),
    *("--server.address=127.0.0.1", "--server.maxUploadSize=1024"),
    *("--browser.gatherUsageStats=false", "--server.port"),
]
WINE_ROWS = 178
ROUNDS = 3


def _visit(browser: Browser, command: list[str] | None, file: Path) -> tuple[float, float, float]:
    """On a fresh server: upload to picture, a change of k, and peak memory."""
    with serving(command) as server:
        visitor = measuring.patient_visitor(browser, server.url).open()
        box = visitor.sidebar.locator("input[type=file]").first
        box.wait_for(state="attached")
        drawn = measuring.map_drawn(unlike=WINE_ROWS)
        upload = measuring.seconds_until(visitor, lambda: box.set_input_files(file), drawn)
        changes = []
        for count in (3, 4, 2):
            field = visitor.settle().page.get_by_label("Components kept", exact=True)
            field.fill(str(count))
            marked = measuring.curve_marks(count)
            changes.append(
                measuring.seconds_until(visitor, lambda f=field: f.press("Enter"), marked)
            )
        visitor.context.close()
        return upload, median(changes), measuring.gigabytes(server)


def _compared(ours: float, theirs: float, unit: str) -> str:
    return f"{ours:.2f} {unit} against {theirs:.2f} {unit} (**{theirs / ours:.1f}x**)"


def in_browser(browser: Browser, shapes: tuple[Shape, ...] = (TALL, WIDE, MILLION)) -> None:
    rows = []
    for shape in shapes:
        file = shape.csv()
        rounds = [
            (_visit(browser, None, file), _visit(browser, TEXTBOOK, file)) for _ in range(ROUNDS)
        ]
        ours, theirs = (
            [median(m) for m in zip(*side, strict=True)] for side in zip(*rounds, strict=True)
        )
        name = f"{shape.name}, {file.stat().st_size / 1e6:.0f} MB"
        rows.append([name, *map(_compared, ours, theirs, ("s", "s", "GB"))])
    header = ["CSV", "Upload to picture", "Change k", "Peak memory"]
    measuring.print_table("Against the textbook app", header, rows)


def on_square_tables(browser: Browser) -> None:
    in_browser(browser, SQUARE)


def on_command_line() -> None:
    rows = []
    for shape in (SMALL, TALL, WIDE, LONG, MILLION):
        commands = (
            [COMMAND, "analyze", shape.csv(), "--json"],
            [sys.executable, HERE / "textbook_script.py", shape.csv()],
        )
        rounds = [list(map(measuring.run_command, commands)) for _ in range(ROUNDS)]
        rows.append([shape.name, _compared(*map(median, zip(*rounds, strict=True)), "s")])
    measuring.print_table("Against the textbook script", ["CSV", "`analyze --json`"], rows)


def launch(browser: Browser) -> None:
    times = []
    for _ in range(ROUNDS):
        visitor, start = measuring.patient_visitor(browser, ""), time.perf_counter()
        with serving() as server:
            visitor.page.goto(server.url, wait_until="commit")
            visitor.page.wait_for_function(measuring.map_drawn())
            visitor.page.evaluate(measuring.NEXT_PAINT)
            times.append(time.perf_counter() - start)
            visitor.context.close()
    print(f"\nLaunch to first chart, with an empty browser cache: {median(times):.1f} s")
