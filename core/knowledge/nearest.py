"""Choose among passages that aren't indexed: an attached file's, or a wiki article's."""

from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest

from core.knowledge.source import Source
from core.knowledge.terms import terms
from core.text.sentences import sentence_texts

ATTACHED_PASSAGES = 6
"""How many of a question's files' passages the writer starts with."""
_MOST_SENTENCES = 30


def nearest_passages(passages: Sequence[Source], *texts: str, limit: int) -> tuple[Source, ...]:
    """By the rare words that they share. Each text gets its best before any gets a second."""
    if len(passages) <= limit:
        return tuple(passages)
    held = [set(terms(f"{passage.name} {passage.text}")) for passage in passages]
    spread = Counter(term for own in held for term in own)

    def ranked(text: str) -> list[Source]:
        wanted = set(terms(text))
        scores = [sum(1 / spread[term] for term in sorted(wanted & own)) for own in held]
        return [passages[n] for n in sorted(range(len(passages)), key=lambda n: -scores[n])]

    return in_turns(*map(ranked, texts))[:limit]


def nearest_to_draft(draft: str, passages: Sequence[Source], limit: int) -> tuple[Source, ...]:
    return nearest_passages(passages, draft, *sentence_texts(draft)[:_MOST_SENTENCES], limit=limit)


def in_turns(*lists: Sequence[Source]) -> tuple[Source, ...]:
    """The first of each, then the second of each, and so on, without repeats."""
    return tuple(dict.fromkeys(s for row in zip_longest(*lists) for s in row if s is not None))
