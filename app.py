"""Navigation and the shared sidebar."""

from contextlib import suppress
from pathlib import Path

import streamlit as st

from pca_workbench.cancelling import stopped_by
from pca_workbench.notes import Refusal
from pca_workbench.ui import downloads, links, session, show, sidebar, uploads
from pca_workbench.ui.server import lifecycle, middleware

PAGES = {
    "overview": ("Overview", "dashboard"),
    "data": ("Data", "table"),
    "variance": ("Variance", "bar_chart"),
    "scores": ("Scores", "scatter_plot"),
    "loadings": ("Loadings", "explore"),
    "outliers": ("Outliers", "crisis_alert"),
    "validate": ("Validate", "fact_check"),
    "steps": ("Step by step", "school"),
    "project": ("Project new rows", "input"),
    "export": ("Export", "download"),
}
ASSETS = Path(show.__file__).parent


def main() -> None:
    with stopped_by(session.stop_if_superseded):
        _draw()


def _draw() -> None:
    st.set_page_config(page_icon=ASSETS / "icon.svg", layout="wide", initial_sidebar_state=250)
    lifecycle.wait_until_warm()
    pages = [
        st.Page(
            Path(__file__).resolve().parent / "pages" / f"{name}.py",
            title=title,
            icon=f":material/{icon}:",
            default=name == "overview",
        )
        for name, (title, icon) in PAGES.items()
    ]
    page = st.navigation(pages, expanded=True)
    st.set_page_config(f"{page.title} · PCA Workbench")
    st.logo(ASSETS / "logo.svg", icon_image=ASSETS / "icon.svg")
    st.html(ASSETS / "style.css")
    if not session.started():
        links.open_link()

    with st.sidebar:
        sidebar.upload_box()
    with st.container():
        uploads.take_offered()
    with st.sidebar:
        sidebar.example_picker()
    try:
        page.run()
    except Refusal as refusal:
        show.refusal(refusal)
        st.page_link("pages/data.py", label="Change how the data is read or prepared")
    with st.sidebar, suppress(Refusal):  # the page has shown it
        sidebar.analysis_options(session.result())
    links.write_link()
    downloads.deliver()


# Run as a plain script, a first deep link would skip this file.
app = st.App(
    main,
    lifespan=lifecycle.lifespan,
    middleware=middleware.MIDDLEWARE,
    on_script_error=lifecycle.on_error,
)
