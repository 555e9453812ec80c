"""An article's passages, from the HTML that TextExtracts gives.

Its plain text would be simpler, but has no anchors, and turns 10<sup>8</sup> into 108.
"""

from collections.abc import Iterator
from urllib.parse import quote, urlsplit

from lxml.html import HtmlElement

from adapters.formats.content import UnreadableError
from adapters.formats.html import parse
from adapters.formats.html_blocks import HEADINGS, blocks_in
from adapters.reference.api import WikiPage
from core.knowledge.passages import Block, Heading, cut
from core.knowledge.source import Source

# TextExtracts leaves out footnotes itself. These are the entries of a bibliography.
_CITATIONS = "//li[cite[contains(@class, 'citation')]]"


def sources_of(page: WikiPage) -> list[Source]:
    address = _address(page.canonicalurl)
    return [
        Source(
            kind="reference",
            title=page.title,
            location=" › ".join(passage.headings),
            url=_link(address, passage.fragment),
            document=address or page.title,
            version=str(page.lastrevid),
            text=passage.text,
        )
        for passage in cut(_without_empty_sections(_blocks(page.extract or "")))
    ]


def _blocks(extract: str) -> list[Block]:
    root = parse(extract)
    for entry in root.xpath(_CITATIONS):
        entry.drop_tree()
    for formula in root.xpath("//math[@alttext]"):
        tex = formula.get("alttext")
        formula.clear(keep_tail=True)
        formula.text = tex[15:-1] if tex.startswith("{\\displaystyle ") else tex
    for heading in root.iter(*HEADINGS):
        heading.set("id", _anchor(heading))
    try:
        return blocks_in(root)
    except (RecursionError, UnreadableError):
        return []


def _anchor(heading: HtmlElement) -> str:
    """A heading's anchor. Older wikis put it on a span, after an empty one with a legacy id."""
    found = heading.xpath("@data-mw-anchor | @id") or heading.xpath("span[normalize-space()]/@id")
    return str(found[0]) if found else "_".join(heading.text_content().split())


def _without_empty_sections(blocks: list[Block]) -> Iterator[Block]:
    """Drops headings with no text, such as "References", which `cut` would make passages."""
    waiting: list[Heading] = []
    for block in blocks:
        if isinstance(block, Heading):
            waiting = [*(above for above in waiting if above.level < block.level), block]
        else:
            yield from (*waiting, block)
            waiting = []


def _address(url: str) -> str | None:
    """The URL that the wiki gave, without any password. None unless it is a web address."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return None
    if parts.scheme not in ("http", "https") or not parts.hostname:
        return None
    return parts._replace(netloc=parts.netloc.rpartition("@")[2], fragment="").geturl()


def _link(address: str | None, anchor: str) -> str | None:
    return f"{address}#{quote(anchor, safe=':,')}" if address and anchor else address
