"""A passage as the writer, the reviewer and the asker see it."""

from typing import Literal

from core.value import Value


class Source(Value):
    text: str
    number: int = 0
    """The `n` that an answer cites as `[n]`. Zero until the passage is chosen for a run."""
    title: str = ""
    location: str = ""
    """The heading path and the page, slide or row, joined by " › "."""
    url: str | None = None
    document: str = ""
    """The path under the indexed folder, or the URL."""
    collection: str = ""
    version: str = ""
    """The version of the document that was read: of its terms, its reader and its file."""
    updated: str = ""
    """The date of the document's last change, as 2026-03-09, where its source tells."""
    kind: Literal[
        "document", "attachment", "thread", "pasted", "approved", "asker", "reference"
    ] = "document"
    """`asker`: what the asker vouches for, such as an offer. `reference`: a wiki's article."""

    @property
    def name(self) -> str:
        """Such as "Billing handbook › Refunds"."""
        parts = (self.title or self.document, self.location)
        return " › ".join(part for part in parts if part) or f"Source {self.number}"

    @property
    def last_change(self) -> str:
        """Such as "updated 2026-03-09", or "" if that isn't known."""
        return self.updated and f"updated {self.updated}"

    @property
    def file_version(self) -> str:
        """The part of `version` that stays when a new release reads the same file again."""
        return self.version.partition("|")[0].split(":", 2)[-1]
