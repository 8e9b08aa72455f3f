"""Many users, large files both ways, and work that is called off."""

import tempfile
import threading
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import psutil
from playwright.sync_api import Browser
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

from benchmarks import measuring
from benchmarks.tables import MILLION, Shape
from pca_workbench.ui.server.workspace import FORGET_RESULTS_SECONDS
from tests.browser.driver import Visitor, serving

USERS = [Shape(43_000 + user, 50, seed=user) for user in range(10)]  # 20 MB each
NEARLY_1_GB = Shape(2_230_000, 50)
HEAVY = Shape(5_000, 5_000)
SQUARE = Shape(2_500, 2_400)
GENOME = Shape(300, 60_000)
UPLOADS = 30


def _send(visitor: Visitor, shape: Shape) -> None:
    visitor.sidebar.locator("input[type=file]").first.set_input_files(shape.csv())


def _wait_for(visitor: Visitor, shape: Shape) -> None:
    visitor.main.get_by_text(f"{shape.csv().name} · {shape.rows:,} rows").wait_for()
    visitor.settle()


def _sees_own_numbers(visitor: Visitor, shape: Shape) -> bool:
    expected = PCA().fit(StandardScaler().fit_transform(shape.values())).explained_variance_ratio_
    return np.allclose(
        visitor.go("Variance").chart("cumulative")["traces"][0]["y"], expected.cumsum()
    )


def ten_users(browser: Browser) -> None:
    for shape in (*USERS, HEAVY):
        shape.csv()
    with serving() as server:
        visitors = [measuring.patient_visitor(browser, server.url).open() for _ in USERS]
        idle, start = measuring.gigabytes(server, "VmRSS"), time.perf_counter()
        for visitor, shape in zip(visitors, USERS, strict=True):
            _send(visitor, shape)
        for visitor, shape in zip(visitors, USERS, strict=True):
            _wait_for(visitor, shape)
        seconds, peak = time.perf_counter() - start, measuring.gigabytes(server)
        right = sum(map(_sees_own_numbers, visitors, USERS))
        print(
            f"\nTen users upload 20 MB each at once: all drawn after {seconds:.0f} s, and {right} "
            f"see their own numbers. Memory: {idle:.2f} GB before, {peak:.2f} GB at the peak."
        )

        heavy, neighbour, waits = visitors[0], visitors[1], []
        _send(heavy, HEAVY)
        while f"{HEAVY.rows:,} rows" not in heavy.text():
            count = 2 + len(waits) % 2
            waits.append(
                measuring.seconds_to_settle(
                    neighbour, lambda count=count: neighbour.type("Components kept", count)
                )
            )
        print(
            f"While one user's {HEAVY.name} table is read and fitted, another's control takes "
            f"{np.median(waits):.1f} s (median of {len(waits)}; worst {max(waits):.1f} s)."
        )

        heavy.settle()
        for visitor in visitors:
            visitor.context.close()
        time.sleep(FORGET_RESULTS_SECONDS + 15)
        print(f"After all have left: {measuring.gigabytes(server, 'VmRSS'):.2f} GB.")
        print(f"Errors in the server's log: {server.log.read_text().count('Traceback')}.")


def repeated_uploads(browser: Browser) -> None:
    with serving() as server:
        visitor, memory = measuring.patient_visitor(browser, server.url).open(), []
        for turn in range(UPLOADS):
            _send(visitor, USERS[turn % len(USERS)])
            _wait_for(visitor, USERS[turn % len(USERS)])
            memory.append(measuring.gigabytes(server, "VmRSS"))
        after = ", ".join(f"{memory[count - 1]:.2f} GB after {count}" for count in (1, 10, 20, 30))
        print(f"\nThirty uploads of 20 MB in a row: {after}.")
        visitor.context.close()


