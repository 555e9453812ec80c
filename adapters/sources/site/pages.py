"""What a site's reply holds: documents, links, or a demand to log in."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass

from lxml.html import HtmlElement
from yarl import URL

from adapters.formats import VERSION, Format, html
from adapters.formats.content import NO_TEXT, UnreadableError
from adapters.formats.decoding import decode
from adapters.formats.documents import document_from
from adapters.formats.reading import guarded, parse_apart, read_file
from adapters.sources.site.addresses import resolve
from core.knowledge.document import Document, Skipped

LOGIN = "asks for a login"

_LOGIN_ADDRESS = re.compile(r"(?<![a-z])(?:log[-_]?[io]n|sign[-_]?in|sso|saml2?|authorize)\b", re.I)
_REFRESHES = "//meta[translate(@http-equiv, 'REFSH', 'refsh')='refresh']/@content"
_REFRESH = re.compile(r"""url\s*=\s*['"]?([^'"]+)""", re.I)
_LOGIN_CHARACTERS = 1000


@dataclass(frozen=True, slots=True)
class Download:
    url: URL
    """Where the redirects ended."""
    data: bytes
    format: Format | None

    @property
    def is_html(self) -> bool:
        return self.format is not None and self.format.module == "html"


@dataclass(frozen=True, slots=True)
class SitePage:
    url: URL
    stamp: str
    items: Iterator[Document | Skipped]
    """A file is read only when these are asked for, so an unchanged one never is."""
    links: tuple[URL, ...] = ()
    fault: str = ""
    """Why a web page gave no document."""


def is_login_address(url: URL) -> bool:
    return _LOGIN_ADDRESS.search(f"{url.host}{url.path}") is not None


def read_page(reply: Download, *, asked: URL) -> SitePage:
    if not reply.is_html:
        return SitePage(reply.url, _stamp(reply.data), _file(reply))
    try:
        [(item, links)] = parse_apart(reply.data, _with_links, reply, asked)
    except UnreadableError as error:
        item, links = Skipped(path=str(reply.url), cause=str(error)), []
    if isinstance(item, Skipped):
        if item.cause == NO_TEXT:  # Usually a fault, so reword the cause to keep the old text.
            item = item.but(cause=f"{NO_TEXT}, or none without its scripts")
        return SitePage(reply.url, "", iter([item]), tuple(links), item.cause)
    # Hash the text only: the markup around it changes with every build, or every request.
    text = item.but(passages=tuple(item.passages)).model_dump_json(include={"passages"})
    stamp = _stamp(text.encode() + item.title.encode())
    return SitePage(reply.url, stamp, iter([item.but(url=item.path)]), tuple(links))


def _stamp(data: bytes) -> str:
    return f"{VERSION}:{hashlib.sha256(data).hexdigest()[:32]}"


def _file(reply: Download) -> Iterator[Document | Skipped]:
    name, url = reply.url.name, str(reply.url)
    if reply.format and not name.lower().endswith(reply.format.suffixes):
        name += reply.format.suffixes[0]
    for item in read_file(name, reply.data):
        item = item.but(path=url + item.path.removeprefix(name))
        yield item.but(url=item.url or url) if isinstance(item, Document) else item


def _with_links(reply: Download, asked: URL) -> Iterator[tuple[Document | Skipped, list[URL]]]:
    links: list[URL] = []
    [item] = guarded(str(reply.url), _web_page(reply, asked, links))
    yield item, links


def _web_page(reply: Download, asked: URL, links: list[URL]) -> Iterator[Document | Skipped]:
    decoded = decode(reply.data)
    root = html.parse(decoded.text)
    links += _links(root, reply.url)  # Before the navigation is taken out.
    item = document_from(str(reply.url), html.content_of(root, warnings=decoded.warnings))
    size = sum(len(each.text) for each in item.passages) if isinstance(item, Document) else 0
    if size < _LOGIN_CHARACTERS and _asks_for_login(html.main_of(root), reply.url, asked):
        links.clear()
        item = Skipped(path=str(reply.url), cause=LOGIN)
    yield item


def _links(root: HtmlElement, url: URL) -> list[URL]:
    base = resolve(url, root.xpath("string(//base/@href)")) or url
    found = root.xpath("//a/@href | //area/@href | //frame/@src")
    for content in root.xpath(_REFRESHES):
        found += _REFRESH.findall(content)
    references = dict.fromkeys(each.partition("#")[0] for each in found)
    return [link for each in references if (link := resolve(base, each))]


def _asks_for_login(main: HtmlElement, url: URL, asked: URL) -> bool:
    """Some logins ask for the email address first, and some are drawn by a script."""
    kinds = {field.get("type", "text").lower() for field in main.iter("input")}
    if "password" in kinds:
        return True
    return is_login_address(url) and ("email" in kinds or not is_login_address(asked))
