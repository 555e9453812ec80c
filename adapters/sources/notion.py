"""A Notion page or database, with the pages and rows beneath it."""

import re
import time
from collections.abc import AsyncIterator, Mapping
from datetime import datetime
from functools import partial
from uuid import UUID

from adapters.sources import notion_html
from adapters.sources.api import Json, ServiceError
from adapters.sources.connector import Connector, Entry, Fetched, Listed
from core.errors import ScanError
from core.knowledge.document import Skipped

_ID = re.compile(r"([0-9a-f]{8}(?:-?[0-9a-f]{4}){3}-?[0-9a-f]{12})/?$", re.I)
_HOSTS = (".notion.so", ".notion.com", ".notion.site")
_PAGES = "https://www.notion.so/"
_OUR_PATH = re.compile(rf"{_PAGES}[0-9a-f]{{32}}")
_SETTLING_SECONDS = 75
"""Edit times are cut to the minute, so a page read within it may change without a new time."""
_MAX_DEPTH = 50
_BATCH = 100


class Notion(Connector):
    """Notion's search lists what is shared without reading any page, but it misses some.

    So databases are queried too, the children of each page that is read are looked up, and so is
    each indexed page that the search left out.
    """

    service = "Notion"
    fix = (
        "Check that NOTION_TOKEN is a current secret of an integration that may read content, "
        "and that the page has that integration among its Connections."
    )

    def read_url(self, api_url: str | None) -> str:
        found = _ID.search(self.url.query.get("p") or self.url.path)
        if not found or not (api_url or f".{self.url.host}".endswith(_HOSTS)):
            raise self.bad_url("the link of a page or a database, from Notion's Copy link")
        self._root_id = str(UUID(found[1]))
        return f"{(api_url or 'https://api.notion.com').removesuffix('/v1')}/v1"

    async def sign_in(self) -> dict[str, str]:
        token = self.credential("NOTION_TOKEN")
        return {"Authorization": f"Bearer {token}", "Notion-Version": "2026-03-11"}

    async def locate(self) -> None:
        """A link doesn't say whether it is a page's or a database's."""
        try:
            self._root: Json = await self.api.get(f"pages/{self._root_id}")
        except ServiceError as error:
            if error.status not in (400, 404):
                raise
            self._root = await self.api.get(f"databases/{self._root_id}")

    async def listing(self, known: Mapping[str, str]) -> AsyncIterator[list[Entry]]:
        if _is_trashed(self._root):
            return
        self._inside = {self._root_id: True}
        self._parents: dict[str, tuple[str, str] | None] = {}
        self._linked: set[tuple[str, str]] = set()
        self._is_complete = True
        self._visited: set[str] = set()
        found = [self._slim(self._root), *[self._slim(r) async for r in self._results("search")]]
        for start in range(0, len(found), _BATCH):
            yield await self._entries(found[start : start + _BATCH])
        # A crawl of the same url may have left other paths behind.
        ours = (path.removeprefix(_PAGES) for path in known if _OUR_PATH.fullmatch(path))
        self._linked |= {("pages", str(UUID(page))) for page in ours}
        while missed := sorted(each for each in self._linked if each[1] not in self._visited):
            yield await self._look_up(missed[:_BATCH])
        if not self._is_complete:
            raise ScanError(
                "Notion cut a listing short, as it does at 10,000 results. "
                "Share fewer pages with the integration, or split the database."
            )

    async def _look_up(self, missed: list[tuple[str, str]]) -> list[Entry]:
        replies = await self.each(self.api.find(f"{kind}/{each}") for kind, each in missed)
        entries = await self._entries([self._slim(r) for r in replies if isinstance(r, dict)])
        for (kind, each), reply in zip(missed, replies, strict=True):
            self._visited.add(each)
            # A 400 is for a linked view of a database, whose rows belong to the original.
            if isinstance(reply, ServiceError) and (kind, reply.status) != ("databases", 400):
                entries.append(Skipped(path=_path(each), cause=str(reply)))
        return entries

    async def _entries(self, objects: list[Json]) -> list[Entry]:
        """The pages among these, and the rows of the databases, if they lie under the root."""
        entries: list[Entry] = []
        for each in objects:
            if each["id"] in self._visited:
                continue
            self._visited.add(each["id"])
            if _is_trashed(each) or not await self._lies_inside(each["id"]):
                continue
            if each["object"] == "page":
                entries.append(self._listed(each))
            elif each["object"] == "database":
                for source in each["data_sources"]:
                    self._inside[source["id"]] = True
                    entries += await self._entries([source | {"object": "data_source"}])
            else:
                entries += await self._entries(await self._rows(each["id"]))
        return entries

    async def _rows(self, source: str) -> list[Json]:
        try:
            return [self._slim(row) async for row in self._results(f"data_sources/{source}/query")]
        except ServiceError as error:
            if error.status != 404:  # A database can link to rows that aren't shared.
                raise
            return []

    def _slim(self, found: Json) -> Json:
        """Note its parent, and keep little else: a workspace's pages are all in memory at once."""
        self._parents[found["id"]] = _parent(found)
        kept = ("object", "id", "in_trash", "archived", "is_archived", "data_sources")
        slim = {key: found[key] for key in kept if key in found}
        if found["object"] == "page":
            slim["summary"] = notion_html.summary(found)
        return slim

    async def _lies_inside(self, start: str) -> bool:
        chain: list[str] = []
        place: tuple[str, str] | None = ("pages", start)
        while place and place[1] not in self._inside and place[1] not in chain:
            kind, each = place
            chain.append(each)
            if each not in self._parents:
                found = await self.api.find(f"{kind}/{each}")
                self._parents[each] = _parent(found) if found else None
            place = self._parents[each]
        is_inside = bool(place and self._inside.get(place[1]))
        self._inside |= dict.fromkeys(chain, is_inside)
        return is_inside

    def _listed(self, page: Json) -> Listed:
        summary: notion_html.PageSummary = page["summary"]
        age = time.time() - datetime.fromisoformat(summary.edited).timestamp()
        version = summary, time.time() if age < _SETTLING_SECONDS else None
        return Listed(_path(page["id"]), version, partial(self._fetch, page["id"], summary))

    async def _fetch(self, page: str, summary: notion_html.PageSummary) -> Fetched:
        body = summary.properties + notion_html.blocks(await self._blocks(page))
        url = summary.url or _path(page)
        return Fetched.page(summary.title, body, url=url, updated=summary.edited)

    async def _blocks(self, parent: str, depth: int = 0) -> list[Json]:
        """The blocks inside a page or a block, each with its own under "children"."""
        if depth > _MAX_DEPTH:
            raise ServiceError("nested too deeply")
        blocks = [each async for each in self._results(f"blocks/{parent}/children")]
        for block in blocks:
            if block["type"] in ("child_page", "child_database"):
                self._linked.add((f"{block['type'].removeprefix('child_')}s", block["id"]))
            elif block.get("has_children"):
                try:
                    block["children"] = await self._blocks(block["id"], depth + 1)
                except ServiceError as error:
                    # A synced block's original may not be shared, and some kinds have no API.
                    if error.status not in (400, 404):
                        raise
                    block["children"] = [{"type": "unsupported", "unsupported": {}}]
        return blocks

    async def _results(self, path: str) -> AsyncIterator[Json]:
        query: Json = {"page_size": 100}
        cursors = set()
        while True:
            send = self.api.get if path.startswith("blocks/") else self.api.post
            reply = await send(path, query)
            for each in reply["results"]:
                yield each
            self._is_complete &= (reply.get("request_status") or {}).get("type") != "incomplete"
            if not reply["has_more"]:
                return
            if (cursor := reply["next_cursor"]) in cursors:
                raise ScanError("Notion's listing runs in a circle.")
            cursors.add(cursor)
            query["start_cursor"] = cursor


def _path(page: str) -> str:
    return _PAGES + page.replace("-", "")


def _is_trashed(found: Json) -> bool:
    return any(found.get(key) for key in ("in_trash", "archived", "is_archived"))


def _parent(found: Json) -> tuple[str, str] | None:
    """The API's name for the parent's kind, and its id. None at the top of the workspace."""
    parent = found["parent"]
    kinds = ("database", "data_source", "page", "block")
    return next(((f"{k}s", parent[f"{k}_id"]) for k in kinds if parent.get(f"{k}_id")), None)
