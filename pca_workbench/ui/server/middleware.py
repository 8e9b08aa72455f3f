"""What happens to a request before Streamlit sees it, and to a response after."""

import asyncio
import contextlib
import os
import re
from collections.abc import Iterator
from typing import BinaryIO
from urllib.parse import quote

from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware import Middleware
from starlette.responses import PlainTextResponse, Response, StreamingResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pca_workbench.notes import Refusal
from pca_workbench.ui.server import outbox
from pca_workbench.ui.server.workspace import BUDGET, WORKSPACES

PIECE_BYTES = 1 << 20
# Even if users' text were ever rendered as a link or image, the page could not call out.
CONTENT_POLICY = (
    "default-src 'self' data: blob:; script-src 'self' 'unsafe-inline' 'unsafe-eval' blob:; "
    "style-src 'self' 'unsafe-inline'; form-action 'self'"
)
UPLOAD_PATH = re.compile(r"/_stcore/upload_file/([^/]+)/")
DOWNLOAD_PATH = re.compile(rf"/{outbox.ADDRESS}([\w-]+)$")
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


def light_downloads(app: ASGIApp) -> ASGIApp:
    """Compressing a million rows takes half a minute, and sending them at once copies them."""

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or "/media/" not in scope["path"]:
            await app(scope, receive, send)
            return

        async def send_in_pieces(message: Message) -> None:
            body = message.get("body", b"")
            last = max(0, len(body) - 1) // PIECE_BYTES * PIECE_BYTES
            for start in range(0, last, PIECE_BYTES):
                await send(
                    {**message, "body": body[start : start + PIECE_BYTES], "more_body": True}
                )
            await send({**message, "body": body[last:]} if last else message)

        del MutableHeaders(scope=scope)["accept-encoding"]
        await app(scope, receive, send_in_pieces)

    return serve


def downloads(app: ASGIApp) -> ASGIApp:
    """Send a built file from disk. Compressing a million rows would take half a minute."""

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        match = DOWNLOAD_PATH.search(scope["path"]) if scope.get("method") == "GET" else None
        await (_parcel(match[1]) if match else app)(scope, receive, send)

    return serve


def _parcel(ticket: str) -> Response:
    for workspace in list(WORKSPACES.values()):
        if parcel := workspace.outbox.take(ticket):
            file = parcel.content.result()
            headers = {
                "Content-Disposition": f"attachment; filename*=utf-8''{quote(parcel.name, '')}",
                "Content-Length": str(file.seek(0, os.SEEK_END)),
                "Cache-Control": "no-store",
            }
            return StreamingResponse(_pieces(file), 200, headers, "application/octet-stream")
    return PlainTextResponse("This file was fetched already; click its button again.", 404)


def _pieces(file: BinaryIO) -> Iterator[bytes]:
    with file:
        file.seek(0)
        while piece := file.read(PIECE_BYTES):
            yield piece


MIDDLEWARE = [
    Middleware(step) for step in (private_pages, upload_admission, light_downloads, downloads)
]
