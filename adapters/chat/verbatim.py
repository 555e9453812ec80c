"""Cuts a person's text, as they typed it, to the size of a field or a message.

Sizes are in UTF-16 units, since a platform may count an emoji as two characters.
"""

import re
from collections.abc import Iterator

from adapters.chat.inline import sendable

_MAX_BREAK = 30
"""In bytes. A dialog keeps a break in a field's id, encoded, and Discord's has 100 characters."""
_INDENT = rf"[ \t]{{0,{_MAX_BREAK - 2}}}"
_BREAKS = [
    re.compile(rf"(?s:.*)\S({gap})\S") for gap in (f"\n\n{_INDENT}", f"\n{_INDENT}", " ", "")
]


def clipped(text: str, size: int) -> str:
    units = text[:size].encode("utf-16-le", "replace")[: 2 * size]
    return text[: len(units.decode("utf-16-le", "ignore"))]


def split(text: str, size: int, *, at_least: int = 0) -> tuple[str, str, str]:
    """A head that fits, the break after it, and the rest.

    The break is the widest one that leaves `at_least` characters in the head. It takes all the
    white space at the cut, because a platform trims what it is given.
    """
    room = len(clipped(text, size))
    if room == len(text):
        return text, "", ""
    for pattern in _BREAKS:
        found = pattern.match(text, 0, room + 1)
        if found and found.start(1) >= max(at_least, room // 2):
            return text[: found.start(1)], found[1], text[found.end(1) :]
    head, rest = text[:room].rstrip(), text[room:].lstrip()
    gap = text[len(head) : len(text) - len(rest)]
    return head, gap.encode()[:_MAX_BREAK].decode(errors="ignore"), rest


def pieces(text: str, size: int) -> Iterator[tuple[str, str]]:
    """Each piece with the break that went before it. None for a blank text."""
    before, rest = "", sendable(text).strip()
    while rest:
        piece, after, rest = split(rest, size)
        yield before, piece
        before = after
