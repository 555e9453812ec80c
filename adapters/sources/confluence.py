"""A Confluence space or page tree, with its attachments, on Cloud or Data Center."""

import base64
import re
from collections.abc import AsyncIterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from urllib.parse import quote, unquote_plus

from yarl import URL

from adapters.sources.api import Json, ServiceError
from adapters.sources.connector import Connector, Entry, Fetched, Listed, is_document
from core.errors import ScanError
from core.knowledge.document import Restricted, Skipped

_ADDRESSES = (
    r"/(?:pages|spaces)/\w+\.action",
    r"/spaces/(?P<key>[^/]+)(?:/overview|/pages)?",
    r"/spaces/(?P<key>[^/]+)/(?:pages|folder)(?:/edit(?:-v2)?)?/(?P<pageId>\d+)(?:/.*)?",
    r"/display/(?P<key>[^/]+)(?:/(?P<title>[^/]+))?",
    r"/x/(?P<short>[A-Za-z0-9_-]{1,11})",
)
"""Each must match to the end, or the link of a blog post would publish its whole space."""
_EXPAND = (
    "version,ancestors,children.attachment.version,"
    "restrictions.read.restrictions.user,restrictions.read.restrictions.group"
)
_BATCH = 50


@dataclass(slots=True)
class _Page:
    """What a listing says of a page. None stands for what it left unsaid."""

    id: str
    title: str
    version: int
    parent: str | None
    ancestors: list[str] | None = None
    is_restricted: bool | None = None
    attachments: list[Entry] | None = None


