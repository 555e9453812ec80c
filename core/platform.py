"""What the core knows of a chat platform. Each platform's adapter supplies one such value."""

import re
from typing import Literal

from core.value import Value


class Platform(Value):
    name: str
    """As in `Origin.platform`, and before the colon in redraft.toml's "name:ID"."""
    title: str
    """The name as people write it."""
    id_pattern: str
    """A regular expression for the id of a user, a channel or a role."""
    example_id: str
    has_roles: bool = False
    """Staff can then also be named by role, as "role:ID"."""
    audience: Literal["member", "public"]
    """Who reads an ordinary channel: a workspace's full members, or anyone who joined."""

    def is_id(self, text: str) -> bool:
        return re.fullmatch(self.id_pattern, text) is not None

    def is_id_or_role(self, text: str) -> bool:
        return self.is_id(text.removeprefix("role:") if self.has_roles else text)
