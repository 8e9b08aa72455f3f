"""The middleware around a mock of Streamlit. No socket is opened."""

import asyncio
import tomllib
from pathlib import Path

import pytest
from starlette.responses import HTMLResponse
from streamlit.testing.v1.util import patch_config_options

from pca_workbench.notes import Refusal
from pca_workbench.ui.server import middleware, transfers, workspace

CONFIG = tomllib.loads((Path(__file__).parents[3] / ".streamlit/config.toml").read_text())
UPLOAD = "/_stcore/upload_file/tab/file"
PART = b'--b\r\nContent-Disposition: form-data; name="f"; filename="big.csv"\r\n\r\n'
CONTENT = b"1,2\n" * 400_000
FORM = PART + CONTENT + b"\r\n--b--\r\n"


@pytest.fixture(autouse=True)
def as_configured():
    with patch_config_options({"server.allowedHosts": CONFIG["server"]["allowedHosts"]}):
        yield


def ask(path="/", kind="http", method="GET", pieces=(), **headers):
    """What reached Streamlit, if anything did, and the first message sent back."""
    reached, sent, pieces = [], [], list(pieces)
    headers = {"host": "localhost:8501"} | headers
    listed = [(name.replace("_", "-").encode(), value.encode()) for name, value in headers.items()]
    scope = {"type": kind, "method": method, "scheme": "http", "path": path, "headers": listed}

    async def receive():
        return pieces.pop(0) if pieces else await asyncio.Future()

    async def send(message):
        sent.append(message)

    async def app(scope, receive, send):
        reached.append((await receive())["body"] if method == "PUT" else b"")
        await HTMLResponse("page")({"type": "http"}, receive, send)

    for step in reversed(middleware.MIDDLEWARE):
        app = step.cls(app)
    asyncio.run(app(scope, receive, send))
    return reached, sent


@pytest.mark.parametrize("host", ["localhost:8501", "127.0.0.1:8501", "[::1]:8501"])
def test_each_local_name_connects(host):
    assert ask(host=host)[0]
    assert ask(kind="websocket", host=host, origin=f"http://{host}")[0]


@pytest.mark.parametrize("origin", ["https://other.invalid", "http://localhost:9", "null"])
def test_a_foreign_origin_never_reaches_streamlit(origin):
    reached, sent = ask("/_stcore/stream", "websocket", origin=origin)
    assert (reached, sent[0]["type"]) == ([], "websocket.close")


@pytest.mark.parametrize("path", ["/", "/_stcore/metrics"])
def test_an_unlisted_host_is_told_why_and_nothing_else(path):
    reached, sent = ask(path, host="other.invalid")
    assert (reached, sent[0]["status"]) == ([], 403)
    assert b"STREAMLIT_SERVER_ALLOWED_HOSTS" in sent[1]["body"]


def test_a_browser_gets_one_cookie_that_scripts_cannot_read():
    def cookie(**headers):
        return dict(ask(**headers)[1][0]["headers"])[b"set-cookie"].decode().split("; ")

    first = cookie()
    assert "HttpOnly" in first
    assert "Secure" in cookie(x_forwarded_proto="https")
    assert cookie(cookie=first[0])[0] == first[0] != cookie()[0]


@pytest.fixture
def tab(store, monkeypatch):
    monkeypatch.setitem(workspace.WORKSPACES, "tab", workspace.Workspace(store.folder("cookie")))
    return workspace.WORKSPACES["tab"]


def upload(*pieces):
    kind = "multipart/form-data; boundary=b"
    return ask(UPLOAD, "http", "PUT", pieces, content_type=kind, content_length=str(len(FORM)))


def piece(body, more=True):
    return {"type": "http.request", "body": body, "more_body": more}


def test_a_large_upload_goes_to_disk_past_streamlit(tab):
    reached, _ = upload(piece(FORM[:999]), piece(FORM[999:], more=False))
    assert reached == [transfers.EMPTY_UPLOAD]
    file = tab.arrivals["file"]
    assert (file.name, file.path.read_bytes()) == ("big.csv", CONTENT)


@pytest.mark.parametrize("end", [[], [{"type": "http.disconnect"}]], ids=["stalled", "cut"])
def test_an_unfinished_upload_reserves_no_memory_and_leaves_nothing(tab, monkeypatch, end):
    monkeypatch.setattr(transfers, "STALL_SECONDS", 0.05)
    monkeypatch.setattr(workspace.BUDGET, "reserve", pytest.fail)
    reached, sent = upload(piece(FORM[:-999]), *end)
    assert (reached, sent[0]["status"], tab.arrivals) == ([], 400, {})
    assert not list(tab.folder.glob("*"))


def test_a_download_is_fetched_once_by_its_ticket(tab):
    tab.outbox.order("button", "Größe.csv", lambda stream: stream.write(CONTENT), 0).result(20)
    [(address, _)] = tab.outbox.ready()
    sent = ask(f"/{address}")[1]
    assert b"".join(message["body"] for message in sent[1:]) == CONTENT
    assert ask(f"/{address}")[1][0]["status"] == 404


def test_a_download_past_the_budget_is_refused_in_words(tab):
    tab.outbox.order("button", "huge.csv", pytest.fail, 1 << 60).exception(20)
    [(name, failure)] = tab.outbox.take_failures()
    assert (name, type(failure), tab.outbox.ready()) == ("huge.csv", Refusal, [])
