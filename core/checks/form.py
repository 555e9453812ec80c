"""A draft that is empty, cut off or repeating itself."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from core.checks.draft import Draft
from core.finding import Finding
from core.text.sentences import Span, sentences, without_code

_STUTTER = re.compile(r"(?<!\S)([^\W\d_][^\n|]{1,60}?\s)\1{5,}+")
_SHORTEST_REPEAT = 30


def find(draft: Draft) -> Iterator[Finding]:
    if not draft.text.strip():
        yield Finding(check="form", quote="", problem="The answer is empty.", grade="error")
        return
    spans = sentences(draft.text)
    if draft.cut_off and spans:
        cut_off = _about(draft.text, spans[-1], "The answer is cut off.")
        evidence = "The model reached its length limit here."
        yield cut_off.but(evidence=evidence, grade="error", strength=1.0)
    prose = without_code(draft.text)
    yield from _repeated_sentences(draft.text, prose, spans)
    for stutter in _STUTTER.finditer(prose) if _may_stutter(prose) else ():
        yield _about(draft.text, stutter.span(), "The same words are repeated over and over.")


def _may_stutter(prose: str) -> bool:
    """The pattern is slow. What comes six times in a row holds some three words four times."""
    words = prose.split()
    return max(Counter(zip(words, words[1:], words[2:], strict=False)).values(), default=0) >= 4


def _repeated_sentences(text: str, prose: str, spans: Sequence[Span]) -> Iterator[Finding]:
    """Steps and refrains repeat on purpose, so only a sentence that follows itself, or a draft that
    is largely repeats, counts."""
    spans = [(a, b) for a, b in spans if len(prose[a:b].strip()) >= _SHORTEST_REPEAT]
    last_seen: dict[str, int] = {}
    repeats = []
    for start, end in spans:
        words = " ".join(text[start:end].casefold().split())
        if words in last_seen:
            repeats.append((start, end, not text[last_seen[words] : start].strip(" ")))
        last_seen[words] = end
    looping = len(repeats) >= max(2, 0.4 * len(spans))
    for start, end, follows_itself in repeats:
        if looping or follows_itself:
            if text[start - 2 : start - 1] in ".!?]":
                start = len(text[:start].rstrip(" "))
            # Taking out a list item's words would leave its marker behind.
            removable = text[start] == " " or text[start - 1] == "\n"
            repeat = _about(text, (start, end), "This repeats an earlier sentence word for word.")
            yield repeat.but(fix="" if removable else None)


def _about(text: str, span: Span, problem: str) -> Finding:
    start, end = span
    return Finding(check="form", quote=text[start:end], start=start, problem=problem, strength=0.8)
