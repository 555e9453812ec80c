"""What the connectors share: list ids and versions, and fetch only what has changed."""

import asyncio
import hashlib
import html
from abc import ABC, abstractmethod
from collections.abc import (
    AsyncGenerator,
    AsyncIterator,
    Awaitable,
    Callable,
    Iterable,
    Iterator,
    Mapping,
    Sequence,
)
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import ClassVar, TypeVar

from cachetools import TTLCache
from yarl import URL

from adapters.formats import VERSION, limits
from adapters.formats.content import NO_TEXT
from adapters.formats.names import is_hidden
from adapters.formats.reading import SAVE_AS, read_file, refusal
from adapters.sources.api import ServiceApi, ServiceError
from adapters.sources.fingerprints import Fingerprints
from adapters.sources.site.addresses import resolve
from core.errors import ScanError, SetupError
from core.knowledge.document import Document, Restricted, Scanned, Skipped
from core.text.wording import single_spaced

T = TypeVar("T")

_FETCHED_TOGETHER = 8
_WRONG_SHAPE = (LookupError, TypeError, ValueError, AttributeError)
"""What reading a reply raises if it isn't as the service documents it."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Fetched:
    name: str
    """A file name, whose suffix picks the reader."""
    data: bytes
    url: str
    title: str = ""
    """If empty, the file's own."""
    updated: str = ""
    """The time of its last change, in ISO 8601."""
    warnings: tuple[str, ...] = ()

    @classmethod
    def page(cls, title: str, body: str, *, url: str, updated: str) -> "Fetched":
        data = f"<main><h1>{html.escape(title)}</h1>{body}</main>".encode(errors="replace")
        return cls(name="Untitled.html", data=data, url=url, title=title, updated=updated)


@dataclass(frozen=True, slots=True)
class Listed:
    path: str
    """A URL that stays the same when the item is renamed."""
    version: object
    """Anything whose `repr` changes whenever fetching could give something else."""
    fetch: Callable[[], Awaitable[Fetched]]
    size: int = 0

    @property
    def stamp(self) -> str:
        return f"{VERSION}:{hashlib.sha256(repr(self.version).encode()).hexdigest()[:32]}"


Entry = Listed | Restricted | Skipped


