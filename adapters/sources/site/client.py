"""Requests to one origin, within its robots.txt and our limits."""

import asyncio
import os
import time
from dataclasses import dataclass
from http.client import responses

import aiohttp
from protego import Protego
from yarl import URL

from adapters.formats import format_for_media, limits
from adapters.formats.content import DISALLOWED
from adapters.http import REDIRECTS, proxy_for
from adapters.sources.site.addresses import resolve, same_origin
from adapters.sources.site.pages import LOGIN, Download, is_login_address
from core.errors import ScanError

_AGENT = "Redraft"
_MAX_REDIRECTS = 10
_MAX_FAULTS_IN_A_ROW = 10
_MAX_RETRY_AFTER = 60
_ROBOTS_BYTES = 500 * 1024  # As much as RFC 9309 has a crawler parse.


@dataclass(frozen=True, slots=True)
class FetchFailure:
    cause: str
    gone: bool = False
    """The site says that there is no such page."""
    transient: bool = False
    """The site is in trouble, and may give the page another time."""


class SiteClient:
    """Blocking. Raises `ScanError` at a limit of the whole site, and once the site seems down.

    Requests run on a loop of their own, because a blocking client times only each read, and so
    would wait for ever on a server that trickles.
    """

    def __init__(self, site: URL) -> None:
        self._site = site
        self._robots = Protego.parse("")
        self._deadline = time.monotonic() + limits.MAX_SITE_SECONDS
        self._bytes = self._faults = 0
        self._loop = asyncio.Runner()
        self._session = self._loop.run(self._open())

    def close(self) -> None:
        with self._loop:
            self._loop.run(self._session.close())

    def obey_robots(self) -> list[str]:
        """Gives the sitemaps that robots.txt names."""
        reply = self.get(self._site.with_path("/robots.txt"))
        if isinstance(reply, Download):
            self._robots = Protego.parse(reply.data[:_ROBOTS_BYTES].decode("utf-8-sig", "replace"))
        elif reply.transient:  # RFC 9309: a missing file allows all, an unreachable one nothing.
            raise ScanError(f"Can't read {self._site}: {reply.cause}, on asking for robots.txt.")
        return list(self._robots.sitemaps)

    def get(self, url: URL) -> Download | FetchFailure:
        result = self._follow(url)
        self._faults = (
            self._faults + 1 if isinstance(result, FetchFailure) and result.transient else 0
        )
        if isinstance(result, FetchFailure) and self._faults >= _MAX_FAULTS_IN_A_ROW:
            raise self._stopped(f"it seems to be down ({result.cause})")
        return result

    def _follow(self, url: URL) -> Download | FetchFailure:
        for _ in range(_MAX_REDIRECTS):
            if not same_origin(url, self._site):
                if is_login_address(url):
                    return FetchFailure(LOGIN)
                return FetchFailure(f"leads to another site, {url.with_query(None)}")
            if not self._robots.can_fetch(str(url), _AGENT):
                return FetchFailure(DISALLOWED)
            self._wait(self._robots.crawl_delay(_AGENT) or 0)
            result = self._loop.run(self._attempt(url))
            if not isinstance(result, URL):
                return result
            url = result
        return FetchFailure("redirects without end")

    def _wait(self, seconds: float) -> None:
        if time.monotonic() + seconds >= self._deadline:
            raise self._stopped(f"it takes over {limits.MAX_SITE_SECONDS / 60:g} minutes")
        if self._bytes > limits.MAX_SITE_BYTES:
            raise self._stopped(f"it is {limits.too_large(limits.MAX_SITE_BYTES)}")
        time.sleep(seconds)

    def _stopped(self, reason: str) -> ScanError:
        return ScanError(f"Can't read all of {self._site}: {reason}.")

    async def _open(self) -> aiohttp.ClientSession:
        return aiohttp.ClientSession(
            headers={"User-Agent": _AGENT},
            timeout=aiohttp.ClientTimeout(total=limits.MAX_REQUEST_SECONDS),
            proxy=proxy_for(self._site),
        )

    async def _attempt(self, url: URL, *, again: bool = True) -> Download | FetchFailure | URL:
        try:
            async with self._session.get(url, allow_redirects=False) as response:
                pause = response.headers.get("Retry-After", "")[:9]
                asked_to_wait = response.status in (429, 503) and pause.isdecimal()
                if not (again and asked_to_wait and int(pause) <= _MAX_RETRY_AFTER):
                    return await self._read(url, response)
        except (TimeoutError, aiohttp.ClientError, UnicodeError) as error:
            return FetchFailure(network_cause(error), transient=True)
        await asyncio.sleep(int(pause))
        return await self._attempt(url, again=False)

    async def _read(
        self, url: URL, response: aiohttp.ClientResponse
    ) -> Download | FetchFailure | URL:
        status = response.status
        if status in REDIRECTS:
            target = resolve(url, response.headers.get("Location", ""))
            return target or FetchFailure("redirects to something other than a web page")
        if status != 200:
            cause = LOGIN if status == 401 else f"HTTP {status} {responses.get(status, '')}".strip()
            transient = status >= 500 or status in (408, 429)
            return FetchFailure(cause, gone=status in (404, 410), transient=transient)
        reader = format_for_media(response.content_type, url.name)
        limit = reader.max_bytes if reader else limits.MAX_TEXT_BYTES
        if (response.content_length or 0) > limit:
            return FetchFailure(limits.too_large(limit))
        data = bytearray()
        async for chunk in response.content.iter_chunked(limits.MEGABYTE):
            data += chunk
            self._bytes += len(chunk)
            if len(data) > limit:
                return FetchFailure(limits.too_large(limit))
        return Download(url, bytes(data), reader)


def network_cause(error: Exception) -> str:
    """In our own words: aiohttp's may quote a proxy's address with its password."""
    if isinstance(error, TimeoutError):
        return f"no whole answer within {limits.MAX_REQUEST_SECONDS:g} seconds"
    if isinstance(error, aiohttp.ClientSSLError):
        return "no secure connection: its certificate or TLS set-up was not accepted"
    if isinstance(error, aiohttp.ClientConnectorDNSError | UnicodeError):
        return "its host name was not found"
    if isinstance(error, aiohttp.ClientConnectorError):
        return os.strerror(error.errno).lower() if error.errno else "no connection"
    return f"the answer broke off ({type(error).__name__})"
