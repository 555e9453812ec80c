"""The lines and sections that views are put together from."""

from collections.abc import Iterable, Iterator, Set
from dataclasses import replace

from adapters.chat.content import Block, ChatLine, Span
from adapters.chat.inline import literal, one_line
from core.knowledge.source import Source
from core.text.links import is_web_url
from core.text.wording import shortened

_NAME = 200


def quoted(text: str, size: int, live: Set[str]) -> list[Block]:
    beginning = shortened(one_line(text), size)
    return [ChatLine(literal(beginning, live), quoted=True)] if beginning else []


def texts(texts: Iterable[str], live: Set[str]) -> list[Block]:
    return [ChatLine(literal(text, live)) for text in texts if text.strip()]


def title(text: str) -> ChatLine:
    return ChatLine((Span(text, frozenset({"bold"})),))


def titled(heading: str, blocks: Iterable[Block]) -> list[Block]:
    body = list(blocks)
    return [title(heading), *body] if body else []


def sections(*sections: Iterable[Block]) -> tuple[Block, ...]:
    return tuple(
        block if index else replace(block, spaced=True)
        for section in sections
        for index, block in enumerate(section)
    )


def source_lines(sources: Iterable[Source]) -> Iterator[ChatLine]:
    for source in sources:
        date = (Span(f" · {source.last_change}"),) if source.updated else ()
        lead = f"[{source.number}] " if source.number else "• "
        yield ChatLine((*source_name(source), *date), lead=lead)


def source_name(source: Source) -> tuple[Span, ...]:
    name = shortened(one_line(source.name), _NAME)
    if source.url and is_web_url(source.url):
        return (Span(name or source.url, url=source.url),)
    return literal(name, frozenset())
