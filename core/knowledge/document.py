"""Documents on their way into the index."""

from collections.abc import AsyncGenerator, Iterable, Iterator, Mapping, Sequence
from typing import Protocol, runtime_checkable

from core.value import Value


class Passage(Value):
    text: str
    headings: tuple[str, ...] = ()
    """The heading path, without the document's title."""
    place: str = ""
    """Such as "page 3", "slide 2" or "rows 14–20"."""
    fragment: str = ""
    """What follows `#` in a link to this passage."""


class Document(Value):
    path: str
    """The path under the indexed folder, with forward slashes, or the URL."""
    title: str
    passages: Sequence[Passage]
    url: str | None = None
    updated: str = ""
    """The date of its last change, as 2026-03-09, where its source tells."""
    fingerprint: str = ""
    """Changes whenever reading the document again could give something else."""
    warnings: tuple[str, ...] = ()
    """What was ambiguous or left out, such as a guessed encoding or a scanned page."""


class Unchanged(Value):
    path: str


class Skipped(Value):
    """A file or page that could not be read. What the index holds for it is kept."""

    path: str
    cause: str


class Restricted(Value):
    """A page that not everybody may read. It is removed even if the scan then breaks off."""

    path: str
    attachments: str = ""
    """The folder of the files that go with it."""


Scanned = Document | Unchanged | Skipped | Restricted


class DocumentSource(Protocol):
    """A file, folder or site that documents come from."""

    @property
    def address(self) -> str:
        """The absolute path or the URL, which identifies it from one refresh to the next."""
        ...

    def scan(self, known: Mapping[str, str]) -> Iterator[Document | Unchanged | Skipped]:
        """Blocking. `known` maps each indexed path to its fingerprint.

        A known path that a finished scan never named is gone. A scan that cannot vouch for that
        raises `ScanError`, after yielding what it could read.
        """
        ...


@runtime_checkable
class RemoteSource(Protocol):
    """A service that documents come from, whose waits hold no thread."""

    address: str

    def batches(self, known: Mapping[str, str]) -> AsyncGenerator[Iterable[Scanned]]:
        """As `DocumentSource.scan`, in parts. Going through a part may block."""
        ...
