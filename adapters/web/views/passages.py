"""A source's passage, with its quoted sentences highlighted."""

import re
from collections.abc import Iterable, Iterator

import htpy as h

from core.knowledge.source import Source
from core.review.claims import Quote
from core.text.sentences import Span, sentences

_CONTEXT = 100
"""The characters that an excerpt keeps on each side of a quote."""
_LAST_WORD = re.compile(r"\s+\S{0,20}$")
_FIRST_WORD = re.compile(r"^\S{0,20}\s+")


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
