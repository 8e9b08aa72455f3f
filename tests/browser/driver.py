"""A running dashboard, and a visitor who drives it in Chromium."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from playwright.sync_api import expect

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
CHROMIUM_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--enable-unsafe-swiftshader",
]
PATIENCE_MS = 45_000
COMMAND = shutil.which("pca-workbench", path=Path(sys.executable).parent)

expect.set_options(timeout=PATIENCE_MS)

# Plotly keeps decoded typed arrays in _fullData.
READ_CHART = """plot => ({
    traces: plot._fullData.map(trace => ({
        type: trace.type, name: trace.name, colour: trace.marker?.color?.toString(),
        ...Object.fromEntries(["x", "y", "z", "text", "customdata"].map(key => [key,
            typeof trace[key] === "object" && trace[key]
                ? Array.from(trace[key], v => ArrayBuffer.isView(v) ? Array.from(v) : v)
                : trace[key]])),
    })),
    x_title: plot.layout.xaxis?.title?.text, y_title: plot.layout.yaxis?.title?.text,
})"""
IS_IDLE = """() => document.querySelector('[data-testid=stApp]')?.dataset.testScriptState
    === 'notRunning' && !!document.querySelector('h1')
    && !document.querySelector(
        '[data-stale=true], [data-testid=stSkeleton], .pca-chart[aria-busy=true]')
    && [...document.querySelectorAll('[data-testid=stPlotlyChart], .stBidiComponent')]
        .every(chart => !chart.offsetParent || chart.querySelector('.main-svg'))"""


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serving(command=None, port=None, health="/_stcore/health", **environment):
    """Start a server outside the checkout. Yields its process, with `url` and `log` attached."""
    port = port or free_port()
    command = [*(command or [COMMAND, "--port"]), str(port)]
    with tempfile.TemporaryDirectory() as folder, (Path(folder) / "log").open("w") as log:
        usual = {"STREAMLIT_SERVER_HEADLESS": "true", "PCA_WORKBENCH_DATA_DIR": f"{folder}/data"}
        environment = os.environ | usual | environment
        process = subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
        process.url, process.log = f"http://127.0.0.1:{port}", Path(log.name)
        try:
            _wait_until_healthy(process, health)
            yield process
        finally:
            process.terminate()
            process.wait(30)


def _wait_until_healthy(process, health):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while process.poll() is None and time.monotonic() < deadline:
        try:
            direct.open(process.url + health, timeout=5).close()
            return
        except OSError:
            time.sleep(0.05)
    raise RuntimeError(f"The server did not start:\n{process.log.read_text()}")


class Visitor:
    def __init__(self, browser, url, width=1280, height=720, **options):
        self.context = browser.new_context(viewport={"width": width, "height": height}, **options)
        self.page, self.url, self.requests = self.context.new_page(), url, []
        self.page.set_default_timeout(PATIENCE_MS)
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.main = self.page.get_by_test_id("stMain")
        self.sidebar = self.page.get_by_test_id("stSidebar")

    def settle(self):
        """Wait until the page has stayed idle for a moment, and check that it did not fail."""
        calm = 0
        while calm < 3:
            self.page.wait_for_timeout(100)
            calm = calm + 1 if self.page.evaluate(IS_IDLE) else 0
            self.page.wait_for_function(IS_IDLE)
        assert "could not be drawn" not in self.text()
        assert self.page.get_by_test_id("stException").count() == 0
        return self

    def open(self, path="/"):
        self.page.goto(self.url + path)
        return self.settle()

    def go(self, title):
        self.page.get_by_test_id("stSidebarNav").get_by_role("link", name=title).click()
        expect(self.page).to_have_title(f"{title} · PCA Workbench")
        return self.settle()

    def upload(self, path, inside=None):
        """Through the sidebar's box, or the first one inside the locator."""
        box = (inside or self.sidebar).locator("input[type=file]").first.element_handle()
        box.set_input_files(path)
        self.page.wait_for_function("box => !box.isConnected", arg=box)
        return self.settle()

    def click(self, name, role="button"):
        self.page.get_by_role(role, name=name).locator("visible=true").first.click()
        return self.settle()

    def tab(self, name):
        return self.click(name, "tab")

    def press(self, text):
        """Click a toggle, radio option or expander by its words."""
        self.page.get_by_text(text, exact=True).locator("visible=true").first.click()
        return self.settle()

    def choose(self, label, option):
        box = self.page.get_by_role("combobox", name=label).first
        box.click()
        box.fill(option)
        self.page.get_by_role("option", name=option).first.click()
        return self.settle()

    def type(self, label, text):
        box = self.page.get_by_label(label, exact=True).locator("visible=true").first
        box.fill(str(text))
        box.press("Enter")
        return self.settle()

    def name(self, code, text):
        """Name a component, on the Overview."""
        self.main.locator(f".st-key-naming-{code} button").click()
        self.type(f"Name of {code}", text)
        self.page.keyboard.press("Escape")
        return self.settle()

    def download(self, name, folder):
        with self.page.expect_download() as waiting:
            self.page.get_by_role("button", name=name).locator("visible=true").first.click()
        path = Path(folder) / waiting.value.suggested_filename
        waiting.value.save_as(path)
        return path

    def text(self):
        return self.main.inner_text()

    def plot(self, name):
        """The chart that `show.figure` drew under this name."""
        return self.page.locator(f".st-key-{name} .js-plotly-plot")

    def chart(self, name):
        return self.plot(name).evaluate(READ_CHART)

    def points(self, name, axes="xy"):
        """A map's drawn rows, in the table's order."""
        traces = [trace for trace in self.chart(name)["traces"] if trace["customdata"]]
        order = np.argsort(np.concatenate([trace["customdata"] for trace in traces]))
        return np.column_stack([np.concatenate([t[axis] for t in traces]) for axis in axes])[order]

    def lasso(self, name, corners):
        """Drag around a polygon given in the chart's own units."""
        self.plot(name).scroll_into_view_if_needed()
        pixels = self.plot(name).evaluate(
            """(plot, corners) => {
                const {xaxis, yaxis} = plot._fullLayout, box = plot.getBoundingClientRect();
                return corners.map(([x, y]) => [box.left + xaxis._offset + xaxis.d2p(x),
                                                box.top + yaxis._offset + yaxis.d2p(y)]);
            }""",
            np.asarray(corners, dtype=float).tolist(),
        )
        self.page.mouse.move(*pixels[0])
        self.page.mouse.down()
        for corner in [*pixels[1:], pixels[0]]:
            self.page.mouse.move(*corner, steps=4)
        self.page.mouse.up()
        self.page.wait_for_timeout(400)
        return self.settle()
