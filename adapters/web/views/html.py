"""Helpers for htpy, which escapes every string that is not `Markup`."""

from collections.abc import Sequence

import htpy as h
from markupsafe import Markup


def render(*nodes: h.Node) -> Markup:
    return Markup(h.fragment[nodes])


def optional(element: h.Element, text: str | None, *, class_: str) -> h.Element | None:
    """A person's or a model's text, in its own direction, or nothing where there is none."""
    return element(class_=class_, dir="auto")[text] if text else None


def folded(summary: str, *content: h.Node) -> h.Element:
    return h.details(".more")[h.summary[summary], content]


def titled_list(title: str, texts: Sequence[str], *, class_: str) -> h.Node:
    """A heading over a list, or nothing if the list is empty."""
    items = [h.li(dir="auto")[text] for text in texts]
    return (h.h3[title], h.ul(class_=class_)[items]) if items else None
