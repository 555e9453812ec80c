"""A reference, such as an encyclopedia: evidence for answers from general knowledge."""

from collections.abc import Sequence
from typing import Protocol

from core.knowledge.nearest import nearest_passages
from core.knowledge.source import Source
from core.text.sentences import sentences

_MOST_SENTENCES = 30


class Reference(Protocol):
    async def articles(self, searches: Sequence[str]) -> Sequence[Source] | None:
        """The passages of the articles that it finds, or None if it is out of reach."""
        ...


def evidence_for(draft: str, passages: Sequence[Source], limit: int) -> tuple[Source, ...]:
    """Each sentence gets its nearest passage before any gets a second."""
    said = [draft[start:end] for start, end in sentences(draft)[:_MOST_SENTENCES]]
    return nearest_passages(passages, draft, *said, limit=limit)
