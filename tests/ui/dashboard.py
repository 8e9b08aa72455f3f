"""The whole dashboard in this process, without a browser."""

import html
import re
from pathlib import Path
from unittest.mock import patch

import streamlit as st
from streamlit.testing.v1 import AppTest

from pca_workbench.ui.server.middleware import COOKIE
from pca_workbench.ui.server.workspace import WORKSPACES

PAGES = Path(__file__).parents[2] / "pages"
SCRIPT = """
import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx
import app

get_script_run_ctx().main_script_path = app.__file__
st.session_state.pop("call", lambda: None)()
app.main()
"""


class Dashboard:
    """One tab. Opening another is like a reload: nothing in memory carries over."""

    def __init__(self, cookie="a browser", **address):
        WORKSPACES.clear()
        self.app = AppTest.from_string(SCRIPT, default_timeout=60)
        self.cookies = {COOKIE: cookie}
        self.app.query_params.update(address)
        self.run()

    def run(self):
        with patch.object(type(st.context), "cookies", self.cookies):
            self.app.run()
        assert not self.app.exception, self.app.exception[0].message
        return self

    def go(self, page):
        self.app.switch_page(str(PAGES / f"{page}.py"))
        return self.run()

    def upload(self, name, content, label="Analyse your own file"):
        box = next(box for box in self.app.file_uploader if box.label == label)
        box.upload(name, content if isinstance(content, bytes) else content.encode())
        return self.run()

    def click(self, label):
        next(button for button in self.app.button if button.label.strip("`") == label).click()
        return self.run()

    def set(self, kind, label, value):
        next(widget for widget in self.app.get(kind) if widget.label == label).set_value(value)
        return self.run()

    def do(self, call):
        """Call a function before the next run, as a control would."""
        self.app.session_state["call"] = call
        return self.run()

    @property
    def inputs(self):
        return self.app.session_state["tab"].shown

    @property
    def address(self):
        pairs = self.app.query_params.items()
        return {name: value[0] if isinstance(value, list) else value for name, value in pairs}

    def text(self):
        bodies = " ".join(element.proto.body for element in self.app.main.get("html"))
        return html.unescape(re.sub("<[^>]*>", "", bodies))
