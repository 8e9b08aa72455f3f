"""What the web server does around the pages: privacy headers, upload admission, clean-up."""

import asyncio
import contextlib
import gc
import logging
import re
import threading
from collections.abc import AsyncIterator
from typing import Any

import streamlit as st
from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware import Middleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit import runtime

from pca_workbench.analysis.builtin import FIRST_EXAMPLE, example_table
from pca_workbench.figures import theme
from pca_workbench.notes import Refusal
from pca_workbench.ui.threads import use_one_thread
from pca_workbench.ui.workspace import BUDGET, WORKSPACES, sweep

SWEEP_SECONDS = 5
# Even if users' text were ever rendered as a link or image, the page could not call out.
CONTENT_POLICY = (
    "default-src 'self' data: blob:; script-src 'self' 'unsafe-inline' 'unsafe-eval' blob:; "
    "style-src 'self' 'unsafe-inline'; form-action 'self'"
)
UPLOAD_PATH = re.compile(r"/_stcore/upload_file/([^/]+)/")
EMPTY_UPLOAD = (
    b'--x\r\nContent-Disposition: form-data; name="file"; filename="file"\r\n\r\n\r\n--x--\r\n'
)


def private_pages(app: ASGIApp) -> ASGIApp:
    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers["Content-Security-Policy"] = CONTENT_POLICY
                headers["Referrer-Policy"] = "no-referrer"
            await send(message)

        await app(scope, receive, send_with_policy)

    return serve


def upload_admission(app: ASGIApp) -> ASGIApp:
    """Streamlit holds an upload in memory, twice at its peak, before any page can object."""

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        match = UPLOAD_PATH.search(scope["path"]) if scope.get("method") == "PUT" else None
        if not (match and (workspace := WORKSPACES.get(match[1]))):
            await app(scope, receive, send)
            return
        size = int(Headers(scope=scope).get("content-length", 0))
        with contextlib.ExitStack() as stack:
            try:
                await asyncio.to_thread(stack.enter_context, BUDGET.reserve(2 * size))
            except Refusal as refusal:
                # An HTTP error would show only its number. An empty file reaches the page,
                # which then gives the reason.
                workspace.turned_away = str(refusal)
                while (await receive()).get("more_body"):
                    pass
                headers = MutableHeaders(scope=scope)
                headers["content-type"] = "multipart/form-data; boundary=x"
                headers["content-length"] = str(len(EMPTY_UPLOAD))
                receive = _empty_upload
            await app(scope, receive, send)

    return serve


async def _empty_upload() -> Message:
    return {"type": "http.request", "body": EMPTY_UPLOAD}


MIDDLEWARE = [Middleware(private_pages), Middleware(upload_admission)]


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
            sweep({session for session in list(WORKSPACES) if server.is_active_session(session)})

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
