"""A PDF page's lines, with the cells that the gaps between their words make."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from adapters.formats.marks import TICKS, tidied
from adapters.formats.pdf_words import CELL_GAP, Word

LIST_MARKER = rf"[•◦▪●○■➢{TICKS}–*\uf0b7-]|\(?(?:\d{{1,2}}|[a-z]|[ivx]+)[.)]|\d\d?(?:\.\d\d?)+\."


@dataclass(frozen=True, slots=True)
class Extent:
    left: float
    right: float
    is_bold: bool


@dataclass(frozen=True, slots=True)
class TextLine:
    text: str
    """With a tab between a table's cells."""
    size: float
    bold: bool
    top: float
    bottom: float
    """Below `top` where PDFium has joined two lines at a hyphen."""
    cells: tuple[Extent, ...]
    grid: int = 0
    """For a row of a ruled table, which has a cell in every column: that table's number."""


def line_of(words: list[Word]) -> TextLine:
    weights: Counter[float] = Counter()
    for word in words:
        weights[word.size] += len(word.text)
    size = weights.most_common(1)[0][0]
    body = [word for word in words if word.size == size]
    text = ""
    cells: list[list[Word]] = [[]]
    for word, joint in zip(words, ["", *_joints(words, size)], strict=True):
        text += joint + word.text
        cells += [[]] if joint == "\t" else []
        cells[-1].append(word)
    bold = all(word.is_bold for word in body)
    extents = tuple(map(_extent, cells))
    return TextLine(tidied(text), size, bold, body[0].baseline, body[-1].bottom, extents)


def _extent(words: list[Word]) -> Extent:
    left, right = min(word.left for word in words), max(word.right for word in words)
    return Extent(left, right, all(word.is_bold for word in words))


def _joints(words: list[Word], size: float) -> list[str]:
    gaps = [(after.left - before.right) / (size or 1) for before, after in pairwise(words)]
    justified = len(gaps) > 2 and max(gaps) - min(gaps) < 0.1
    if words[0].joint:
        return [word.joint for word in words[1:]]
    if (justified and any(word.text[0].islower() for word in words)) or not words[0].is_upright:
        return [" "] * len(gaps)
    joints = [_joint(*pair, gap) for pair, gap in zip(pairwise(words), gaps, strict=True)]
    if joints and re.fullmatch(LIST_MARKER, words[0].text):
        joints[0] = " "
    return joints


def _joint(before: Word, after: Word, gap: float) -> str:
    stretches = before.text.endswith((".", "?", "!"))  # TeX widens the space after a sentence.
    if gap > CELL_GAP * (2 if stretches else 1):
        return "\t"
    if after.is_spaced or abs(gap) > 0.1:
        return " "
    is_lowered = after.baseline < before.bottom and after.size < 0.9 * before.size
    return "_" * (is_lowered and before.text[-1].isdecimal() and after.text[0].isdecimal())
