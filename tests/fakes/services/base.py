"""What the fake services share: pages that a test edits, a log of requests, and faults."""

import json
from collections import deque
from dataclasses import dataclass, field

from aiohttp import web
from aiohttp.test_utils import TestServer

TOKEN = "s3cret-of-the-service"
EDITED = "2026-03-09T10:00:00.000Z"


@dataclass
class Page:
    id: int
    title: str
    text: str
    parent: int | None = None
    version: int = 1
    restricted: bool = False
    published: bool = True
    """False for a draft, or for what is in the trash."""
    extra: dict = field(default_factory=dict)
    """What only one service has, such as attachments or blocks."""

    @property
    def edited(self):
        return self.extra.get("edited") or EDITED.replace("10:00", f"10:{self.version:02}")


class FakeService:
    kind = ""
    root = ""
    """The path that a person would copy from the browser."""
    setting = ""
    """The name of the secret."""

    def __init__(self):
        self.pages = {}
        self.secret = TOKEN
        self.page_size = 2
        self.requests = []
        self.bodies = []
        """The id of each page whose text was fetched."""
        self.broken = set()
        """Ids whose text gives a 500."""
        self.listing_breaks = False
        self.replies = deque()
        """Served first, one for each request."""
        self.down = False
        app = web.Application(middlewares=[self._guard])
        app.add_routes(self.routes())
        self._server = TestServer(app, host="127.0.0.1", access_log=None)

    async def __aenter__(self):
        await self._server.start_server()
        self.origin = str(self._server.make_url("")).rstrip("/")
        return self

    async def __aexit__(self, *_):
        await self._server.close()

    def add(self, title, text="", **fields):
        number = 1 + next(reversed(self.pages), 100)
        self.pages[number] = page = Page(number, title, text, **fields)
        return page

    def edit(self, page, text):
        page.text, page.version = text, page.version + 1

    def entry(self, **keys):
        """Its table in redraft.toml."""
        keys = {"kind": self.kind, "url": self.origin + self.root, "collection": "wiki"} | keys
        lines = (f"{key} = {json.dumps(value)}" for key, value in keys.items() if value is not None)
        return "\n".join(["[[sources]]", *lines, ""])

    def env(self):
        return {self.setting: TOKEN}

    def admits(self, request):
        return request.headers.get("Authorization") == f"Bearer {self.secret}"

    def throttled(self, seconds):
        return web.json_response({}, status=429, headers={"Retry-After": str(seconds)})

    def cut(self, rows, start):
        """One page of a listing, and where the next begins."""
        start = int(start or 0)
        if start and self.listing_breaks:
            raise web.HTTPInternalServerError
        end = start + self.page_size
        return rows[start:end], str(end) if end < len(rows) else None

    def page(self, number):
        if int(number) not in self.pages:
            raise web.HTTPNotFound
        return self.pages[int(number)]

    def body(self, page):
        if page.id in self.broken:
            raise web.HTTPInternalServerError
        self.bodies.append(page.id)
        return page.text

    @web.middleware
    async def _guard(self, request, handler):
        self.requests.append(request.path_qs)
        if self.down:
            raise web.HTTPServiceUnavailable
        if self.replies:
            return self.replies.popleft()
        if not self.admits(request):  # As some services do, it repeats what it was given.
            given = request.headers.get("Authorization")
            return web.json_response({"message": f"{given} is not valid"}, status=401)
        reply = await handler(request)
        return reply if isinstance(reply, web.StreamResponse) else web.json_response(reply)
