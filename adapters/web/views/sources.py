"""Sources, each with the passage that was read."""

import re
from collections.abc import Iterable, Iterator, Sequence

import htpy as h

from adapters.web.views.html import optional
from core.knowledge.source import Source
from core.review.claims import Claim, Quote
from core.text.links import is_web_url
from core.text.sentences import Span, sentences

_CONTEXT = 100
"""The characters that an excerpt keeps on each side of a quote."""
_LAST_WORD = re.compile(r"\s+\S{0,20}$")
_FIRST_WORD = re.compile(r"^\S{0,20}\s+")


def source_list(sources: Sequence[Source], claims: Sequence[Claim] = ()) -> h.Element:
    """The sentences that `claims` quote are highlighted."""
    quotes = list(dict.fromkeys(quote for claim in claims for quote in claim.evidence))
    return h.ul(".sources")[(_source(source, quotes) for source in sources)]


def source_name(source: Source) -> str:
    """Labels an article from the reference, which could otherwise pass for a document."""
    return f"Reference: {source.name}" if source.kind == "reference" else source.name


def source_title(source: Source) -> h.Node:
    number = h.span(".number")[str(source.number)] if source.number else None
    return number, h.bdi[source_name(source)]


def source_link(source: Source) -> h.Element | None:
    if not source.url or not is_web_url(source.url):
        return None
    return h.a(href=source.url, rel="noreferrer", aria_label=f"Open {source.name}")["Open"]


def _source(source: Source, quotes: Sequence[Quote]) -> h.Element:
    date = h.span(".meta")[f" · {source.last_change}"] if source.updated else None
    details = h.details(id=f"source-{source.number}" if source.number else None)[
        h.summary[source_title(source), date],
        passage(source, quotes),
        optional(h.p, source.document, class_="meta"),
    ]
    return h.li[details, source_link(source)]


def passage(source: Source, quotes: Iterable[Quote], *, excerpt: bool = False) -> h.Element:
    """An `excerpt` leaves out what lies far from the quotes."""
    spans = (_span(quote.quote, source.text) for quote in quotes if quote.source == source.number)
    parts = list(split_at(source.text, filter(None, spans)))
    shown: list[h.Node] = []
    for index, (words, is_quoted) in enumerate(parts):
        if is_quoted:
            shown.append(h.mark[words])
        elif excerpt:
            shown.append(_shortened(words, head=index > 0, tail=index < len(parts) - 1))
        else:
            shown.append(words)
    return h.blockquote(".passage", dir="auto")[shown]


def split_at(text: str, spans: Iterable[Span]) -> Iterator[tuple[str, bool]]:
    """The text in parts, each with whether it lies in a span. Spans may overlap."""
    done = 0
    for start, end in sorted(spans):
        start = max(start, done)
        if start < end:
            yield text[done:start], False
            yield text[start:end], True
            done = end
    yield text[done:], False


def _span(quote: str, text: str) -> Span | None:
    if text.count(quote) > 1:  # Its words may also be part of a longer sentence.
        for start, end in sentences(text):
            if text[start:end] == quote:
                return start, end
    start = text.find(quote)
    return (start, start + len(quote)) if start >= 0 else None


def _shortened(text: str, *, head: bool, tail: bool) -> str:
    if len(text) <= _CONTEXT * (head + tail):
        return text
    before = _LAST_WORD.sub("", text[:_CONTEXT]) + " " if head else ""
    after = " " + _FIRST_WORD.sub("", text[-_CONTEXT:]) if tail else ""
    return f"{before}…{after}"
