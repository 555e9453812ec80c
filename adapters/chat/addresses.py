"""Whatever a chat platform would turn into a link by itself."""

import re
from collections.abc import Iterator, Set
from dataclasses import replace

from adapters.chat.content import Span
from core.text.links import URL_BODY

JOINER = "\u2060"
"""Invisible, and enough to keep a platform from recognising what it stands in."""

# Any ending counts as a top-level domain, since new ones keep coming. "Node.js" is spared.
_ADDRESS = re.compile(
    rf"(?:https?|[a-z]{{1,16}})://{URL_BODY}"
    r"|(?<![a-z0-9])(?:mailto:)?(?:[a-z0-9][a-z0-9._+-]{0,63}@)?"
    r"(?:[a-z0-9][a-z0-9-]{0,62}\.){1,8}(?!js\b)[a-z]{2,24}(?![a-z0-9]|://)"
    rf"(?::\d{{1,5}})?(?:/{URL_BODY})?",
    re.IGNORECASE,
)
_LINK_SIGN = re.compile(r":(?=//)|(?<=[\w-])\.(?!js\b)(?=[a-z]{2})", re.IGNORECASE)


def has_address(text: str) -> bool:
    return _ADDRESS.search(text) is not None


def mark_addresses(span: Span, live: Set[str]) -> Iterator[Span]:
    """The span, with each address in it as a link if it is live, and as code if not."""
    if span.code or span.url or not _LINK_SIGN.search(span.text):
        yield span
        return
    position = 0
    for match in _ADDRESS.finditer(span.text):
        if match.start() > position:
            yield replace(span, text=span.text[position : match.start()])
        yield address(replace(span, text=match[0]), live)
        position = match.end()
    if position < len(span.text):
        yield replace(span, text=span.text[position:])


def address(span: Span, live: Set[str]) -> Span:
    return replace(span, url=span.text) if span.text in live else replace(span, code=True)


def unlinked(text: str) -> str:
    """Text that reads the same but links nowhere, for places where code can't be shown."""
    return _LINK_SIGN.sub(rf"\g<0>{JOINER}", text)
