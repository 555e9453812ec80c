"""A PDF page's words by line, in reading order, with raised and struck ones marked."""

import ctypes
import math
import re
import unicodedata
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from pypdfium2 import PdfTextPage, raw

from adapters.formats.marks import StyledText, marked
from adapters.formats.pdf_drawings import Rule
from adapters.formats.symbols import drawn

_RIGHT_TO_LEFT = "\u0590-\u065f\u066e-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
_RTL_LETTER = re.compile(f"[{_RIGHT_TO_LEFT}]")
_LTR_LETTER = rf"[^\W\d{_RIGHT_TO_LEFT}]"
# What runs the other way inside a line: a phrase of the other script, or a number.
_LTR_RUN = re.compile(
    rf"(?:\d+ ?)?{_LTR_LETTER}(?:[^{_RIGHT_TO_LEFT}]*[^\W{_RIGHT_TO_LEFT}])?"
    r"|[$€£₪]?\d(?:[.,:/٫٬-]?\d)*%?"
)
_RTL_RUN = re.compile(rf"[{_RIGHT_TO_LEFT}](?:[\W\d{_RIGHT_TO_LEFT}]*[{_RIGHT_TO_LEFT}])?")
_MAY_HIDE_A_MARK = re.compile(r"\d\D|[\uf020-\uf0ff]")  # A raised figure, or a symbol.
_BOLD = re.compile("bold|black|cmbx", re.I)
_WORD_GAP = 0.15
CELL_GAP = 1.1
"""In font sizes. A space is about 0.3."""


class Word(NamedTuple):
    text: str
    left: float
    right: float
    size: float
    baseline: float
    bottom: float
    """Below `baseline` where PDFium has joined two lines at a hyphen."""
    is_bold: bool
    is_upright: bool
    is_spaced: bool
    """Whether a space or the line's start comes before it."""
    joint: str = ""
    """A space or a tab, in a line whose words were reordered, so that their gaps say nothing."""


class _Glyph(NamedTuple):
    offset: int
    size: float
    left: float
    right: float
    baseline: float
    is_upright: bool


class _Token(NamedTuple):
    """What PDFium has between two spaces. Most are never looked at glyph by glyph."""

    text: str
    first: _Glyph
    last: _Glyph


_Letters = list[tuple[str, _Glyph]]


def words_on(page: PdfTextPage, rules: list[Rule]) -> list[list[Word]]:
    """`rules` are the page's level lines in order, of which some may strike text."""
    lines: list[list[_Token]] = []
    for tokens in _runs(page):
        if lines and _continues(lines[-1][-1], tokens[0]):
            lines[-1] += tokens
        else:
            lines.append(tokens)
    return [list(_words(page, tokens, rules)) for tokens in lines]


def _runs(page: PdfTextPage) -> Iterator[list[_Token]]:
    """PDFium's own lines, which also end at a superscript. It counts in UTF-16 units."""
    offset = 0
    for line in page.get_text_range().split("\r\n"):
        tokens: list[_Token] = []
        for part in re.split(r"(\s+)", line):
            end = offset + len(part.encode("utf-16-le", "replace")) // 2
            if part.strip():
                tokens.append(_Token(part, _glyph(page, offset), _glyph(page, end - 1)))
            offset = end
        offset += 2
        if tokens:
            yield tokens


def _glyph(page: PdfTextPage, offset: int) -> _Glyph:
    index = raw.FPDFText_GetCharIndexFromTextIndex(page, offset)
    matrix, box, x, y = raw.FS_MATRIX(), raw.FS_RECTF(), ctypes.c_double(), ctypes.c_double()
    raw.FPDFText_GetMatrix(page, index, matrix)
    raw.FPDFText_GetLooseCharBox(page, index, box)
    raw.FPDFText_GetCharOrigin(page, index, x, y)
    size = raw.FPDFText_GetFontSize(page, index) * math.hypot(matrix.c, matrix.d)
    return _Glyph(offset, round(size, 1), box.left, box.right, y.value, not matrix.b)


def _font(page: PdfTextPage, glyph: _Glyph) -> str:
    index = raw.FPDFText_GetCharIndexFromTextIndex(page, glyph.offset)
    name = ctypes.create_string_buffer(256)
    raw.FPDFText_GetFontInfo(page, index, name, len(name), None)
    return name.value.decode("latin-1")


def _continues(before: _Token, after: _Token) -> bool:
    last, first = before.last, after.first
    is_level = abs(last.baseline - first.baseline) < 0.6 * max(last.size, first.size)
    goes_on = first.left > last.left or _RTL_LETTER.search(before.text + after.text)
    return is_level and last.is_upright and bool(goes_on)


def _letters(page: PdfTextPage, token: _Token) -> _Letters:
    letters, offset = [], token.first.offset
    for character in token.text:
        letters.append((character, _glyph(page, offset)))
        offset += 1 + (character > "\uffff")
    return letters


