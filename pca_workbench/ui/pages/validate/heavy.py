"""What every experiment does while it runs."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from pca_workbench.ui import session


@contextmanager
def heavy(doing: str, size: int) -> Iterator[None]:
    """Show progress, and hold `size` bytes of the server's memory. May raise `Refusal`."""
    with st.spinner(doing, show_time=True), session.reserve(size):
        yield
