"""Cuts a person's text, as they typed it, to the size of a field or a message."""

import re

_BREAKS = [re.compile(rf"(?s:.*)\S({gap})\S") for gap in ("\n\n", "\n", " ", "")]
"""Discord trims what it is given, so no white space may be left at either side of a cut."""


def split(text: str, size: int, *, at_least: int = 0) -> tuple[str, str, str]:
    """A head of at most `size` UTF-16 units, the break after it, and the rest.

    The break is the widest one that leaves `at_least` characters in the head.
    """
    head = text.encode("utf-16-le", "replace")[: 2 * size].decode("utf-16-le", "ignore")
    if len(head) == len(text):
        return text, "", ""
    for pattern in _BREAKS:
        found = pattern.match(text[: len(head) + 1])
        if found and found.start(1) >= max(at_least, len(head) // 2):
            return text[: found.start(1)], found[1], text[found.end(1) :]
    return head, "", text[len(head) :]


def pieces(text: str, size: int) -> list[str]:
    found = []
    while text.strip():
        head, _, text = split(text.strip(), size)
        found.append(head)
    return found
