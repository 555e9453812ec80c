"""What changed between two texts, word by word."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import groupby
from typing import Literal

from core.text.scripts import UNSPACED
from core.value import Value

_LETTER = rf"(?:[^\W{UNSPACED}]|[\u0300-\u036f\u064b-\u065f\u0900-\u0963\u0981-\u0dff])"
_TOKEN = re.compile(rf"\s+|{_LETTER}+(?:(?:['’]|(?<=\d)[.,:](?=\d)){_LETTER}+)*|.")

_MAX_TOKENS = 3_000
"""Matching takes quadratic time, so a longer stretch counts as replaced whole."""
_MOST_SMALL_EDITS = 2
_MOST_SMALL_CHARACTERS = 40


class Piece(Value):
    kind: Literal["same", "removed", "added"]
    text: str


def word_diff(before: str, after: str) -> tuple[Piece, ...]:
    """Without its added pieces it spells `before`, and without its removed ones `after`."""
    pieces: list[Piece] = []
    removed = added = ""
    for old, new in _stretches(_TOKEN.findall(before), _TOKEN.findall(after)):
        # Two changed words with only a space between them read better as one change.
        if old != new or (old.isspace() and removed and added):
            removed, added = removed + old, added + new
        elif old:
            pieces += [*_change(removed, added), Piece(kind="same", text=old)]
            removed = added = ""
    return (*pieces, *_change(removed, added))


def is_small(pieces: Sequence[Piece]) -> bool:
    """Whether a change reads well marked in place. A larger one needs a before and an after."""
    edits = sum(is_changed for is_changed, _ in groupby(pieces, lambda p: p.kind != "same"))
    size = sum(len(piece.text) for piece in pieces if piece.kind != "same")
    return edits <= _MOST_SMALL_EDITS and size <= _MOST_SMALL_CHARACTERS


def sides(before: str, after: str) -> list[tuple[str, Piece]]:
    """A larger change as it was and as it is, each under its name."""
    old, new = ("Before", "After") if before and after else ("Removed", "Added")
    return [(old if piece.kind == "removed" else new, piece) for piece in _change(before, after)]


def shared_start(old: Sequence[str], new: Sequence[str]) -> int:
    """How many characters or tokens both begin with."""
    differences = (i for i, (a, b) in enumerate(zip(old, new, strict=False)) if a != b)
    return next(differences, min(len(old), len(new)))


def _change(removed: str, added: str) -> Iterator[Piece]:
    if removed:
        yield Piece(kind="removed", text=removed)
    if added:
        yield Piece(kind="added", text=added)


def _stretches(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Both texts, cut into stretches that correspond."""
    head = shared_start(old, new)
    yield "".join(old[:head]), "".join(new[:head])
    old, new = old[head:], new[head:]
    tail = shared_start(old[::-1], new[::-1])
    ending = "".join(old[len(old) - tail :])
    old, new = old[: len(old) - tail], new[: len(new) - tail]
    if max(len(old), len(new)) > _MAX_TOKENS:
        yield "".join(old), "".join(new)
    else:
        for _, a, b, c, d in SequenceMatcher(str.isspace, old, new).get_opcodes():
            yield "".join(old[a:b]), "".join(new[c:d])
    yield ending, ending
