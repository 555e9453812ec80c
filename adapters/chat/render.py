"""A view as the messages that a platform takes."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from adapters.chat.content import Block, ChatLine, ChatView, CodeBlock, Span
from adapters.chat.cutting import cut, length
from adapters.chat.inline import joined
from adapters.chat.markup import Dialect, markup

MIN_LIMIT = 64
"""Room for a fence with its language, or for every marker at once, and for some text."""


def render(view: ChatView, dialect: Dialect, *, limit: int) -> list[str]:
    """The view's content, without its status, in parts that each measure at most `limit`."""
    if limit < MIN_LIMIT:
        raise ValueError(f"A message needs a limit of at least {MIN_LIMIT}, not {limit}.")
    waiting = deque(_sized(block, dialect, limit) for block in view.content)
    parts = []
    while waiting:
        parts.append(_take_part(waiting, dialect, limit))
    return [part for part in parts if part]


def plain(view: ChatView, dialect: Dialect, *, limit: int) -> list[str]:
    """The same without styles or fences, for when a platform refuses the markup."""
    lines = tuple(line for block in view.content for line in _unstyled(block))
    return render(ChatView(lines), dialect, limit=limit)


class _Placed(NamedTuple):
    block: Block
    markup: str
    offset: int


def _take_part(waiting: deque[Block], dialect: Dialect, limit: int) -> str:
    placed: list[_Placed] = []
    used = 0
    while waiting:
        block = waiting.popleft()
        gap = "" if not placed else "\n\n" if block.spaced else "\n"
        room = limit - used - len(gap)
        text = markup(block, dialect) if length(block) <= limit else None
        size = limit + 1 if text is None else dialect.measure(text)
        if text == "":
            continue
        if text and size <= room:
            placed.append(_Placed(block, gap + text, used))
            used += len(gap) + size
            continue
        # A block that the next part can hold whole waits for it, unless this one is near empty.
        roomy = room >= (limit // 4 if size > limit else limit * 7 // 8)
        if roomy and (halves := _halves(block, dialect, room)):
            waiting.appendleft(halves[1])
            return (_text(placed) + gap + halves[0]).rstrip()
        waiting.appendleft(block if placed else _bare(block))
        end = _paragraph_start(placed, block, limit)
        waiting.extendleft(item.block for item in reversed(placed[end:]))
        return _text(placed[:end])
    return _text(placed)


def _text(placed: Iterable[_Placed]) -> str:
    return "".join(item.markup for item in placed)


def _halves(block: Block, dialect: Dialect, room: int) -> tuple[str, Block] | None:
    halves = cut(block, lambda head: dialect.measure(markup(head, dialect)) <= room, room=room)
    return (markup(halves[0], dialect), halves[1]) if halves else None


def _paragraph_start(placed: list[_Placed], following: Block, limit: int) -> int:
    """How many blocks stay: a list or paragraph that has only just begun moves on whole."""
    if following.spaced:
        return len(placed)
    starts = (i for i, item in enumerate(placed) if item.block.spaced and item.offset > limit // 2)
    return max(starts, default=len(placed))


def _bare(block: Block) -> Block:
    """Only indentation can leave no room for text in an empty part: see `MIN_LIMIT`."""
    assert isinstance(block, ChatLine)
    assert block.lead
    return replace(block, spans=(Span(block.lead.lstrip()), *block.spans), lead="")


def _sized(block: Block, dialect: Dialect, limit: int) -> Block:
    """A link that no message could hold is spelt out, and can then be cut."""
    if isinstance(block, CodeBlock):
        return block
    spans: list[Span] = []
    for span in block.spans:
        alone = markup(ChatLine((span,), quoted=True), dialect) if span.url else ""
        if not span.url or max(len(span.text), dialect.measure(alone)) <= limit:
            spans.append(span)
            continue
        if span.text != span.url:
            spans.append(Span(f"{span.text} ", span.styles))
        spans.append(Span(span.url, code=True))
    return replace(block, spans=tuple(spans))


def _unstyled(block: Block) -> Iterator[ChatLine]:
    if isinstance(block, CodeBlock):
        spaced = block.spaced
        for text in block.text.split("\n"):
            yield ChatLine((Span(text),), spaced=spaced)
            spaced = not text.strip()
        return
    spans: list[Span] = []
    for span in block.spans:
        # Struck words would otherwise read as if they still stood.
        text = f"[removed: {span.text}]" if "strike" in span.styles else span.text
        if text != span.url:
            spans.append(Span(f"{text} " if span.url else text))
        if span.url:
            spans.append(Span(span.url, url=span.url))
    yield replace(block, spans=joined(spans))
