"""Where a Markdown text's sentences and its code lie."""

import re
from collections.abc import Iterator, Sequence

from core.text.caching import remembered

Span = tuple[int, int]

HIDDEN = "\ufffc"
"""Stands for each character that a check must not read, so that positions stay true."""

_LINE = re.compile(r"[^\n]+")
_FENCE = re.compile(r"[ \t>]*+(?:(?:[-*+]|\d{1,3}[.)])[ \t]++)?(`{3,}+(?!.*`)|~{3,}+)")
_INLINE_CODE = re.compile(r"(?<!`)(`{1,3}+)(?!`)[^\n]{1,1000}?(?<!`)\1(?!`)")
_MARKER = re.compile(r"[\s>]*+(?:(?:[-*+•]|\d{1,3}[.)]|#{1,6})(?:\s++|$))*+")
_CITATIONS = r"(?:[ \t]?\[\d{1,3}(?:[,;–-] ?\d{1,3}){0,20}\](?!\())*+"
_CLOSERS = r"[\"'”’»)*_」』）]*+"
# A pattern that opens with a set of characters is tried only where one of them stands.
_END = re.compile(
    rf"[.!?。！？।؟](?:(?<=[.!?])(?<![.!?].)[.!?]*+{_CLOSERS}{_CITATIONS}\.?(?=\s|$)"
    rf"|(?<![.!?])[。！？।؟]*+{_CLOSERS}{_CITATIONS})"
)
_ABBREVIATION = re.compile(
    r"(?<![\w°/'’])(?:(?i:mrs?|ms|dr|prof|st|mt|vs|cf|e\.g|i\.e|z\. ?b|bzw|approx|incl)"
    r"|(?:[A-Z]\.)+[A-Z]|z)$"
)
_BEFORE_NUMBER = re.compile(
    r"\b(?:no|nr|figs?|vol|pp?|ca?|art|sec|jan|feb|mar|apr|ju[nl]|aug|sept?|oct|nov|dec)$", re.I
)
_INITIAL = re.compile(r"(?:^|\b[A-Z][a-z]+ |\b[A-Z]\. |\bby )[A-Z]$")
_OPENER = re.compile(r"(?:The|It|This|That|They|You|We|If|In|For|A|An|Then|So)\b")


@remembered(1024)
def sentences(text: str) -> Sequence[Span]:
    """The spans of the sentences, in order, each with the citations that trail it.

    A list item, heading, table row or fenced code block begins and ends a span, and its marker is
    left out.
    """
    prose = without_code(text)
    spans = [_trimmed(text, content) for _, content in _fenced(text)]
    for start, end in _blocks(prose):
        if prose[start] == "|":
            spans.append((start, end))
        else:
            spans.extend(_trimmed(text, span) for span in _split(prose, start, end))
    return sorted((start, end) for start, end in spans if start < end)


def sentence_texts(text: str) -> list[str]:
    return [text[start:end] for start, end in sentences(text)]


def hide(pattern: re.Pattern[str], text: str) -> str:
    """The text at the same length, with each match hidden."""
    return pattern.sub(lambda match: HIDDEN * len(match[0]), text)


def without_code(text: str) -> str:
    """The text at the same length, with code blocks as blank lines and inline code hidden."""
    if "`" not in text and "~~~" not in text:
        return text
    pieces, position = [], 0
    for (start, end), _ in _fenced(text):
        pieces += [text[position:start], "\n" * (end - start)]
        position = end
    return hide(_INLINE_CODE, "".join(pieces) + text[position:])


def _fenced(text: str) -> Iterator[tuple[Span, Span]]:
    """Each fenced block, with and without its fences. An unclosed one runs to the end."""
    fence, start, content = "", 0, 0
    for line in _LINE.finditer(text):
        if not fence:
            if opening := _FENCE.match(line[0]):
                fence, start, content = opening[1], line.start(), line.end()
        elif (bare := line[0].strip(" \t\r>")).startswith(fence) and not bare.strip(fence[0]):
            yield (start, line.end()), (content, line.start())
            fence = ""
    if fence:
        yield (start, len(text)), (content, len(text))


def _blocks(prose: str) -> list[Span]:
    """The lines without their markers, joined where a line was wrapped in mid-sentence."""
    blocks: list[Span] = []
    open_at = -1
    for line in _LINE.finditer(prose):
        marker = _MARKER.match(line[0])
        prefix = marker[0] if marker else ""
        start, end = _trimmed(prose, (line.start() + len(prefix), line.end()))
        if not prose[start:end].strip("-=*_|: "):
            continue
        if line.start() == open_at and not prefix.strip() and prose[start].islower():
            start = blocks.pop()[0]
        blocks.append((start, end))
        closed = "#" in prefix or prose[start] == "|" or prose[end - 1] in ".!?:"
        open_at = -1 if closed else line.end() + 1
    return blocks


def _split(prose: str, start: int, end: int) -> Iterator[Span]:
    for stop in _END.finditer(prose, start, end):
        before = prose[max(start, stop.start() - 24) : stop.start()]
        after = prose[stop.end() : min(end, stop.end() + 12)].lstrip()
        if not _goes_on(before, stop[0], after):
            yield start, stop.end()
            start = stop.end()
    yield start, end


def _goes_on(before: str, stop: str, after: str) -> bool:
    if stop[0] not in ".!?" or "]" in stop:
        return False
    if after[:1].islower() and not after[1:2].isupper():
        return True
    if stop != "." or _OPENER.match(after):
        return False
    if after[:1].isdigit() and _BEFORE_NUMBER.search(before):
        return True
    return bool(_ABBREVIATION.search(before) or _INITIAL.search(before))


def _trimmed(text: str, span: Span) -> Span:
    words = text[span[0] : span[1]]
    start = span[0] + len(words) - len(words.lstrip())
    return start, start + len(words.strip())
