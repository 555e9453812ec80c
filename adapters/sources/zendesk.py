"""A Zendesk help centre's articles, in one locale."""

import re
from collections.abc import AsyncIterator, Mapping

from adapters.sources.api import Json
from adapters.sources.connector import Connector, Entry, Fetched, Listed
from core.errors import ScanError
from core.knowledge.document import Restricted

_ADDRESS = re.compile(
    r"(?:/hc(?:/(?P<locale>[a-z]{2,3}(?:-\w+)*)"
    r"(?:/(?P<part>(?:categories|sections|articles)/\d+)[^/]*)?)?)?/?",
    re.I,
)
_TOKEN_SECONDS = 7200


class Zendesk(Connector):
    service = "Zendesk"
    fix = (
        "Check the url. Unless the help centre is public, set ZENDESK_CLIENT_ID and "
        "ZENDESK_CLIENT_SECRET to those of a confidential OAuth client."
    )

    def read_url(self, api_url: str | None) -> str:
        if not (found := _ADDRESS.fullmatch(self.url.path)):
            raise self.bad_url("a help centre, such as https://acme.zendesk.com/hc/en-us")
        self._part = found["part"] or ""
        self._path = "/".join(filter(None, ["api/v2/help_center", found["locale"], self._part]))
        return (api_url or str(self.url.origin())).removesuffix("/api/v2")

    async def sign_in(self) -> dict[str, str]:
        if not self.credentials and not self.restricted:
            return {}
        grant = {
            "grant_type": "client_credentials",
            "client_id": self.credential("ZENDESK_CLIENT_ID"),
            "client_secret": self.credential("ZENDESK_CLIENT_SECRET"),
            "scope": "read",
            "expires_in": _TOKEN_SECONDS,
        }
        return await self.api.bearer(self.api.url("oauth/tokens"), json=grant)

    async def locate(self) -> None:
        """The listing has no root to look up, so its first page stands in."""
        if self._part.startswith("articles"):
            self._first = {"articles": [(await self.api.get(self._path))["article"]]}
        else:
            self._first = await self._page()

    async def listing(self, known: Mapping[str, str]) -> AsyncIterator[list[Entry]]:
        reply: Json = self._first
        cursors: set[str] = set()
        while True:
            yield [self._entry(each) for each in reply["articles"] if not each.get("draft")]
            if not (reply.get("meta", {}).get("has_more") or reply.get("next_page")):
                return
            if (cursor := reply["meta"]["after_cursor"]) in cursors:
                raise ScanError("Zendesk's list of articles runs in a circle.")
            cursors.add(cursor)
            reply = await self._page({"page[after]": cursor})

    async def _page(self, after: Mapping[str, str] | None = None) -> Json:
        query: Json = {"page[size]": 100, **(after or {})}
        return dict(await self.api.get(f"{self._path}/articles", query))

    def _entry(self, article: Json) -> Entry:
        path = f"{self.url.origin()}/hc/{article['locale']}/articles/{article['id']}"
        segment = article.get("user_segment_id") or article.get("user_segment_ids")
        if segment and not self.restricted:
            return Restricted(path=path)
        page = Fetched.page(
            article["title"] or "",
            article.get("body") or "",
            url=article.get("html_url") or path,
            updated=article.get("edited_at") or article.get("updated_at") or "",
        )

        async def fetch() -> Fetched:
            return page

        # The list holds each body. `updated_at` is no version, since a vote changes it too.
        return Listed(path, page, fetch)
