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
    restricted: int = 0
    """Left out, since not everybody may read them."""
    skipped: tuple[Skipped, ...] = ()
    warnings: tuple[Caveat, ...] = ()
    error: str | None = None
    """Why the source could not be read to its end. Nothing was taken for gone then."""

    @property
    def read(self) -> int:
        """The documents that are now up to date."""
        return self.added + self.changed + self.unchanged

    @property
    def counts(self) -> str:
        return _counts(self, len(self.skipped))


class SourceStatus(Value):
    """A source that is kept in sync, and how its last sync went. Times are since the epoch."""

    kind: str
    address: str
    collection: str
    requested: bool = False
    running: bool = False
    synced_at: float | None = None
    failing_since: float | None = None
    error: str | None = None
    added: int = 0
    changed: int = 0
    unchanged: int = 0
    removed: int = 0
    restricted: int = 0
    skipped: int = 0

    @property
    def counts(self) -> str:
        return _counts(self, self.skipped)


def _counts(sync: Report | SourceStatus, skipped: int) -> str:
    """Such as "2 added, 40 unchanged, 1 left out as restricted"."""
    counts = {
        "added": sync.added,
        "changed": sync.changed,
        "unchanged": sync.unchanged,
        "removed": sync.removed,
        "skipped": skipped,
        "left out as restricted": sync.restricted,
    }
    return ", ".join(f"{count:,} {name}" for name, count in counts.items() if count)
