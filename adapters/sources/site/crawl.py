"""A site as a source: which pages are visited, and what may be taken for gone."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing

from yarl import URL

from adapters.formats import VERSION, limits
from adapters.sources.fingerprints import Fingerprints
from adapters.sources.site.addresses import folder_of, is_under, may_be_a_document, resolve
from adapters.sources.site.client import FetchFailure, SiteClient
from adapters.sources.site.pages import LOGIN, SitePage, read_page
from adapters.sources.site.sitemaps import is_sitemap, listed
from core.errors import ScanError, SetupError
from core.knowledge.document import Document, Skipped, Unchanged

_Items = Iterator[Document | Unchanged | Skipped]


class SiteSource:
    def __init__(self, address: str) -> None:
        start = resolve(URL(), address)
        if start is None:  # Not quoted, since it may hold a password.
            raise SetupError(
                "A site's address is http:// or https:// and a host, without a user or password."
            )
        self._start = start
        self.address = str(start)

    def scan(self, known: Mapping[str, str]) -> _Items:
        with closing(SiteClient(self._start)) as client:
            yield from _Crawl(client, self._start, known).items()


class _Crawl:
    def __init__(self, client: SiteClient, start: URL, known: Mapping[str, str]) -> None:
        self._client = client
        self._start = start
        self._known = known
        self._held = Fingerprints(known)
        self._folder = start.with_path("/")
        self._waiting: deque[URL] = deque()
        self._queued: set[URL] = set()
        self._visited: set[URL] = set()
        self._stamps: dict[str, URL] = {}
        self._overflowed = self._diverted = False

    def items(self) -> _Items:
        sitemaps = self._resolved(self._client.obey_robots())
        if is_sitemap(self._start):
            yield from self._from_sitemap()
        else:
            yield from self._from_page(sitemaps)
        if self._overflowed:
            raise self._fault(
                f"it has more than the limit of {limits.MAX_SITE_PAGES:,} pages. "
                "Index its sections one by one"
            )

    def _from_sitemap(self) -> _Items:
        faults = list(self._enqueue_listed([self._start], []))
        if not self._waiting:
            raise self._fault(faults[0].cause if faults else f"it lists no page on {self._folder}")
        yield from self._unless_down(self._pages(follow=False))
        if faults:
            raise self._fault(f"{faults[0].path}: {faults[0].cause}")

    def _from_page(self, sitemaps: list[URL]) -> _Items:
        reply = self._client.get(self._start)
        if isinstance(reply, FetchFailure):
            raise self._fault(reply.cause)
        first = read_page(reply, asked=self._start)
        if first.fault == LOGIN:
            raise self._fault(f"it {LOGIN}")
        if not reply.is_html:
            yield from self._read(first)
            return
        self._folder = folder_of(self._start, first.links)
        if not is_under(first.url, self._folder):
            self._folder = folder_of(first.url, first.links)
        self._visited |= {self._start, first.url}
        self._queued |= self._visited
        self._enqueue(first.links)
        guessed = [self._folder / "sitemap.xml", self._folder.with_path("/sitemap.xml")]
        yield from self._enqueue_listed(sitemaps, [] if sitemaps else guessed)
        # A broken menu must not delete the pages behind it, so each is asked for by name.
        self._enqueue(self._resolved(self._known))
        yield from self._unless_down(self._pages(follow=True), first)

    def _resolved(self, addresses: Iterable[str]) -> list[URL]:
        return [url for each in addresses if (url := resolve(self._start, each))]

    def _enqueue_listed(self, named: list[URL], guessed: list[URL]) -> Iterator[Skipped]:
        for entry in listed(self._client, named, guessed):
            if isinstance(entry, Skipped):
                yield entry
            else:
                self._enqueue([entry])

    def _enqueue(self, urls: Iterable[URL]) -> None:
        for url in urls:
            if url in self._queued or not is_under(url, self._folder) or not may_be_a_document(url):
                continue
            if len(self._queued) >= limits.MAX_SITE_PAGES:
                self._overflowed = True
                return
            self._queued.add(url)
            self._waiting.append(url)

    def _pages(self, *, follow: bool) -> Iterator[SitePage | Skipped]:
        while self._waiting:
            url = self._waiting.popleft()
            if url not in self._visited and (found := self._visit(url)):
                yield found
                # Don't follow a copy's links, or calendars and looping relative links never end.
                if follow and isinstance(found, SitePage) and self._is_original(found):
                    self._enqueue(found.links)

    def _visit(self, url: URL) -> SitePage | Skipped | None:
        """Fetches a page. None if it is gone or leads to a visited one, so the index drops it."""
        self._visited.add(url)
        was_known = str(url) in self._known
        reply = self._client.get(url)
        if isinstance(reply, FetchFailure):
            return None if reply.gone and was_known else Skipped(path=str(url), cause=reply.cause)
        page = read_page(reply, asked=url)
        if page.fault == LOGIN:
            return Skipped(path=str(url), cause=LOGIN)
        if page.url != url:
            self._diverted |= was_known
            if not is_under(page.url, self._folder):
                return Skipped(path=str(url), cause=f"redirects out of {self._folder}")
            if page.url in self._visited:
                return None
            self._visited.add(page.url)
        return page

    def _unless_down(
        self, pages: Iterator[SitePage | Skipped], first: SitePage | None = None
    ) -> _Items:
        """Reads the pages, or raises `ScanError` if the site shows one notice at every address.

        The first page is held back until a different one proves that it is no such notice.
        """
        if first:
            self._is_original(first)
        for page in pages:
            if isinstance(page, Skipped):
                yield from self._held.stamped([page], "")
            elif not self._is_original(page):
                yield from self._copy(page)
            elif first is None and len(self._stamps) == 1 and page.stamp:
                first = page
            else:
                yield from self._read(page)
            if first and len(self._stamps) > 1:
                yield from self._read(first)
                first = None
        if len(self._stamps) <= 1 and self._diverted:
            raise self._fault("every address shows the same page, as if it were under repair")
        if first:
            yield from self._read(first)
        if not self._stamps:
            raise self._fault("no page gave any text. Pages that a script draws are not read")

    def _is_original(self, page: SitePage) -> bool:
        return not page.stamp or self._stamps.setdefault(page.stamp, page.url) == page.url

    def _copy(self, page: SitePage) -> _Items:
        """Keeps the old text of a page that now copies another, as it may be an outage notice."""
        path = str(page.url)
        if path in self._known and self._held.stamp(path) != page.stamp:
            self._diverted = True
            yield Skipped(path=path, cause=f"shows the same text as {self._stamps[page.stamp]}")

    def _read(self, page: SitePage) -> _Items:
        if page.stamp and self._held.stamp(str(page.url)) == page.stamp:
            return self._held.unchanged(str(page.url))
        # A page without text has no stamp, but what replaces its old text is this reader's.
        return self._held.stamped(page.items, page.stamp or f"{VERSION}:")

    def _fault(self, cause: str) -> ScanError:
        return ScanError(f"Can't read {self._start}: {cause}.")
