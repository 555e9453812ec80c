"""Findings, and what a revision changed, as lines."""

from collections.abc import Iterable, Iterator, Set
from dataclasses import replace
from typing import NamedTuple

from adapters.chat.content import Block, ChatLine, Span
from adapters.chat.inline import literal, one_line, settled
from adapters.chat.markdown import parse
from core.finding import Finding, feedback_beside
from core.run import Change
from core.text.diff import Piece, is_small, sides, word_diff
from core.text.wording import shortened

INDENT = "   "
_CONTEXT = 60
"""How many unchanged characters are shown on each side of a change."""


class Size(NamedTuple):
    """How much of a review is shown."""

    items: int
    """Of each list: findings, changes and receipts."""
    characters: int
    """Of each quotation."""


def finding_lines(finding: Finding, live: Set[str], size: Size | None = None) -> Iterator[ChatLine]:
    quote, problem, evidence = one_line(finding.quote), finding.problem, finding.evidence
    if size:
        quote = shortened(quote, size.characters // 2)
        problem, evidence = (shortened(text, 2 * size.characters) for text in (problem, evidence))
    yield ChatLine(literal(f'"{quote}": {problem}' if quote else problem, live), lead="• ")
    if evidence.strip() and finding.evidence not in finding.problem:
        yield ChatLine(literal(f"Evidence: {evidence}", live), lead=INDENT)


def feedback_blocks(
    feedback: str, findings: Iterable[Finding], live: Set[str], size: Size
) -> Iterator[Block]:
    """What no finding says already. Quoted, so that it can't pass for a review of ours."""
    for block in parse(shortened(feedback_beside(findings, feedback), 3 * size.characters), live):
        tight = replace(block, spaced=False)
        yield replace(tight, quoted=True) if isinstance(tight, ChatLine) else tight


def change_lines(change: Change, live: Set[str], size: Size, *, lead: str) -> Iterator[ChatLine]:
    """A word or two is marked in place. Anything more is shown as it was, and as it is."""
    before, after = one_line(change.before), one_line(change.after)
    if is_small(pieces := word_diff(before, after)):
        yield ChatLine(settled([Span("Changed: "), *_marked(pieces)], live), lead=lead)
        return
    for name, side in sides(before, after):
        words = excerpt(side.text, live, 2 * size.characters)
        yield ChatLine(settled([Span(f"{name}: "), *words], live), lead=lead)
        lead = INDENT


def excerpt(markdown: str, live: Set[str], characters: int) -> Iterator[Span]:
    """The beginning of a text's words, for one line. Its markup doesn't count towards the size."""
    for block in parse(one_line(markdown), live):
        for span in block.spans if isinstance(block, ChatLine) else [Span(block.text, code=True)]:
            if len(span.text) > characters:
                may_cut = characters > 0 and not span.url  # half a link would lead elsewhere
                yield replace(span, text=shortened(span.text, characters)) if may_cut else Span("…")
                return
            characters -= len(span.text)
            yield span


def _marked(pieces: tuple[Piece, ...]) -> list[Span]:
    spans: list[Span] = []
    for index, piece in enumerate(pieces):
        if piece.kind == "same":
            spans.append(Span(_context(piece.text, index == 0, index == len(pieces) - 1)))
        elif piece.kind == "removed":
            spans.append(Span(piece.text, frozenset({"strike"})))
        elif index and pieces[index - 1].kind == "removed":
            touching = not (spans[-1].text.endswith(" ") or piece.text.startswith(" "))
            spans.append(Span(" " * touching + piece.text))
        else:
            # Nothing struck out points to these words.
            spans.append(Span(piece.text, frozenset({"bold"})))
    return spans


def _context(text: str, first: bool, last: bool) -> str:
    if len(text) <= 2 * _CONTEXT:
        return text
    head = "…" if first else shortened(text, _CONTEXT)
    tail = text[-_CONTEXT:].partition(" ")[2] or text[-_CONTEXT:]
    return head if last else head + " " * (not first) + tail
