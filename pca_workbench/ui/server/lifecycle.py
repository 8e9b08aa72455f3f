"""The server's life around the pages: warming up, cleaning up, and errors."""

import asyncio
import contextlib
import gc
import logging
import threading
from collections.abc import AsyncIterator
from typing import Any

import streamlit as st
from streamlit import runtime

from pca_workbench.analysis.data.examples import FIRST_EXAMPLE, example_table
from pca_workbench.figures import theme
from pca_workbench.ui.server.threads import use_one_thread
from pca_workbench.ui.server.workspace import WORKSPACES, sweep

SWEEP_SECONDS = 5


def _load_slow_libraries() -> None:
    example_table(FIRST_EXAMPLE)
    theme.canvas().add_scatter().to_json()
    # Streamlit collects garbage after every run; this spares it from searching the libraries.
    gc.freeze()


_WARM_UP = threading.Thread(target=_load_slow_libraries, daemon=True)


def wait_until_warm() -> None:
    """Two threads importing the same library can each see it half loaded."""
    if _WARM_UP.is_alive():
        _WARM_UP.join()


@contextlib.asynccontextmanager
async def lifespan(_: Any) -> AsyncIterator[None]:
    async def sweep_forever() -> None:
        while True:
            await asyncio.sleep(SWEEP_SECONDS)
            server = runtime.get_instance()
            connected = {
                session for session in list(WORKSPACES) if server.is_active_session(session)
            }
            for gone in sweep(connected):
                # Download buttons hold on to a result. A returning browser gets new ones.
                server.media_file_mgr.clear_session_refs(gone)
            server.media_file_mgr.remove_orphaned_files()
            gc.collect()

    use_one_thread()
    _WARM_UP.start()  # while the browser is still fetching the page
    sweeper = asyncio.create_task(sweep_forever())
    try:
        yield
    finally:
        sweeper.cancel()
        for workspace in WORKSPACES.values():
            workspace.close()


def on_error(error: Exception) -> bool:
    logging.getLogger("pca_workbench").error("A page failed", exc_info=error)
    st.error(
        "The server ran out of memory for this view; try fewer rows or columns."
        if isinstance(error, MemoryError)
        else "This view could not be drawn. Your data and settings are kept, and the other pages "
        "still work; the details are in the server's log."
    )
    return True
