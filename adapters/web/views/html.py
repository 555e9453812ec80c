"""Helpers for htpy, which escapes every string that is not `Markup`."""

import htpy as h
from markupsafe import Markup


def render(*nodes: h.Node) -> Markup:
    return Markup(h.fragment[nodes])


def optional(element: h.Element, text: str | None, *, class_: str) -> h.Element | None:
    """A person's or a model's text, in its own direction, or nothing where there is none."""
    return element(class_=class_, dir="auto")[text] if text else None
