"""What rendering needs to know about a platform's markup."""

from collections.abc import Mapping
from typing import Protocol

from adapters.chat.content import Style

GAP = "\u200b"
"""A zero-width space."""


class Dialect(Protocol):
    """Every method takes literal text, and returns markup that pings nobody and fetches nothing."""

    @property
    def markers(self) -> Mapping[Style, str]: ...

    @property
    def quote(self) -> str:
        """What a quoted line begins with."""
        ...

    def measure(self, markup: str) -> int:
        """Its length as the platform counts it: at least one for each character."""
        ...

    def escape(self, text: str) -> str: ...

    def code(self, text: str) -> str: ...

    def fence(self, text: str, language: str) -> str: ...

    def link(self, url: str, label: str) -> str: ...

    def needs_gap(self, marker: str, neighbour: str) -> bool:
        """Whether a marker would be misread with this character on its outer side."""
        ...
