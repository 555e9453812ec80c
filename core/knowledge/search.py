"""What the loop needs from search."""

from collections.abc import Sequence
from typing import Protocol

from core.knowledge.source import Source
from core.question import Turn
from core.value import Value


class Query(Value):
    text: str
    collections: tuple[str, ...] | None
    """None searches every collection, and an empty tuple none."""
    history: tuple[Turn, ...] = ()
    limit: int = 5
    page: Source | None = None
    """Instead of a search, the passages of this source's document that lie around it, in order."""
    reference: tuple[str, ...] = ()
    """Instead of the documents, look these words up in the reference. Only they are sent there:
    `text` chooses among the passages that come back."""


class Found(Value):
    sources: tuple[Source, ...] = ()
    """Best first. Where the question isn't covered, these are merely the nearest."""
    covered: bool = False
    """Whether the documents seem to be about the question at all."""
    searched: bool = False
    """False when the readable collections hold no document, or the reference is out of reach."""


class Searcher(Protocol):
    async def search(self, query: Query) -> Found: ...


class Reference(Protocol):
    """An encyclopedia or the like: evidence for answers from general knowledge."""

    async def articles(self, searches: Sequence[str]) -> Sequence[Source] | None:
        """The passages of the articles that it finds, or None if it is out of reach."""
        ...


class Embedder(Protocol):
    @property
    def name(self) -> str:
        """Vectors stored under another name are made again."""
        ...

    async def embed(self, texts: Sequence[str]) -> Sequence[Sequence[float]] | None:
        """Unit vectors, or None while the model is out of reach."""
        ...