def largest_file(browser: Browser) -> None:
    file = NEARLY_1_GB.csv()
    with serving() as server:
        visitor = measuring.patient_visitor(browser, server.url).open()
        drawn = measuring.map_drawn(unlike=178)
        seconds = measuring.seconds_until(visitor, lambda: _send(visitor, NEARLY_1_GB), drawn)
        _wait_for(visitor, NEARLY_1_GB)
        print(
            f"\nA {file.stat().st_size / 2**20:,.0f} MiB file ({NEARLY_1_GB.name}): drawn after "
            f"{seconds:.1f} s, with a peak of {measuring.gigabytes(server):.2f} GB."
        )
        visitor.context.close()


@contextmanager
def _analysing(browser: Browser, shape: Shape) -> Iterator[tuple[Visitor, psutil.Process]]:
    shape.csv()
    with serving() as server:
        visitor = measuring.patient_visitor(browser, server.url).open()
        _send(visitor, shape)
        _wait_for(visitor, shape)
        yield visitor, psutil.Process(server.pid)
        visitor.context.close()


def three_downloads(browser: Browser) -> None:
    with _analysing(browser, MILLION) as (visitor, server):
        visitor.go("Export")
        before, start, arrived = measuring.gigabytes(server), time.perf_counter(), []
        visitor.page.on("download", lambda download: arrived.append(download))
        for name in ("Scores CSV", "Reconstructed CSV", "Python script"):
            visitor.page.get_by_role("button", name=name).click()
            visitor.page.wait_for_timeout(500)
        while len(arrived) < 3:
            visitor.page.wait_for_timeout(200)
        size = sum(download.path().stat().st_size for download in arrived)
        print(
            f"\nThree downloads from {MILLION.name}, {size / 1e9:.1f} GB in all: "
            f"{time.perf_counter() - start:.0f} s. The server's peak: {before:.2f} GB before, "
            f"{measuring.gigabytes(server):.2f} GB after."
        )


def large_saved_analysis(browser: Browser) -> None:
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    waits, saved = [], threading.Event()

    def ask_meanwhile(url: str) -> None:
        while not saved.wait(0.02):
            start = time.perf_counter()
            direct.open(f"{url}/_stcore/health").close()
            waits.append(time.perf_counter() - start)

    with _analysing(browser, GENOME) as (visitor, server), tempfile.TemporaryDirectory() as folder:
        visitor.go("Export")
        threading.Thread(target=ask_meanwhile, args=[visitor.url]).start()
        try:
            size = visitor.download("Save the analysis", folder).stat().st_size
        finally:
            saved.set()
        print(
            f"\nSaving the analysis of {GENOME.name}: {size / 1e6:.0f} MB, a peak of "
            f"{measuring.gigabytes(server):.2f} GB, and others waited {max(waits):.2f} s at most."
        )


def unwanted_work(browser: Browser) -> None:
    def press(text: str) -> None:
        visitor.main.get_by_text(text, exact=True).click()
        visitor.page.wait_for_timeout(200)

    def processor_seconds_since(start: float) -> float:
        while server.cpu_percent(1) > 15:
            pass
        return sum(server.cpu_times()[:2]) - start

    with _analysing(browser, SQUARE) as (visitor, server):
        visitor.go("Data").tab("Preparation")
        used, start = sum(server.cpu_times()[:2]), time.perf_counter()
        for scale in ("Centred only", "Robustly scaled", "Pareto-scaled", "Standardised"):
            press(scale)
        visitor.settle()
        seconds, four = time.perf_counter() - start, processor_seconds_since(used)
        used = sum(server.cpu_times()[:2])
        visitor.press("Centred only")
        one = processor_seconds_since(used)
        press("Robustly scaled")
        visitor.page.close()
        closed = processor_seconds_since(used + one)
        print(
            f"\nOn {SQUARE.name}, one change of scaling takes {one:.1f} s of processor time. Four "
            f"quick ones that end where they began take {four:.1f} s, and the page is ready after "
            f"{seconds:.1f} s. One whose tab is then closed takes {closed:.1f} s."
        )
