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
    example_role: str = ""
    """Set where staff can also be named by a role or group, as "role:ID"."""
    role_pattern: str | None = None
    """Matches the ids that can only be a role's, and so need no "role:" before them."""
    audience: Literal["member", "public"]
    """Who reads an ordinary channel: a workspace's full members, or anyone who joined."""

    def is_id(self, text: str) -> bool:
        return re.fullmatch(self.id_pattern, text) is not None

    def is_id_or_role(self, text: str) -> bool:
        return self.is_id(text.removeprefix("role:") if self.example_role else text)

    def as_staff(self, text: str) -> str:
        is_role = self.role_pattern and re.fullmatch(self.role_pattern, text)
        return f"role:{text}" if is_role else text

    @property
    def examples(self) -> list[str]:
        return list(filter(None, [self.example_id, self.example_role]))
