"""Looking up properties in Word's XML, where a paragraph or run inherits them from styles."""

from collections.abc import Iterator
from typing import Any

_Element = Any

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
ON = ("true", "1", "on")


def children(element: _Element, *tags: str) -> Iterator[_Element]:
    """Also those inside content controls and tracked insertions."""
    for child in element:
        tag = str(child.tag).removeprefix(W)
        if tag in tags:
            yield child
        elif tag in ("sdt", "sdtContent", "customXml", "ins", "moveTo"):
            yield from children(child, *tags)


def value(element: _Element, *path: str, attribute: str = "val") -> str:
    """A switch that is present without a value is on."""
    for step in path:
        if (element := next(element.iterchildren(W + step), None)) is None:
            return ""
    return str(element.get(W + attribute, "true" if attribute == "val" else ""))


def inherited(lineage: list[_Element], *path: str, attribute: str = "val") -> str:
    return next(filter(None, (value(each, *path, attribute=attribute) for each in lineage)), "")
