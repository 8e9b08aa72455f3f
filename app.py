"""Navigation, and the frame around every page."""

from contextlib import suppress
from pathlib import Path

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from pca_workbench.cancelling import stopped_by
from pca_workbench.notes import Refusal
from pca_workbench.ui import chart, downloads, links, opening, session, show, sidebar, uploads
from pca_workbench.ui.pages.project import saved
from pca_workbench.ui.server import lifecycle, middleware

PAGES = {
    "": {
        "overview": ("Overview", "dashboard"),
        "data": ("Data", "table"),
    },
    "Explore": {
        "scores": ("Scores", "scatter_plot"),
        "loadings": ("Loadings", "explore"),
        "variance": ("Variance", "bar_chart"),
        "outliers": ("Outliers", "crisis_alert"),
    },
    "Put to use": {
        "segments": ("Segments", "workspaces"),
        "ranking": ("Ranking", "leaderboard"),
        "export": ("Export", "download"),
        "project": ("Project new rows", "input"),
    },
    "Check and learn": {
        "validate": ("Validate", "fact_check"),
        "steps": ("Step by step", "school"),
    },
}
# These are drawn from the first components, while those of a very large table are still coming.
NEED_ONLY_LEADING = ("Overview", "Data", "Scores", "Loadings", "Variance")
ASSETS = Path(show.__file__).parent


def main() -> None:
    # Before the navigation, which would have the browser fetch a page's icon from outside.
    st.set_page_config(page_icon=ASSETS / "icon.svg", layout="wide", initial_sidebar_state=270)
    page = _navigation()
    st.set_page_config(f"{page.title} · PCA Workbench")
    st.logo(ASSETS / "logo.svg", icon_image=ASSETS / "icon.svg")
    st.html(ASSETS / "style.css")
    with st.sidebar.container(key="unseen-frame"):
        chart.load_library()
        links.keep_across_pages()
        uploads.explain_failures()
        lifecycle.redraw_on_reconnecting()
    lifecycle.wait_until_warm()
    session.tab().leading_will_do = page.title in NEED_ONLY_LEADING
    workspace = session.workspace()
    with stopped_by(session.stop_if_superseded):
        links.follow()
        try:
            _draw(page)
        finally:
            workspace.end_run()
        workspace.callbacks.keep_only_shown()
        downloads.deliver()


def _navigation() -> StreamlitPage:
    folder = Path(__file__).resolve().parent / "pages"
    groups = {
        purpose: [
            st.Page(
                folder / f"{name}.py",
                title=title,
                icon=f":material/{icon}:",
                default=name == "overview",
            )
            for name, (title, icon) in pages.items()
        ]
        for purpose, pages in PAGES.items()
    }
    return st.navigation(groups, expanded=True)


def _draw(page: StreamlitPage) -> None:
    with st.sidebar:
        sidebar.upload_box()
    with (top := st.container()):
        has_page = opening.proceed() and _has_analysis()
    links.write(session.shown())
    with st.sidebar:
        sidebar.example_picker()
        with st.container():
            sidebar.recent_analyses()
    if not has_page:
        return
    try:
        page.run()
    except Refusal as refusal:
        show.refusal(refusal)
        st.page_link("pages/data.py", label="Change how the data is read or prepared")
    links.write(session.shown())
    with top:
        _notices()
    if not (page.url_path == "project" and saved.is_in_use()):
        with st.sidebar, suppress(Refusal):  # the page has shown it
            sidebar.analysis_options(with_count=page.url_path != "variance")


def _has_analysis() -> bool:
    if isinstance(shown := session.check(), session.Absent):
        st.title("No analysis here", anchor=False)
        show.notice(f"{shown.reason} Upload a file in the sidebar, or choose other data there.")
        return False
    return True


def _notices() -> None:
    """Drawn after the page, since reading the table may give one."""
    if unsaved := session.tab().unsaved:
        show.problem(unsaved)
    if notice := session.inputs().notice:
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            show.notice(notice)
            st.button("OK", type="tertiary", on_click=session.notify, args=[""])


lifecycle.check_environment()
# Run as a plain script, a first deep link would skip this file.
app = st.App(
    main,
    lifespan=lifecycle.lifespan,
    routes=[chart.ROUTE],
    middleware=middleware.MIDDLEWARE,
    on_script_error=lifecycle.on_error,
)
