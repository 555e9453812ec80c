"""What the index holds, and what a refresh did to it."""

from typing import Literal

from core.knowledge.document import Skipped
from core.value import Value


class Collection(Value):
    name: str
    documents: int
    """Those that can be searched."""
    passages: int


class Listing(Value):
    collection: str
    path: str
    shelf: str
    """The folder, file or site that it came from."""
    title: str
    passages: int
    state: Literal["ready", "embedding", "stale", "failed"]
    """`embedding`: found by keywords only, so far. `stale`: an older copy serves, since the last
    refresh couldn't read it. `failed`: it has never been read."""
    error: str | None
    indexed_at: float
    """Seconds since the epoch."""


class Caveat(Value):
    """What was ambiguous or left out in a document that was indexed."""

    path: str
    message: str


class Report(Value):
    added: int = 0
    changed: int = 0
    unchanged: int = 0
    removed: int = 0
    skipped: tuple[Skipped, ...] = ()
    warnings: tuple[Caveat, ...] = ()
    error: str | None = None
    """Why the folder or site could not be read to its end. Nothing was removed then."""

    @property
    def read(self) -> int:
        """The documents that are now up to date."""
        return self.added + self.changed + self.unchanged
