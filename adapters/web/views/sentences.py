"""Wrap each sentence of a rendered text in an element that leads to its receipt.

Nothing is inserted before parsing, where it could change what the Markdown means. A cursor follows
the rendered characters through the written text instead.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import htpy as h
from markupsafe import Markup

from adapters.web.views.html import render
from core.review.claims import Claim
from core.text.sentences import Span

_LINE_END = re.compile(r"\r\n?|\n")
_REWRITTEN = "&\0"
"""An entity or a null character is rendered as another character."""


class Rendered(NamedTuple):
    shown: str
    """Plain text can be split between sentences. `Markup` stays whole."""
    written: str = ""
    """For `Markup`: the characters of the text that it stands for."""
    nesting: int = 0
    """1 for a start tag, -1 for an end tag."""


class ReceiptSentence(NamedTuple):
    span: Span
    claim: Claim
    standing: str
    """The class that it is shown with: its claim's status, or `vouched` on the asker's word."""


_Part = tuple[int | None, str]
"""The index of a claim, or None outside the claims, and what is shown."""


class SentenceMarker:
    """Wraps rendered pieces in their sentences' elements. Give it the pieces in the text's order.

    Only the first element of each sentence can take the keyboard's focus.
    """

    def __init__(self, text: str, claims: Sequence[ReceiptSentence]) -> None:
        self._text = text
        self._claims = claims
        self._starts = [sentence.span[0] for sentence in claims]
        self._lines = [0, *(end.end() for end in _LINE_END.finditer(text)), len(text)]
        self._line = self._at = 0
        self._focusable: set[int] = set()

    def skip_to(self, line: int, marker: str = "") -> None:
        """Go to the start of a block, and past its list marker."""
        if line > self._line:
            self._line, self._at = line, self._lines[line]
        self._read_whole(marker)

    def mark(self, pieces: Iterable[Rendered]) -> Markup:
        if not self._claims:
            return render(piece.shown for piece in pieces)
        groups = groupby(self._parts(pieces), key=lambda part: part[0])
        return render(
            self._wrap(index, render(shown for _, shown in parts)) for index, parts in groups
        )

    def _parts(self, pieces: Iterable[Rendered]) -> list[_Part]:
        parts: list[_Part] = []
        opened = []
        for shown, written, nesting in pieces:
            if not isinstance(shown, Markup):
                parts += self._split(shown)
                continue
            index = self._read_whole(written)
            parts.append((None if nesting else index, shown))
            if nesting == 1:
                opened.append(len(parts) - 1)
            elif nesting == -1:
                # An element that spans sentences stays outside them, so that the tags nest.
                start = opened.pop()
                if (inner := parts[start + 1][0]) == parts[-2][0]:
                    parts[start], parts[-1] = (inner, parts[start][1]), (inner, shown)
        return parts

    def _split(self, text: str) -> Iterator[_Part]:
        return ((index, "".join(characters)) for index, characters in groupby(text, self._read))

    def _read_whole(self, written: str) -> int | None:
        indexes = [self._read(character) for character in written]
        return indexes[0] if indexes else None

    def _read(self, character: str) -> int | None:
        """Move past the character, and return its claim's index. Spaces aren't always kept."""
        if character.isspace():
            return self._claim_over(self._at - 1, self._at + 1)
        wanted = character + _REWRITTEN
        while self._at < len(self._text) and self._text[self._at] not in wanted:
            self._at += 1
        self._at += 1
        return self._claim_over(self._at - 1, self._at)

    def _claim_over(self, start: int, end: int) -> int | None:
        index = bisect_right(self._starts, start) - 1
        return index if index >= 0 and end <= self._claims[index].span[1] else None

    def _wrap(self, index: int | None, content: Markup) -> h.Node:
        if index is None:
            return content
        is_first = index not in self._focusable
        self._focusable.add(index)
        return h.span(
            class_=f"sentence {self._claims[index].standing}",
            data_receipt=receipt_id(index),
            tabindex=0 if is_first else None,
            aria_describedby=f"{receipt_id(index)}-summary" if is_first else None,
        )[content]


def receipt_id(index: int) -> str:
    return f"receipt-{index + 1}"
