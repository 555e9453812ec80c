"""Where to cut a block that is too long for a message.

Content is cut, and never markup, so each half gets its own fences and markers.
"""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import replace

from adapters.chat.content import Block, ChatLine, CodeBlock, Span

_LINE_END = re.compile(r"\n")
_IN_CODE = (re.compile(r"\n\n"), _LINE_END, re.compile(r" "))
_IN_PROSE = (re.compile(r"[.!?:;] |[。！？]"), re.compile(r"\s|[，、]"))
_CLINGING = re.compile("[\u200d\ufe0f\U0001f3fb-\U0001f3ff]")
_ATOM = "\ufffc"


def length(block: Block) -> int:
    """In characters of content. Its markup is hardly ever shorter."""
    if isinstance(block, CodeBlock):
        return len(block.text)
    return sum(len(span.text) for span in block.spans)


def cut(block: Block, fits: Callable[[Block], bool], *, room: int) -> tuple[Block, Block] | None:
    """A beginning that fits and the rest, or None if not even one character or link does."""
    window = _head(block, room + 1)
    sizes = range(1, min(length(window), room) + 1)
    most = bisect_left(sizes, True, key=lambda size: not fits(_head(window, size)))
    for size in _boundaries(window, most):
        if fits(head := _head(block, size)) and length(head):
            return head, _tail(block, length(head))
    return None


def _boundaries(block: Block, most: int) -> Iterator[int]:
    """The best first. A boundary that would waste half of the room is no good."""
    if isinstance(block, CodeBlock):
        text, patterns = block.text, list(_IN_CODE)
    else:
        text = "".join(_ATOM * len(s.text) if s.code or s.url else s.text for s in block.spans)
        patterns = list(_IN_PROSE)
    for pattern in patterns:
        # A line of code is kept whole at any price.
        start = 0 if pattern is _LINE_END else most // 2
        if ends := [match.end() for match in pattern.finditer(text, start, most)]:
            yield ends[-1]
    yield from (size for size in range(most, max(most - 16, 0), -1) if not _clings(text, size))
    yield most


def _clings(text: str, position: int) -> bool:
    """Whether a cut here would tear an accent or a part of an emoji off."""
    following = text[position : position + 1]
    return bool(following) and (
        unicodedata.category(following).startswith("M")
        or _CLINGING.match(following) is not None
        or text[position - 1] == "\u200d"
    )


def _head(block: Block, size: int) -> Block:
    """At most `size` characters: a link goes whole or not at all."""
    if isinstance(block, CodeBlock):
        return replace(block, text=block.text[:size])
    spans: list[Span] = []
    for span in block.spans:
        if len(span.text) > size:
            if size and not span.url:
                spans.append(replace(span, text=span.text[:size]))
            break
        spans.append(span)
        size -= len(span.text)
    return replace(block, spans=tuple(spans))


def _tail(block: Block, size: int) -> Block:
    if isinstance(block, CodeBlock):
        return CodeBlock(block.text[size:], block.language)
    for index, span in enumerate(block.spans):
        if len(span.text) > size:
            first = replace(span, text=span.text[size:])
            return ChatLine((first, *block.spans[index + 1 :]), quoted=block.quoted)
        size -= len(span.text)
    return ChatLine(())
