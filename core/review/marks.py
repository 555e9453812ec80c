"""How the reviewer's prompt names sentences: `[2.3]` in a source, and `(1)` in the draft."""

import re
from collections.abc import Iterable, Sequence

from core.knowledge.source import Source
from core.review.claims import Quote
from core.text.editing import replace
from core.text.sentences import sentences

_LOOKS_LIKE_A_MARK = re.compile(r"\[\s*(\d+\.\d+)\s*\]|\(\s*(\d+)\s*\)")
_MARK = re.compile(r"(\d{1,4})\.(\d{1,4})")
_BRACKETED = re.compile(r"\[(\d{1,4})\.\d{1,4}\]")
_LIST_MARKER = re.compile(r"[\s>]*(?:(?:[-*+•]|\d{1,3}[.)]|#{1,6})\s+)+")


def neutralised(text: str) -> str:
    """With other brackets around whatever looks like a mark, so that no text can forge one."""
    return _LOOKS_LIKE_A_MARK.sub(lambda mark: f"⟨{mark[0][1:-1]}⟩", text)


def marked(source: Source) -> str:
    """Its text, with a mark before each sentence."""
    starts = (start for start, _ in sentences(source.text))
    marks = {(at, at): f"[{source.number}.{n}] " for n, at in enumerate(starts, start=1)}
    return replace(neutralised(source.text), marks)


def numbered(draft: str) -> str:
    """One sentence a line, after its number. List markers and paragraphs stay in view."""
    text, done = neutralised(draft), 0
    lines: list[str] = []
    for number, (start, end) in enumerate(sentences(draft), start=1):
        gap = text[done:start]
        marker = _LIST_MARKER.fullmatch(gap.rpartition("\n")[2])
        blank = "\n" if lines and "\n\n" in gap else ""
        lines.append(f"{blank}({number}) {marker[0] if marker else ''}{text[start:end]}")
        done = end
    return "\n".join(lines)


def quotes_at(marks: Iterable[str], sources: Sequence[Source]) -> list[Quote | None]:
    """The sentence that each mark names, or None where there is no such sentence."""
    texts = {source.number: source.text for source in sources}

    def quote(mark: str) -> Quote | None:
        if not (parts := _MARK.fullmatch(mark)) or (number := int(parts[1])) not in texts:
            return None
        spans, index = sentences(texts[number]), int(parts[2]) - 1
        if not 0 <= index < len(spans):
            return None
        return Quote(source=number, quote=texts[number][slice(*spans[index])])

    return [quote(mark) for mark in dict.fromkeys(marks)]


def as_citations(text: str) -> str:
    """The reviewer's words for people, who never see the marks: `[2.3]` becomes `[2]`."""
    return _BRACKETED.sub(r"[\1]", text)