class Connector(ABC):
    """A source behind an API. A subclass says how to sign in, find its root and list its items."""

    service: ClassVar[str]
    fix: ClassVar[str]
    """What the operator should check when the service refuses a request."""

    def __init__(
        self, url: str, api_url: str | None, credentials: Mapping[str, str], *, restricted: bool
    ) -> None:
        """`restricted` includes items that not everybody may read."""
        self.address = url
        parsed = resolve(URL(), url)
        if not parsed or (api_url and not resolve(URL(), api_url)):
            raise self.bad_url("a web address with a host, and so should its api_url")
        self.url = parsed
        self.credentials = credentials
        self.restricted = restricted
        base = self.read_url(api_url and api_url.rstrip("/"))
        self.api = ServiceApi(self.service, URL(base), sign_in=self.sign_in, fix=self.fix)
        # The index keeps no version of what it couldn't read, so each sync would fetch it again.
        self._unreadable: TTLCache[tuple[str, str], list[Skipped]] = TTLCache(10_000, ttl=86_400)

    @abstractmethod
    def read_url(self, api_url: str | None) -> str:
        """Note what `url` names and return the API's base, or raise `bad_url`."""

    @abstractmethod
    async def sign_in(self) -> dict[str, str]:
        """The headers for each request."""

    @abstractmethod
    async def locate(self) -> None:
        """Look up what `url` names, so that lost access is an error and not an empty listing."""

    @abstractmethod
    def listing(self, known: Mapping[str, str]) -> AsyncIterator[Sequence[Entry]]:
        """Every item, in batches. Each batch is fetched before the next is asked for.

        It leaves out drafts and the trash, and raises `ScanError` if it may be incomplete.
        """

    async def check(self) -> None:
        """Raise `ScanError` unless the credential opens the source."""
        async with self._connected():
            pass

    async def batches(self, known: Mapping[str, str]) -> AsyncGenerator[Iterable[Scanned]]:
        held = Fingerprints(known)
        seen: set[str] = set()
        failure, has_worked = "", False
        async with self._connected():
            async for listed in self.listing(known):
                entries = [each for path, each in _by_path(listed).items() if path not in seen]
                seen.update(each.path for each in entries)
                async for entry_failures, items in self._synced(entries, held):
                    failure = next(filter(None, [failure, *entry_failures]), "")
                    has_worked |= not all(entry_failures)
                    yield items
        if failure and not has_worked:
            raise ScanError(failure)
        if not seen and not known:
            raise ScanError(f"{self.service} lists no document that can be read at this url.")

    async def each(self, requests: Iterable[Awaitable[T]]) -> list[T | ServiceError]:
        """Await them together. One that fails alone gives its error, and leaves the others be."""
        results: list[T | ServiceError] = []
        for result in await asyncio.gather(*requests, return_exceptions=True):
            if isinstance(result, _WRONG_SHAPE):
                result = self._unexpected()
            if isinstance(result, BaseException) and not isinstance(result, ServiceError):
                raise result
            results.append(result)
        return results

    def credential(self, name: str) -> str:
        if not (value := self.credentials.get(name)):
            raise ScanError(f"{name} is not set. {self.fix}")
        return value

    def bad_url(self, expected: str) -> SetupError:
        return SetupError(f"The {self.service} source {self.address} should be {expected}.")

    @asynccontextmanager
    async def _connected(self) -> AsyncIterator[None]:
        try:
            async with self.api.opened():
                await self.locate()
                yield
        except _WRONG_SHAPE as error:
            raise self._unexpected() from error

    async def _synced(
        self, entries: list[Entry], held: Fingerprints
    ) -> AsyncIterator[tuple[list[str], Iterable[Scanned]]]:
        """Items for the index, beside why the service failed each of their entries, or ""."""
        changed: list[Listed] = []
        settled: list[Scanned] = []
        failures: list[str] = []
        for entry in entries:
            if not isinstance(entry, Listed):
                settled += held.kept(entry) if isinstance(entry, Skipped) else [entry]
                failures.append(entry.cause if isinstance(entry, Skipped) else "")
            elif held.stamp(entry.path) == entry.stamp:
                settled += held.unchanged(entry.path)
                failures.append("")
            elif causes := self._unreadable.get((entry.path, entry.stamp)):
                settled += held.stamped(causes, entry.stamp)
            elif entry.size > limits.MAX_DOWNLOAD_BYTES:
                cause = limits.too_large(limits.MAX_DOWNLOAD_BYTES)
                settled += held.kept(Skipped(path=entry.path, cause=cause))
            else:
                changed.append(entry)
        yield failures, settled
        for group in _groups(changed):
            results = await self.each(entry.fetch() for entry in group)
            failures = [str(each) if isinstance(each, ServiceError) else "" for each in results]
            yield failures, self._documents(group, results, held)

    def _documents(
        self, entries: list[Listed], results: list[Fetched | ServiceError], held: Fingerprints
    ) -> Iterator[Scanned]:
        """Blocking, and so lazy: the index reads it on a thread of its own."""
        for entry, result in zip(entries, results, strict=True):
            if isinstance(result, ServiceError):
                yield from held.kept(Skipped(path=entry.path, cause=str(result)))
                continue
            causes, was_read = [], False
            for item in held.stamped(_read(entry.path, result), entry.stamp):
                was_read |= isinstance(item, Document)
                if isinstance(item, Skipped):
                    causes.append(item)
                yield item
            if not was_read:
                self._unreadable[entry.path, entry.stamp] = causes

    def _unexpected(self) -> ServiceError:
        return ServiceError(
            f"{self.service} gave a reply of an unexpected form. "
            "Check the source's url and api_url."
        )


def is_document(name: str) -> bool:
    """Images and the like are passed over without a word, but an old Word file is to be named."""
    is_old_format = PurePosixPath(name.lower()).suffix in SAVE_AS
    return not is_hidden(name) and (is_old_format or not refusal(name, 0))


def _by_path(entries: Sequence[Entry]) -> dict[str, Entry]:
    """An item can be listed twice, when it moves between two pages of a listing."""
    return {entry.path: entry for entry in entries}


def _groups(entries: list[Listed]) -> Iterator[list[Listed]]:
    """As many as may be in memory at once."""
    group: list[Listed] = []
    for entry in entries:
        size = sum(each.size for each in (*group, entry))
        if len(group) == _FETCHED_TOGETHER or size > limits.MAX_DOWNLOAD_BYTES:
            yield group
            group = []
        group.append(entry)
    if group:
        yield group


def _read(path: str, file: Fetched) -> Iterator[Document | Skipped]:
    name = file.name.replace("/", " ")
    for item in read_file(name, file.data):
        inner = item.path.removeprefix(name)
        if inner and not path.lower().endswith(".zip"):
            inner = f"#{inner[1:]}"
        if isinstance(item, Skipped) and item.cause == NO_TEXT:  # Stored, so it is fetched once.
            item = Document(path=item.path, title="", passages=(), warnings=(NO_TEXT,))
        if isinstance(item, Document):
            item = item.but(
                title=single_spaced(file.title)[:300] or item.title,
                url=item.url or file.url,
                updated=file.updated[:10],
                warnings=item.warnings + file.warnings,
            )
        yield item.but(path=path + inner)
