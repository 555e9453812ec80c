"""Sources, each with the passage that was read."""

from collections.abc import Sequence

import htpy as h

from adapters.web.views.html import optional
from adapters.web.views.passages import passage
from core.knowledge.source import Source
from core.review.claims import Claim, Quote
from core.text.links import is_web_url


def source_list(sources: Sequence[Source], claims: Sequence[Claim] = ()) -> h.Element:
    """The sentences that `claims` quote are highlighted."""
    quotes = list(dict.fromkeys(quote for claim in claims for quote in claim.evidence))
    return h.ul(".sources")[(_source(source, quotes) for source in sources)]


def source_name(source: Source) -> str:
    """It says so where a source is not one of the documents but could pass for one."""
    return f"Reference: {source.name}" if source.kind == "reference" else source.name


def source_title(source: Source) -> h.Node:
    number = h.span(".number")[str(source.number)] if source.number else None
    return number, h.bdi[source_name(source)]


def source_link(source: Source) -> h.Element | None:
    if not source.url or not is_web_url(source.url):
        return None
    return h.a(href=source.url, rel="noreferrer", aria_label=f"Open {source.name}")["Open"]


def _source(source: Source, quotes: Sequence[Quote]) -> h.Element:
    details = h.details(id=f"source-{source.number}" if source.number else None)[
        h.summary[source_title(source)],
        passage(source, quotes),
        optional(h.p, source.document, class_="meta"),
    ]
    return h.li[details, source_link(source)]
