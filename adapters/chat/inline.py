"""Inline Markdown, and literal text, as spans."""

import re
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import replace
from itertools import groupby, takewhile

from markdown_it.token import Token

from adapters.chat.addresses import address, has_address, mark_addresses
from adapters.chat.content import Span, Style

_STYLES: dict[str, Style] = {"strong": "bold", "em": "italic", "s": "strike"}
_CITATION = re.compile(r"[\[\s]*\d[\d\s,–\]-]*")
_UNSENDABLE = re.compile("[\x00\ud800-\udfff]")
_LINE_BREAK = re.compile("\r\n|[\n\r\x0b\x0c\x85\u2028\u2029]")


def sendable(text: str) -> str:
    """With one kind of line break, and without what UTF-8 or a platform would refuse."""
    return _UNSENDABLE.sub("\ufffd", _LINE_BREAK.sub("\n", text))


def one_line(text: str) -> str:
    return " ".join(sendable(text).split())


def literal(text: str, live: Set[str]) -> tuple[Span, ...]:
    """Text that is not Markdown, on one line."""
    return settled([Span(one_line(text))], live)


def settled(spans: Iterable[Span], live: Set[str]) -> tuple[Span, ...]:
    """Neighbours that look alike are joined first, so that no address hides across two."""
    return tuple(marked for span in joined(spans) for marked in mark_addresses(span, live))


def joined(spans: Iterable[Span]) -> tuple[Span, ...]:
    return tuple(
        Span("".join(span.text for span in group), *look)
        for look, group in groupby(
            (span for span in spans if span.text), lambda span: (span.styles, span.code, span.url)
        )
    )


def inline_lines(
    tokens: Sequence[Token], live: Set[str], *, styles: Sequence[Style] = ()
) -> list[tuple[Span, ...]]:
    """A line break is kept, as people expect in chat."""
    lines: list[list[Span]] = [[]]
    for span in _spans(iter(tokens), live, styles):
        first, *others = sendable(span.text).split("\n")
        lines[-1].append(replace(span, text=first))
        lines += ([replace(span, text=other)] for other in others)
    return [settled(line, live) for line in lines]


def _spans(tokens: Iterator[Token], live: Set[str], outer: Iterable[Style]) -> Iterator[Span]:
    opened = list(outer)
    for token in tokens:
        styles = frozenset(opened)
        if token.tag in _STYLES:
            (opened.append if token.nesting > 0 else opened.remove)(_STYLES[token.tag])
        elif token.type == "link_open":
            inside = takewhile(lambda inner: inner.type != "link_close", tokens)
            yield from _link(token, list(_spans(inside, live, styles)), live, styles)
        elif token.type == "image":
            label = list(_spans(iter(token.children or ()), live, styles))
            yield from _link(token, label, live, styles)
        elif token.type in ("softbreak", "hardbreak"):
            yield Span("\n")
        else:
            yield Span(token.content, styles, code=token.type == "code_inline")


def _link(
    token: Token, label: Sequence[Span], live: Set[str], styles: frozenset[Style]
) -> Iterator[Span]:
    """A link hides its URL only if that is live and the label can't pass for something else."""
    url = str(token.attrs.get("href") or token.attrs.get("src") or "")
    words = one_line("".join(span.text for span in label))
    cites = _CITATION.fullmatch(words)
    if token.markup == "autolink" or words in ("", url):
        yield address(Span(words or url, styles), live)
    elif url in live and token.type != "image" and not cites and not has_address(words):
        yield Span(words, styles, url=url)
    else:
        yield from [Span(f"[{words.strip('[]')}]", styles)] if cites else label
        if url:
            yield from (Span(" (", styles), address(Span(url, styles), live), Span(")", styles))
    if title := token.attrs.get("title"):
        yield Span(f' "{title}"', styles)
