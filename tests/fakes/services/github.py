"""GitHub Enterprise Server with one repository, acme/app. A page is docs/TITLE.md."""

import base64
import time

from aiohttp import web

from tests.fakes.services.base import FakeService

_REPOSITORY = "/api/v3/repos/acme/app"


class GitHub(FakeService):
    kind, setting, root = "github", "GITHUB_TOKEN", "/acme/app/tree/release/2/docs"
    branch = "release/2"

    def routes(self):
        return [
            web.get(_REPOSITORY, self._repository),
            web.get(_REPOSITORY + "/git/trees/{name:.+}", self._tree),
            web.get(_REPOSITORY + "/git/blobs/{id}v{version}", self._blob),
            web.get(_REPOSITORY + "/commits", self._commits),
        ]

    def throttled(self, seconds):
        limit = {"x-ratelimit-remaining": "0", "x-ratelimit-reset": str(int(time.time() + seconds))}
        return web.json_response({}, status=403, headers=limit)

    def link(self, page):
        return f"{self.origin}/acme/app/blob/{self.branch}/{self._path(page)}"

    def _path(self, page):
        return page.extra.get("path", f"docs/{page.title}.md")

    async def _repository(self, _request):
        return {"default_branch": self.branch}

    async def _tree(self, request):
        """A recursive tree is cut short, as GitHub's is at 100,000 entries."""
        name = request.match_info["name"]
        if name != self.branch and not name.startswith("in:"):
            raise web.HTTPNotFound
        if name != self.branch and self.listing_breaks:
            raise web.HTTPInternalServerError
        folder = "" if name == self.branch else name.removeprefix("in:") + "/"
        entries = {}
        for page in self.pages.values():
            if page.published and (path := self._path(page)).startswith(folder):
                rest = path.removeprefix(folder)
                first = rest.partition("/")[0]
                if first != rest:
                    entries[first] = {
                        "type": "tree",
                        "mode": "040000",
                        "sha": f"in:{folder}{first}",
                    }
                if first == rest or "recursive" in request.query:
                    blob = {"type": "blob", "mode": "100644", "size": len(page.text)}
                    entries[rest] = blob | {"sha": f"{page.id}v{page.version}"}
        tree = [entry | {"path": path} for path, entry in entries.items()]
        is_cut = "recursive" in request.query and len(tree) > self.page_size
        return {"tree": tree[: self.page_size] if is_cut else tree, "truncated": is_cut}

    async def _blob(self, request):
        text = self.body(self.page(request.match_info["id"]))
        return {"encoding": "base64", "content": base64.encodebytes(text.encode()).decode()}

    async def _commits(self, request):
        page = next(p for p in self.pages.values() if self._path(p) == request.query["path"])
        return [{"commit": {"committer": {"date": page.edited}}}]
