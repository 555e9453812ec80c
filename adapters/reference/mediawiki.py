"""Looks articles up in a MediaWiki, politely and within a few seconds."""

import asyncio
import logging
import time
from collections.abc import Sequence
from dataclasses import dataclass, field

from cachetools import TTLCache

from adapters.reference.api import WikiApi, WikiFailure, WikiPage, WikiQuery
from adapters.reference.extracts import sources_of
from adapters.reference.searches import WikiSearch
from core.knowledge.source import Source

_log = logging.getLogger(__name__)

MAX_ARTICLES = 4
CALL_SECONDS = 5.0
OUTAGE_SECONDS = 30.0
CACHE_SECONDS = 600.0
CACHED_ARTICLES = 32
# Shares of CALL_SECONDS: how long a call may queue, and how long the wiki must be silent to count
# as down. They add up to less than 1, so that a call that queued can still detect an outage.
_QUEUEING = 0.5
_SILENCE = 0.45

_ABOUT_PAGES = {
    "prop": "info|pageprops",
    "inprop": "url",
    "ppprop": "disambiguation",
    "redirects": "1",
}
_HITS = 50  # The stock search may not rank at all, so the best hit can be far down.

_Articles = TTLCache[tuple[str, int], list[Source]]  # By title and revision.


class _StopError(Exception):
    """No further request may be sent in this call."""


@dataclass(slots=True)
class _Lookup:
    """The articles that one call has read so far. They are returned even if it fails later."""

    articles: dict[str, list[Source]] = field(default_factory=dict)
    failed: bool = False


class MediaWiki:
    """Make one for the process: it holds the queue, the cache and the pause after an outage."""

    def __init__(self, url: str, *, contact: str | None) -> None:
        self._api = WikiApi(url, contact=contact)
        self._lock = asyncio.Lock()
        self._paused_until = 0.0
        self._asked_at = 0.0
        self._cache: _Articles = TTLCache(CACHED_ARTICLES, CACHE_SECONDS, time.monotonic)

    async def articles(self, searches: Sequence[str]) -> list[Source] | None:
        """The passages of a few articles. None if the wiki failed before giving any."""
        wanted = [search for search in dict.fromkeys(map(WikiSearch.of, searches)) if search.text]
        if not wanted:
            return []
        deadline = asyncio.get_running_loop().time() + CALL_SECONDS
        # Lock for the whole call: with a lock per request, a burst leaves every call half done.
        try:
            async with asyncio.timeout(CALL_SECONDS * _QUEUEING):
                await self._lock.acquire()
        except TimeoutError:
            _log.info("The reference was skipped: too many questions are waiting for it.")
            return None
        lookup = _Lookup()
        try:
            async with asyncio.timeout_at(deadline):
                await self._look_up(wanted[:MAX_ARTICLES], lookup)
        except TimeoutError:
            lookup.failed = True
            if time.monotonic() - self._asked_at >= CALL_SECONDS * _SILENCE:
                self._pause(WikiFailure("unreachable", "it does not answer in time"))
        except _StopError:
            lookup.failed = True
        finally:
            self._lock.release()
        sources = [source for article in lookup.articles.values() for source in article]
        return None if lookup.failed and not sources else sources

    async def close(self) -> None:
        await self._api.close()

    async def _look_up(self, searches: list[WikiSearch], lookup: _Lookup) -> None:
        """Surest first, since time may run out: exact titles, best hits, then runners-up."""
        named = WikiQuery()
        titles = dict.fromkeys(title for s in searches for title in (s.title, s.subject) if title)
        if titles:
            batch = "|".join(titles)
            named = await self._ask(lookup, titles=batch, converttitles="1", **_ABOUT_PAGES)
        unnamed = []
        for search in searches:
            if page := named.article(search.title):
                await self._read(page, lookup)
            else:
                unnamed.append(search)
        runners_up = []
        for search in unnamed:
            if pages := await self._search(search, named.article(search.subject), lookup):
                await self._read(pages[0], lookup)
                runners_up += pages[1:]
        for page in runners_up:
            await self._read(page, lookup)

    async def _search(
        self, search: WikiSearch, subject: WikiPage | None, lookup: _Lookup
    ) -> list[WikiPage]:
        """The hit with the likeliest title, and then the wiki's own first, unless that is sure.

        A title alone can mislead: "capital of Australia" shares no word with "Canberra".
        """
        hits = search.hits(await self._full_text(search.keywords, lookup))
        if not hits:
            found = await self._full_text(WikiSearch(search.subject).keywords, lookup)
            # With words left out, a mere mention is too little.
            hits = [(likeness, page) for likeness, page in search.hits(found) if likeness]
        if subject:
            hits.append((search.likeness(search.subject), subject))
        if not hits:
            return []
        likeness, best = max(hits, key=lambda hit: hit[0])
        return [best] if likeness == 1 else [best, hits[0][1]]

    async def _full_text(self, keywords: str, lookup: _Lookup) -> WikiQuery:
        if not keywords:
            return WikiQuery()
        return await self._ask(
            lookup,
            generator="search",
            gsrsearch=keywords.lower(),  # In capitals, AND, OR and NOT are operators.
            gsrwhat="text",
            gsrnamespace="0",
            gsrlimit=str(_HITS),
            **_ABOUT_PAGES,
        )

    async def _read(self, page: WikiPage, lookup: _Lookup) -> None:
        if page.title in lookup.articles or len(lookup.articles) >= MAX_ARTICLES:
            return
        key = (page.title, page.lastrevid)
        sources = self._cache.get(key)
        if not sources and (sources := await self._fetch(page, lookup)):
            self._cache[key] = sources
        if sources:
            lookup.articles[page.title] = sources

    async def _fetch(self, page: WikiPage, lookup: _Lookup) -> list[Source]:
        found = await self._ask(lookup, titles=page.title, prop="extracts|info", inprop="url")
        if not (whole := found.article(page.title)):
            return []
        if whole.extract is None:
            self._pause(WikiFailure("no_extracts", "it gives no text through TextExtracts"))
            raise _StopError
        return await asyncio.to_thread(sources_of, whole)

    async def _ask(self, lookup: _Lookup, **parameters: str) -> WikiQuery:
        self._asked_at = time.monotonic()
        if self._asked_at < self._paused_until:
            raise _StopError
        result = await self._api.query(**parameters)
        self._asked_at = float("inf")  # It answered, so a timeout from here on is not its fault.
        if isinstance(result, WikiQuery):
            return result
        if result.kind != "request":
            self._pause(result)
            raise _StopError
        _log.warning("A request to the reference failed: %s.", result.cause)
        lookup.failed = True
        return WikiQuery()

    def _pause(self, failure: WikiFailure) -> None:
        asked = failure.retry_after
        seconds = asked if asked and failure.kind == "busy" else max(asked, OUTAGE_SECONDS)
        self._paused_until = time.monotonic() + seconds
        _log.warning("The reference is left alone for %.0f s: %s.", seconds, failure.cause)
