"""Requests to one service's API, with its credential, within its rate limits."""

import asyncio
import json
import math
import re
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass
from http.client import responses
from typing import Any

import aiohttp
from yarl import URL

from adapters.formats import limits
from adapters.http import REDIRECTS, proxy_for, retry_after
from adapters.sources.site.addresses import resolve, same_origin
from adapters.sources.site.client import network_cause
from core.errors import ScanError

Json = dict[str, Any]
Query = Mapping[str, str | int]

_AT_ONCE = 4
_ATTEMPTS = 3
_THROTTLED_ATTEMPTS = 7
_FIRST_PAUSE_SECONDS = 1.0
_LONGEST_PAUSE_SECONDS = 300
_MAX_OUTAGES_IN_A_ROW = 10
_MAX_REDIRECTS = 5
_RATE_LIMITED = re.compile(rb"rate ?limit", re.I)


class ServiceError(ScanError):
    """One request failed, and others may not. A plain `ScanError` ends the sync."""

    def __init__(self, message: str, status: int = 0) -> None:
        super().__init__(message)
        self.status = status


@dataclass(frozen=True, slots=True)
class _Response:
    status: int
    headers: Mapping[str, str]
    body: bytes

    @property
    def is_throttled(self) -> bool:
        """GitHub, Google and Confluence Data Center also say so with a 403."""
        if self.status != 403:
            return self.status in (429, 529)
        told = "retry-after" in self.headers or self._is_spent or _RATE_LIMITED.search(self.body)
        return bool(told)

    @property
    def pause(self) -> float:
        reset = self.headers.get("x-ratelimit-reset", "")
        until_reset = int(reset[:12]) - time.time() if self._is_spent and reset.isdecimal() else 0
        return retry_after(self.headers) or max(until_reset, 0)

    @property
    def _is_spent(self) -> bool:
        return self.headers.get("x-ratelimit-remaining") == "0"


