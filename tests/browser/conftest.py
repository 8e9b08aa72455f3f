import os

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.driver import CHROMIUM, CHROMIUM_FLAGS, Visitor, serving


@pytest.fixture(scope="session")
def browser():
    if CHROMIUM is None:
        outcome = pytest.fail if os.environ.get("CI") else pytest.skip
        outcome("Chromium is not on the PATH, so the browser tests cannot run")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=CHROMIUM_FLAGS)


@pytest.fixture(scope="session")
def server(browser):
    with serving() as process:
        yield process


@pytest.fixture
def visit(browser, server):
    """Opens a path as a new visitor. Afterwards, checks that no page called out."""
    visitors = []

    def open_as_new_visitor(path="/", url=server.url, **options):
        visitors.append(Visitor(browser, url, **options))
        return visitors[-1].open(path)

    yield open_as_new_visitor
    for visitor in visitors:
        visitor.context.close()
        local = ("http://127.0.0.1:", "blob:", "data:", "file:")
        assert [url for url in visitor.requests if not url.startswith(local)] == []
