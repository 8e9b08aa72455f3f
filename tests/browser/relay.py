"""A network between the browser and the server, on loopback, that can fail."""

import math
import socket
import threading
from contextlib import suppress
from urllib.parse import urlsplit


class Relay:
    def __init__(self, server_url):
        self._server = ("127.0.0.1", urlsplit(server_url).port)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._links = []
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"
        self.is_down = False
        self.longest_request = math.inf  # bytes, after which its connection is cut

    def __enter__(self):
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *_):
        self.go_down()
        _cut(self._listener)

    def go_down(self):
        self.is_down = True
        _cut(*self._links)

    def _accept(self):
        with suppress(OSError):
            while True:
                browser, _ = self._listener.accept()
                if self.is_down:
                    browser.close()
                    continue
                server = socket.create_connection(self._server)
                self._links += [browser, server]
                for ends in ((browser, server, True), (server, browser, False)):
                    threading.Thread(target=self._pass_on, args=ends, daemon=True).start()

    def _pass_on(self, source, target, is_request):
        size = 0
        with suppress(OSError):
            while piece := source.recv(1 << 16):
                size += len(piece)
                if is_request and size > self.longest_request:
                    break
                target.sendall(piece)
        _cut(source, target)


def _cut(*links):
    for link in links:
        with suppress(OSError):
            link.shutdown(socket.SHUT_RDWR)
        link.close()
