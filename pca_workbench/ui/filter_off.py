"""The one click that takes a filter off, under every page's title."""

import streamlit as st

from pca_workbench.ui import session


def filter_off() -> None:
    if session.settings().where:
        st.button(
            "Remove filter",
            icon=":material/filter_alt_off:",
            type="tertiary",
            on_click=session.change,
            kwargs={"where": ()},
        )
