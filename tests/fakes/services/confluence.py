"""Confluence Cloud, whose version 1 only searches and tells restrictions, and Data Center."""

import base64
import re

from aiohttp import web

from tests.fakes.services.base import FakeService

EMAIL = "bot@example.com"


class _Confluence(FakeService):
    kind, setting = "confluence", "CONFLUENCE_TOKEN"
    context = ""
    expands = True
    """Whether it tells restrictions and attachments in bulk."""
    downloads_from = None
    account = "known"

    def routes(self):
        return [
            web.get(self.context + path, handler)
            for path, handler in {
                "/rest/api/content/{id}/restriction/byOperation": self._restrictions,
                "/rest/api/user/current": self._user,
                **self.own_routes(),
            }.items()
        ]

    def link(self, page):
        return f"{self.origin}{self.context}/spaces/HR/pages/{page.id}"

    def listed(self):
        return [page for page in self.pages.values() if not page.extra.get("folder")]

    def row(self, page):
        status = "current" if page.published else "archived"
        links = {"webui": f"/spaces/HR/pages/{page.id}"}
        return {"id": str(page.id), "title": page.title, "status": status, "_links": links}

    def ancestors(self, page):
        parent = self.pages.get(page.parent)
        return [*self.ancestors(parent), {"id": str(parent.id)}] if parent else []

    def expanded(self, page):
        row = self.row(page) | {"version": {"number": page.version, "when": page.edited}}
        row["ancestors"] = self.ancestors(page)
        if self.expands:
            files = {"results": self.attachments(page), "limit": 25}
            row |= {"restrictions": self._readers(page), "children": {"attachment": files}}
        return row

    def attachments(self, page):
        return [
            {
                "id": f"att{page.id}{number}",
                "title": name,
                "version": {"number": len(data), "when": page.edited},
                "extensions": {"fileSize": len(data)},
                "_links": {"download": f"/download/attachments/{page.id}/{name}?api=v2"},
            }
            for number, (name, data) in enumerate(page.extra.get("files", {}).items())
        ]

    def storage(self, page):
        return {"body": {"storage": {"value": f"<p>{self.body(page)}</p>"}}}

    def _readers(self, page):
        groups = [{"name": "managers"}] if page.restricted else []
        return {"read": {"restrictions": {"user": {"results": []}, "group": {"results": groups}}}}

    async def _user(self, _request):
        return {"type": self.account}

    async def _restrictions(self, request):
        page = self.page(request.match_info["id"])
        if page.extra.get("hides_restrictions"):
            raise web.HTTPForbidden
        return self._readers(page)

    async def download(self, request):
        if self.downloads_from:
            raise web.HTTPFound(self.downloads_from)
        page = self.page(request.match_info["id"])
        names = {each["id"]: each["title"] for each in self.attachments(page)}
        name = request.match_info.get("name") or names[request.match_info["file"]]
        return web.Response(body=page.extra["files"][name])

    async def files(self, request):
        return {"results": self.attachments(self.page(request.match_info["id"]))}


class ConfluenceCloud(_Confluence):
    context, root = "/wiki", "/wiki/spaces/HR/overview"
    next_host = ""

    def own_routes(self):
        return {
            "/api/v2/spaces": self._spaces,
            "/api/v2/pages": self._list,
            "/api/v2/pages/{id}": self._page,
            "/api/v2/pages/{id}/ancestors": self._above,
            "/api/v2/pages/{id}/attachments": self.files,
            "/rest/api/content/search": self._search,
            # The attachment's own download link no longer takes a token.
            "/rest/api/content/{id}/child/attachment/{file}/download": self.download,
        }

    def env(self):
        return super().env() | {"CONFLUENCE_EMAIL": EMAIL}

    def admits(self, request):
        login = base64.b64encode(f"{EMAIL}:{self.secret}".encode()).decode()
        return request.headers.get("Authorization") == f"Basic {login}"

    def _v2(self, page):
        version = {"number": page.version, "createdAt": page.edited}
        parent = page.parent and str(page.parent)
        return self.row(page) | {"version": version, "parentId": parent, "spaceId": "7"}

    async def _spaces(self, request):
        return {"results": [{"id": "7", "key": "HR"}] if request.query["keys"] == "HR" else []}

    async def _list(self, request):
        assert (request.query["space-id"], request.query.get("body-format")) == ("7", None)
        pages, after = self.cut(self.listed(), request.query.get("cursor"))
        links = {"next": f"{self.next_host}/wiki/api/v2/pages?cursor={after}"} if after else {}
        return {"results": [self._v2(page) for page in pages], "_links": links}

    async def _page(self, request):
        page = self.page(request.match_info["id"])
        return self._v2(page) | (self.storage(page) if "body-format" in request.query else {})

    async def _above(self, request):
        return {"results": self.ancestors(self.page(request.match_info["id"]))}

    async def _search(self, request):
        if not self.expands:
            raise web.HTTPGone
        pages = map(self.page, re.findall(r"\d+", request.query["cql"]))
        return {"results": [self.expanded(page) for page in pages]}


class ConfluenceDataCenter(_Confluence):
    context, root = "/confluence", "/confluence/display/HR"

    def own_routes(self):
        return {
            "/download/attachments/{id}/{name}": self.download,
            "/rest/api/space/HR": self._space,
            "/rest/api/content": self._list,
            "/rest/api/content/{id}": self._page,
            "/rest/api/content/{id}/child/attachment": self.files,
        }

    def throttled(self, seconds):
        return web.Response(status=403, headers={"Retry-After": str(seconds)})

    async def _space(self, _request):
        return {"key": "HR"}

    async def _list(self, request):
        """Its `next` skips as many as were asked for, although it gave fewer."""
        assert "body" not in request.query["expand"]
        pages, more = self.cut(self.listed(), start := request.query.get("start", 0))
        after = int(start) + int(request.query["limit"])
        links = {"next": f"/rest/api/content?start={after}"} if more else {}
        return {"results": [self.expanded(page) for page in pages], "_links": links}

    async def _page(self, request):
        page = self.page(request.match_info["id"])
        body = self.storage(page) if "body.storage" in request.query["expand"] else {}
        return self.expanded(page) | {"space": {"key": "HR"}} | body
