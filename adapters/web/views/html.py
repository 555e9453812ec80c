"""HTML built so that text is escaped unless it is already `Html`."""

from collections.abc import Iterable
from html import escape
from typing import TypeAlias

_VOID = frozenset({"br", "input", "link", "meta"})


class Html(str):
    """Markup that we made. Any string operation on it gives plain text again."""

    __slots__ = ()


Content: TypeAlias = "str | Iterable[Content] | None"


def join(*contents: Content) -> Html:
    return Html("".join(map(_markup, contents)))


def tag(element: str, /, *contents: Content, **attributes: str | int | bool | None) -> Html:
    """`class_` is written as `class`, and `aria_label` as `aria-label`."""
    written = "".join(
        f' {name.rstrip("_").replace("_", "-")}="{"" if value is True else escape(str(value))}"'
        for name, value in attributes.items()
        if value is not None and value is not False
    )
    end = "" if element in _VOID else f"{join(*contents)}</{element}>"
    return Html(f"<{element}{written}>{end}")


def optional(element: str, text: str | None, *, class_: str) -> Html | None:
    """A person's or a model's text, in its own direction, or nothing where there is none."""
    return tag(element, text, class_=class_, dir="auto") if text else None


def _markup(content: Content) -> str:
    if content is None:
        return ""
    if isinstance(content, str):
        return content if isinstance(content, Html) else escape(content)
    return join(*content)
