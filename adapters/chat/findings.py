"""Findings, and what a revision changed, as lines."""

from collections.abc import Iterable, Iterator, Set
from dataclasses import replace

from adapters.chat.content import Block, Line, Span
from adapters.chat.inline import literal, one_line, settled
from adapters.chat.markdown import parse
from core.diff import word_diff
from core.finding import Finding, feedback_beside
from core.run import Change
from core.wording import shortened

INDENT = "   "
_CONTEXT = 60
"""How many unchanged characters are shown on each side of a change."""


def finding_lines(finding: Finding, live: Set[str]) -> Iterator[Line]:
    quote = f'"{one_line(finding.quote)}": ' if finding.quote.strip() else ""
    yield Line(literal(quote + finding.problem, live), lead="• ")
    if finding.evidence.strip() and finding.evidence not in finding.problem:
        yield Line(literal(f"Evidence: {finding.evidence}", live), lead=INDENT)


def feedback_blocks(feedback: str, findings: Iterable[Finding], live: Set[str]) -> Iterator[Block]:
    """What no finding says already. Quoted, so that it can't pass for a review of ours."""
    for block in parse(feedback_beside(findings, feedback), live):
        tight = replace(block, spaced=False)
        yield replace(tight, quoted=True) if isinstance(tight, Line) else tight


def change_line(change: Change, live: Set[str], *, lead: str) -> Line:
    pieces = word_diff(one_line(change.before), one_line(change.after))
    spans = [Span("Changed: ")]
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
    return Line(settled(spans, live), lead=lead)


def introduced(introduction: str, markdown: str, live: Set[str]) -> tuple[Span, ...]:
    """Our words and then a sentence of the answer, on one line."""
    spans = [Span(introduction)]
    for block in parse(one_line(markdown), live):
        spans += block.spans if isinstance(block, Line) else [Span(block.text, code=True)]
    return settled(spans, live)


def _context(text: str, first: bool, last: bool) -> str:
    if len(text) <= 2 * _CONTEXT:
        return text
    head = "…" if first else shortened(text, _CONTEXT)
    tail = text[-_CONTEXT:].partition(" ")[2] or text[-_CONTEXT:]
    return head if last else head + " " * (not first) + tail
