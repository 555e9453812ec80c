"""Notion, version 2026-03-11. Page 1 is the root, and 2 is a database in it."""

from uuid import UUID

from aiohttp import web

from tests.fakes.services.base import FakeService, Page

ROOT, DATABASE, _ROWS = 1, 2, 3


def uuid(number):
    return str(UUID(int=number))


def rich(text, **annotations):
    return [{"type": "text", "plain_text": text, "annotations": annotations, "href": None}]


def block(kind, text="", *, children=(), **fields):
    return {"type": kind, kind: {"rich_text": rich(text), **fields}, "children": list(children)}


class Notion(FakeService):
    """It has no restrictions: a restricted page is one that is no longer shared."""

    kind, setting, root = "notion", "NOTION_TOKEN", f"/acme/Handbook-{UUID(int=ROOT).hex}?pvs=4"
    cuts_short = False

    def __init__(self):
        super().__init__()
        self._home = Page(ROOT, "", "")
        self._inner = {}

    def routes(self):
        return [
            web.post("/v1/search", self._search),
            web.get("/v1/pages/{id}", self._page),
            web.get("/v1/databases/{id}", self._database),
            web.post("/v1/data_sources/{id}/query", self._query),
            web.get("/v1/blocks/{id}/children", self._children),
        ]

    def entry(self, **keys):
        return super().entry(**{"api_url": self.origin} | keys)

    def admits(self, request):
        return super().admits(request) and request.headers["Notion-Version"] == "2026-03-11"

    def link(self, page):
        return f"https://www.notion.so/{page.title}-{UUID(int=page.id).hex}"

    def _shared(self):
        return {n: p for n, p in {ROOT: self._home, **self.pages}.items() if not p.restricted}

    def _object(self, page):
        if page.id == ROOT or page.extra.get("elsewhere"):
            parent = {"type": "workspace", "workspace": True}
        elif page.parent == DATABASE:
            ids = {"data_source_id": uuid(_ROWS), "database_id": uuid(DATABASE)}
            parent = {"type": "data_source_id", **ids}
        else:
            parent = {"type": "page_id", "page_id": uuid(page.parent or ROOT)}
        title = {"Name": {"type": "title", "title": rich(page.title)}}
        return {
            "object": "page",
            "id": uuid(page.id),
            "parent": parent,
            "in_trash": not page.published,
            "last_edited_time": page.edited,
            "url": self.link(page),
            "properties": title | page.extra.get("properties", {}),
        }

    def _list(self, rows, cursor):
        rows, after = self.cut(rows, cursor)
        return {"object": "list", "results": rows, "has_more": bool(after), "next_cursor": after}

    async def _search(self, request):
        found = [self._object(p) for p in self._shared().values() if not p.extra.get("unsearched")]
        status = {"request_status": {"type": "incomplete" if self.cuts_short else "complete"}}
        return self._list(found, (await request.json()).get("start_cursor")) | status

    async def _page(self, request):
        if (number := UUID(request.match_info["id"]).int) == DATABASE:
            raise web.HTTPBadRequest
        if number not in self._shared():
            raise web.HTTPNotFound
        return self._object(self._shared()[number])

    async def _database(self, request):
        if request.match_info["id"] != uuid(DATABASE):
            raise web.HTTPNotFound
        parent = {"type": "page_id", "page_id": uuid(ROOT)}
        sources = [{"id": uuid(_ROWS), "name": "Plans"}]
        return {
            "object": "database",
            "id": uuid(DATABASE),
            "parent": parent,
            "data_sources": sources,
        }

    async def _query(self, request):
        rows = [self._object(p) for p in self._shared().values() if p.parent == DATABASE]
        return self._list(rows, (await request.json()).get("start_cursor"))

    async def _children(self, request):
        number = UUID(request.match_info["id"]).int
        if self._inner.get(number) == ["unshared"]:
            raise web.HTTPNotFound
        if (blocks := self._inner.get(number)) is None:
            page = self._shared()[number]
            text = self.body(page) if number != ROOT else ""
            blocks = [block("paragraph", text), *page.extra.get("blocks", [])]
            below = [p.id for p in self.pages.values() if (p.parent or ROOT) == number]
            blocks += [block("child_page") | {"id": uuid(each)} for each in below]
            if number == ROOT:
                blocks.append(block("child_database") | {"id": uuid(DATABASE)})
        return self._list(list(map(self._block, blocks)), request.query.get("start_cursor"))

    def _block(self, given):
        self._inner[number := 10**6 + len(self._inner)] = given["children"]
        shown = {key: value for key, value in given.items() if key != "children"}
        return {"id": uuid(number), "has_children": bool(given["children"])} | shown
