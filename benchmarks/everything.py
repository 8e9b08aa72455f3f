"""Every page, tab, control and export, on every shape.

For some pages of one table: `python -m benchmarks.everything --table 1,000,000 Scores Ranking`
"""

import re
import tempfile
import time
from collections.abc import Iterator, Sequence
from functools import partial
from statistics import median

import click
from playwright.sync_api import Browser, Locator

from benchmarks import measuring
from benchmarks.tables import MILLION, SMALL, TALL, UNTUNED, WIDE, Shape
from tests.browser.driver import COMMAND, Visitor, serving

SHAPES = (None, TALL, WIDE, MILLION, *UNTUNED)  # None is Wine
Timings = Iterator[tuple[str, float]]


def _visible(scope: Locator, test_id: str) -> Locator:
    return scope.get_by_test_id(test_id).locator("visible=true")


def _controls(visitor: Visitor, view: str) -> Timings:
    """Move each toggle, slider, list and choice in sight one step, then put it back."""
    main, keyboard = visitor.main, visitor.page.keyboard
    timed = partial(measuring.seconds_to_settle, visitor)

    def step_list(widget: Locator, key: str) -> None:
        widget.get_by_role("combobox").click()
        keyboard.press(key)
        keyboard.press("Enter")

    def step_focused(role: str, widget: Locator, key: str) -> None:
        chosen = (
            widget.get_by_role(role, checked=True) if role == "radio" else widget.get_by_role(role)
        )
        chosen.first.focus()
        keyboard.press(key)
        if role == "radio":
            keyboard.press("Space")

    moves = {
        "stCheckbox": (lambda widget, _: widget.locator("label").first.click(), "", ""),
        "stSelectbox": (step_list, "ArrowDown", "ArrowUp"),
        "stSlider": (partial(step_focused, "slider"), "ArrowRight", "ArrowLeft"),
        "stRadio": (partial(step_focused, "radio"), "ArrowDown", "ArrowUp"),
        "stButtonGroup": (partial(step_focused, "radio"), "ArrowRight", "ArrowLeft"),
    }
    for test_id, (move, there, back) in moves.items():
        for index in range(_visible(main, test_id).count()):
            widget = _visible(main, test_id).nth(index)
            if not widget.count() or widget.locator(":disabled").count():
                continue
            if test_id == "stButtonGroup" and not widget.get_by_role("radio", checked=True).count():
                continue
            name = widget.inner_text().strip().split("\n")[0]
            yield f"{view}: control “{name}”", timed(partial(move, widget, there))
            if widget.count():
                move(widget, back)
                visitor.settle()


def _downloads(visitor: Visitor, view: str) -> Timings:
    for button in visitor.main.locator("[class*=st-key-download-] button:visible").all():
        if button.is_enabled():
            start = time.perf_counter()
            with visitor.page.expect_download() as waiting:
                button.click()
            waiting.value.path()
            name = button.inner_text().split("\n")[-1]
            yield f"{view}: download “{name}”", time.perf_counter() - start
            waiting.value.delete()
            visitor.settle()


def _tour(visitor: Visitor, pages: Sequence[str]) -> Timings:
    timed = partial(measuring.seconds_to_settle, visitor)
    yield "Change k", timed(lambda: visitor.type("Components kept", 4))
    links = visitor.page.get_by_test_id("stSidebarNav").get_by_role("link").all_inner_texts()
    titles = [text.split("\n")[-1] for text in links]
    for title in [*titles[1:], titles[0]]:
        if pages and title not in pages:
            continue
        yield f"{title}: open", timed(partial(visitor.go, title))
        if title == "Ranking":
            yield "Ranking, shown: open", timed(partial(visitor.click, "Show the ranking"))
        yield from _downloads(visitor, title)
        tabs = visitor.main.get_by_role("tab").all_inner_texts() or [""]
        for tab in tabs:
            view = f"{title}, {tab}" if tab else title
            if tab != tabs[0]:
                yield f"{view}: open", timed(partial(visitor.tab, tab))
            # Stepping the reading options or every column's role would only time a refusal.
            if view not in ("Data, Table", "Data, Columns"):
                yield from _controls(visitor, view)


def _in_browser(browser: Browser, shape: Shape | None, pages: Sequence[str] = ()) -> Timings:
    with serving() as server:
        visitor = measuring.patient_visitor(browser, server.url).open()
        if shape:
            box, drawn = (
                visitor.sidebar.locator("input[type=file]"),
                measuring.map_drawn(unlike=178),
            )
            send = partial(box.first.set_input_files, shape.csv())
            yield "Upload to picture", measuring.seconds_until(visitor, send, drawn)
        yield from _tour(visitor.settle(), pages)
        yield "Server's peak memory, GB", measuring.gigabytes(server)
        visitor.context.close()


def _on_command_line(shape: Shape) -> Timings:
    analyze = [COMMAND, "analyze", shape.csv()]
    yield "`analyze --json`", measuring.run_command([*analyze, "--json"])
    yield "`analyze`", measuring.run_command(analyze)
    with tempfile.TemporaryDirectory() as out:
        yield "`analyze --out`", measuring.run_command([*analyze, "--components", 4, "--out", out])
        project = [COMMAND, "project", f"{out}/analysis.json", shape.csv()]
        yield "`project`", measuring.run_command(project)


def _summary(timings: list[tuple[str, float]]) -> list[str]:
    def of(pattern: str) -> list[float]:
        return [figure for step, figure in timings if re.search(pattern, step)]

    return [
        *(
            f"{median(of(kind)):.2f} / {max(of(kind)):.1f}"
            for kind in (": control|^Change", "open$")
        ),
        *(f"{max(of(kind)):.1f}" for kind in (": download", "memory", "--out", "`project`")),
    ]


def _name(shape: Shape | None) -> str:
    return shape.name if shape else "Wine"


def _print_steps(shape: Shape | None, timings: list[tuple[str, float]]) -> None:
    rows = [(step, f"{seconds:.2f}") for step, seconds in timings]
    measuring.print_table(_name(shape), ["Step", "Seconds"], rows)


def time_everything(browser: Browser, shapes: tuple[Shape | None, ...] = SHAPES) -> None:
    summaries = []
    for shape in shapes:
        timings = [*_in_browser(browser, shape), *_on_command_line(shape or SMALL)]
        _print_steps(shape, timings)
        summaries.append([_name(shape), *_summary(timings)])
    header = [
        "Table",
        "Control",
        "Page or tab",
        "Slowest export",
        "Peak, GB",
        "`--out`",
        "`project`",
    ]
    measuring.print_table("Summary: median / slowest", header, summaries)


@click.command()
@click.option("--table", default="Wine", help="How its name begins.")
@click.argument("pages", nargs=-1)
def main(table: str, pages: tuple[str, ...]) -> None:
    if not (shapes := [shape for shape in SHAPES if _name(shape).startswith(table)]):
        raise click.BadParameter(f"choose from {'; '.join(map(_name, SHAPES))}.")
    with measuring.chromium() as browser:
        _print_steps(shapes[0], list(_in_browser(browser, shapes[0], pages)))


if __name__ == "__main__":
    main()