class Confluence(Connector):
    """Cloud is read through the REST API's version 2, and Data Center through version 1."""

    service = "Confluence"
    fix = (
        "Check that CONFLUENCE_TOKEN has not expired, that its account may view the space, and on "
        "Cloud that CONFLUENCE_EMAIL is that account's. A scoped token needs api_url, and the "
        "scopes to read spaces, pages, attachments and restrictions."
    )

    def read_url(self, api_url: str | None) -> str:
        matches = (re.fullmatch(f"(?P<context>.*?){f}/?", self.url.raw_path) for f in _ADDRESSES)
        found = next(filter(None, matches), None)
        parts = found.groupdict() if found else {}
        named = {**self.url.query, **{k: unquote_plus(v) for k, v in parts.items() if v}}
        self._key = named.get("key") or named.get("spaceKey", "")
        self._root_id, self._root_title = named.get("pageId", ""), named.get("title", "")
        if short := parts.get("short"):
            self._root_id = _id_in_short_link(short)
        if not found or not (self._key or self._root_id):
            raise self.bad_url(
                "a space or a page, such as https://acme.atlassian.net/wiki/spaces/HR"
            )
        self._context = found["context"]
        self._site = f"{self.url.origin()}{self._context}"
        base = re.sub(r"/(?:api/v2|rest/api)$", "", api_url or self._site)
        lacks_context = self._context == "/wiki" or URL(base).path == "/"
        return base.removesuffix(self._context) + self._context if lacks_context else base

    async def sign_in(self) -> dict[str, str]:
        if not self.credentials:
            return {}
        token = self.credential("CONFLUENCE_TOKEN")
        if email := self.credentials.get("CONFLUENCE_EMAIL"):
            login = base64.b64encode(f"{email}:{token}".encode()).decode()
            return {"Authorization": f"Basic {login}"}
        return {"Authorization": f"Bearer {token}"}

    async def locate(self) -> None:
        self._space_id = await self._cloud_space() if self._context == "/wiki" else None
        if not self._space_id:  # Data Center may be installed under /wiki too.
            self._key = await self._data_center_space()
        if self.credentials and await self._is_anonymous():
            raise ScanError(f"Confluence did not accept the token. {self.fix}")

    async def listing(self, known: Mapping[str, str]) -> AsyncIterator[list[Entry]]:
        pages = await self._pages()
        titled = (page.id for page in pages.values() if page.title == self._root_title)
        root = self._root_id or (next(titled, "none") if self._root_title else "")
        chosen = []
        for page in pages.values():
            ancestors = await self._ancestors(page, pages)
            if not root or root in (page.id, *ancestors):
                chosen.append(page)
        if self._space_id:
            await self._expand(chosen)
        restricted: dict[str, bool | ServiceError] = {
            page.id: page.is_restricted for page in pages.values() if page.is_restricted is not None
        }
        for start in range(0, len(chosen), _BATCH):
            yield await self._entries(chosen[start : start + _BATCH], restricted)

    async def _cloud_space(self) -> str | None:
        if not self._key:
            page = await self.api.find(f"api/v2/pages/{self._root_id}")
            return page and str(page["spaceId"])
        if (reply := await self.api.find("api/v2/spaces", {"keys": self._key})) is None:
            return None
        if not reply["results"]:
            raise ScanError(f"Confluence shows this account no space {self._key}. {self.fix}")
        return str(reply["results"][0]["id"])

    async def _data_center_space(self) -> str:
        if self._key:
            await self.api.get(f"rest/api/space/{quote(self._key)}")
            return self._key
        page = await self.api.get(f"rest/api/content/{self._root_id}", {"expand": "space"})
        return str(page["space"]["key"])

    async def _is_anonymous(self) -> bool:
        """An open site may ignore a bad token, and the pages it then hides would seem deleted."""
        with suppress(ScanError):  # A scoped token needn't be allowed to ask.
            return bool((await self.api.get("rest/api/user/current")).get("type") == "anonymous")
        return False

    async def _pages(self) -> dict[str, _Page]:
        """The whole space, also for a tree: a page's ancestors may restrict it."""
        if self._space_id:
            rows = self._rows("api/v2/pages", {"space-id": self._space_id, "limit": 250})
        else:
            query = {"spaceKey": self._key, "type": "page", "expand": _EXPAND, "limit": _BATCH}
            rows = self._rows("rest/api/content", query)
        pages = {}
        async for row in rows:
            parent = str(row["parentId"]) if row.get("parentId") else None
            page = _Page(str(row["id"]), row["title"], row["version"]["number"], parent)
            pages[page.id] = self._expanded(page, row)
        return pages

    async def _expand(self, pages: list[_Page]) -> None:
        """Learn restrictions and attachments in bulk, which version 2 can't tell.

        This only saves requests: each page that the search leaves out is asked about alone.
        """
        with suppress(ScanError):
            for start in range(0, len(pages), _BATCH):
                batch = {page.id: page for page in pages[start : start + _BATCH]}
                query: Json = {"cql": f"id in ({','.join(batch)})", "expand": _EXPAND}
                reply = await self.api.get("rest/api/content/search", query | {"limit": _BATCH})
                for row in reply["results"]:
                    if page := batch.get(str(row["id"])):
                        self._expanded(page, row)

    def _expanded(self, page: _Page, row: Json) -> _Page:
        if "ancestors" in row:
            above = [str(each["id"]) for each in row["ancestors"]]
            page.ancestors = list(dict.fromkeys([*above, *(page.ancestors or ())]))
        read = row.get("restrictions", {}).get("read", {}).get("restrictions", {})
        if "user" in read and "group" in read:
            page.is_restricted = _names_anyone(read)
        files = row.get("children", {}).get("attachment")
        if files and len(files["results"]) < files.get("limit", 25) and not _next_link(files):
            page.attachments = self._attachments(page, files["results"])
        return page

    async def _ancestors(self, page: _Page, pages: dict[str, _Page]) -> list[str]:
        if page.ancestors is None:
            page.ancestors = []  # Ends a circle, which a move during the listing can make.
            if parent := pages.get(page.parent or ""):
                page.ancestors = [*await self._ancestors(parent, pages), parent.id]
            elif page.parent:  # A folder, for one.
                reply = await self.api.get(f"api/v2/pages/{page.id}/ancestors", {"limit": 250})
                page.ancestors = [*(str(each["id"]) for each in reply["results"]), page.parent]
        return page.ancestors

    async def _entries(
        self, pages: list[_Page], restricted: dict[str, bool | ServiceError]
    ) -> list[Entry]:
        """A page is restricted if it or an ancestor is. If that can't be told, it isn't read."""
        # Without a credential, Confluence lists only what everybody may read.
        checks = bool(self.credentials) and not self.restricted
        chains = {page.id: (page.id, *(page.ancestors or ())) if checks else () for page in pages}
        unknown = list({each for chain in chains.values() for each in chain} - restricted.keys())
        restricted.update(
            zip(unknown, await self.each(map(self._is_restricted, unknown)), strict=True)
        )
        entries: list[Entry] = []
        readable = []
        for page in pages:
            path = f"{self._site}/pages/viewpage.action?pageId={page.id}"
            verdicts = [restricted[each] for each in chains[page.id]]
            if True in verdicts:
                entries.append(Restricted(path=path, attachments=self._files_of(page)))
            elif error := next(filter(None, verdicts), None):
                entries += (Skipped(path=p, cause=str(error)) for p in (path, self._files_of(page)))
            else:
                version = page.version, page.title
                entries.append(Listed(path, version, partial(self._fetch, page.id)))
                readable.append(page)
        for page, files in zip(readable, await self.each(map(self._files, readable)), strict=True):
            if isinstance(files, ServiceError):
                entries.append(Skipped(path=self._files_of(page), cause=str(files)))
            else:
                entries += files
        return entries

    async def _is_restricted(self, content: str) -> bool:
        reply = await self.api.find(f"rest/api/content/{content}/restriction/byOperation")
        return reply is None or _names_anyone(reply["read"]["restrictions"])

    async def _files(self, page: _Page) -> list[Entry]:
        if page.attachments is not None:
            return page.attachments
        if self._space_id:
            rows = self._rows(f"api/v2/pages/{page.id}/attachments", {"limit": 250})
        else:
            rows = self._rows(f"rest/api/content/{page.id}/child/attachment", {"expand": "version"})
        return self._attachments(page, [row async for row in rows])

    def _files_of(self, page: _Page) -> str:
        return f"{self._site}/download/attachments/{page.id}"

    def _attachments(self, page: _Page, rows: list[Json]) -> list[Entry]:
        return [
            Listed(
                f"{self._files_of(page)}/{quote(row['title'], safe='')}",
                (str(row["id"]).removeprefix("att"), row["version"]["number"]),
                partial(self._download, page.id, row),
                row.get("fileSize") or row.get("extensions", {}).get("fileSize", 0),
            )
            for row in rows
            if row.get("status", "current") == "current" and is_document(row["title"])
        ]

    async def _fetch(self, page_id: str) -> Fetched:
        if self._space_id:
            page = await self.api.get(f"api/v2/pages/{page_id}", {"body-format": "storage"})
        else:
            query = {"expand": "body.storage,version"}
            page = await self.api.get(f"rest/api/content/{page_id}", query)
        body = page["body"]["storage"]["value"]
        return Fetched.page(page["title"], body, url=self._link(page), updated=_changed_at(page))

    async def _download(self, page_id: str, file: Json) -> Fetched:
        if self._space_id:  # Cloud's download links are for browsers, and refuse a token.
            path = f"rest/api/content/{page_id}/child/attachment/{file['id']}/download"
        else:
            path = URL(file["_links"]["download"]).raw_path_qs.removeprefix(f"{self._context}/")
        data = await self.api.download(path)
        url = self._link(file)
        return Fetched(name=file["title"], data=data, url=url, updated=_changed_at(file))

    def _link(self, row: Json) -> str:
        links = row.get("_links", {})
        link = links.get("webui") or row.get("webuiLink") or links.get("download")
        return self._site + (link or f"/pages/viewpage.action?pageId={row['id']}")

    async def _rows(self, path: str, query: Json) -> AsyncIterator[Json]:
        """Every current result. Only the query of a `next` link is used, and never its host."""
        query = query | {"status": "current"}
        positions = set()
        while True:
            reply = await self.api.get(path, query)
            for row in reply["results"]:
                if row.get("status", "current") == "current":
                    yield row
            if not (link := _next_link(reply)):
                return
            counted = int(query.get("start", 0)) + len(reply["results"])
            query = query | dict(URL(link).query)
            if "start" in query and "cursor" not in query and reply["results"]:
                query["start"] = counted  # Data Center caps `limit`, and then skips ahead too far.
            if (position := (query.get("cursor"), str(query.get("start")))) in positions:
                raise ScanError("Confluence's listing runs in a circle.")
            positions.add(position)


def _id_in_short_link(code: str) -> str:
    """What Copy link gives: the id's bytes in Base64, lowest first, without the trailing zeros."""
    return str(int.from_bytes(base64.b64decode(code.ljust(12, "A"), altchars="_-"), "little"))


def _next_link(reply: Json) -> str:
    return str(reply.get("_links", {}).get("next") or "")


def _names_anyone(restrictions: Json) -> bool:
    return bool(restrictions["user"]["results"] or restrictions["group"]["results"])


def _changed_at(row: Json) -> str:
    return str(row["version"].get("createdAt") or row["version"].get("when") or "")
