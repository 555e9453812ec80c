"""Requests to a MediaWiki's api.php, and what it answers."""

from dataclasses import dataclass
from importlib import metadata
from typing import Any, Literal

import aiohttp
from pydantic import ValidationError
from yarl import URL

from adapters.http import REDIRECTS, proxy_for, retry_after
from core.value import Value

MAX_BYTES = 2 * 1024 * 1024
_MAX_REDIRECTS = 3
_MAX_RETRY_AFTER = 24 * 3600
# No `maxlag`: it makes batch jobs give way to people, and here a person is waiting.
_QUERY = {"action": "query", "format": "json", "formatversion": "2", "errorformat": "bc"}


@dataclass(frozen=True, slots=True)
class WikiFailure:
    kind: Literal["unreachable", "busy", "denied", "moved", "not_a_wiki", "no_extracts", "request"]
    """`request`: only this request failed, and others may work."""
    cause: str
    """In our own words: those of the wiki or of aiohttp may quote a search or a password."""
    retry_after: float = 0.0


class WikiPage(Value):
    title: str
    ns: int | None = None
    lastrevid: int = 0
    """Zero if there is no such page."""
    canonicalurl: str = ""
    index: int = 0
    """Its place among a search's hits."""
    pageprops: dict[str, Any] = {}
    extract: str | None = None

    @property
    def is_article(self) -> bool:
        return self.ns == 0 and self.lastrevid > 0 and "disambiguation" not in self.pageprops


class WikiQuery(Value):
    pages: tuple[WikiPage, ...] = ()
    normalized: tuple[dict[str, Any], ...] = ()
    converted: tuple[dict[str, Any], ...] = ()
    redirects: tuple[dict[str, Any], ...] = ()
    general: dict[str, Any] = {}
    extensions: tuple[dict[str, Any], ...] = ()

    def article(self, title: str) -> WikiPage | None:
        """The article that a title in the request leads to."""
        for step in (*self.normalized, *self.converted, *self.redirects):
            if step.get("from") == title:
                title = str(step.get("to"))
        return next((page for page in self.pages if page.title == title and page.is_article), None)


class _Reply(Value):
    batchcomplete: bool = False
    query: WikiQuery | None = None
    error: dict[str, Any] = {}


class WikiApi:
    """Sends queries. The caller sets the time limit and keeps the queue."""

    def __init__(self, url: str, *, contact: str | None) -> None:
        self._url = url
        self._contact = contact
        self._session: aiohttp.ClientSession | None = None

    async def query(self, **parameters: str) -> WikiQuery | WikiFailure:
        try:
            url = URL(self._url).with_user(None).with_fragment(None)
            return await self._get(url.update_query(_QUERY | parameters))
        except aiohttp.ClientSSLError:
            return WikiFailure("unreachable", "its certificate or TLS set-up was not accepted")
        except (aiohttp.ClientError, OSError, ValueError) as error:
            return WikiFailure("unreachable", f"the connection failed ({type(error).__name__})")

    async def close(self) -> None:
        if self._session:
            await self._session.close()
            self._session = None

    async def _get(self, url: URL) -> WikiQuery | WikiFailure:
        self._session = self._session or aiohttp.ClientSession(
            headers={"User-Agent": _user_agent(self._contact), "Accept-Encoding": "gzip"},
            cookie_jar=aiohttp.DummyCookieJar(),
        )
        headers = _authorization(URL(self._url))
        for _ in range(_MAX_REDIRECTS + 1):
            async with self._session.get(
                url, headers=headers, proxy=proxy_for(url), allow_redirects=False
            ) as response:
                if response.status not in REDIRECTS:
                    return await _read(response)
                target = url.join(URL(response.headers.get("Location", "")))
            if not _stays_on_site(url, target):
                return WikiFailure("moved", "it redirects to another site")
            url = target.with_user(None)
        return WikiFailure("moved", "it redirects without end")


def _user_agent(contact: str | None) -> str:
    """Names the operator as the contact. With the project's, all would share one rate limit."""
    try:
        name = f"Redraft/{metadata.version('redraft')}"
    except metadata.PackageNotFoundError:  # Run from a checkout, as on Heroku.
        name = "Redraft/0"
    operator = f" ({contact})" if contact else ""
    return f"{name}{operator} aiohttp/{aiohttp.__version__}"


def _authorization(url: URL) -> dict[str, str]:
    if not (url.user or url.password):
        return {}
    return {"Authorization": aiohttp.encode_basic_auth(url.user or "", url.password or "")}


def _stays_on_site(url: URL, target: URL) -> bool:
    before, after = (url.scheme, url.port), (target.scheme, target.port)
    to_https = (before, after) == (("http", 80), ("https", 443))
    return url.raw_host == target.raw_host and (before == after or to_https)


async def _read(response: aiohttp.ClientResponse) -> WikiQuery | WikiFailure:
    status, wait = response.status, min(retry_after(response.headers), _MAX_RETRY_AFTER)
    cause = f"it answers with HTTP {status}"
    if status == 429:
        return WikiFailure("busy", cause, wait)
    if status in (401, 403):
        return WikiFailure("denied", cause, wait)
    if status != 200:
        return WikiFailure("unreachable" if status >= 500 else "not_a_wiki", cause, wait)
    data = bytearray()
    async for chunk in response.content.iter_chunked(64 * 1024):
        data += chunk
        if len(data) > MAX_BYTES:
            is_json = response.content_type == "application/json"
            return WikiFailure("request" if is_json else "not_a_wiki", "its answer is too large")
    return _parse(data, wait)


def _parse(data: bytearray, wait: float) -> WikiQuery | WikiFailure:
    try:
        # A byte order mark at the start of LocalSettings.php ends up in every answer.
        reply = _Reply.model_validate_json(data.removeprefix(b"\xef\xbb\xbf"))
    except ValidationError:
        reply = _Reply()
    match reply.error.get("code"):
        case "readapidenied":
            return WikiFailure("denied", "it lets only logged-in users read")
        case "ratelimited" | "maxlag":
            return WikiFailure("busy", "it asks for fewer requests", wait)
        case str(code):
            is_down = wait or code.startswith("internal_api_error")
            return WikiFailure(
                "unreachable" if is_down else "request", "its API reports an error", wait
            )
    if reply.query or reply.batchcomplete:  # A search without hits has no `query`.
        return reply.query or WikiQuery()
    return WikiFailure("not_a_wiki", "it does not answer as MediaWiki's API does")
