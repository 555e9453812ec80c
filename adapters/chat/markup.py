"""One block in a platform's markup."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Protocol

from adapters.chat.content import Block, CodeBlock, Span, Style

GAP = "\u200b"
"""A zero-width space."""
_OUTERMOST_FIRST: tuple[Style, ...] = ("strike", "bold", "italic")

_Piece = tuple[str, bool]
"""Markup, and whether it begins and ends with a marker."""


class Dialect(Protocol):
    """Every method takes literal text, and returns markup that pings nobody and fetches nothing."""

    @property
    def markers(self) -> Mapping[Style, str]: ...

    @property
    def quote(self) -> str:
        """What a quoted line begins with."""

    def measure(self, markup: str) -> int:
        """Its length as the platform counts it: at least one for each character."""

    def escape(self, text: str) -> str: ...

    def code(self, text: str) -> str: ...

    def fence(self, text: str, language: str) -> str: ...

    def link(self, url: str, label: str) -> str: ...

    def needs_gap(self, marker: str, neighbour: str) -> bool:
        """Whether a marker would be misread with this character on its outer side."""


def markup(block: Block, dialect: Dialect) -> str:
    """The block as markup, with every marker and fence closed."""
    if isinstance(block, CodeBlock):
        return dialect.fence(block.text, block.language) if block.text.strip() else ""
    text = (block.lead + _styled(block.spans, _OUTERMOST_FIRST, dialect)).rstrip()
    return dialect.quote + text if block.quoted and text else text


def _styled(spans: Iterable[Span], styles: Sequence[Style], dialect: Dialect) -> str:
    return _joined(_pieces(spans, styles, dialect), dialect)


def _pieces(spans: Iterable[Span], styles: Sequence[Style], dialect: Dialect) -> Iterator[_Piece]:
    if not styles:
        yield from (_leaf(span, dialect) for span in spans)
        return
    style, *inner = styles
    marker = dialect.markers[style]
    for styled, group in groupby(spans, lambda span: _wears(span, style, marker)):
        if not styled:
            yield from _pieces(group, inner, dialect)
            continue
        # A marker works only if it touches its text.
        text = _styled(group, inner, dialect)
        words = text.strip()
        before, _, after = text.partition(words) if words else (text, "", "")
        yield from ((before, False), (words and marker + words + marker, True), (after, False))


def _wears(span: Span, style: Style, marker: str) -> bool:
    """Code and URLs can't be escaped, so a marker in them would end the style, and them with it."""
    unescaped = span.text if span.code else span.url or ""
    return style in span.styles and marker[0] not in unescaped


def _leaf(span: Span, dialect: Dialect) -> _Piece:
    if span.url:
        return dialect.link(span.url, span.text), False
    if span.code and span.text.strip():
        return dialect.code(span.text), True
    return dialect.escape(span.text), False


def _joined(pieces: Iterable[_Piece], dialect: Dialect) -> str:
    written: list[str] = []
    after_marker = False
    for text, marked in pieces:
        if not text:
            continue
        if written and (
            (marked and dialect.needs_gap(text[0], written[-1][-1]))
            or (after_marker and dialect.needs_gap(written[-1][-1], text[0]))
        ):
            written.append(GAP)
        written.append(text)
        after_marker = marked
    return "".join(written)