class ServiceApi:
    """Only the origin of `base` is given the credential.

    No error quotes a reply or a library's message, since either may repeat the credential.
    """

    def __init__(
        self, service: str, base: URL, *, sign_in: Callable[[], Awaitable[dict[str, str]]], fix: str
    ) -> None:
        """`sign_in` gives the headers for each request, and `fix` is the advice on a refusal."""
        self._service = service
        self._base = base
        self._sign_in = sign_in
        self._fix = fix
        self._resume_at = 0.0

    @asynccontextmanager
    async def opened(self) -> AsyncIterator[None]:
        async with aiohttp.ClientSession(
            headers={"User-Agent": "Redraft"},
            timeout=aiohttp.ClientTimeout(total=limits.MAX_REQUEST_SECONDS),
            cookie_jar=aiohttp.DummyCookieJar(),
        ) as self._session:
            self._slots = asyncio.Semaphore(_AT_ONCE)
            self._outages = 0
            self._headers = await self._sign_in()
            yield

    async def get(self, path: str, query: Query | None = None) -> Any:
        return self._parsed(await self._call(self.url(path, query)))

    async def find(self, path: str, query: Query | None = None) -> Any:
        """As `get`, but None if there is no such thing, or none for this account."""
        try:
            return await self.get(path, query)
        except ServiceError as error:
            if error.status != 404:
                raise
            return None

    async def post(self, path: str, body: Json) -> Any:
        return self._parsed(await self._call(self.url(path), json=body))

    async def download(self, path: str, query: Query | None = None) -> bytes:
        """Files often lie on another host, so a redirect is followed there, without credential."""
        return await self._call(self.url(path, query), is_download=True)

    async def bearer(self, url: URL, **grant: Any) -> dict[str, str]:
        """Trade an OAuth grant, given as `data` or `json`, for the header of its access token."""
        reply = await self._attempt(url, {}, grant)
        if reply.status != 200:
            raise ScanError(str(self._failure(reply.status, refusals=range(400, 500))))
        return {"Authorization": f"Bearer {self._parsed(reply.body)['access_token']}"}

    def url(self, path: str, query: Query | None = None) -> URL:
        joined = "/".join(part.strip("/") for part in (str(self._base), path) if part)
        return URL(joined).update_query(query or {})

    async def _call(self, url: URL, *, is_download: bool = False, **body: Any) -> bytes:
        renewed = False
        for _ in range(_MAX_REDIRECTS):
            is_own = same_origin(url, self._base)
            reply = await self._attempt(url, self._headers if is_own else {}, body)
            if reply.status == 200:
                return reply.body
            if reply.status == 401 and is_own:
                if renewed:  # Downloads can have rules of their own, so one fails alone.
                    raise self._failure(401) if is_download else ScanError(str(self._failure(401)))
                # An access token can run out in the middle of a long sync.
                self._headers, renewed = await self._sign_in(), True
                continue
            if reply.status not in REDIRECTS:
                raise self._failure(reply.status)
            target = resolve(url, reply.headers.get("location", ""))
            if not target or not (is_download or same_origin(target, self._base)):
                raise ServiceError(
                    f"{self._service} redirects to another site, perhaps for a login. "
                    f"Set api_url if its API lives there. {self._fix}"
                )
            url = target
        raise ServiceError(f"{self._service} redirects without end.")

    async def _attempt(self, url: URL, headers: dict[str, str], body: Json) -> _Response:
        """Send a request again while the service throttles or fails, up to a limit."""
        attempt = 0
        while True:
            backoff = _FIRST_PAUSE_SECONDS * 2**attempt
            attempt += 1
            try:
                reply = await self._send(url, headers, body)
            except (TimeoutError, aiohttp.ClientError, UnicodeError) as error:
                if attempt >= _ATTEMPTS:
                    raise self._outage(network_cause(error)) from None
                await asyncio.sleep(backoff)
                continue
            if reply.is_throttled:
                self._pause(reply.pause or backoff)
                if attempt >= _THROTTLED_ATTEMPTS:
                    raise self._rate_limited()
            elif reply.status >= 500 and attempt < _ATTEMPTS:
                self._pause(reply.pause)
                await asyncio.sleep(backoff)
            elif reply.status in (502, 503, 504):
                raise self._outage(f"HTTP {reply.status}")
            else:
                self._outages = 0
                return reply

    async def _send(self, url: URL, headers: dict[str, str], body: Json) -> _Response:
        async with self._slots:
            if self._outages >= _MAX_OUTAGES_IN_A_ROW:
                raise self._outage("it seems to be down")
            while (pause := self._resume_at - time.monotonic()) > 0:
                if pause > _LONGEST_PAUSE_SECONDS:
                    raise self._rate_limited()
                await asyncio.sleep(pause)
            async with self._session.request(
                "POST" if body else "GET",
                url,
                headers=headers,
                allow_redirects=False,
                proxy=proxy_for(url),
                **body,
            ) as response:
                data = bytearray()
                async for chunk in response.content.iter_chunked(limits.MEGABYTE):
                    data += chunk
                    if len(data) > limits.MAX_REPLY_BYTES:
                        raise ServiceError(limits.too_large(limits.MAX_REPLY_BYTES))
                return _Response(response.status, response.headers, bytes(data))

    def _pause(self, seconds: float) -> None:
        """Hold back every request, also those of the next sync: a limit is the account's."""
        self._resume_at = max(self._resume_at, time.monotonic() + seconds)

    def _parsed(self, body: bytes) -> Any:
        try:
            return json.loads(body)
        except ValueError:
            raise ServiceError(
                f"{self._service} answered with something other than JSON, perhaps a login page. "
                "Check the source's url and api_url."
            ) from None

    def _failure(self, status: int, refusals: range = range(401, 405)) -> ServiceError:
        said = f"{self._service} answered {status} {responses.get(status, '')}".strip()
        return ServiceError(f"{said}. {self._fix}" if status in refusals else f"{said}.", status)

    def _outage(self, cause: str) -> ScanError:
        self._outages += 1
        kind = ScanError if self._outages >= _MAX_OUTAGES_IN_A_ROW else ServiceError
        return kind(
            f"{self._service} can't be reached at {self._base.host}: {cause}. "
            "The next sync tries again."
        )

    def _rate_limited(self) -> ScanError:
        minutes = math.ceil((self._resume_at - time.monotonic()) / 60)
        return ScanError(
            f"{self._service}'s rate limit is used up for about {minutes} min. "
            "The next sync goes on from here."
        )
