"""The pages that a site's sitemaps list."""

import gzip
import io
import zlib
from collections import deque
from collections.abc import Iterable, Iterator

from lxml import etree
from yarl import URL

from adapters.formats import limits
from adapters.sources.site.addresses import resolve
from adapters.sources.site.client import SiteClient
from adapters.sources.site.pages import Download
from core.knowledge.document import Skipped


def is_sitemap(url: URL) -> bool:
    return url.path.lower().endswith((".xml", ".xml.gz"))


def listed(
    client: SiteClient, named: Iterable[URL], guessed: Iterable[URL]
) -> Iterator[URL | Skipped]:
    """A sitemap that can't be read is reported, unless its address was only `guessed`."""
    required = dict.fromkeys(guessed, False) | dict.fromkeys(named, True)
    waiting = deque(required)
    while waiting:
        url = waiting.popleft()
        reply = client.get(url)
        cause = "" if isinstance(reply, Download) else reply.cause
        try:
            for kind, target in _entries(reply) if isinstance(reply, Download) else ():
                if kind == "url":
                    yield target
                elif len(required) >= limits.MAX_SITEMAPS:
                    cause = f"lists more than the limit of {limits.MAX_SITEMAPS} sitemaps"
                elif target not in required:
                    required[target] = True
                    waiting.append(target)
        except (etree.XMLSyntaxError, OSError, EOFError, zlib.error):
            cause = "damaged, or not a sitemap"
        if cause and required[url]:
            yield Skipped(path=str(url), cause=cause)


def _entries(reply: Download) -> Iterator[tuple[str, URL]]:
    data = reply.data
    if data.startswith(b"\x1f\x8b"):  # Cut off at the limit, it fails to parse.
        data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(limits.MAX_TEXT_BYTES)
    entries = etree.iterparse(
        io.BytesIO(data.lstrip()), tag=("{*}url", "{*}sitemap"), resolve_entities=False
    )
    for _, entry in entries:
        if (text := entry.findtext("{*}loc")) and (target := resolve(reply.url, text)):
            yield etree.QName(entry).localname, target
        entry.clear()