def _words(page: PdfTextPage, tokens: list[_Token], rules: list[Rule]) -> Iterator[Word]:
    weights: Counter[float] = Counter()
    for token in tokens:
        weights[token.first.size] += len(token.text)
    size = weights.most_common(1)[0][0]
    body = next(token.first for token in tokens if token.first.size == size)
    is_one_line = abs(tokens[0].first.baseline - tokens[-1].last.baseline) < size
    if body.is_upright and is_one_line and any(_RTL_LETTER.search(each.text) for each in tokens):
        letters = [letter for token in tokens for letter in _letters(page, token)]
        for joint, word in _in_reading_order(letters, size):
            glyphs = sorted((glyph for _, glyph in word), key=lambda glyph: glyph.left)
            text = _marked(page, word, body, rules)
            yield _word(page, text, glyphs[0], glyphs[-1], is_spaced=True)._replace(joint=joint)
        return
    end = -2
    for token in tokens:
        body = token.first if token.first.size == size else body
        is_plain = token.first.size == token.last.size == size and not _strikes(rules, body)
        text = token.text
        if not is_plain or _MAY_HIDE_A_MARK.search(text):
            text = _marked(page, _letters(page, token), body, rules)
        # PDFium's own breaks take two units, and a space takes one.
        is_spaced = token.first.offset - end != 3 or end < 0
        yield _word(page, text, token.first, token.last, is_spaced=is_spaced)
        end = token.last.offset


def _word(page: PdfTextPage, text: str, first: _Glyph, last: _Glyph, *, is_spaced: bool) -> Word:
    return Word(
        text=text,
        left=first.left,
        right=last.right,
        size=first.size,
        baseline=first.baseline,
        bottom=last.baseline,
        # By the font's name, since PDFium only estimates a weight from the width of its stems.
        is_bold=_BOLD.search(_font(page, first)) is not None,
        is_upright=first.is_upright,
        is_spaced=is_spaced,
    )


def _marked(page: PdfTextPage, letters: _Letters, body: _Glyph, rules: list[Rule]) -> str:
    spans: list[StyledText] = []
    for text, glyph in letters:
        lift = (glyph.baseline - body.baseline) / (body.size or 1)
        rise = (lift > 0.2) - (-0.6 < lift < -0.1) if glyph.size < 0.9 * body.size else 0
        middle, strikes = (glyph.left + glyph.right) / 2, _strikes(rules, body if rise else glyph)
        shown = drawn(text, _font(page, glyph), private_only=True) if text > "\uf000" else text
        spans.append(
            StyledText(shown, any(rule.start <= middle <= rule.end for rule in strikes), rise)
        )
    return marked(spans)


def _strikes(rules: list[Rule], glyph: _Glyph) -> list[Rule]:
    """The rules at the height of a letter's middle. An underline is lower."""
    if not rules or not glyph.is_upright:
        return []
    low, high = (bisect_left(rules, (glyph.baseline + part * glyph.size,)) for part in (0.12, 0.55))
    return rules[low:high]


def _in_reading_order(letters: _Letters, size: float) -> Iterator[tuple[str, _Letters]]:
    """From where each letter stands, since PDFium turns only some Arabic or Hebrew words round."""
    bases = [letter for letter in letters if not unicodedata.combining(letter[0])] or letters
    # The letters of a ligature share one box, and in lam-alef the alef is on the left.
    bases.sort(key=lambda each: (round(each[1].left + each[1].right, 1), each[0] not in "اأإآ"))
    clusters = [[letter] for letter in bases]
    for mark in (letter for letter in letters if letter not in bases):
        middle = mark[1].left + mark[1].right
        min(clusters, key=lambda c: abs(c[0][1].left + c[0][1].right - middle)).append(mark)
    cells: list[list[_Letters]] = [clusters[:1]]
    for before, cluster in pairwise(clusters):
        gap = (cluster[0][1].left - before[0][1].right) / (size or 1)
        if gap > CELL_GAP:
            cells.append([])
        elif gap > _WORD_GAP:
            cells[-1].append([])
        cells[-1].append(cluster)
    for cell in cells[::-1] if _reads_leftwards("".join(text for text, _ in bases)) else cells:
        words = (run for is_word, run in groupby(_turned(cell), bool) if is_word)
        for index, word in enumerate(words):
            yield " " if index else "\t", [letter for cluster in word for letter in cluster]


def _reads_leftwards(text: str) -> bool:
    return 2 * len(_RTL_LETTER.findall(text)) >= len(re.findall(_LTR_LETTER, text))


def _turned(shown: list[_Letters]) -> list[_Letters]:
    """Letters as they stand from the left, in the order that they are read. A space is empty."""
    text = "".join(cluster[0][0] if cluster else " " for cluster in shown)
    turned = [match.span() for match in _RTL_RUN.finditer(text)]
    for start, end in [(0, len(text))] if turned and _reads_leftwards(text) else turned:
        for match in _LTR_RUN.finditer(text, start, end):
            shown[slice(*match.span())] = shown[slice(*match.span())][::-1]
        shown[start:end] = _with_brackets_mended(shown[start:end][::-1])
    return shown


def _with_brackets_mended(clusters: list[_Letters]) -> list[_Letters]:
    """Programs differ in whether they store a mirrored bracket, so its place decides."""
    padded: list[_Letters] = [[], *clusters, []]
    for before, cluster, after in zip(padded, clusters, padded[2:], strict=False):
        for pair in ("()", "[]"):
            if cluster and cluster[0][0] in pair:
                opens = bool(after) and after[0][0].isalnum() and not before
                closes = bool(before) and not (after and after[0][0].isalnum())
                cluster[0] = (
                    pair[0] if opens else pair[1] if closes else cluster[0][0],
                    cluster[0][1],
                )
    return clusters
