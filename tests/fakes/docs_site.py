"""A docs site on loopback, whose pages a test sets and changes."""

import threading
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Served:
    body: str | bytes | Iterable[bytes] = ""
    """Pieces are sent as they come, without a length."""
    status: int = 200
    media_type: str = "text/html"
    headers: dict[str, str] = field(default_factory=dict)


def page(title, text="", links=()):
    menu = "".join(f'<a href="{link}">Menu</a>' for link in links)
    return Served(f"<nav>{menu}</nav><main><h1>{title}</h1><p>{text or title}</p></main>")


def redirect(target):
    return Served(status=302, headers={"Location": target})


class DocsSite:
    """`pages` maps a path to a `Served`, or to a list of them that are served in turn."""

    def __init__(self):
        self.pages = {}
        self.otherwise = Served(status=404)
        self.requests = []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.site = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.005,), daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        site = self.server.site
        site.requests.append(self.path)
        served = site.pages.get(self.path, site.otherwise)
        served = served.pop(0) if isinstance(served, list) else served
        body = served.body.encode() if isinstance(served.body, str) else served.body
        length = {"Content-Length": str(len(body))} if isinstance(body, bytes) else {}
        self.send_response(served.status)
        for name, value in {"Content-Type": served.media_type, **length, **served.headers}.items():
            self.send_header(name, value)
        with suppress(ConnectionError):
            self.end_headers()
            for piece in [body] if length else body:
                self.wfile.write(piece)

    def log_message(self, *_):
        pass
