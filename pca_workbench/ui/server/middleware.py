"""What happens to a request before Streamlit sees it, and to a response after."""

import re
import secrets

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.middleware import Middleware
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit.web.server.starlette.starlette_websocket import is_host_allowed

from pca_workbench.ui.server.store import store
from pca_workbench.ui.server.transfers import downloads_from_disk, uploads_to_disk

COOKIE = "pca_workbench_browser"
COOKIE_SECONDS = 400 * 86_400  # the longest that browsers allow
# Even if users' text were ever rendered as a link or image, the page could not call out.
CONTENT_POLICY = (
    "default-src 'self' data: blob:; script-src 'self' 'unsafe-inline' 'unsafe-eval' blob:; "
    "style-src 'self' 'unsafe-inline'; form-action 'self'"
)
UNLISTED_HOST = (
    "PCA Workbench does not answer to this host name. Whoever runs the server can allow it, by "
    "adding it to STREAMLIT_SERVER_ALLOWED_HOSTS.\n"
)


def known_callers(app: ASGIApp) -> ASGIApp:
    """Streamlit checks the host of a WebSocket alone, and to judge a foreign origin it would ask
    an outside service for the server's own address."""

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or _is_welcome(HTTPConnection(scope)):
            await app(scope, receive, send)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": 1008})
        else:
            await PlainTextResponse(UNLISTED_HOST, 403)(scope, receive, send)

    return serve


def _is_welcome(request: HTTPConnection) -> bool:
    host, origin = request.headers.get("host"), request.headers.get("origin")
    if request.scope["type"] == "http":
        # Container runtimes ask by address, and learn only that the server is up.
        return is_host_allowed(host) or request.scope["path"].endswith("/_stcore/health")
    own = (None, f"http://{host}", f"https://{host}")
    return is_host_allowed(host) and origin in (*own, *st.get_option("server.corsAllowedOrigins"))


def private_pages(app: ASGIApp) -> ASGIApp:
    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers, request = MutableHeaders(scope=message), HTTPConnection(scope)
                headers["Content-Security-Policy"] = CONTENT_POLICY
                headers["Referrer-Policy"] = "no-referrer"
                if "text/html" in headers.get("content-type", "") or message["status"] == 304:
                    headers.append("Set-Cookie", _browser_cookie(request))
            await send(message)

        await app(scope, receive, send_with_policy)

    return serve


def _browser_cookie(request: HTTPConnection) -> str:
    """Lax, because a link from another site must bring it along, or it would be replaced."""
    known = request.cookies.get(COOKIE, "")
    value = known if re.fullmatch(r"[\w-]{43}", known, re.ASCII) else secrets.token_urlsafe(32)
    base = "/" + st.get_option("server.baseUrlPath").strip("/")
    parts = [f"{COOKIE}={value}", f"Path={base}", "HttpOnly", "SameSite=Lax"]
    if store().keep_days:
        parts.append(f"Max-Age={COOKIE_SECONDS}")
    if "https" in (request.scope["scheme"], request.headers.get("x-forwarded-proto")):
        parts.append("Secure")
    return "; ".join(parts)


MIDDLEWARE = [
    Middleware(step)
    for step in (known_callers, private_pages, uploads_to_disk, downloads_from_disk)
]
