"""Large files go between the browser and the disk. Streamlit would hold them in memory."""

import asyncio
import os
import re
from collections.abc import Iterator
from typing import BinaryIO
from urllib.parse import quote

import streamlit as st
from starlette.datastructures import MutableHeaders, UploadFile
from starlette.formparsers import MultiPartException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response, StreamingResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pca_workbench.analysis.source import File
from pca_workbench.notes import Refusal
from pca_workbench.ui.server import outbox
from pca_workbench.ui.server.store import NOT_KEPT, disk_refusal
from pca_workbench.ui.server.workspace import WORKSPACES, Workspace

MEGABYTE = 1 << 20
SMALL_UPLOAD_BYTES = 100_000
STALL_SECONDS = 120
UPLOAD_PATH = re.compile(r"/_stcore/upload_file/([^/]+)/([^/]+)$")
DOWNLOAD_PATH = re.compile(rf"/{outbox.ADDRESS}([\w-]+)$")
EMPTY_UPLOAD = (
    b'--x\r\nContent-Disposition: form-data; name="file"; filename="file"\r\n\r\n\r\n--x--\r\n'
)


def uploads_to_disk(app: ASGIApp) -> ASGIApp:
    """Streamlit gets an empty file in its place, and the page finds the real one by its id."""

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        match = UPLOAD_PATH.search(scope["path"]) if scope.get("method") == "PUT" else None
        workspace = WORKSPACES.get(match[1]) if match else None
        if not (match and workspace and _is_large(Request(scope))):
            await app(scope, receive, send)
            return
        try:
            workspace.arrivals[match[2]] = await _received(scope, receive, workspace)
        except (ClientDisconnect, MultiPartException):
            await PlainTextResponse("The upload was cut off.", 400)(scope, receive, send)
            return
        headers = MutableHeaders(scope=scope)
        headers["content-type"] = "multipart/form-data; boundary=x"
        headers["content-length"] = str(len(EMPTY_UPLOAD))
        await app(scope, _empty_upload, send)

    return serve


def _most_bytes() -> int:
    return (st.get_option("server.maxUploadSize") + 1) * MEGABYTE


def _is_large(request: Request) -> bool:
    """Streamlit refuses at once one that is said to be past its limit."""
    size = request.headers.get("content-length")
    return size is None or SMALL_UPLOAD_BYTES < int(size) <= _most_bytes()


async def _received(scope: Scope, receive: Receive, workspace: Workspace) -> File | Refusal:
    """An HTTP error would show only its number, so a refusal is passed on to the page."""
    size, is_over = 0, False

    async def next_piece() -> Message:
        nonlocal size, is_over
        try:
            message = await asyncio.wait_for(receive(), STALL_SECONDS)
        except TimeoutError:
            raise ClientDisconnect from None
        size, is_over = size + len(message.get("body", b"")), not message.get("more_body")
        if size > _most_bytes():
            raise ClientDisconnect
        return message

    try:
        async with Request(scope, next_piece).form() as form:
            for part in form.values():
                if isinstance(part, UploadFile):
                    return await asyncio.to_thread(workspace.store, part.filename or "", part.file)
        raise ClientDisconnect
    except OSError as error:
        while not is_over:
            await next_piece()
        return disk_refusal(NOT_KEPT, error)
    except Refusal as refusal:
        return refusal


async def _empty_upload() -> Message:
    return {"type": "http.request", "body": EMPTY_UPLOAD}


def downloads_from_disk(app: ASGIApp) -> ASGIApp:
    """Uncompressed, since compressing a million rows would take half a minute."""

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
        while piece := file.read(MEGABYTE):
            yield piece
