"""Clocks and memory gauges for a server, a page and a command."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, sync_playwright

from tests.browser.driver import CHROMIUM, CHROMIUM_FLAGS, IS_IDLE, Visitor

PATIENCE_MS = 180_000
NEXT_PAINT = "() => new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
# The page's last change, once painted, is when a control or page switch has finished. Tables and
# WebGL charts change by drawing on a canvas. What lies inside one, like an announcement, is for
# screen readers and never shown.
WATCH_PAINTS = """let isWaiting = false;
const changed = () => {
    if (isWaiting) return;
    isWaiting = true;
    requestAnimationFrame(() => {
        isWaiting = false;
        requestAnimationFrame(() => { window.paintedAt = Date.now(); });
    });
};
const isSeen = ({target}) =>
    !(target.closest ? target : target.parentElement)?.closest('canvas, [data-live-announcer]');
new MutationObserver(changes => changes.some(isSeen) && changed()).observe(document,
    {childList: true, characterData: true, attributeFilter: ['aria-busy'], subtree: true});
for (const [{prototype}, name] of [[CanvasRenderingContext2D, 'fillText'],
                                   [WebGLRenderingContext, 'drawArrays']]) {
    const draw = prototype[name];
    prototype[name] = function (...values) { changed(); return draw.apply(this, values); };
}
for (const kind of ['pointerup', 'keydown'])
    addEventListener(kind, () => { window.actedAt = Date.now(); }, true);"""


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=CHROMIUM_FLAGS)


def patient_visitor(browser: Browser, url: str) -> Visitor:
    visitor = Visitor(browser, url)
    visitor.page.set_default_timeout(PATIENCE_MS)
    visitor.page.add_init_script(WATCH_PAINTS)
    return visitor


def seconds_until(visitor: Visitor, act: Callable[[], Any], condition: str) -> float:
    """From the act until the JavaScript condition holds and the screen shows it."""
    start = time.perf_counter()
    act()
    visitor.page.wait_for_function(condition)
    visitor.page.evaluate(NEXT_PAINT)
    return time.perf_counter() - start


def seconds_to_settle(visitor: Visitor, act: Callable[[], Any]) -> float:
    """From the act's last click or key to the page's last repaint."""
    act()
    visitor.settle()
    return max(0, visitor.page.evaluate("window.paintedAt - window.actedAt")) / 1000


def map_drawn(unlike: int = 0) -> str:
    """The condition that the map has points, and not the number that it had before."""
    return f"""() => {{
        const plot = document.querySelector('.st-key-map .js-plotly-plot');
        const count = plot?._fullData?.reduce((sum, trace) => sum + (trace.x?.length ?? 0), 0);
        return count > 0 && count !== {unlike} && !!plot.querySelector('.xtitle');
    }}"""


def curve_marks(count: int) -> str:
    """The condition that the cumulative curve ends at, or marks, this number, and all is drawn."""
    return f"""() => ({IS_IDLE})() && document.querySelector('.st-key-cumulative .js-plotly-plot')
        ?._fullData?.some(trace => trace.x[trace.x.length - 1] === {count})"""


def gigabytes(process: subprocess.Popen, field: str = "VmHWM") -> float:
    """Peak (VmHWM) or present (VmRSS) resident memory, on Linux."""
    lines = Path(f"/proc/{process.pid}/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(field)) * 1024 / 1e9


def run_command(command: Sequence[object]) -> float:
    """Seconds for the whole process."""
    start = time.perf_counter()
    subprocess.run(
        [str(part) for part in command],
        check=True,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    return time.perf_counter() - start


def print_table(title: str, header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    lines = [header, ["---"] * len(header), *rows]
    print(f"\n### {title}\n", *(f"| {' | '.join(line)} |" for line in lines), sep="\n", flush=True)
    print(f"(load average {os.getloadavg()[0]:.1f})", file=sys.stderr)
