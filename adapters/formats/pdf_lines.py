"""A PDF page's lines, with what their geometry says of cells and superscripts."""

import ctypes
import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from pypdfium2 import PdfTextPage, raw

LIST_MARKER = r"[•◦▪●○–*\uf0b7-]|\(?(?:\d{1,2}|[a-z]|[ivx]+)[.)]"
_CELL_GAP = 1.1  # In font sizes. A space is about 0.3.


@dataclass(frozen=True, slots=True)
class TextLine:
    text: str
    """With a tab between a table's cells."""
    size: float
    bold: bool
    top: float
    bottom: float
    """Below `top` where PDFium has joined two lines at a hyphen."""


@dataclass(frozen=True, slots=True)
class _Glyph:
    offset: int
    size: float
    left: float
    right: float
    baseline: float
    upright: bool


@dataclass(frozen=True, slots=True)
class _Word:
    text: str
    first: _Glyph
    last: _Glyph


def lines_on(page: PdfTextPage) -> list[TextLine]:
    lines: list[list[_Word]] = []
    for words in _runs(page):
        last, first = (lines[-1] if lines else words)[-1].last, words[0].first
        level = abs(last.baseline - first.baseline) < 0.6 * max(last.size, first.size)
        if lines and level and last.upright and first.left > last.left:
            lines[-1] += words
        else:
            lines.append(words)
    return [_line(page, words) for words in lines]


def _runs(page: PdfTextPage) -> Iterator[list[_Word]]:
    """PDFium's own lines, which also end at a superscript. It counts in UTF-16 units."""
    offset = 0
    for line in page.get_text_range().split("\r\n"):
        words: list[_Word] = []
        for part in re.split(r"(\s+)", line):
            end = offset + len(part.encode("utf-16-le", "replace")) // 2
            if part.strip():
                words.append(_Word(part, _glyph(page, offset), _glyph(page, end - 1)))
            offset = end
        offset += 2
        if words:
            yield words


def _glyph(page: PdfTextPage, offset: int) -> _Glyph:
    index = raw.FPDFText_GetCharIndexFromTextIndex(page, offset)
    matrix, box, x, y = raw.FS_MATRIX(), raw.FS_RECTF(), ctypes.c_double(), ctypes.c_double()
    raw.FPDFText_GetMatrix(page, index, matrix)
    raw.FPDFText_GetLooseCharBox(page, index, box)
    raw.FPDFText_GetCharOrigin(page, index, x, y)
    size = raw.FPDFText_GetFontSize(page, index) * math.hypot(matrix.c, matrix.d)
    return _Glyph(offset, round(size, 1), box.left, box.right, y.value, not matrix.b)


def _line(page: PdfTextPage, words: list[_Word]) -> TextLine:
    weights: Counter[float] = Counter()
    for word in words:
        weights[word.first.size] += len(word.text)
    size = weights.most_common(1)[0][0]
    body = [word for word in words if word.first.size == size]
    parts: list[str] = []
    for word, joint in zip(words, ["", *_joints(words, size)], strict=True):
        parts += [joint, _with_superscript(page, word, body[0].first)]
    bold = all(_is_bold(page, word.first) for word in body)
    return TextLine("".join(parts), size, bold, body[0].first.baseline, body[-1].last.baseline)


def _joints(words: list[_Word], size: float) -> list[str]:
    gaps = [
        (after.first.left - before.last.right) / (size or 1) for before, after in pairwise(words)
    ]
    justified = len(gaps) > 2 and max(gaps) - min(gaps) < 0.1
    if justified or not words[0].first.upright:
        return [" "] * len(gaps)
    joints = [_joint(*pair, gap) for pair, gap in zip(pairwise(words), gaps, strict=True)]
    if joints and re.fullmatch(LIST_MARKER, words[0].text):
        joints[0] = " "
    return joints


def _joint(before: _Word, after: _Word, gap: float) -> str:
    stretches = before.text.endswith((".", "?", "!"))  # TeX widens the space after a sentence.
    if gap > _CELL_GAP * (2 if stretches else 1):
        return "\t"
    spaced = after.first.offset - before.last.offset == 2  # PDFium's own breaks take two units.
    return " " if spaced or abs(gap) > 0.1 else ""


def _with_superscript(page: PdfTextPage, word: _Word, body: _Glyph) -> str:
    """Marks a raised figure with `^`, or a price of 99 with footnote 1 would read as 991."""

    def raised(glyph: _Glyph) -> bool:
        return glyph.size < 0.9 * body.size and glyph.baseline > body.baseline + 0.2 * body.size

    if not word.text[-1].isdecimal() or not raised(word.last):
        return word.text
    count = 1
    while count < len(word.text) and raised(_glyph(page, word.last.offset - count)):
        count += 1
    return f"{word.text[:-count]}^{word.text[-count:]}"


def _is_bold(page: PdfTextPage, glyph: _Glyph) -> bool:
    """By the font's name, since PDFium only estimates a weight from the width of its stems."""
    index = raw.FPDFText_GetCharIndexFromTextIndex(page, glyph.offset)
    name = ctypes.create_string_buffer(256)
    raw.FPDFText_GetFontInfo(page, index, name, len(name), None)
    return re.search(rb"(?i)bold|black|cmbx", name.value) is not None
