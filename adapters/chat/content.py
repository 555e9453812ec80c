"""A message's content, in the few shapes that every chat platform can show.

Untrusted text is parsed into these values before it meets our own lines, so nothing in it can
reach beyond its own place.
"""

from dataclasses import dataclass
from typing import Literal

from adapters.chat.actions import Action

Style = Literal["bold", "italic", "strike"]


@dataclass(frozen=True, slots=True)
class Span:
    """Literal text, without a line break."""

    text: str
    styles: frozenset[Style] = frozenset()
    code: bool = False
    url: str | None = None
    """Set only for a live link."""


@dataclass(frozen=True, slots=True)
class ChatLine:
    spans: tuple[Span, ...]
    lead: str = ""
    """Indentation, and a list item's bullet or number."""
    quoted: bool = False
    spaced: bool = False
    """Whether an empty line goes before it."""


@dataclass(frozen=True, slots=True)
class CodeBlock:
    text: str
    language: str = ""
    spaced: bool = False


Block = ChatLine | CodeBlock


@dataclass(frozen=True, slots=True)
class ChatView:
    """What one message shows."""

    content: tuple[Block, ...] = ()
    status: str = ""
    """Plain text, for the line under the content."""
    actions: tuple[Action, ...] = ()
