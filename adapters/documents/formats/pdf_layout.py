"""Paragraphs and headings from a PDF's lines, which is all that it stores."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from core.knowledge.passages import Block, Heading, Place, Prose

_HEADING_SCALE = 1.15
_ITEM = re.compile(r"[•◦▪●○–*-]\s|\(?\w{1,2}[.)]\s")
_PAGE_NUMBER = re.compile(r"(?:page|-)? ?(\d+) ?(?:-|(?:of|/) ?\d+)?", re.I)
_SPACELESS = re.compile(r"[\u0e00-\u0e7f\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")


@dataclass(frozen=True, slots=True)
class TextLine:
    text: str
    size: float
    top: float
    bottom: float
    """Below `top` where PDFium has joined two lines at a hyphen."""


def blocks_of(pages: list[list[TextLine]]) -> Iterator[Block]:
    weights: Counter[float] = Counter()
    for lines in pages:
        for line in lines:
            weights[line.size] += len(line.text)
    body = weights.most_common(1)[0][0]
    larger = sorted((size for size in weights if size > body * _HEADING_SCALE), reverse=True)
    for number, lines in enumerate(pages, 1):
        yield Place(f"page {number}", f"page={number}")
        for paragraph in _paragraphs(_without_page_number(lines, number)):
            text, size = _joined(paragraph), paragraph[0].size
            if size in larger and len(text) < 150 and re.search(r"[^\W\d]{2}", text):
                yield Heading(larger.index(size) + 1, " ".join(text.split()))
            else:
                yield Prose(text)


def _without_page_number(lines: list[TextLine], number: int) -> list[TextLine]:
    printed = _PAGE_NUMBER.fullmatch(lines[-1].text) if lines[1:] else None
    return lines[:-1] if printed and printed[1] == str(number) else lines


def _paragraphs(lines: list[TextLine]) -> Iterator[list[TextLine]]:
    start = 0
    for index in range(1, len(lines)):
        above, line = lines[index - 1], lines[index]
        resized = abs(line.size - above.size) > 0.1 * above.size
        runs_on = line.text[0].islower()
        if resized or (above.bottom - line.top > 1.7 * line.size and not runs_on):
            yield lines[start:index]
            start = index
    if lines:
        yield lines[start:]


def _joined(lines: list[TextLine]) -> str:
    """A line that fills its column runs on. A short one, such as a table's row, ends there."""
    full = max(30, 0.7 * sorted(len(line.text) for line in lines)[len(lines) // 2])
    parts = [lines[0].text]
    for line in lines[1:]:
        above = parts[-1]
        if _SPACELESS.match(above[-1]) and _SPACELESS.match(line.text):
            joint = "" if len(above) >= full / 2 else "\n"
        else:
            runs_on = line.text[0].islower() or (len(above) >= full and not above[-1].isdigit())
            joint = " " if runs_on and not _ITEM.match(line.text) else "\n"
        parts += [joint, line.text]
    # PDFium marks a hyphen that breaks a word, and leaves ligatures and radicals as they are.
    text = re.sub("[\x02\ufffe]", "", "".join(parts))
    return re.sub(
        "[\ufb00-\ufb06\u2f00-\u2fdf]", lambda m: unicodedata.normalize("NFKC", m[0]), text
    )
