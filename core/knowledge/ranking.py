"""Rank the passages that storage proposes, the same way on every database."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence

from core.knowledge.source import Source
from core.value import Value

_K1, _B = 1.2, 0.75
_HEADING_WEIGHT = 2
_SEMANTIC_SHARE = 0.5


class Candidate(Value):
    source: Source
    document: int
    heading_terms: tuple[str, ...]
    body_terms: tuple[str, ...]
    similarity: float | None = None
    """The cosine to the question, if both have a vector."""


class Statistics(Value):
    """Of the readable collections only."""

    passages: int
    terms: int
    frequencies: dict[str, int]
    """How many passages hold each of the question's terms."""

    def rarity(self, term: str) -> float:
        holders = self.frequencies.get(term, 0)
        return math.log(1 + (self.passages - holders + 0.5) / (holders + 0.5))


def rank(
    candidates: Sequence[Candidate], weights: Mapping[str, float], statistics: Statistics
) -> list[Candidate]:
    """Best first, by BM25 and similarity together."""
    scores = [_bm25(candidate, weights, statistics) for candidate in candidates]
    best = max(scores, default=0.0) or 1.0
    nearest = max((c.similarity or 0.0 for c in candidates), default=0.0) or 1.0

    def fused(index: int) -> float:
        keyword, similarity = scores[index] / best, candidates[index].similarity
        semantic = keyword if similarity is None else similarity / nearest
        return (1 - _SEMANTIC_SHARE) * keyword + _SEMANTIC_SHARE * semantic

    return [candidates[i] for i in sorted(range(len(candidates)), key=fused, reverse=True)]


def _bm25(candidate: Candidate, weights: Mapping[str, float], statistics: Statistics) -> float:
    counts = Counter(candidate.heading_terms * _HEADING_WEIGHT + candidate.body_terms)
    length = len(candidate.heading_terms) + len(candidate.body_terms)
    damping = _K1 * (1 - _B + _B * length * statistics.passages / max(statistics.terms, 1))
    return sum(
        weight * statistics.rarity(term) * counts[term] / (counts[term] + damping)
        for term, weight in weights.items()
        if term in counts
    )
