"""Large files go between the browser and the disk. Streamlit would hold them in memory."""

import asyncio
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any, BinaryIO
from urllib.parse import quote

import streamlit as st
from python_multipart.exceptions import FormParserError
from python_multipart.multipart import MultipartParser, parse_options_header
from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response, StreamingResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pca_workbench.analysis.source import File
from pca_workbench.notes import Refusal
from pca_workbench.reading.limits import MEGABYTE
from pca_workbench.ui.server import outbox
from pca_workbench.ui.server.store import store
from pca_workbench.ui.server.workspace import WORKSPACES, Workspace

WRITE_BYTES = 2 * MEGABYTE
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
        except (ClientDisconnect, FormParserError):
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
    size = _declared_size(request)
    return size is None or SMALL_UPLOAD_BYTES < size <= _most_bytes()


def _declared_size(request: Request) -> int | None:
    size = request.headers.get("content-length")
    return None if size is None else int(size)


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

    request = Request(scope, next_piece)
    try:
        with store().receiving(workspace.folder, _declared_size(request) or 0, workspace) as stored:
            name = await _copy_the_file(request, stored)
    except Refusal as refusal:
        while not is_over:
            await next_piece()
        return refusal
    return File(name, Path(stored.name))


async def _copy_the_file(request: Request, stored: IO[bytes]) -> str:
    """Returns its name. Starlette's own parser would write it to the disk once more."""
    headers, pieces, ended = bytearray(), list[bytes | memoryview](), list[bool]()
    callbacks: Any = {
        "on_header_value": lambda data, start, end: headers.extend(data[start:end]),
        "on_header_end": lambda: headers.extend(b"\n"),
        "on_part_data": lambda data, start, end: pieces.append(memoryview(data)[start:end]),
        "on_part_end": lambda: ended.append(True),
    }
    boundary = parse_options_header(request.headers.get("content-type"))[1].get(b"boundary")
    if not boundary:
        raise ClientDisconnect
    parser = MultipartParser(boundary, callbacks)
    async for chunk in request.stream():
        parser.write(chunk)
        if sum(map(len, pieces)) >= WRITE_BYTES or not chunk:
            await asyncio.to_thread(stored.writelines, pieces)
            pieces.clear()
    if len(ended) != 1:
        raise ClientDisconnect
    names = (parse_options_header(bytes(line))[1].get(b"filename") for line in headers.split(b"\n"))
    return next(filter(None, names), b"").decode(errors="replace")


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
