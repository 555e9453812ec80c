"""Paragraphs, headings and tables from a PDF's lines, which is all that it stores."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

from adapters.formats.marks import tidied
from adapters.formats.pdf_lines import LIST_MARKER, TextLine
from adapters.formats.pdf_tables import Tables, table_length
from core.knowledge.passages import Block, Heading, Place, Prose
from core.text.scripts import UNSPACED
from core.text.wording import single_spaced

_HEADING_SCALE = 1.15
_ITEM = re.compile(rf"(?:{LIST_MARKER})\s")
_PAGE_NUMBER = re.compile(r"(?:page|-)? ?(\d+) ?(?:-|(?:of|/) ?\d+)?", re.I)
_SPACELESS = re.compile(rf"[{UNSPACED}\u3000-\u303f\u30fb\uff00-\uffef]")  # with punctuation
# PDFium's mark for a hyphen at a line's end.
_BROKEN_WORD = re.compile(r"\b(\w*)[\x02\ufffe](\w*)")
_LIGATURE_OR_RADICAL = re.compile("[\ufb00-\ufdff\ufe70-\ufefc\u2f00-\u2fdf]")


def blocks_of(pages: list[list[TextLine]], unsure: list[int]) -> Iterator[Block]:
    """Adds to `unsure` each page with a table whose cells could not all be given a column."""
    levels, tables = _heading_levels(pages), Tables()
    for number, lines in enumerate(_spelled_out(pages), 1):
        yield Place(f"page {number}", f"page={number}")
        printed = _PAGE_NUMBER.fullmatch(lines[-1].text) if lines[1:] else None
        body = lines[:-1] if printed and printed[1] == str(number) else lines
        start, tables.unsure = 0, False
        while start < len(body):
            if length := table_length(body, start):
                # A running head may come first, but a caption or a heading opens a new table.
                is_first = start == 0 or (start == 1 and body[0].size < body[1].size)
                yield from tables.blocks(body[start : start + length], opens_the_page=is_first)
            else:
                prose = list(takewhile(lambda line: "\t" not in line.text, body[start:]))
                length = len(prose)
                yield from (_block(paragraph, levels) for paragraph in _paragraphs(prose))
            start += length
        unsure += [number] * tables.unsure


def _block(paragraph: list[TextLine], levels: dict[tuple[float, bool], int]) -> Block:
    text, level = _joined(paragraph), levels.get((paragraph[0].size, paragraph[0].bold))
    if level and len(text) < 150 and re.search(r"[^\W\d]{2}", text) and text[-1] != ".":
        return Heading(level, single_spaced(text))
    return Prose(tidied(text))


def _heading_levels(pages: list[list[TextLine]]) -> dict[tuple[float, bool], int]:
    """Type that is larger than the body's, or else bolder, from the most prominent down."""
    weights: Counter[tuple[float, bool]] = Counter()
    for lines in pages:
        for line in lines:
            weights[line.size, line.bold] += len(line.text)
    body, body_is_bold = weights.most_common(1)[0][0]
    styles = [
        (size, bold)
        for size, bold in sorted(weights, reverse=True)
        if size > body * _HEADING_SCALE or (bold and not body_is_bold and size >= body)
    ]
    return {style: level for level, style in enumerate(styles, 1)}


def _spelled_out(pages: list[list[TextLine]]) -> Iterator[list[TextLine]]:
    """A hyphen at a line's end is the word's own, unless the document is seen to break words."""
    text = "\n".join(line.text for lines in pages for line in lines).lower()
    words = {match[0] for match in re.finditer(r"\w+(?:-\w+)*", text)}
    breaks_words = any(left + right in words for left, right in _BROKEN_WORD.findall(text))

    def rejoined(match: re.Match[str]) -> str:
        hyphenated = f"{match[1]}-{match[2]}"
        own = not breaks_words or hyphenated.lower() in words or not match[2].islower()
        return hyphenated if own else match[1] + match[2]

    def spelled(line: str) -> str:
        line = _LIGATURE_OR_RADICAL.sub(lambda m: unicodedata.normalize("NFKC", m[0]), line)
        return _BROKEN_WORD.sub(rejoined, line)

    return ([replace(line, text=spelled(line.text)) for line in lines] for lines in pages)


def _paragraphs(lines: list[TextLine]) -> Iterator[list[TextLine]]:
    start = 0
    for index in range(1, len(lines)):
        above, line = lines[index - 1], lines[index]
        resized = abs(line.size - above.size) > 0.1 * above.size
        apart = above.bottom - line.top > 1.7 * line.size
        restyled = above.bold and not line.bold and lines[start].bold
        if resized or ((apart or restyled) and not line.text[0].islower()):
            yield lines[start:index]
            start = index
    yield lines[start:]


def _joined(lines: list[TextLine]) -> str:
    """A line that fills its column runs on. A short one, such as an address's, ends there."""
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
    return "".join(parts)
