"""What a format's reader gives back."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from core.errors import RedraftError
from core.knowledge.passages import Block

NO_TEXT = "holds no text"
UNPUBLISHED = "not published"
NEEDS_SCRIPTS = "shows its text only when its scripts run"
DISALLOWED = "disallowed by robots.txt"


@dataclass(frozen=True, slots=True)
class Content:
    blocks: Iterable[Block]
    """A reader of large files gives them one at a time, and they can be gone through once."""
    title: str = ""
    """If empty, an opening heading or else the file's name is the title."""
    warnings: Sequence[str] = ()
    """Complete only once `blocks` has been gone through."""
    part: str = ""
    """Tells apart the documents of a file that holds several."""
    url: str | None = None
    left_out: str = ""
    """Why this part is not to be indexed."""


class UnreadableError(RedraftError):
    """The message is the cause, worded to follow the file's name."""
