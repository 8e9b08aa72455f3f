"""The server's life around the pages: warming up, cleaning up, and errors."""

import asyncio
import contextlib
import gc
import logging
import sys
import threading
from collections.abc import AsyncIterator
from typing import Any

import streamlit as st
from streamlit import runtime

from pca_workbench.analysis.data.examples import FIRST_EXAMPLE, example_table
from pca_workbench.analysis.roles.assign import suggested_roles
from pca_workbench.figures import theme
from pca_workbench.notes import Refusal
from pca_workbench.reading import Limits, read_table
from pca_workbench.ui.server.store import store
from pca_workbench.ui.server.threads import use_one_thread
from pca_workbench.ui.server.workspace import WORKSPACES, sweep

SWEEP_SECONDS = 5
NEVER = "20 days"  # about the longest that a browser's timer takes


def _load_slow_libraries() -> None:
    example_table(FIRST_EXAMPLE)
    suggested_roles(read_table(b"name,a,b\nx,1,2.5\ny,3,4.5\nz,2,1.5\n"))
    theme.canvas().add_scatter().to_json()
    # This spares each collection of garbage from searching the libraries.
    gc.freeze()


_WARM_UP = threading.Thread(target=_load_slow_libraries, daemon=True)


def check_environment() -> None:
    """A bad setting stops the server with one sentence."""
    try:
        Limits.from_environment()
        store()
    except Refusal as refusal:
        sys.exit(str(refusal))


def wait_until_warm() -> None:
    """Two threads importing the same library can each see it half loaded."""
    if _WARM_UP.is_alive():
        _WARM_UP.join()


@st.fragment(run_every=NEVER)
def redraw_on_reconnecting() -> None:
    """The browser does so only for a page with a timer. Otherwise, after a restart or a long
    sleep, it would show controls that the server has never heard of, and lose the next click."""


@contextlib.asynccontextmanager
async def lifespan(_: Any) -> AsyncIterator[None]:
    async def sweep_forever() -> None:
        while True:
            await asyncio.sleep(SWEEP_SECONDS)
            is_connected = runtime.get_instance().is_active_session
            await asyncio.to_thread(sweep, set(filter(is_connected, list(WORKSPACES))))
            gc.collect()

    store().sweep()
    use_one_thread()
    _WARM_UP.start()  # while the browser is still fetching the page
    sweeper = asyncio.create_task(sweep_forever())
    try:
        yield
    finally:
        sweeper.cancel()
        for workspace in list(WORKSPACES.values()):
            workspace.leave()
            store().release(workspace)
        store().sweep(stopping=True)


def on_error(error: Exception) -> bool:
    logging.getLogger("pca_workbench").error("A page failed", exc_info=error)
    st.error(
        "The server ran out of memory for this view; try fewer rows or columns."
        if isinstance(error, MemoryError)
        else "This view could not be drawn. Your data and settings are kept, and the other pages "
        "still work; the details are in the server's log."
    )
    return True
